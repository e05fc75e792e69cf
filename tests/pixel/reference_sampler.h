/* OpenGL's texture filtering, one sample at a time in double precision. */
#pragma once

#include "pipeline/texture/sampler.h"

typedef struct {
    const tiled_image *image;
    texture_binding binding;
    texture_target target;
    bool in_rows;
} reference_texture;

typedef struct {
    double color[4];
    uint32_t passes, tap_count; /* a pass for each slice of each level */
    uint32_t lines[16];         /* of each tap */
    bool borderline; /* so near a step between texels that rounding may choose other taps */
} reference_sample;

/* `lod` is without the sampler's bias and clamps. */
reference_sample sample_reference(const reference_texture *texture, const double at[3], double lod);
