/* OpenGL's texture filtering, one sample at a time in double precision. */
#pragma once

#include "pipeline/texture/sampler.h"

typedef struct {
    double color[4];
    uint32_t level_count, tap_count;
    uint32_t lines[8]; /* of each tap */
    bool borderline;   /* so near a step between texels that rounding may choose other taps */
} reference_sample;

reference_sample sample_reference(const texture_view *view, double u, double v, double lod);
