/* Most taps share their line with a neighbour. A first pass drops those, and a second compares the
 * few that are left with each other. Both work on whole vectors. */
#include "pipeline/texture/footprint.h"

#include "pipeline/kernel/simd_channels.h"

enum { LINE_TEXEL_BITS = 4, NO_LINE = -1 };
_Static_assert(sizeof(uint32_t) << LINE_TEXEL_BITS == TEXTURE_LINE_BYTES, "a line is 4x4 texels");

/* Byte i of PACKED_LANES[bits] is the number of the i-th set bit. */
#define PLACE(bits, lane)                    \
    ((uint64_t)((bits) >> (lane)&1) * (lane) \
     << 8 * __builtin_popcount((bits) & ((1 << (lane)) - 1)))
#define PACK_1(b)                                                                        \
    (PLACE(b, 1) | PLACE(b, 2) | PLACE(b, 3) | PLACE(b, 4) | PLACE(b, 5) | PLACE(b, 6) | \
     PLACE(b, 7))
#define PACK_4(b) PACK_1(b), PACK_1((b) + 1), PACK_1((b) + 2), PACK_1((b) + 3)
#define PACK_16(b) PACK_4(b), PACK_4((b) + 4), PACK_4((b) + 8), PACK_4((b) + 12)
#define PACK_64(b) PACK_16(b), PACK_16((b) + 16), PACK_16((b) + 32), PACK_16((b) + 48)
static const uint64_t PACKED_LANES[256] = {PACK_64(0), PACK_64(64), PACK_64(128), PACK_64(192)};

/* Appends the chosen lanes. It writes a whole vector. */
ALWAYS_INLINE int32_t *append_lanes(int32_t *end, i32x8 values, uint32_t chosen)
{
    *(i32x8 *)end = i32x8_permute(values, i32x8_from_bytes(PACKED_LANES[chosen]));
    return end + __builtin_popcount(chosen);
}

/* Appends the lines of one tap, unless `known`, or shared with the same tap of an earlier lane. */
ALWAYS_INLINE int32_t *append_tap(int32_t *end, i32x8 lines, i32x8 known, uint32_t lanes)
{
    /* Where the second quad lies to the right of the first, these are the nearest such lanes. */
    const i32x8 beside = {0, 0, 0, 2, 1, 4, 3, 6}, above = {0, 0, 1, 1, 0, 1, 4, 5};
    const i32x8 shared = i32x8_equal(lines, i32x8_permute(lines, beside)) |
                         i32x8_equal(lines, i32x8_permute(lines, above));
    const i32x8 has_earlier = {0, -1, -1, -1, -1, -1, -1, -1};
    return append_lanes(end, lines, lanes & ~i32x8_signs(known | (shared & has_earlier)));
}

ALWAYS_INLINE int32_t *append_level(int32_t *end, const level_taps *taps, bool bilinear)
{
    if (!taps->lanes)
        return end;
    const i32x8 idle = ~i32x8_from_bits(taps->lanes); /* NO_LINE, which hides no real one */
    const i32x8 top_left = taps->texels[0] >> LINE_TEXEL_BITS | idle;
    end = append_tap(end, top_left, (i32x8){0}, taps->lanes);
    if (!bilinear)
        return end;
    const i32x8 top_right = taps->texels[1] >> LINE_TEXEL_BITS | idle;
    const i32x8 bottom_left = taps->texels[2] >> LINE_TEXEL_BITS | idle;
    const i32x8 bottom_right = taps->texels[3] >> LINE_TEXEL_BITS | idle;
    const i32x8 one_column = i32x8_equal(top_right, top_left);
    const i32x8 one_row = i32x8_equal(bottom_left, top_left);
    end = append_tap(end, top_right, one_column, taps->lanes);
    end = append_tap(end, bottom_left, one_row, taps->lanes);
    return append_tap(end, bottom_right, one_column | one_row, taps->lanes);
}

/* Lists each candidate once, in order. A vector of NO_LINE lies on either side of them.
 *
 * Comparing all pairs beats a hash set here: 32 lanes leave about 20 candidates for each level. */
static void list_distinct(const int32_t *first, const int32_t *end, uint32_t image_line,
                          sample_footprint *footprint)
{
    int32_t *const lines = (int32_t *)footprint->lines, *listed = lines;
    for (const int32_t *block = first; block < end; block += GROUP_LANES) {
        const i32x8 own = *(const i32x8 *)block;
        i32x8 repeated = i32x8_equal(own, i32x8_splat(NO_LINE));
        for (const int32_t *earlier = first - GROUP_LANES; earlier < block; earlier += GROUP_LANES)
#pragma GCC unroll 8
            for (int shift = 0; shift < GROUP_LANES; shift++)
                repeated |= i32x8_equal(own, *(const i32x8 *)&earlier[shift]);
        listed = append_lanes(listed, (i32x8)((u32x8)own + image_line), i32x8_signs(~repeated));
    }
    footprint->line_count = (uint32_t)(listed - lines);
}

ALWAYS_INLINE uint32_t quads_among(uint32_t lanes)
{
    return ((lanes & 0x0F) != 0) + (lanes > 0x0F);
}

void footprint_measure(const tiled_image *image, const warp_taps *taps, sample_footprint *footprint)
{
    _Alignas(32) int32_t candidates[GROUP_LANES + MAX_SAMPLE_LINES + GROUP_LANES];
    int32_t *const first = candidates + GROUP_LANES, *end = first;
    uint32_t passes = 0;
    for (uint32_t i = 0; i < taps->group_count; i++) {
        end = append_level(end, &taps->fine[i], taps->bilinear);
        end = append_level(end, &taps->coarse[i], taps->bilinear);
        passes += quads_among(taps->fine[i].lanes) + quads_among(taps->coarse[i].lanes);
    }
    footprint->filter_passes = passes;
    *(i32x8 *)candidates = *(i32x8 *)end = i32x8_splat(NO_LINE);
    list_distinct(first, end, image->address / TEXTURE_LINE_BYTES, footprint);
}
