/* Which tiles a triangle may touch, and which pixels of a tile it covers. */
#pragma once

#include "pipeline/memory/image.h"
#include "pipeline/raster/math/edges.h"

enum { BLOCK_TILES = 4 }; /* the tile walker tests at most this many tiles a side at once */

ALWAYS_INLINE int32_t min_i32(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

ALWAYS_INLINE int32_t max_i32(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

/* The three edge functions at a pixel, with the tie rule folded in and the subpixel bits dropped:
 * the pixel is inside where they are not negative, and each pixel across or down adds exactly a or
 * b. They are clamped so that steps across a block keep their signs and fit in 32 bits. Doubles
 * hold these integers exactly. The spare lane repeats the last edge, as it does in a and b. */
ALWAYS_INLINE i32x4 edges_near(const edge_functions *edges, int32_t x, int32_t y)
{
    const i64x4 biased = edges->c - i32x4_widen((i32x4)edges->excludes_ties);
    f64x4 values = f64x4_from_wide_ints(biased & -SUBPIXELS) * (1.0 / SUBPIXELS);
    values = f64x4_exact_multiply_add(f64x4_from_ints(edges->a), f64x4_from_ints((i32x4){0} + x),
                                      values);
    values = f64x4_exact_multiply_add(f64x4_from_ints(edges->b), f64x4_from_ints((i32x4){0} + y),
                                      values);
    return __builtin_convertvector(f64x4_clamp(values, 0x1p30), i32x4);
}

/* From a tile's first pixel to the one of its pixels where each function is greatest. */
ALWAYS_INLINE i32x4 to_best_corner(i32x4 a, i32x4 b)
{
    return ((a & (a > 0)) + (b & (b > 0))) * (TILE_SIZE - 1);
}

/* Bit 4 j + i: tile (tile_x + i, tile_y + j) meets the box, and no edge has all of it outside. A
 * box within one tile is not tested. */
ALWAYS_INLINE uint32_t touched_tiles(const edge_functions *edges, const pixel_box *box,
                                     int32_t tile_x, int32_t tile_y)
{
    if (((box->x0 ^ box->x1) | (box->y0 ^ box->y1)) < TILE_SIZE)
        return 1;
    const int32_t columns = min_i32(box->x1 / TILE_SIZE - tile_x + 1, BLOCK_TILES);
    const int32_t rows = min_i32(box->y1 / TILE_SIZE - tile_y + 1, BLOCK_TILES);
    const i32x4 best = edges_near(edges, tile_x * TILE_SIZE, tile_y * TILE_SIZE) +
                       to_best_corner(edges->a, edges->b);
    const i32x4 across = (i32x4){0, 1, 2, 3} * TILE_SIZE;
    const i32x4 down = edges->b * TILE_SIZE;
    const i32x4 e0 = best[0] + edges->a[0] * across;
    const i32x4 e1 = best[1] + edges->a[1] * across;
    const i32x4 e2 = best[2] + edges->a[2] * across;
    uint32_t outside = 0;
#pragma GCC unroll 4
    for (int j = 0; j < BLOCK_TILES; j++)
        outside |= i32x4_signs((e0 + down[0] * j) | (e1 + down[1] * j) | (e2 + down[2] * j))
                   << j * BLOCK_TILES;
    return ~outside & ((1U << columns) - 1) * 0x1111 & ((1U << rows * BLOCK_TILES) - 1);
}

/* False if one edge has all of the box outside. */
ALWAYS_INLINE bool may_cover(const edge_functions *edges, pixel_box box)
{
    int64_t outside = 0;
    for (int i = 0; i < 3; i++) {
        const int64_t a = edges->a[i], b = edges->b[i];
        outside |= SUBPIXELS * (a * (a > 0 ? box.x1 : box.x0) + b * (b > 0 ? box.y1 : box.y0)) +
                   edges->c[i] - edges->excludes_ties[i];
    }
    return outside >= 0;
}

/* The pixels of a tile whose coordinate, with these three bit planes, is at least 0, 1, ... 8. */
#define AT_LEAST(b0, b1, b2)                                                                    \
    {                                                                                           \
        ~0ULL, (b2) | (b1) | (b0), (b2) | (b1), (b2) | ((b1) & (b0)), b2, (b2) & ((b1) | (b0)), \
            (b2) & (b1), (b2) & (b1) & (b0), 0                                                  \
    }

ALWAYS_INLINE uint64_t pixels_in_box(const pixel_box *box, int32_t x, int32_t y)
{
    static const uint64_t from_column[] =
        AT_LEAST(0xAAAAAAAAAAAAAAAAULL, 0xF0F0F0F0F0F0F0F0ULL, 0xFFFF0000FFFF0000ULL);
    static const uint64_t from_row[] =
        AT_LEAST(0xCCCCCCCCCCCCCCCCULL, 0xFF00FF00FF00FF00ULL, 0xFFFFFFFF00000000ULL);
    return from_column[max_i32(box->x0 - x, 0)] & ~from_column[min_i32(box->x1 - x + 1, 8)] &
           from_row[max_i32(box->y0 - y, 0)] & ~from_row[min_i32(box->y1 - y + 1, 8)];
}

ALWAYS_INLINE uint32_t covered_quads(uint64_t pixels)
{
    const uint64_t pairs = pixels | pixels >> 1;
    return (uint32_t)__builtin_popcountll((pairs | pairs >> 2) & 0x1111111111111111ULL);
}

/* A bit for each covered pixel, in the tile's Morton order. The tile must meet the box. */
ALWAYS_INLINE uint64_t covered_pixels(const edge_functions *edges, const pixel_box *box,
                                      int32_t tile_x, int32_t tile_y)
{
    const int32_t x = tile_x * TILE_SIZE;
    const int32_t y = tile_y * TILE_SIZE;
    const i32x4 a = edges->a;
    const i32x4 b = edges->b;
    const i32x4 first = edges_near(edges, x, y);
    if (!i32x4_signs(first - to_best_corner(-a, -b)))
        return pixels_in_box(box, x, y);

    /* Two quads at a time, down each half of the tile. */
    const i32x8 pair_x = {0, 1, 0, 1, 2, 3, 2, 3};
    const i32x8 second_row = {0, 0, -1, -1, 0, 0, -1, -1};
    i32x8 left[3], to_right[3], to_next[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const i32x8 across = i32x8_splat(edges->a[i]);
        const i32x8 down = i32x8_splat(edges->b[i]);
        left[i] = first[i] + across * pair_x + (down & second_row);
        to_right[i] = (i32x8)((u32x8)across << 2);
        to_next[i] = down + down;
    }
    uint64_t uncovered = 0;
#pragma GCC unroll 4
    for (int row = 0; row < TILE_SIZE; row += 2) {
        const i32x8 right =
            (left[0] + to_right[0]) | (left[1] + to_right[1]) | (left[2] + to_right[2]);
        uncovered |= (uint64_t)i32x8_signs(left[0] | left[1] | left[2]) << IMAGE_Y_OFFSET(row, 0);
        uncovered |= (uint64_t)i32x8_signs(right) << (IMAGE_Y_OFFSET(row, 0) + IMAGE_X_OFFSET(4));
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            left[i] += to_next[i];
    }
    return ~uncovered & pixels_in_box(box, x, y);
}

/* Both steps for a block that meets the box: sets pixels[4 j + i] of each tile that it returns, as
 * touched_tiles does. For callers outside the GPU, who get its choice of instruction set so. */
uint32_t cover_block(const edge_functions *edges, const pixel_box *box, int32_t tile_x,
                     int32_t tile_y, uint64_t *pixels);
