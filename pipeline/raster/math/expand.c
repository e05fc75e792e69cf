#include "pipeline/raster/math/expand.h"

#include <stdlib.h>

#include "pipeline/raster/math/stipple.h"

#define PICK(v, a, b, c) ((__typeof__(v)){(v)[a], (v)[b], (v)[c], (v)[c]})

static void pick_vertices(const window_primitive *in, uint32_t a, uint32_t b, uint32_t c,
                          window_primitive *out)
{
    out->x = PICK(in->x, a, b, c);
    out->y = PICK(in->y, a, b, c);
    out->z = PICK(in->z, a, b, c);
    out->inv_w = PICK(in->inv_w, a, b, c);
    out->extras.weight1 = PICK(in->extras.weight1, a, b, c);
    out->extras.weight2 = PICK(in->extras.weight2, a, b, c);
    out->extras.point_size = PICK(in->extras.point_size, a, b, c);
}

/* The corners of a square's two halves, along a line and across it. */
static const i32x4 along[2] = {{-1, 1, -1, -1}, {-1, 1, 1, 1}};
static const i32x4 across[2] = {{-1, -1, 1, 1}, {1, -1, 1, 1}};

/* A move of a subpixel that turns the tie rule around. */
static int32_t against_ties(bool along_y, const raster_state *state)
{
    return along_y && state->bottom_edge_rule ? -1 : 1;
}

static void expand_line(const window_primitive *in, const raster_state *state, uint32_t from,
                        uint32_t half, window_primitive *out)
{
    const uint32_t to = (from + 1) % 3;
    pick_vertices(in, from, to, half ? to : from, out);
    const bool along_y = abs(in->x[to] - in->x[from]) < abs(in->y[to] - in->y[from]);
    i32x4 *major = along_y ? &out->y : &out->x, *minor = along_y ? &out->x : &out->y;
    *minor += across[half] * state->line_half_width;
    const int32_t nudge = against_ties(along_y, state);
    if (state->half_open_lines && ((*major)[1] < (*major)[0]) == (nudge > 0))
        *major += nudge;
    if (state->stipple_repeat)
        out->tag.stipple = STIPPLE_LINE | (along_y ? STIPPLE_ALONG_Y : 0);
}

/* A whole point between two pixels takes the one that rounding its centre down gives. */
static void expand_point(const window_primitive *in, const raster_state *state, uint32_t vertex,
                         uint32_t half, window_primitive *out)
{
    pick_vertices(in, vertex, vertex, vertex, out);
    i32x4 half_size = f32x4_round(out->extras.point_size * (0.5F * SUBPIXELS));
    if (state->whole_points) {
        half_size = (half_size + SUBPIXELS / 4) & -(SUBPIXELS / 2);
        out->x += against_ties(false, state);
        out->y += against_ties(true, state);
    }
    out->x += along[half] * half_size;
    out->y += across[half] * half_size;
}

void expand_part(const window_primitive *in, const raster_state *state, uint32_t part,
                 window_primitive *out)
{
    if (drawn_as(&in->tag, state) == FILL_POINTS)
        expand_point(in, state, part / 2, part % 2, out);
    else
        expand_line(in, state, part / 2, part % 2, out);
}
