/* Hard cases from the divider to setup. */
#include <stdlib.h>

#include "pipeline/raster/math/edges.h"
#include "pipeline/raster/math/project.h"
#include "sim/cosim/hard_cases/rows.h"

/* A sliver is at least this long, and this many times as long as it is wide. */
enum { SLIVER_LENGTH = 2 * SUBPIXELS, SLIVER_RATIO = 64 };

void test_divided(const void *token, const raster_state *state, uint64_t *counts)
{
    const ndc_primitive *p = token;
    counts[HARD_DIVISION_OVERFLOWS] +=
        any_vertex(is_non_finite(p->x) | is_non_finite(p->y) | is_non_finite(p->z));
    counts[HARD_SUBNORMAL_INV_W] += any_vertex(p->inv_w < FLT_MIN);

    /* The margin matters only to a face that the draw culls. */
    const facing_measure m = measure_facing(p, state);
    if (p->tag.vertices < 3 || !(state->cull >> is_back_facing(m.weighed_area < 0, state) & 1))
        return;
    const double ratio = fabs((double)m.weighed_area) / m.margin;
    counts[HARD_AT_MARGIN] += ratio == 1;
    counts[HARD_JUST_INSIDE_MARGIN] += ratio < 1 && ratio > 0.99;
    counts[HARD_JUST_PAST_MARGIN] += ratio > 1 && ratio < 1.01;
}

void test_unculled(const void *token, const raster_state *state, uint64_t *counts)
{
    const ndc_primitive *p = token;
    const viewport_state *v = &state->viewport;
    bool tie = false, clamped = false, has_nan = false;
    for (int axis = 0; axis < 2; axis++) {
        const f32x4 pixels = (axis ? p->y : p->x) * v->scale[axis] + v->translate[axis];
        for (int i = 0; i < 3; i++) {
            const float subpixels = fabsf(pixels[i]) * SUBPIXELS;
            tie |= subpixels - floorf(subpixels) == 0.5F;
            clamped |= subpixels > MAX_WINDOW_COORDINATE * SUBPIXELS;
            has_nan |= isnan(subpixels);
        }
    }
    counts[HARD_SNAP_TIE] += tie;
    counts[HARD_CLAMPED] += clamped;
    counts[HARD_WINDOW_NAN] += has_nan;
}

/* Along the axis on which it is longer. */
static int64_t longest_side(const window_primitive *p)
{
    const i32x4 dx = p->x - NEXT_VERTEX(p->x);
    const i32x4 dy = p->y - NEXT_VERTEX(p->y);
    const i32x4 sides = i32x4_max(i32x4_max(dx, -dx), i32x4_max(dy, -dy));
    return i32x4_max(sides, i32x4_max(NEXT_VERTEX(sides), PREVIOUS_VERTEX(sides)))[0];
}

void test_snapped(const void *token, const raster_state *state, uint64_t *counts)
{
    const window_primitive *p = token;
    if (p->tag.vertices < 3)
        return;
    const int64_t area = signed_area(p);
    const int64_t length = longest_side(p);
    counts[HARD_ZERO_AREA] += area == 0;
    counts[HARD_SLIVER] +=
        area && length >= SLIVER_LENGTH && llabs(area) * SLIVER_RATIO <= length * length;
    counts[HARD_HUGE_AREA] += llabs(area) >> 45 != 0;
    counts[HARD_OFFSET] += state->has_offset;
    counts[HARD_OFFSET_OVERFLOWS] += state->has_offset && isinf(polygon_offset(p, area, state));
}

void test_faced(const void *token, const raster_state *state, uint64_t *counts)
{
    const window_primitive *p = token;
    const fill_mode fill = p->tag.vertices == 3 ? state->fill[p->tag.back_facing] : FILL_SOLID;
    const bool is_line = p->tag.vertices == 2;
    const int32_t dx = abs(p->x[1] - p->x[0]);
    counts[HARD_WIREFRAME] += fill == FILL_WIREFRAME;
    counts[HARD_CORNERS] += fill == FILL_POINTS;
    counts[HARD_SKIPS_OFFSET] +=
        p->tag.vertices == 3 && state->has_offset && state->skips_offset[p->tag.back_facing];
    counts[HARD_HIDDEN_EDGES] += fill != FILL_SOLID && !p->tag.edges;
    counts[HARD_WHOLE_POINT] += p->tag.vertices == 1 && state->whole_points &&
                                p->extras.point_size[0] != floorf(p->extras.point_size[0]);
    counts[HARD_BACKWARD_LINE] +=
        is_line && state->half_open_lines && p->x[0] - p->x[1] > abs(p->y[1] - p->y[0]);
    counts[HARD_STIPPLED_STRIP] += is_line && state->stipple_repeat && state->stipple_runs_on;
    counts[HARD_STIPPLED_OUTLINE] +=
        fill == FILL_WIREFRAME && state->stipple_repeat && p->tag.edges;
    counts[HARD_DIAGONAL_LINE] += is_line && dx && dx == abs(p->y[1] - p->y[0]);
    counts[HARD_WIDE_LINE] +=
        is_line && 2 * state->line_half_width > MAX_POINT_SIZE / 2 * SUBPIXELS;
    counts[HARD_WIDE_POINT] +=
        p->tag.vertices == 1 && p->extras.point_size[0] > 0.5F * MAX_POINT_SIZE;
}

void test_expanded(const void *token, const raster_state *state, uint64_t *counts)
{
    const window_primitive *p = token;
    const rectangle *bounds = p->tag.vertices == 1 ? &state->point_bounds : &state->bounds;
    pixel_box box;
    counts[HARD_NO_PIXEL] += signed_area(p) && !bound_pixels(p, bounds, &box);
}
