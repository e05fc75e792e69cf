#include "tests/gpu/tile_coder.h"

#include <glib.h>
#include <string.h>

enum { SECTOR_BITS = 512, SLOPE_BITS = 23, DEPTH_MASK = 0xFFFFFF };

typedef struct {
    int shift, mask, least_bits, width_bits;
} field;

static const field COLOR_FIELDS[] = {
    {0, 255, 8, 4}, {8, 255, 8, 4}, {16, 255, 8, 4}, {24, 255, 8, 4}, {0}};
static const field DEPTH_FIELDS[] = {{24, 255, 8, 4}, {0, DEPTH_MASK, 27, 5}, {0}};

typedef struct {
    uint8_t bytes[2 * TILE_BYTES];
    int position;
} bit_stream;

static void put(bit_stream *s, int32_t value, int bits)
{
    for (int i = 0; i < bits; i++, s->position++)
        s->bytes[s->position / 8] |= (value >> i & 1) << s->position % 8;
}

static int32_t take(bit_stream *s, int bits)
{
    int32_t value = 0;
    for (int i = 0; i < bits; i++, s->position++)
        value |= (s->bytes[s->position / 8] >> s->position % 8 & 1) << i;
    return value;
}

static int32_t take_signed(bit_stream *s, int bits)
{
    const int32_t value = take(s, bits);
    return value >> (bits - 1) ? value - (1 << bits) : value;
}

static int32_t plane_at(const field *f, const int32_t slopes[2], int pixel)
{
    return f->mask == DEPTH_MASK ? pixel % 8 * slopes[0] + pixel / 8 * slopes[1] : 0;
}

static void put_field(bit_stream *s, const field *f, const uint32_t *rows, const int32_t slopes[2])
{
    int32_t values[TILE_PIXELS], least = INT32_MAX, most = INT32_MIN;
    for (int i = 0; i < TILE_PIXELS; i++) {
        values[i] = (int32_t)(rows[i] >> f->shift & f->mask) - plane_at(f, slopes, i);
        least = MIN(least, values[i]);
        most = MAX(most, values[i]);
    }
    int width = 0;
    while ((most - least) >> width)
        width++;
    put(s, least, f->least_bits);
    put(s, width, f->width_bits);
    for (int i = 0; i < TILE_PIXELS; i++)
        put(s, values[i] - least, width);
}

uint32_t tile_encode(image_format format, const uint32_t rows[TILE_PIXELS],
                     uint8_t stored[TILE_BYTES])
{
    bit_stream s = {0};
    int32_t slopes[2] = {0};
    for (int i = 0; format == FORMAT_Z24S8 && i < 2; i++) {
        slopes[i] =
            ((int32_t)(rows[i ? 56 : 7] & DEPTH_MASK) - (int32_t)(rows[0] & DEPTH_MASK)) / 7;
        put(&s, slopes[i], SLOPE_BITS);
    }
    for (const field *f = format == FORMAT_Z24S8 ? DEPTH_FIELDS : COLOR_FIELDS; f->mask; f++)
        put_field(&s, f, rows, slopes);
    const uint32_t sectors = MIN((s.position + SECTOR_BITS - 1) / SECTOR_BITS, 4);
    memcpy(stored, sectors < 4 ? s.bytes : (const uint8_t *)rows, sectors * SECTOR_BITS / 8);
    return sectors;
}

void tile_decode(image_format format, const uint8_t *stored, uint32_t sectors,
                 uint32_t rows[TILE_PIXELS])
{
    bit_stream s = {0};
    memset(rows, 0, TILE_BYTES);
    memcpy(sectors < 4 ? s.bytes : (uint8_t *)rows, stored, sectors * SECTOR_BITS / 8);
    if (sectors == 4)
        return;
    int32_t slopes[2] = {0};
    for (int i = 0; format == FORMAT_Z24S8 && i < 2; i++)
        slopes[i] = take_signed(&s, SLOPE_BITS);
    for (const field *f = format == FORMAT_Z24S8 ? DEPTH_FIELDS : COLOR_FIELDS; f->mask; f++) {
        const int32_t least = (f->mask == DEPTH_MASK ? take_signed : take)(&s, f->least_bits);
        const int width = take(&s, f->width_bits);
        for (int i = 0; i < TILE_PIXELS; i++)
            rows[i] |= (uint32_t)(least + take(&s, width) + plane_at(f, slopes, i)) << f->shift;
    }
}
