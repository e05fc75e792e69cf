#include "sim/model/picture.h"

#include <stb_image.h>
#include <string.h>

#include "pipeline/command/state.h"
#include "sim/util/file.h"
#include "sim/util/out_of_memory.h"

picture *picture_new(uint32_t width, uint32_t height)
{
    const picture p = {width, height, .pixels = g_malloc0_n((size_t)width * height, 4)};
    return g_memdup2(&p, sizeof p);
}

bool picture_check_size(uint32_t width, uint32_t height, const char *name, GError **error)
{
    if (width && height && width <= MAX_IMAGE_SIZE && height <= MAX_IMAGE_SIZE)
        return true;
    return input_error(error, name, 0, "the image is %u x %u; each side must be 1 to %d", width,
                       height, MAX_IMAGE_SIZE);
}

void picture_free(picture *p)
{
    if (!p)
        return;
    g_free(p->pixels);
    g_bytes_unref(p->source);
    g_free(p->name);
    g_free(p);
}

bool picture_fill(const picture *p, GError **error)
{
    picture *unfilled = (picture *)p; /* it shows the same image before and after */
    if (!p->pixels && !p->fill(unfilled, error))
        return false;
    g_clear_pointer(&unfilled->source, g_bytes_unref);
    return true;
}

picture *picture_load(const char *path, GError **error)
{
    g_autoptr(GBytes) file = file_read(path, error);
    g_autoptr(picture) p = file ? picture_open(file, path, "", error) : NULL;
    return p && picture_fill(p, error) ? g_steal_pointer(&p) : NULL;
}

/* stb_image pads a cut BMP, TGA or GIF with zeros, so we watch it read. */
typedef struct {
    const uint8_t *data;
    size_t size, position;
    const char *lookahead; /* the buffer that stb_image refills without needing all of it */
    bool cut;
} watched_file;

static int watched_read(void *context, char *out, int wanted)
{
    watched_file *f = context;
    const size_t count = MIN((size_t)wanted, f->size - f->position);
    if (!f->lookahead)
        f->lookahead = out;
    f->cut |= count < (out == f->lookahead ? 1 : (size_t)wanted);
    memcpy(out, f->data + f->position, count);
    f->position += count;
    return (int)count;
}

static void watched_skip(void *context, int count)
{
    watched_file *f = context;
    f->position += MIN((size_t)count, f->size - f->position);
}

static int watched_at_end(void *context)
{
    const watched_file *f = context;
    return f->position == f->size;
}

static bool decode(picture *p, GError **error)
{
    watched_file f = {.data = g_bytes_get_data(p->source, NULL),
                      .size = g_bytes_get_size(p->source)};
    const stbi_io_callbacks callbacks = {watched_read, watched_skip, watched_at_end};
    int width = 0, height = 0, channels = 0;
    g_autofree uint8_t *pixels =
        stbi_load_from_callbacks(&callbacks, &f, &width, &height, &channels, 4);
    if (f.cut)
        return input_error(error, p->name, 0, "the image is cut short%s", p->hint);
    const char *cause = pixels ? "it states two sizes" : stbi_failure_reason();
    if (g_strcmp0(cause, "outofmem") == 0)
        return input_error(error, p->name, 0, "%s%s", out_of_memory_text(), p->hint);
    if (!pixels || (uint32_t)width != p->width || (uint32_t)height != p->height)
        return input_error(error, p->name, 0, "the image is damaged (%s)%s", cause, p->hint);
    p->pixels = g_steal_pointer(&pixels);
    p->lacks_alpha = channels == STBI_grey || channels == STBI_rgb;
    return true;
}

static bool read_size(GBytes *file, picture *p, GError **error)
{
    int width = 0, height = 0;
    if (!stbi_info_from_memory(g_bytes_get_data(file, NULL), (int)g_bytes_get_size(file), &width,
                               &height, NULL))
        return input_error(error, NULL, 0,
                           "not a PNG, JPEG, BMP, TGA, GIF, PSD or PNM image, or a damaged one");
    p->width = (uint32_t)llabs(width);
    p->height = (uint32_t)llabs(height); /* negative in a BMP stored from the top */
    return picture_check_size(p->width, p->height, NULL, error);
}

picture *picture_open(GBytes *file, const char *name, const char *hint, GError **error)
{
    picture p = {.fill = decode, .hint = hint};
    g_autoptr(GError) cause = NULL;
    if (!read_size(file, &p, &cause)) {
        input_error(error, name, 0, "%s%s", cause->message, hint);
        return NULL;
    }
    p.source = g_bytes_ref(file);
    p.name = g_strdup(name);
    return g_memdup2(&p, sizeof p);
}

/* The two texels around a sample along one axis, and the second's share in 256ths. */
typedef struct {
    uint32_t first, second, weight;
} texel_pair;

static texel_pair texels_under(uint32_t i, uint32_t from_size, uint32_t to_size)
{
    const uint64_t centre = ((2 * (uint64_t)i + 1) * from_size * 128 + to_size / 2) / to_size;
    const uint32_t position = (uint32_t)centre - 128;
    return (texel_pair){position >> 8, MIN((position >> 8) + 1, from_size - 1), position & 255};
}

/* A texel with 16 bits for each channel, so that one multiplication weights all four. */
static const uint64_t CHANNEL_ONES = 0x0001000100010001;

static uint64_t widen(const uint8_t *row, uint32_t x)
{
    uint32_t texel;
    memcpy(&texel, row + (size_t)x * 4, 4);
    return (texel | (uint64_t)texel << 24) & 255 * CHANNEL_ONES;
}

static uint64_t mix(uint64_t a, uint64_t b, uint32_t weight)
{
    return (a * (256 - weight) + b * weight + 128 * CHANNEL_ONES) >> 8 & 255 * CHANNEL_ONES;
}

picture *picture_halve(const picture *p)
{
    picture *half = picture_new(MAX(1, p->width / 2), MAX(1, p->height / 2));
    g_autofree texel_pair *columns = g_new(texel_pair, half->width);
    for (uint32_t x = 0; x < half->width; x++)
        columns[x] = texels_under(x, p->width, half->width);

    uint8_t *out = half->pixels;
    for (uint32_t y = 0; y < half->height; y++) {
        const texel_pair rows = texels_under(y, p->height, half->height);
        const uint8_t *upper = p->pixels + (size_t)rows.first * p->width * 4;
        const uint8_t *lower = p->pixels + (size_t)rows.second * p->width * 4;
        for (uint32_t x = 0; x < half->width; x++, out += 4) {
            const texel_pair c = columns[x];
            const uint64_t wide =
                mix(mix(widen(upper, c.first), widen(upper, c.second), c.weight),
                    mix(widen(lower, c.first), widen(lower, c.second), c.weight), rows.weight);
            const uint32_t texel = (uint32_t)(wide | wide >> 24);
            memcpy(out, &texel, 4);
        }
    }
    return half;
}
