/* Which tiles a triangle may touch, and which pixels of a tile it covers. */
#pragma once

#include "pipeline/raster/math/tile_edges.h"

enum { BLOCK_TILES = 4 }; /* the tile walker tests at most this many tiles a side at once */

ALWAYS_INLINE int32_t min_i32(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

ALWAYS_INLINE int32_t max_i32(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

/* The three edge functions at the tile's first pixel, with the tie rule folded in and the subpixel
 * bits dropped: the pixel is inside where they are not negative, and each pixel across or down adds
 * exactly a or b. They are clamped so that steps across a block keep their signs and fit in 32
 * bits. */
ALWAYS_INLINE i32x4 edges_near(const edge_functions *edges, int32_t tile_x, int32_t tile_y)
{
    const f64x4 exact = edges_in_tile(edges, tile_x, tile_y).first;
    const i64x4 biased = f64x4_to_wide_ints(f64x4_clamp(exact, 0x1p30 * SUBPIXELS)) -
                         i32x4_widen((i32x4)edges->excludes_ties);
    const i32x8 words = (i32x8)((u64x4)biased >> SUBPIXEL_BITS);
    return __builtin_shufflevector(words, words, 0, 2, 4, 6);
}

/* From a tile's first pixel to the one of its pixels where each function is greatest. */
ALWAYS_INLINE i32x4 to_best_corner(i32x4 a, i32x4 b)
{
    return ((a & (a > 0)) + (b & (b > 0))) * (TILE_SIZE - 1);
}

/* Within one square of a grid of this size, a power of two. */
ALWAYS_INLINE bool box_is_within(const pixel_box *box, int32_t size)
{
    return ((box->x0 ^ box->x1) | (box->y0 ^ box->y1)) < size;
}

/* Bit 4 j + i: tile (tile_x + i, tile_y + j) meets the box, and no edge has all of it outside. A
 * box within one tile is not tested. */
ALWAYS_INLINE uint32_t touched_tiles(const edge_functions *edges, const pixel_box *box,
                                     int32_t tile_x, int32_t tile_y)
{
    if (box_is_within(box, TILE_SIZE))
        return 1;
    const int32_t columns = min_i32(box->x1 / TILE_SIZE - tile_x + 1, BLOCK_TILES);
    const int32_t rows = min_i32(box->y1 / TILE_SIZE - tile_y + 1, BLOCK_TILES);
    const i32x4 best = edges_near(edges, tile_x, tile_y) + to_best_corner(edges->a, edges->b);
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
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        outside |= edge_at_pixel(edges, i, edges->a[i] > 0 ? box.x1 : box.x0,
                                 edges->b[i] > 0 ? box.y1 : box.y0) -
                   edges->excludes_ties[i];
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

/* Each vector is a quad of the tile's left half, and its like in the right half. */
ALWAYS_INLINE uint64_t outside_in_tile(const edge_functions *edges, const i32x4 *first)
{
    const i32x8 columns = {0, 1, 0, 1, 4, 5, 4, 5}, second_row = {0, 0, -1, -1, 0, 0, -1, -1};
    i32x8 any[8] = {0};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const i32x8 a = i32x8_splat_lane(&edges->a, i), b = i32x8_splat_lane(&edges->b, i);
        i32x8 left = i32x8_splat_lane(first, i) + a * columns + (b & second_row);
#pragma GCC unroll 4
        for (int quad = 0; quad < 8; quad += 2, left += b + b) {
            any[quad] |= left;
            any[quad + 1] |= left + (a + a);
        }
    }
    return i32x8_signs_by_halves(any) | (uint64_t)i32x8_signs_by_halves(any + 4) << 32;
}

/* From `start` on, the first of each remainder modulo 4. */
ALWAYS_INLINE i32x8 next_with_remainder(int32_t start, i32x8 remainders)
{
    return start + ((remainders - start) & 3);
}

/* The same, but true only of the 4x4 pixels from (x, y) in the tile, which may reach out of it. No
 * two of those have the same place in their quarter of a tile, so one pattern serves every quarter.
 */
ALWAYS_INLINE uint64_t outside_in_window(const edge_functions *edges, const i32x4 *first, int32_t x,
                                         int32_t y)
{
    const i32x8 columns = next_with_remainder(x, (i32x8){0, 1, 0, 1, 2, 3, 2, 3});
    const i32x8 upper_rows = next_with_remainder(y, (i32x8){0, 0, 1, 1, 0, 0, 1, 1});
    const i32x8 lower_rows = next_with_remainder(y, (i32x8){2, 2, 3, 3, 2, 2, 3, 3});
    i32x8 upper = {0}, lower = {0};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const i32x8 a = i32x8_splat_lane(&edges->a, i), b = i32x8_splat_lane(&edges->b, i);
        const i32x8 across = i32x8_splat_lane(first, i) + a * columns;
        upper |= across + b * upper_rows;
        lower |= across + b * lower_rows;
    }
    return (i32x8_signs(upper) | i32x8_signs(lower) << 8) * 0x0001000100010001ULL;
}

/* A bit for each covered pixel, in the tile's Morton order. The tile must meet the box. */
ALWAYS_INLINE uint64_t covered_pixels(const edge_functions *edges, const pixel_box *box,
                                      int32_t tile_x, int32_t tile_y)
{
    const int32_t x = tile_x * TILE_SIZE, y = tile_y * TILE_SIZE;
    const i32x4 first = edges_near(edges, tile_x, tile_y);
    const uint64_t in_box = pixels_in_box(box, x, y);
    if (((box->x1 - box->x0) | (box->y1 - box->y0)) < 4)
        return in_box & ~outside_in_window(edges, &first, box->x0 - x, box->y0 - y);
    if (!i32x4_signs(first - to_best_corner(-edges->a, -edges->b)))
        return in_box;
    return in_box & ~outside_in_tile(edges, &first);
}

/* Both steps for a block that meets the box: sets pixels[4 j + i] of each tile that it returns, as
 * touched_tiles does. For callers outside the GPU, who get its choice of instruction set so. */
uint32_t cover_block(const edge_functions *edges, const pixel_box *box, int32_t tile_x,
                     int32_t tile_y, uint64_t *pixels);
