#include "sim/cosim/random/states.h"

#include <float.h>
#include <glib.h>

/* Pixels along one axis. */
typedef struct {
    int32_t target, scissor_from, scissor_to;
    float scale, translate;
} axis_state;

static int32_t random_target(dice *d)
{
    switch (roll_below(d, 8)) {
    case 0:
        return roll_between(d, 1, 40);
    case 1:
        return 1 << roll_between(d, 4, 12);
    case 2:
        return (int32_t)roll_magnitude(d, 5, 12);
    case 3:
        return roll_between(d, MAX_IMAGE_SIZE / 2, MAX_IMAGE_SIZE);
    default:
        return MAX_IMAGE_SIZE;
    }
}

/* Each holds the pixel `focus`. */
static void random_view(dice *d, int32_t focus, axis_state *axis)
{
    double half, centre;
    switch (roll_below(d, 8)) {
    case 0:
    case 1:
        half = centre = axis->target / 2.0;
        break;
    case 2:
    case 3: /* in which snapping ties and cut points are exact */
        half = 1 << roll_between(d, 3, 12);
        centre = focus + roll_between(d, 1 - (int32_t)half, (int32_t)half);
        break;
    case 4: /* at the limit */
        centre = focus + roll_real(d, -0.5, 0.5) * (MAX_VIEWPORT_EXTENT - focus - 2);
        half = MAX_VIEWPORT_EXTENT - fabs(centre);
        break;
    default:
        half = one_in(d, 4) ? roll_magnitude(d, -2, 3) : roll_magnitude(d, 3, 12);
        centre = focus + 0.5 + half * roll_real(d, -1, 1);
    }
    axis->translate = (float)fmin(centre, MAX_VIEWPORT_EXTENT - 1);
    axis->scale = fminf((float)half, MAX_VIEWPORT_EXTENT - fabsf(axis->translate));
    axis->scale *= one_in(d, 3) ? -1 : 1;
}

static axis_state random_axis(dice *d, int32_t widest_scissor)
{
    axis_state axis = {.target = random_target(d)};
    const int32_t focus = one_in(d, 4)   ? (one_in(d, 3) ? 0 : axis.target - 1)
                          : one_in(d, 4) ? roll_between(d, 0, axis.target - 1) & -64
                                         : roll_between(d, 0, axis.target - 1);
    random_view(d, focus, &axis);
    axis.scissor_from = focus - roll_between(d, 0, widest_scissor / 2);
    axis.scissor_to = focus + roll_between(d, 1, widest_scissor / 2);
    return axis;
}

static void random_depth_range(dice *d, bool half_z, viewport_state *v)
{
    v->scale[2] = half_z ? 1 : 0.5F;
    v->translate[2] = half_z ? 0 : 0.5F;
    switch (roll_below(d, 16)) {
    case 0:
        v->scale[2] = (float)roll_signed(d, -140, 12);
        v->translate[2] = one_in(d, 2) ? 0 : (float)roll_signed(d, -140, 11);
        break;
    case 1:
    case 2: /* reaches outside 0..1 */
        v->scale[2] = (float)roll_real(d, -2, 2);
        v->translate[2] = (float)roll_real(d, -0.25, 1.25);
        break;
    case 3:
    case 4:
    case 5:
    case 6:
    case 7:
        v->scale[2] = (float)roll_real(d, -0.5, 0.5);
        v->translate[2] = (float)roll_real(d, 0.4, 0.6);
        break;
    default:
        break;
    }
}

static float random_offset(dice *d, int usual_exponent)
{
    if (one_in(d, 5))
        return 0;
    if (one_in(d, 8))
        return (float)(one_in(d, 2) ? either_sign(d, FLT_MAX) : roll_signed(d, -149, 126));
    return (float)roll_signed(d, usual_exponent - 10, usual_exponent);
}

static fill_mode random_fill(dice *d)
{
    return !one_in(d, 5) ? FILL_SOLID : one_in(d, 2) ? FILL_WIREFRAME : FILL_POINTS;
}

static rasterizer_state random_modes(dice *d, bool must_draw)
{
    static const cull_mode culls[] = {CULL_NONE,  CULL_NONE, CULL_NONE,  CULL_NONE,
                                      CULL_NONE,  CULL_NONE, CULL_FRONT, CULL_FRONT,
                                      CULL_FRONT, CULL_BACK, CULL_BACK,  CULL_BACK};
    rasterizer_state r = {0};
    r.cull = !must_draw && one_in(d, 32) ? CULL_BOTH : PICK_FROM(d, culls);
    r.fill_front = random_fill(d);
    r.fill_back = random_fill(d);
    r.front_ccw = one_in(d, 2);
    r.clip_half_z = one_in(d, 2);
    r.bottom_edge_rule = one_in(d, 2);
    r.line_width = (float)roll_magnitude(d, 0, one_in(d, 3) ? 8 : 1);
    if (one_in(d, 3)) {
        r.offset_scale = random_offset(d, 2);
        r.offset_units = random_offset(d, 20);
    }
    return r;
}

raster_state random_state(dice *d, bool must_draw)
{
    static const int32_t widest_scissors[] = {4, 8, 12, 16, 16, 16, 24, 24, 24, 32, 32, 64};
    int32_t widest[2];
    widest[0] = PICK_FROM(d, widest_scissors);
    widest[1] = PICK_FROM(d, widest_scissors);
    if (one_in(d, 10)) { /* a strip of many blocks */
        const uint32_t along = roll_below(d, 2);
        widest[along] = (int32_t)roll_magnitude(d, 6, 8);
        widest[!along] = 4;
    }
    const axis_state x = random_axis(d, widest[0]);
    const axis_state y = random_axis(d, widest[1]);

    draw_state draw = {.viewport = {{x.scale, y.scale}, {x.translate, y.translate}},
                       .rasterizer = random_modes(d, must_draw)};
    rasterizer_state *r = &draw.rasterizer;
    random_depth_range(d, r->clip_half_z, &draw.viewport);
    r->scissor = (rectangle){x.scissor_from, y.scissor_from, x.scissor_to, y.scissor_to};
    r->scissor_enabled = true;
    if (!must_draw && one_in(d, 64))
        *(one_in(d, 2) ? &r->scissor.x1 : &r->scissor.y1) -= 2 * MAX(widest[0], widest[1]);
    return raster_state_derive(&draw, (uint32_t)x.target, (uint32_t)y.target);
}
