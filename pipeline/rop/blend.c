#include "pipeline/rop/blend.h"

#include "pipeline/kernel/simd_channels.h"

#define ALPHA_BITS 0xFF000000u

static const blend_equation REPLACE = {BLEND_ADD, BLEND_ONE, BLEND_ZERO};
static const blend_equation ALPHA = {BLEND_ADD, BLEND_SRC_ALPHA, BLEND_ONE_MINUS_SRC_ALPHA};
static const blend_equation ADDITIVE = {BLEND_ADD, BLEND_ONE, BLEND_ONE};

void color_pack(uint32_t *rgba8, const float *const channels[4], uint32_t lanes)
{
    const f32x8 *red = (const f32x8 *)channels[0], *green = (const f32x8 *)channels[1];
    const f32x8 *blue = (const f32x8 *)channels[2], *alpha = (const f32x8 *)channels[3];
    for (uint32_t i = 0; i < lanes / 8; i++)
        ((u32x8 *)rgba8)[i] = to_unorm8(red[i]) | to_unorm8(green[i]) << 8 |
                              to_unorm8(blue[i]) << 16 | to_unorm8(alpha[i]) << 24;
}

static bool same_equation(blend_equation a, blend_equation b)
{
    return a.operation == b.operation && a.source == b.source && a.destination == b.destination;
}

static blender_kind classify(const blend_state *state)
{
    if (state->logic_enabled)
        return BLENDER_LOGIC;
    if (!state->enabled)
        return BLENDER_REPLACE;
    if (!same_equation(state->rgb, state->alpha))
        return BLENDER_GENERAL;
    if (same_equation(state->rgb, ALPHA))
        return BLENDER_ALPHA;
    return same_equation(state->rgb, ADDITIVE) ? BLENDER_ADDITIVE : BLENDER_GENERAL;
}

blender blender_prepare(const blend_state *state)
{
    blender blend = {.kind = classify(state), .rgb = state->rgb, .alpha = state->alpha};
    for (uint32_t channel = 0; channel < 4; channel++) {
        blend.constant |= to_unorm8(f32x8_splat(state->constant[channel]))[0] << 8 * channel;
        if (state->write_mask >> channel & 1)
            blend.written_bits |= 0xFFu << 8 * channel;
    }
    blend.logic_table = state->logic_table;
    const bool logic_reads = (state->logic_table ^ state->logic_table >> 1) & 5;
    blend.reads_target =
        (state->logic_enabled ? logic_reads : state->enabled) || blend.written_bits != UINT32_MAX;
    return blend;
}

/* The four pixels of a quad, with a channel in each lane. */
typedef struct {
    u16x16 source, destination, constant;
} blend_inputs;

ALWAYS_INLINE u16x16 alpha_of(u16x16 quad)
{
    const u64x4 alpha = (u64x4)quad >> 48, twice = alpha | alpha << 16;
    return (u16x16)(twice | twice << 32);
}

ALWAYS_INLINE u16x16 factor_value(blend_factor factor, const blend_inputs *in)
{
    const u16x16 zero = {0}, one = zero + 255;
    switch (factor) {
    case BLEND_ZERO:
        break;
    case BLEND_ONE:
        return one;
    case BLEND_SRC_COLOR:
        return in->source;
    case BLEND_ONE_MINUS_SRC_COLOR:
        return one - in->source;
    case BLEND_SRC_ALPHA:
        return alpha_of(in->source);
    case BLEND_ONE_MINUS_SRC_ALPHA:
        return one - alpha_of(in->source);
    case BLEND_DST_COLOR:
        return in->destination;
    case BLEND_ONE_MINUS_DST_COLOR:
        return one - in->destination;
    case BLEND_DST_ALPHA:
        return alpha_of(in->destination);
    case BLEND_ONE_MINUS_DST_ALPHA:
        return one - alpha_of(in->destination);
    case BLEND_CONSTANT_COLOR:
        return in->constant;
    case BLEND_ONE_MINUS_CONSTANT_COLOR:
        return one - in->constant;
    case BLEND_CONSTANT_ALPHA:
        return alpha_of(in->constant);
    case BLEND_ONE_MINUS_CONSTANT_ALPHA:
        return one - alpha_of(in->constant);
    case BLEND_SRC_ALPHA_SATURATE:
        return alpha_of(u16x16_min(in->source, one - in->destination)) |
               u16x16_widen((u8x16)((u32x4){0} + ALPHA_BITS));
    }
    return zero;
}

