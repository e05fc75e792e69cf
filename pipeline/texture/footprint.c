/* Most taps share their line with a neighbour. A first pass drops those, and a second compares the
 * few that are left with each other. Both work on whole vectors. */
#include "pipeline/texture/footprint.h"

#include "pipeline/kernel/simd_lists.h"

enum { SECTOR_TEXEL_BITS = 4, NO_LINE = -1 };
_Static_assert(sizeof(uint32_t) << SECTOR_TEXEL_BITS == TEXTURE_SECTOR_BYTES, "4x4 texels");

ALWAYS_INLINE uint32_t differing_lanes(i32x8 a, i32x8 b)
{
    return ~i32x8_signs(i32x8_equal(a, b));
}

/* Appends one tap's lines for `lanes`, except those that the same tap of an earlier lane has. */
ALWAYS_INLINE int32_t *append_tap(int32_t *end, i32x8 lines, uint32_t lanes)
{
    /* Two earlier lanes for all but lane 0: the nearest, if the quads lie side by side. */
    const i32x8 beside = __builtin_shufflevector(lines, lines, 0, 0, 0, 2, 1, 4, 3, 6);
    const i32x8 above = __builtin_shufflevector(lines, lines, 0, 0, 1, 1, 0, 1, 4, 5);
    const uint32_t shared = i32x8_signs(i32x8_equal(lines, beside) | i32x8_equal(lines, above));
    return i32x8_append(end, lines, lanes & (~shared | 1));
}

ALWAYS_INLINE int32_t *append_level(int32_t *end, const level_taps *taps, bool bilinear,
                                    bool in_rows, uint32_t line_bits)
{
    const uint32_t lanes = taps->lanes;
    if (!lanes)
        return end;
    /* Idle lanes get NO_LINE, so that they hide no other lane's line. */
    const i32x8 idle = i32x8_from_bits(~lanes);
    const i32x8 top_left = taps->texels[0] >> line_bits | idle;
    end = append_tap(end, top_left, lanes);
    if (!bilinear)
        return end;
    const i32x8 top_right = taps->texels[1] >> line_bits | idle;
    const i32x8 bottom_left = taps->texels[2] >> line_bits | idle;
    const i32x8 bottom_right = taps->texels[3] >> line_bits | idle;
    const uint32_t two_columns = lanes & differing_lanes(top_right, top_left);
    const uint32_t two_rows = lanes & differing_lanes(bottom_left, top_left);
    end = append_tap(end, top_right, two_columns);
    end = append_tap(end, bottom_left, two_rows);
    return append_tap(end, bottom_right,
                      in_rows ? lanes & differing_lanes(bottom_right, bottom_left)
                              : two_columns & two_rows);
}

/* Lists each candidate once, in order. A vector of NO_LINE lies on either side of them.
 *
 * Comparing all pairs beats a hash set here: 32 lanes leave about 20 candidates for each level. */
ALWAYS_INLINE void list_distinct(const int32_t *first, const int32_t *end, uint32_t first_sector,
                                 uint32_t line_shift, sample_footprint *footprint)
{
    int32_t *const lines = (int32_t *)footprint->lines, *listed = lines;
    for (const int32_t *block = first; block < end; block += GROUP_LANES) {
        const i32x8 own = *(const i32x8 *)block;
        i32x8 repeated = i32x8_equal(own, i32x8_splat(NO_LINE));
        for (const int32_t *earlier = first - GROUP_LANES; earlier < block; earlier += GROUP_LANES)
#pragma GCC unroll 8
            for (int shift = 0; shift < GROUP_LANES; shift++)
                repeated |= i32x8_equal(own, *(const i32x8 *)&earlier[shift]);
        listed = i32x8_append(listed, (i32x8)(((u32x8)own << line_shift) + first_sector),
                              i32x8_signs(~repeated));
    }
    footprint->line_count = (uint32_t)(listed - lines);
}

ALWAYS_INLINE uint32_t quads_among(uint32_t lanes)
{
    return ((lanes & 0x0F) != 0) + (lanes > 0x0F);
}

ALWAYS_INLINE void measure(const tiled_image *image, const warp_taps *taps, bool in_rows,
                           uint32_t line_shift, sample_footprint *footprint)
{
    _Alignas(32) int32_t candidates[GROUP_LANES + MAX_SAMPLE_LINES + GROUP_LANES];
    int32_t *const first = candidates + GROUP_LANES, *end = first;
    uint32_t passes = 0, points = 0;
    for (uint32_t i = 0; i < taps->group_count << taps->two_slices; i++) {
        end = append_level(end, &taps->fine[i], taps->bilinear, in_rows,
                           SECTOR_TEXEL_BITS + line_shift);
        end = append_level(end, &taps->coarse[i], taps->bilinear, in_rows,
                           SECTOR_TEXEL_BITS + line_shift);
        passes += quads_among(taps->fine[i].lanes) + quads_among(taps->coarse[i].lanes);
        points += (uint32_t)__builtin_popcount(taps->fine[i].lanes << GROUP_LANES |
                                               taps->coarse[i].lanes);
    }
    footprint->filter_passes = passes;
    footprint->texels = taps->bilinear ? 4 * points : points;
    *(i32x8 *)candidates = *(i32x8 *)end = i32x8_splat(NO_LINE);
    list_distinct(first, end, image->address / TEXTURE_SECTOR_BYTES, line_shift, footprint);
}

void footprint_measure(const tiled_image *image, const warp_taps *taps, uint32_t line_shift,
                       sample_footprint *footprint)
{
    measure(image, taps, false, line_shift, footprint);
}

__attribute__((noinline)) void footprint_measure_in_rows(const texture_view *view,
                                                         const sample_request *request,
                                                         sample_footprint *footprint)
{
    warp_taps taps;
    taps_locate_in_rows(view, request, &taps);
    measure(view->image, &taps, true, request->line_shift, footprint);
}
