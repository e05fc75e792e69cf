#include <criterion/criterion.h>
#include <math.h>

#include "pipeline/rop/depth_stencil.h"
#include "tests/pixel/random.h"

TestSuite(depth_stencil, .init = seed_random);

static bool holds(compare_function function, uint32_t a, uint32_t b)
{
    const bool results[] = {
        [COMPARE_NEVER] = false,   [COMPARE_LESS] = (a < b),    [COMPARE_EQUAL] = a == b,
        [COMPARE_LEQUAL] = a <= b, [COMPARE_GREATER] = (a > b), [COMPARE_NOTEQUAL] = a != b,
        [COMPARE_GEQUAL] = a >= b, [COMPARE_ALWAYS] = true,
    };
    return results[function];
}

static uint32_t next_stencil(const stencil_face *face, stencil_operation operation, int value)
{
    const int results[] = {
        [STENCIL_KEEP] = value,
        [STENCIL_ZERO] = 0,
        [STENCIL_REPLACE] = face->reference,
        [STENCIL_INCREMENT] = MIN(value + 1, 255),
        [STENCIL_DECREMENT] = MAX(value - 1, 0),
        [STENCIL_INCREMENT_WRAP] = (value + 1) % 256,
        [STENCIL_DECREMENT_WRAP] = (value + 255) % 256,
        [STENCIL_INVERT] = 255 - value,
    };
    return (results[operation] & face->write_mask) | (value & ~face->write_mask);
}

/* One fragment, by OpenGL's rules. */
static bool reference_fragment(const depth_stencil_state *state, bool back_facing, uint32_t *pixel,
                               uint32_t depth)
{
    const stencil_face *face = back_facing ? &state->back : &state->front;
    uint32_t stored_depth = *pixel & 0xFFFFFF, stencil = *pixel >> 24;
    stencil_operation operation = face->pass;
    bool passed = false;
    if (state->stencil_test &&
        !holds(face->function, face->reference & face->read_mask, stencil & face->read_mask))
        operation = face->fail;
    else if (state->depth_test && !holds(state->depth_function, depth, stored_depth))
        operation = face->depth_fail;
    else
        passed = true;
    if (passed && state->depth_test && state->depth_write)
        stored_depth = depth;
    if (state->stencil_test)
        stencil = next_stencil(face, operation, (int)stencil);
    *pixel = stencil << 24 | stored_depth;
    return passed;
}

static stencil_face random_face(void)
{
    return (stencil_face){random_below(8), random_below(8), random_below(8), random_below(8),
                          random_byte(),   random_byte(),   random_byte()};
}

Test(depth_stencil, random_quads_follow_opengl)
{
    for (int trial = 0; trial < 100000; trial++) {
        const depth_stencil_state state = {random_below(2), random_below(2), random_below(8),
                                           random_below(2), random_face(),   random_face()};
        const bool back_facing = random_below(2);
        const uint32_t covered = random_below(16);
        uint32_t before[4], stored[4], expected[4], depth[4], expected_passed = 0;
        for (int i = 0; i < 4; i++) {
            before[i] = stored[i] = expected[i] = random_pixel();
            depth[i] =
                (random_below(2) ? random_pixel() : before[i] + random_below(3) - 1) & 0xFFFFFF;
            if (covered >> i & 1)
                expected_passed |= reference_fragment(&state, back_facing, &expected[i], depth[i])
                                   << i;
        }
        const uint32_t passed = depth_stencil_quad(&state, back_facing, stored, depth, covered);
        cr_assert(passed == expected_passed && !memcmp(stored, expected, sizeof stored), "trial %d",
                  trial);
        cr_assert(depth_stencil_writes(&state) || !memcmp(stored, before, sizeof stored),
                  "trial %d", trial);
    }
}

Test(depth_stencil, read_only_states_are_known)
{
    const stencil_face keeps = {.write_mask = 255}, masked = {.pass = STENCIL_INVERT};
    cr_expect_not(depth_stencil_writes(&(depth_stencil_state){.depth_test = true}));
    cr_expect_not(depth_stencil_writes(&(depth_stencil_state){.depth_write = true}));
    cr_expect_not(depth_stencil_writes(
        &(depth_stencil_state){.stencil_test = true, .front = keeps, .back = masked}));
}

Test(depth_stencil, depth_saturates_and_rounds_to_even)
{
    const f32x8 z = {-1, NAN, 0, 0.25f, 0.5f, 1, 2, INFINITY};
    /* 0.25 and 0.5 of 0xFFFFFF are 0x3FFFFF.C and 0x7FFFFF.8 */
    const i32x8 expected = {0, 0, 0, 0x400000, 0x800000, 0xFFFFFF, 0xFFFFFF, 0xFFFFFF};
    const i32x8 depth = depth_to_unorm24(z);
    for (int i = 0; i < 8; i++)
        cr_expect_eq(depth[i], expected[i], "lane %d", i);
}
