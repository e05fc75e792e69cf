/* Kernels: one function for each opcode, which runs it over a whole warp. */
#pragma once

#include "pipeline/shader/executor/lane_math.h"
#include "pipeline/shader/instruction.h"

/* An instruction, with its operands as rows of lanes. The result may be one of the sources. */
typedef struct {
    warp *warp;
    const instruction *instruction;
    uint32_t group_count;
    f32x8 *result;
    const f32x8 *sources[MAX_SOURCES];
} operation;

typedef void kernel(const operation *op);

#define DECLARE_KERNEL(name, sources, kind, pipe, function) kernel function;
MACHINE_OPCODES(DECLARE_KERNEL)

/* By opcode, for the arithmetic and machine opcodes. */
extern kernel *const kernel_table[];

/* Applies FINISH_SATURATE and FINISH_PLAIN_NAN. */
ALWAYS_INLINE f32x8 finish_group(f32x8 x, uint8_t finish)
{
    if (finish & FINISH_SATURATE)
        return f32x8_saturate(x);
    if (finish & FINISH_PLAIN_NAN)
        return f32x8_select(is_nan(x), (f32x8)i32x8_splat(0x7FC00000), x);
    return x;
}

/* The lanes of a warp that `mask` selects in one of its groups. */
ALWAYS_INLINE lane_mask group_lanes(i32x8 mask, uint32_t group)
{
    return (lane_mask)i32x8_signs(mask) << (group * GROUP_LANES);
}

ALWAYS_INLINE f32x8 interpolate(f32x8 a0, f32x8 a1, f32x8 a2, f32x8 weight1, f32x8 weight2)
{
    return a0 + weight1 * (a1 - a0) + weight2 * (a2 - a0);
}

/* A word of the `varyings` of each quad in a group. */
ALWAYS_INLINE f32x8 group_varying(const warp *w, size_t group, size_t word)
{
    const float low = w->quads[2 * group].varyings[word];
    const float high = w->quads[2 * group + 1].varyings[word];
    return (f32x8){low, low, low, low, high, high, high, high};
}

ALWAYS_INLINE bool is_routed(const warp *w, size_t varying)
{
    const varying_routes *routes = w->binding->routes;
    return UNLIKELY(routes) && (routes->back_words[varying] || routes->is_sprite[varying]);
}

/* For such a varying. Without weights it is flat. */
void interpolate_routed(const warp *w, size_t varying, const f32x8 *weight1, const f32x8 *weight2,
                        f32x8 *result);

ALWAYS_INLINE void interpolate_row(const warp *w, size_t varying, const f32x8 *weight1,
                                   const f32x8 *weight2, f32x8 *result, uint32_t group_count)
{
    const size_t stride = w->binding->varying_stride;
    if (is_routed(w, varying)) {
        interpolate_routed(w, varying, weight1, weight2, result);
        return;
    }
    if (w->one_primitive) {
        const float *a = w->quads[0].varyings + varying;
        const f32x8 a0 = f32x8_splat(a[0]);
        const f32x8 a1 = f32x8_splat(a[stride]);
        const f32x8 a2 = f32x8_splat(a[2 * stride]);
#pragma GCC unroll 4
        for (uint32_t g = 0; g < group_count; g++)
            result[g] = interpolate(a0, a1, a2, weight1[g], weight2[g]);
        return;
    }
#pragma GCC unroll 4
    for (uint32_t g = 0; g < group_count; g++)
        result[g] = interpolate(group_varying(w, g, varying), group_varying(w, g, varying + stride),
                                group_varying(w, g, varying + 2 * stride), weight1[g], weight2[g]);
}
