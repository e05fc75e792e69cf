/* A primitive's vertices in any one space, as plain rows of numbers. */
#pragma once

#include "pipeline/raster/state.h"
#include "pipeline/raster/tokens.h"

typedef struct {
    uint32_t components;
    float values[3][4]; /* by vertex */
} space_values;

static inline space_values space_of(uint32_t components, f32x4 x, f32x4 y, f32x4 z, f32x4 w)
{
    return (space_values){
        components, {{x[0], y[0], z[0], w[0]}, {x[1], y[1], z[1], w[1]}, {x[2], y[2], z[2], w[2]}}};
}

static inline space_values clip_space(const clip_primitive *p)
{
    return space_of(4, p->x, p->y, p->z, p->w);
}

/* x, y, z and 1 / w. */
static inline space_values ndc_space(const ndc_primitive *p)
{
    return space_of(4, p->x, p->y, p->z, p->inv_w);
}

/* Pixels and depth. A float holds a snapped coordinate exactly. */
static inline space_values window_space(const window_primitive *p)
{
    return space_of(3, __builtin_convertvector(p->x, f32x4) / SUBPIXELS,
                    __builtin_convertvector(p->y, f32x4) / SUBPIXELS, p->z, p->inv_w);
}
