/* The alpha test, without a clock. As in OpenGL, both sides have the target's 8 bits. */
#pragma once

#include "pipeline/rop/blend.h"
#include "pipeline/rop/depth_stencil.h"

typedef struct {
    bool enabled; /* and some fragment could fail */
    compare_function function;
    uint8_t reference;
} alpha_tester;

static inline alpha_tester alpha_tester_prepare(const alpha_test_state *state)
{
    return (alpha_tester){state->enabled && state->function != COMPARE_ALWAYS, state->function,
                          (uint8_t)to_unorm8(f32x8_splat(state->reference))[0]};
}

/* Returns a bit for each of a quad's four colours that passes. */
ALWAYS_INLINE uint32_t alpha_test_quad(const alpha_tester *test, const uint32_t *colors)
{
    const i32x4 alpha = (i32x4)(*(const u32x4 *)colors >> 24);
    return i32x4_signs(LOW_HALF(
        compare_lanes(test->function, JOIN_HALVES(alpha, alpha), i32x8_splat(test->reference))));
}