/* The nearest integer to x / 255, for x up to 255 * 255. */
ALWAYS_INLINE u16x16 divide_by_255(u16x16 x)
{
    return u16x16_multiply_high(x + 128, (u16x16){0} + 257);
}

ALWAYS_INLINE u16x16 evaluate(blend_equation equation, const blend_inputs *in)
{
    const u16x16 source = in->source * factor_value(equation.source, in);
    const u16x16 destination = in->destination * factor_value(equation.destination, in);
    switch (equation.operation) {
    case BLEND_ADD:
        break;
    case BLEND_SUBTRACT:
        return divide_by_255(source - u16x16_min(source, destination));
    case BLEND_REVERSE_SUBTRACT:
        return divide_by_255(destination - u16x16_min(source, destination));
    case BLEND_MIN:
        return u16x16_min(in->source, in->destination);
    case BLEND_MAX:
        return ~u16x16_min(~in->source, ~in->destination);
    }
    return divide_by_255(source + u16x16_min(destination, 255 * 255 - source));
}

ALWAYS_INLINE i32x4 blend_quad(blend_equation equation, i32x4 source, i32x4 destination,
                               i32x4 constant)
{
    if (same_equation(equation, REPLACE))
        return source;
    if (same_equation(equation, ADDITIVE))
        return (i32x4)u8x16_add_saturated((u8x16)source, (u8x16)destination);
    const blend_inputs in = {u16x16_widen((u8x16)source), u16x16_widen((u8x16)destination),
                             u16x16_widen((u8x16)constant)};
    return (i32x4)u16x16_narrow(evaluate(equation, &in));
}

typedef struct {
    const uint8_t *places, *masks;
    const i32x4 *colors;
    uint32_t count;
} quad_list;

/* With constant equations, all but their own arithmetic folds away. */
ALWAYS_INLINE void blend_list(const blender *blend, blend_equation rgb, blend_equation alpha,
                              i32x4 *tile, quad_list list)
{
    const i32x4 constant = (i32x4)((u32x4){0} + blend->constant);
    const i32x4 written_bits = (i32x4)((u32x4){0} + blend->written_bits);
    for (uint32_t i = 0; i < list.count; i++) {
        i32x4 *target = &tile[list.places[i]];
        i32x4 color = blend_quad(rgb, list.colors[i], *target, constant);
        if (!same_equation(rgb, alpha))
            color = i32x4_select((i32x4)((u32x4){0} + ALPHA_BITS),
                                 blend_quad(alpha, list.colors[i], *target, constant), color);
        *target = i32x4_select(i32x4_from_bits(list.masks[i]) & written_bits, color, *target);
    }
}

static void combine_list(const blender *blend, i32x4 *tile, quad_list list)
{
    const i32x4 results = i32x4_from_bits(blend->logic_table);
    for (uint32_t i = 0; i < list.count; i++) {
        i32x4 *target = &tile[list.places[i]];
        const i32x4 s = list.colors[i], d = *target;
        const i32x4 color = (~s & ~d & results[0]) | (~s & d & results[1]) | (s & ~d & results[2]) |
                            (s & d & results[3]);
        *target =
            i32x4_select(i32x4_from_bits(list.masks[i]) & (int32_t)blend->written_bits, color, d);
    }
}

void blend_quads(const blender *blend, uint32_t *tile, const uint8_t *quads, const uint8_t *masks,
                 const uint32_t *colors, uint32_t count)
{
    const quad_list list = {quads, masks, (const i32x4 *)colors, count};
    switch (blend->kind) {
    case BLENDER_REPLACE:
        blend_list(blend, REPLACE, REPLACE, (i32x4 *)tile, list);
        break;
    case BLENDER_ALPHA:
        blend_list(blend, ALPHA, ALPHA, (i32x4 *)tile, list);
        break;
    case BLENDER_ADDITIVE:
        blend_list(blend, ADDITIVE, ADDITIVE, (i32x4 *)tile, list);
        break;
    case BLENDER_GENERAL:
        blend_list(blend, blend->rgb, blend->alpha, (i32x4 *)tile, list);
        break;
    case BLENDER_LOGIC:
        combine_list(blend, (i32x4 *)tile, list);
        break;
    }
}
