#include <criterion/criterion.h>
#include <math.h>

#include "pipeline/memory/image.h"
#include "pipeline/rop/blend.h"
#include "tests/pixel/random.h"

TestSuite(blend, .init = seed_random);

typedef struct {
    uint32_t source, destination, constant;
} operands;

static double reference_factor(blend_factor factor, operands in, int channel)
{
    const double s = channel_of(in.source, channel), sa = channel_of(in.source, 3);
    const double d = channel_of(in.destination, channel), da = channel_of(in.destination, 3);
    const double c = channel_of(in.constant, channel), ca = channel_of(in.constant, 3);
    const double factors[] = {
        [BLEND_ZERO] = 0,
        [BLEND_ONE] = 1,
        [BLEND_SRC_COLOR] = s,
        [BLEND_ONE_MINUS_SRC_COLOR] = 1 - s,
        [BLEND_SRC_ALPHA] = sa,
        [BLEND_ONE_MINUS_SRC_ALPHA] = 1 - sa,
        [BLEND_DST_COLOR] = d,
        [BLEND_ONE_MINUS_DST_COLOR] = 1 - d,
        [BLEND_DST_ALPHA] = da,
        [BLEND_ONE_MINUS_DST_ALPHA] = 1 - da,
        [BLEND_CONSTANT_COLOR] = c,
        [BLEND_ONE_MINUS_CONSTANT_COLOR] = 1 - c,
        [BLEND_CONSTANT_ALPHA] = ca,
        [BLEND_ONE_MINUS_CONSTANT_ALPHA] = 1 - ca,
        [BLEND_SRC_ALPHA_SATURATE] = channel == 3 ? 1 : fmin(sa, 1 - da),
    };
    return factors[factor];
}

static double reference_equation(blend_equation equation, operands in, int channel)
{
    const double s = channel_of(in.source, channel), d = channel_of(in.destination, channel);
    const double source = s * reference_factor(equation.source, in, channel);
    const double destination = d * reference_factor(equation.destination, in, channel);
    const double results[] = {
        [BLEND_ADD] = source + destination,
        [BLEND_SUBTRACT] = source - destination,
        [BLEND_REVERSE_SUBTRACT] = destination - source,
        [BLEND_MIN] = fmin(s, d),
        [BLEND_MAX] = fmax(s, d),
    };
    return CLAMP(results[equation.operation], 0, 1);
}

/* 255 is odd, so no exact result lies halfway between two bytes. */
static uint32_t reference_pixel(const blend_state *state, operands in)
{
    uint32_t pixel = 0;
    for (int channel = 0; channel < 4; channel++) {
        double value = channel_of(in.source, channel);
        if (state->enabled)
            value = reference_equation(channel == 3 ? state->alpha : state->rgb, in, channel);
        if (!(state->write_mask >> channel & 1))
            value = channel_of(in.destination, channel);
        pixel |= (uint32_t)lround(value * 255) << 8 * channel;
    }
    for (int bit = 0; state->logic_enabled && bit < 32; bit++) {
        const uint32_t row = 2 * (in.source >> bit & 1) + (in.destination >> bit & 1);
        if (state->write_mask >> bit / 8 & 1)
            pixel = (pixel & ~(1U << bit)) | (state->logic_table >> row & 1U) << bit;
    }
    return pixel;
}

/* Quads in random places, which repeat, with random coverage. */
static void check_random_quads(blend_state state)
{
    enum { QUADS = 24 };
    const uint32_t constant = random_pixel();
    for (int channel = 0; channel < 4; channel++)
        state.constant[channel] = (float)channel_of(constant, channel);
    uint32_t tile[TILE_PIXELS], expected[TILE_PIXELS], colors[QUADS * 4];
    for (int i = 0; i < TILE_PIXELS; i++)
        tile[i] = expected[i] = random_pixel();

    uint8_t places[QUADS], masks[QUADS];
    for (int quad = 0; quad < QUADS; quad++) {
        places[quad] = random_below(TILE_QUADS);
        masks[quad] = random_below(16);
        for (int i = 0; i < 4; i++) {
            uint32_t *pixel = &expected[places[quad] * 4 + i];
            const uint32_t color = colors[quad * 4 + i] = random_pixel();
            if (masks[quad] >> i & 1)
                *pixel = reference_pixel(&state, (operands){color, *pixel, constant});
        }
    }
    const blender blend = blender_prepare(&state);
    blend_quads(&blend, tile, places, masks, colors, QUADS);
    cr_assert(!memcmp(tile, expected, sizeof tile), "operation %d, factors %d and %d",
              state.rgb.operation, state.rgb.source, state.rgb.destination);
}

