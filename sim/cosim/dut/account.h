/* The pixels that one triangle allows and requires, and those of them that have been drawn.
 *
 * They are kept by tiles, a bit for each, which costs by the triangle's area. While a design sends
 * each row as one right span they are kept by rows instead, which costs by the span: a triangle is
 * convex, so the edge functions at a span's ends tell whether it is right. */
#pragma once

#include "pipeline/raster/math/coverage.h"
#include "sim/cosim/dut/reference.h"

typedef struct {
    uint64_t allowed, required;
    uint64_t open; /* allowed, and not yet drawn */
} tile_account;

typedef struct {
    uint16_t first, end; /* of what was drawn; 0 and 0 until then */
} row_account;

typedef struct {
    uint64_t number; /* in the stimulus */
    dut_triangle triangle;
    dut_fields fields;
    dut_interpolator interpolator;
    dut_region outer, inner;  /* allowed and required, unless they are pinned */
    bool has_tolerance;       /* without one they are the same */
    const pixel_span *pinned; /* NULL unless a baseline gives its pixels, which have no values */
    pixel_box box;            /* of the allowed pixels */
    int32_t tile_x, tile_y;
    uint32_t tiles_across, tiles_down, row_count; /* 0 if it allows no pixel */
    tile_account *tiles;
    row_account *rows;     /* NULL unless it is by rows */
    uint32_t settled_rows; /* those before it owe nothing */
} account;

/* With no tiles or rows yet. `spans` is NULL unless the stimulus pins its pixels. */
void account_start(account *a, const dut_map *map, const dut_triangle *t, const GArray *spans);

static inline size_t account_tile_count(const account *a)
{
    return (size_t)a->tiles_across * a->tiles_down;
}

/* `tiles` is zeroed. What its rows have drawn stays drawn. Returns the pixels still owed. */
uint64_t account_keep_by_tiles(account *a, tile_account *tiles);

/* By rows. Returns false, and takes nothing, unless the span is all that its row owes. */
bool account_take_row(account *a, pixel_span span);
bool account_owes_a_row(account *a);

/* The rest is by tiles. NULL outside the triangle's. */
ALWAYS_INLINE tile_account *account_tile(const account *a, int32_t x, int32_t y)
{
    const uint32_t column = (uint32_t)((x >> 3) - a->tile_x),
                   row = (uint32_t)((y >> 3) - a->tile_y);
    return column < a->tiles_across && row < a->tiles_down
               ? &a->tiles[row * a->tiles_across + column]
               : NULL;
}

ALWAYS_INLINE uint32_t bit_in_tile(int32_t x, int32_t y)
{
    static const uint8_t spread[] = {0, 1, 4, 5, 16, 17, 20, 21};
    return spread[x & 7] + 2 * spread[y & 7];
}

/* From a bit for each column. */
ALWAYS_INLINE uint64_t row_in_tile(uint64_t columns, int32_t y)
{
    return ((columns & 3) | (columns & 0xC) << 2 | (columns & 0x30) << 12 | (columns & 0xC0) << 14)
           << bit_in_tile(0, y);
}

ALWAYS_INLINE bool account_has_drawn(const account *a, int32_t x, int32_t y)
{
    const tile_account *tile = account_tile(a, x, y);
    return tile && (tile->allowed & ~tile->open) >> bit_in_tile(x, y) & 1;
}

ALWAYS_INLINE uint32_t count_bits(uint64_t bits)
{
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return (uint32_t)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
}
