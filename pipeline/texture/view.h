/* A texture binding, in the form that the sampler reads. */
#pragma once

#include "pipeline/kernel/simd.h"
#include "pipeline/memory/image.h"

/* Weights, levels of detail and positions in texels are fixed point, with this much fraction. */
enum { WEIGHT_BITS = 8, WEIGHT_ONE = 1 << WEIGHT_BITS };
enum { FRACTION_MASK = WEIGHT_ONE - 1, HALF = WEIGHT_ONE / 2 };

/* A colour channel of 1 while it is filtered: 255 in 8.8 fixed point. */
enum { CHANNEL_ONE = 0xFF00 };

typedef struct {
    const tiled_image *image;          /* if NULL, all else is unset */
    const image_level *levels;         /* from the binding's first */
    uint32_t first_tile, target_tiles; /* of the levels that it reaches; none, of a plain image */
    wrap_mode wrap_u, wrap_v, wrap_w;
    texel_filter minify, magnify;
    bool nearest_level;

    /* The clamps on the level of detail are folded into the last three. */
    int32_t lod_bias;
    int32_t lowest_level, highest_level;
    int32_t minifies_above;

    texel_encoding encoding;
    bool compares;
    compare_function compare;
    uint32_t border[4]; /* in units of 1 / CHANNEL_ONE; or, for depth, 24 bits in the first */
    bool swizzles;
    uint8_t sources[4]; /* of each result: a channel, or 4 for zero and 5 for one */
} texture_view;

/* NaN gives the lowest. */
ALWAYS_INLINE i32x8 lod_to_fixed(f32x8 lod)
{
    const f32x8 limit = f32x8_splat(64);
    return f32x8_round(f32x8_min(f32x8_max(lod, -limit), limit) * (float)WEIGHT_ONE);
}

ALWAYS_INLINE i32x8 round_to_level(i32x8 lod)
{
    return (lod + HALF) & ~FRACTION_MASK;
}

/* How many levels the sampler can reach. */
static inline uint32_t binding_level_count(const texture_binding *binding, const tiled_image *image)
{
    if (binding->sampler.mip == MIP_NONE)
        return 1;
    return binding->level_count ? binding->level_count : image->level_count - binding->first_level;
}

/* `image` is NULL for a binding without one. */
void texture_view_prepare(texture_view *view, const texture_binding *binding,
                          const tiled_image *image);
