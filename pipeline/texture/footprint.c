/* Most taps share their line with a neighbour. Vector comparisons drop those, and a small hash set
 * drops the repeats among the few that are left. */
#include "pipeline/texture/footprint.h"

#include "pipeline/kernel/simd_channels.h"

enum {
    LINE_TEXEL_BITS = 4,
    NO_LINE = -1,
    SLOTS_PER_CANDIDATE = 2, /* at least; keeps the hash set sparse */
};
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

/* Lists each candidate once, in order. Returns how many there are. */
static uint32_t list_distinct(const int32_t *candidates, uint32_t count, uint32_t first_line,
                              uint32_t *lines)
{
    _Alignas(32) int32_t slots[MAX_SAMPLE_LINES * SLOTS_PER_CANDIDATE];
    uint32_t slot_bits = 7;
    while (1u << slot_bits < count * SLOTS_PER_CANDIDATE)
        slot_bits++;
    memset(slots, NO_LINE, sizeof slots[0] << slot_bits);

    uint32_t listed = 0;
    for (uint32_t i = 0; i < count; i++) {
        const int32_t line = candidates[i];
        uint32_t slot = (uint32_t)line * 0x9E3779B1u >> (32 - slot_bits);
        /* One rare branch: the slot is neither empty (negative) nor this line's. */
        while (UNLIKELY((slots[slot] ^ line) > 0))
            slot = (slot + 1) & ((1u << slot_bits) - 1);
        lines[listed] = first_line + (uint32_t)line;
        listed += slots[slot] == NO_LINE;
        slots[slot] = line;
    }
    return listed;
}

ALWAYS_INLINE uint32_t quads_among(uint32_t lanes)
{
    return ((lanes & 0x0F) != 0) + (lanes > 0x0F);
}

void footprint_measure(const tiled_image *image, const warp_taps *taps, sample_footprint *footprint)
{
    int32_t candidates[MAX_SAMPLE_LINES], *end = candidates;
    uint32_t passes = 0;
    for (uint32_t i = 0; i < taps->group_count; i++) {
        const group_taps *group = &taps->groups[i];
        end = append_level(end, &group->fine, taps->bilinear);
        end = append_level(end, &group->coarse, taps->bilinear);
        passes += quads_among(group->fine.lanes) + quads_among(group->coarse.lanes);
    }
    footprint->filter_passes = passes;
    footprint->line_count = list_distinct(candidates, (uint32_t)(end - candidates),
                                          image->address / TEXTURE_LINE_BYTES, footprint->lines);
}
