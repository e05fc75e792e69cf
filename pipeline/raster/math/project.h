/* From clip space to the window: division, the culler's estimate of facing, and snapping. */
#pragma once

#include <math.h>

#include "pipeline/raster/state.h"
#include "pipeline/raster/tokens.h"

ALWAYS_INLINE void divide_by_w(const clip_primitive *in, ndc_primitive *out)
{
    const f32x4 inv_w = 1.0F / in->w;
    out->x = in->x * inv_w;
    out->y = in->y * inv_w;
    out->z = in->z * inv_w;
    out->inv_w = inv_w;
    out->extras = in->extras;
}

/* With y down, a negative signed area winds counter-clockwise. */
ALWAYS_INLINE bool is_back_facing(bool negative_area, const raster_state *state)
{
    return negative_area != state->front_ccw;
}

typedef enum { FACING_FRONT, FACING_BACK, FACING_EDGE_ON } facing;

typedef struct {
    float weighed_area, margin;
} facing_measure;

/* Within the margin, snapping could turn the triangle around. Snapping and rounding move each
 * difference of coordinates by under 1/128 pixel, and rounding the products costs as much again. */
ALWAYS_INLINE facing_measure measure_facing(const ndc_primitive *p, const raster_state *state)
{
    const f32x4 dx = (p->x - p->x[0]) * state->viewport.scale[0];
    const f32x4 dy = (p->y - p->y[0]) * state->viewport.scale[1];
    const float area = dx[1] * dy[2] - dx[2] * dy[1];
    const float extent = (fabsf(dx[1]) + fabsf(dy[1])) + (fabsf(dx[2]) + fabsf(dy[2]));
    return (facing_measure){area * 32, extent + 0x1p-7F};
}

ALWAYS_INLINE facing estimate_facing(const ndc_primitive *p, const raster_state *state)
{
    const facing_measure m = measure_facing(p, state);
    if (!(fabsf(m.weighed_area) > m.margin))
        return FACING_EDGE_ON;
    return is_back_facing(m.weighed_area < 0, state) ? FACING_BACK : FACING_FRONT;
}

/* Clamps to the window's range, with 0 for NaN, and rounds to subpixels, ties to even. */
ALWAYS_INLINE i32x8 snap(f32x8 pixels)
{
    const f32x8 limit = f32x8_splat(MAX_WINDOW_COORDINATE);
    const f32x8 numbers = f32x8_replace_nan(pixels, f32x8_splat(0));
    return f32x8_round(f32x8_min(f32x8_max(numbers, -limit), limit) * SUBPIXELS);
}

ALWAYS_INLINE void map_to_window(const ndc_primitive *in, const viewport_state *viewport,
                                 window_primitive *out)
{
    const f32x4 x = in->x * viewport->scale[0] + viewport->translate[0];
    const f32x4 y = in->y * viewport->scale[1] + viewport->translate[1];
    const i32x8 snapped = snap(JOIN_HALVES(x, y));
    out->x = LOW_HALF(snapped);
    out->y = HIGH_HALF(snapped);
    out->z = canonical_f32x4(in->z * viewport->scale[2] + viewport->translate[2]);
    out->inv_w = in->inv_w;
    out->extras = in->extras;
}
