/* Colour conversion, blending, logic ops and write masks, without a clock.
 *
 * Colours are RGBA8 with red in the low byte. A blend rounds once: its result is the nearest 8-bit
 * value to the exact one for its 8-bit source, destination and constant. */
#pragma once

#include "pipeline/command/state.h"
#include "pipeline/kernel/simd.h"

ALWAYS_INLINE u32x8 to_unorm8(f32x8 x)
{
    return (u32x8)f32x8_round(f32x8_saturate(x) * 255.0f);
}

/* Saturates and rounds `lanes` colours, a multiple of 8. NaN gives 0. */
void color_pack(uint32_t *rgba8, const float *const channels[4], uint32_t lanes);

/* The equations that have a loop of their own. */
typedef enum {
    BLENDER_REPLACE,
    BLENDER_ALPHA,
    BLENDER_ADDITIVE,
    BLENDER_GENERAL,
    BLENDER_LOGIC
} blender_kind;

typedef struct {
    bool reads_target; /* it blends, or keeps some channels */
    blender_kind kind;
    blend_equation rgb, alpha;
    uint8_t logic_table;
    uint32_t constant;
    uint32_t written_bits; /* of a pixel */
} blender;

blender blender_prepare(const blend_state *state);

/* Blends `count` quads into a tile, in order. Quad i has the place quads[i] (0 to 15, and places
 * may repeat), the four coverage bits masks[i], and the colours from colors[4 * i]. */
void blend_quads(const blender *blend, uint32_t *tile, const uint8_t *quads, const uint8_t *masks,
                 const uint32_t *colors, uint32_t count);
