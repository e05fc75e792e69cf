/* The kernels of indirect addressing. The first source holds each lane's index. */
#include "pipeline/shader/executor/kernels.h"

/* Negative indices wrap around, so one comparison with the length checks both ends. */
static uint32_t lane_index(const operation *op, uint32_t lane)
{
    const u32x8 *indices = (const u32x8 *)op->sources[0];
    return indices[lane / GROUP_LANES][lane % GROUP_LANES] +
           (uint32_t)op->instruction->detail.indexed.offset;
}

/* Loads each lane's whole vec4 and transposes, which is far cheaper than four gathers. */
void load_constant(const operation *op)
{
    static const f32x4 zeros = {0};
    const instruction_detail *detail = &op->instruction->detail;
    const f32x4 *constants = (const f32x4 *)op->warp->binding->constants;
    const uint32_t length = detail->indexed.length;
    f32x8 *results[4];
    for (int c = 0; c < 4; c++)
        results[c] = (f32x8 *)warp_register(op->warp, detail->indexed.results[c]);

    for (uint32_t g = 0; g < op->group_count; g++) {
        const f32x4 *lanes[GROUP_LANES];
#pragma GCC unroll 8
        for (uint32_t i = 0; i < GROUP_LANES; i++) {
            const uint32_t index = lane_index(op, g * GROUP_LANES + i);
            lanes[i] = index < length ? &constants[index] : &zeros;
        }
        const f32x8 lanes04 = JOIN_HALVES(*lanes[0], *lanes[4]);
        const f32x8 lanes15 = JOIN_HALVES(*lanes[1], *lanes[5]);
        const f32x8 lanes26 = JOIN_HALVES(*lanes[2], *lanes[6]);
        const f32x8 lanes37 = JOIN_HALVES(*lanes[3], *lanes[7]);
        const f32x8 xy_even = interleave_low(lanes04, lanes26);
        const f32x8 xy_odd = interleave_low(lanes15, lanes37);
        const f32x8 zw_even = interleave_high(lanes04, lanes26);
        const f32x8 zw_odd = interleave_high(lanes15, lanes37);
        results[0][g] = interleave_low(xy_even, xy_odd);
        results[1][g] = interleave_high(xy_even, xy_odd);
        results[2][g] = interleave_low(zw_even, zw_odd);
        results[3][g] = interleave_high(zw_even, zw_odd);
    }
}

/* A lane's word of the array element that it addresses, or NULL. */
static float *lane_element(const operation *op, uint32_t lane)
{
    const instruction_detail *detail = &op->instruction->detail;
    const uint32_t index = lane_index(op, lane);
    if (index >= detail->indexed.length)
        return NULL;
    return warp_register(op->warp, (register_id)(detail->indexed.first + index)) + lane;
}

void load_element(const operation *op)
{
    for (uint32_t lane = 0; lane < op->warp->width; lane++) {
        const float *element = lane_element(op, lane);
        op->result[lane / GROUP_LANES][lane % GROUP_LANES] = element ? *element : 0;
    }
}

void store_element(const operation *op)
{
    for (lane_mask lanes = op->warp->active; lanes; lanes &= lanes - 1) {
        const uint32_t lane = (uint32_t)__builtin_ctzll(lanes);
        float *element = lane_element(op, lane);
        if (element)
            *element = op->sources[1][lane / GROUP_LANES][lane % GROUP_LANES];
    }
}
