#include "pipeline/raster/math/expand.h"

#include <stdlib.h>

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

static void expand_line(const window_primitive *in, int32_t half_width, uint32_t from,
                        uint32_t half, window_primitive *out)
{
    const uint32_t to = (from + 1) % 3;
    pick_vertices(in, from, to, half ? to : from, out);
    if (abs(in->x[to] - in->x[from]) >= abs(in->y[to] - in->y[from]))
        out->y += across[half] * half_width;
    else
        out->x += across[half] * half_width;
}

static void expand_point(const window_primitive *in, uint32_t vertex, uint32_t half,
                         window_primitive *out)
{
    pick_vertices(in, vertex, vertex, vertex, out);
    const i32x4 half_size = f32x4_round(out->extras.point_size * (0.5F * SUBPIXELS));
    out->x += along[half] * half_size;
    out->y += across[half] * half_size;
}

void expand_part(const window_primitive *in, const raster_state *state, uint32_t part,
                 window_primitive *out)
{
    const bool outline = in->tag.vertices == 3 && state->fill[in->tag.back_facing] != FILL_POINTS;
    if (in->tag.vertices == 2 || outline)
        expand_line(in, state->line_half_width, part / 2, part % 2, out);
    else
        expand_point(in, part / 2, part % 2, out);
}
