#include "tests/scene/harness.h"

#include <math.h>
#include <png.h>
#include <string.h>

static void read_back(shot *s, resource_id image, void *pixels)
{
    const command read = {COMMAND_READ_IMAGE, .read_image = {.id = image, .pixels = pixels}};
    cr_assert_eq(gpu_submit(s->gpu, &read), GPU_OK, "%s", gpu_error(s->gpu));
}

typedef struct {
    shot shot;
    framebuffer_state framebuffer;
} recording;

static bool submit(void *context, const command *c)
{
    recording *r = context;
    shot *s = &r->shot;
    s->sent[c->kind]++;
    if (c->kind == COMMAND_CREATE_SHADER) {
        shader_program *program = program_assemble(c->create_shader.text, &(assembly_error){0});
        cr_assert(program, "%s", c->create_shader.text);
        s->programs[program->stage] = scratch_keep(program, (GDestroyNotify)program_free);
    }
    if (c->kind == COMMAND_CLEAR) {
        r->framebuffer = c->clear.framebuffer;
        s->draws = 0;
    }
    if (c->kind == COMMAND_DRAW && s->draws++ < LOGGED_DRAWS)
        s->labels[s->draws - 1] = scratch_format("%s", c->draw.label);
    return gpu_submit(s->gpu, c) == GPU_OK;
}

shot render_path(const char *path, scene_extent overrides)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(scene) loaded = scene_load(path, overrides, true, &error);
    cr_assert(loaded, "%s", error ? error->message : "");
    const scene_extent extent = scene_get_extent(loaded);
    const size_t bytes = (size_t)extent.width * extent.height * 4;
    const gpu_config config = config_default();
    recording r = {.shot = {.width = extent.width,
                            .height = extent.height,
                            .color = scratch_keep(g_malloc(bytes), g_free),
                            .depth_stencil = scratch_keep(g_malloc(bytes), g_free),
                            .gpu = scratch_keep(gpu_create(&config), (GDestroyNotify)gpu_destroy)}};
    for (uint32_t frame = 0; frame < extent.frames; frame++)
        cr_assert(scene_play_frame(loaded, frame, submit, &r, &r.shot.culled_draws), "%s",
                  gpu_error(r.shot.gpu));
    read_back(&r.shot, r.framebuffer.color, r.shot.color);
    read_back(&r.shot, r.framebuffer.depth, r.shot.depth_stencil);
    return r.shot;
}

const uint8_t *pixel(shot s, uint32_t x, uint32_t y)
{
    return s.color + 4 * (y * s.width + x);
}

double depth_at(shot s, uint32_t x, uint32_t y)
{
    return (s.depth_stencil[y * s.width + x] & 0xFFFFFF) / (double)0xFFFFFF;
}

uint32_t stencil_at(shot s, uint32_t x, uint32_t y)
{
    return s.depth_stencil[y * s.width + x] >> 24;
}

uint64_t counter(shot s, const char *unit, const char *name)
{
    for (size_t u = 0; u < gpu_unit_count(s.gpu); u++) {
        const unit_statistics found = gpu_unit(s.gpu, u);
        for (size_t c = 0; strcmp(found.name, unit) == 0 && c < found.type->counter_count; c++)
            if (strcmp(found.type->counters[c].name, name) == 0)
                return found.counters[c];
    }
    cr_assert_fail("no counter %s.%s", unit, name);
    return 0;
}

void expect_color_at(int line, shot s, uint32_t x, uint32_t y, const double rgb[3])
{
    for (int c = 0; c < 3; c++)
        cr_expect(fabs(pixel(s, x, y)[c] - 255 * fmin(rgb[c], 1)) <= 1,
                  "line %d: channel %d is %d, not %.1f", line, c, pixel(s, x, y)[c], 255 * rgb[c]);
}

uint32_t count_color(shot s, uint8_t red, uint8_t green, uint8_t blue)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < s.width * s.height; i++)
        count += memcmp(pixel(s, i, 0), (uint8_t[]){red, green, blue}, 3) == 0;
    return count;
}

uint32_t count_drawn(shot s)
{
    return s.width * s.height - count_color(s, 0, 0, 0);
}

rectangle drawn_area(shot s)
{
    rectangle area = {s.width, s.height, 0, 0};
    for (int32_t y = 0; y < (int32_t)s.height; y++)
        for (int32_t x = 0; x < (int32_t)s.width; x++)
            if (memcmp(pixel(s, x, y), "\0\0", 3) != 0)
                area = (rectangle){MIN(area.x0, x), MIN(area.y0, y), MAX(area.x1, x + 1), y + 1};
    return area;
}

void expect_area_at(int line, shot s, rectangle expected)
{
    const rectangle area = drawn_area(s);
    cr_expect(memcmp(&area, &expected, sizeof area) == 0, "line %d: drawn from %d, %d to %d, %d",
              line, area.x0, area.y0, area.x1, area.y1);
}

uint32_t count_different(shot a, shot b, int tolerance)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < a.width * a.height; i++) {
        int most = 0;
        for (int c = 0; c < 4; c++)
            most = MAX(most, abs(pixel(a, i, 0)[c] - pixel(b, i, 0)[c]));
        count += most > tolerance;
    }
    return count;
}

void expect_refusal(const char *text, const char *part)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(scene) loaded =
        scene_load(scratch_write_text("scene.yaml", text), (scene_extent){0}, true, &error);
    cr_assert(!loaded, "accepted: %.200s", text);
    cr_expect(error->domain == INPUT_ERROR && strstr(error->message, part), "no '%s' in: %s", part,
              error->message);
}

void write_quarters_png(const char *path)
{
    static const uint8_t pixels[] = {255, 0, 0,   255, 0,   255, 0,   255,
                                     0,   0, 255, 255, 255, 255, 255, 0};
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = 2, .height = 2, .format = PNG_FORMAT_RGBA};
    cr_assert(png_image_write_to_file(&image, path, 0, pixels, 0, NULL));
}