enum { FACTORS = BLEND_SRC_ALPHA_SATURATE + 1, EQUATIONS = (BLEND_MAX + 1) * FACTORS * FACTORS };

static blend_equation nth_equation(uint32_t n)
{
    return (blend_equation){n / FACTORS / FACTORS, n / FACTORS % FACTORS, n % FACTORS};
}

Test(blend, every_equation_is_correctly_rounded)
{
    for (uint32_t n = 0; n < EQUATIONS; n++)
        check_random_quads((blend_state){.enabled = true,
                                         .rgb = nth_equation(n),
                                         .alpha = nth_equation(n),
                                         .write_mask = CHANNELS_ALL});
}

Test(blend, alpha_has_its_own_equation)
{
    for (uint32_t n = 0; n < EQUATIONS; n++)
        check_random_quads((blend_state){.enabled = true,
                                         .rgb = nth_equation(n),
                                         .alpha = nth_equation(random_below(EQUATIONS)),
                                         .write_mask = random_below(16)});
}

Test(blend, common_states_obey_every_write_mask)
{
    const blend_equation over = {BLEND_ADD, BLEND_SRC_ALPHA, BLEND_ONE_MINUS_SRC_ALPHA};
    const blend_equation add = {BLEND_ADD, BLEND_ONE, BLEND_ONE};
    for (uint32_t mask = 0; mask <= CHANNELS_ALL; mask++) {
        check_random_quads((blend_state){false, over, over, .write_mask = mask});
        check_random_quads((blend_state){true, over, over, .write_mask = mask});
        check_random_quads((blend_state){true, add, add, .write_mask = mask});
    }
}

Test(blend, a_logic_op_takes_the_place_of_blending_and_reads_only_if_it_must)
{
    enum { CLEAR = 0, COPY_INVERTED = 3, COPY = 12, SET = 15 };
    for (uint8_t table = 0; table < 16; table++) {
        blend_state state = {.enabled = table % 2, .logic_enabled = true, .logic_table = table};
        for (uint32_t mask = 0; mask <= CHANNELS_ALL; mask++) {
            state.write_mask = mask;
            check_random_quads(state);
        }
        cr_expect_eq(blender_prepare(&state).reads_target,
                     table != CLEAR && table != COPY_INVERTED && table != COPY && table != SET);
    }
}

Test(blend, only_a_plain_write_ignores_the_target)
{
    cr_expect_not(blender_prepare(&(blend_state){.write_mask = CHANNELS_ALL}).reads_target);
    cr_expect(blender_prepare(&(blend_state){.write_mask = CHANNEL_R}).reads_target);
    cr_expect(
        blender_prepare(&(blend_state){.enabled = true, .write_mask = CHANNELS_ALL}).reads_target);
}

Test(blend, packing_rounds_to_the_nearest_byte)
{
    float exact[256], below[256], above[256], reversed[256];
    for (int i = 0; i < 256; i++) {
        exact[i] = reversed[255 - i] = i / 255.0f;
        below[i] = (i - 0.49f) / 255;
        above[i] = (i + 0.49f) / 255;
    }
    uint32_t packed[256];
    color_pack(packed, (const float *[]){exact, below, above, reversed}, 256);
    for (uint32_t i = 0; i < 256; i++)
        cr_assert_eq(packed[i], i * 0x010101 | (255 - i) << 24);
}

Test(blend, packing_saturates)
{
    const float values[8] = {NAN, -NAN, -INFINITY, -1e30f, -0.0f, 1.01f, 1e30f, INFINITY};
    uint32_t packed[8];
    color_pack(packed, (const float *[]){values, values, values, values}, 8);
    for (int i = 0; i < 8; i++)
        cr_expect_eq(packed[i], values[i] > 1 ? UINT32_MAX : 0, "%g", values[i]);
}
