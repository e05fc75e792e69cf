/* The depth and stencil tests of one quad, without a clock.
 *
 * A stored pixel has its depth in the low 24 bits and its stencil value in the high 8. */
#pragma once

#include "pipeline/command/state.h"
#include "pipeline/kernel/simd.h"

enum { DEPTH_BITS = 24, DEPTH_MAX = (1 << DEPTH_BITS) - 1 };

/* Saturates; NaN gives 0. */
ALWAYS_INLINE i32x8 depth_to_unorm24(f32x8 z)
{
    return f32x8_round(f32x8_saturate(z) * (float)DEPTH_MAX);
}

/* All ones in the lanes where `incoming function stored` holds. */
ALWAYS_INLINE i32x8 compare_lanes(compare_function function, i32x8 incoming, i32x8 stored)
{
    if (LIKELY(function == COMPARE_LESS))
        return i32x8_greater(stored, incoming);
    /* A true comparison is -1, so this is the function's bit for the outcome. */
    const i32x8 outcome =
        COMPARE_EQUAL + i32x8_greater(stored, incoming) - 2 * i32x8_greater(incoming, stored);
    return i32x8_greater(outcome & (int32_t)function, (i32x8){0});
}

/* Tests and updates depth alone, in the `live` lanes of two quads. Returns those that pass. The two
 * may be stored in the same place if no lane of the second is live. */
ALWAYS_INLINE i32x8 depth_pair(const depth_stencil_state *state, uint32_t *first, uint32_t *second,
                               i32x8 incoming, i32x8 live)
{
    if (!state->depth_test)
        return live;
    const i32x8 before = JOIN_HALVES(*(const i32x4 *)first, *(const i32x4 *)second);
    const i32x8 passed = live & compare_lanes(state->depth_function, incoming, before & DEPTH_MAX);
    if (state->depth_write) {
        const i32x8 after = i32x8_select(passed & DEPTH_MAX, incoming, before);
        *(i32x4 *)second = HIGH_HALF(after);
        *(i32x4 *)first = LOW_HALF(after);
    }
    return passed;
}

ALWAYS_INLINE i32x4 depth_quad(const depth_stencil_state *state, uint32_t *stored,
                               const uint32_t *depth, i32x4 live)
{
    const i32x4 none = {0};
    return LOW_HALF(depth_pair(state, stored, stored, JOIN_HALVES(*(const i32x4 *)depth, none),
                               JOIN_HALVES(live, none)));
}

/* The part of depth_stencil_quad that needs the stencil test to be on. */
uint32_t stenciled_quad(const depth_stencil_state *state, bool back_facing, uint32_t *stored,
                        const uint32_t *depth, uint32_t covered);

/* Tests the `covered` pixels of four (a bit each) and updates them as OpenGL does. Returns those
 * that pass both tests. */
ALWAYS_INLINE uint32_t depth_stencil_quad(const depth_stencil_state *state, bool back_facing,
                                          uint32_t *stored, const uint32_t *depth, uint32_t covered)
{
    if (UNLIKELY(state->stencil_test))
        return stenciled_quad(state, back_facing, stored, depth, covered);
    return i32x4_signs(depth_quad(state, stored, depth, i32x4_from_bits(covered)));
}

/* False only if no quad can modify the buffer. */
bool depth_stencil_writes(const depth_stencil_state *state);
