#include "sim/cosim/random/distances.h"

#include <float.h>

#include "sim/cosim/stimulus.h"

/* A tangent to the triangle's inner circle adds a vertex to the polygon, whatever others have. */
static void touch_inner_circle(dice *d, float distances[3])
{
    const double u = roll_real(d, -1, 1);
    const double x = either_sign(d, (1 - u * u) / (1 + u * u));
    const double y = sqrt(3) * 2 * u / (1 + u * u);
    distances[0] = (float)(1 - 2 * x);
    distances[1] = (float)(1 + x - y);
    distances[2] = (float)(1 + x + y);
}

static float hard_distance(dice *d)
{
    static const float values[] = {
        0, -0.0F, 1, -1, 1, -1, FLT_MAX, -FLT_MAX, 0x1p-149F, -0x1p-149F, INFINITY, -INFINITY, NAN};
    return one_in(d, 4) ? (float)roll_signed(d, -149, 126) : PICK_FROM(d, values);
}

/* Most planes keep the whole primitive, so that it still meets the later units. */
static void cross_or_keep(dice *d, uint32_t planes, float distances[3])
{
    const uint32_t style = roll_below(d, 4 * planes);
    for (int i = 0; i < 3; i++)
        distances[i] = style == 0   ? hard_distance(d)
                       : style == 1 ? (float)roll_between(d, -2, 2)
                       : style == 2 ? (float)roll_signed(d, -4, 4)
                                    : (float)roll_magnitude(d, -4, 4);
}

void add_random_distances(dice *d, const raster_state *state, assembled_primitive *p)
{
    const uint32_t planes = (uint32_t)state->user_planes;
    const bool is_round = planes == MAX_USER_PLANES && one_in(d, 8);
    for (uint32_t plane = 0; plane < planes; plane++) {
        float distances[3];
        if (is_round)
            touch_inner_circle(d, distances);
        else
            cross_or_keep(d, planes, distances);
        p->distances[plane] = spread_over_lanes(distances, p->tag.vertices);
    }
    if (planes < MAX_USER_PLANES && one_in(d, planes ? 4 : 64))
        p->distances[planes] += one_in(d, 2) ? -1.0F : INFINITY;
}
