#include "sim/cosim/random/states.h"

#include <float.h>
#include <glib.h>

/* Pixels along one axis. */
typedef struct {
    int32_t target, scissor_from, scissor_to;
    float scale, translate;
} axis_state;

typedef enum { VIEW_WHOLE, VIEW_EXACT, VIEW_WIDEST, VIEW_ANY, VIEW_TINY, VIEW_FLAT } view_style;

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

static view_style random_view_style(dice *d, bool must_draw)
{
    static const view_style styles[] = {VIEW_WHOLE,  VIEW_WHOLE, VIEW_WHOLE, VIEW_EXACT,
                                        VIEW_EXACT,  VIEW_EXACT, VIEW_EXACT, VIEW_WIDEST,
                                        VIEW_WIDEST, VIEW_ANY,   VIEW_ANY,   VIEW_ANY};
    if (!must_draw && one_in(d, 12))
        return one_in(d, 2) ? VIEW_FLAT : VIEW_TINY;
    return PICK_FROM(d, styles);
}

/* It holds the pixel `focus`, unless it is too small to. */
static void random_view(dice *d, view_style style, int32_t focus, axis_state *axis)
{
    double half, centre;
    switch (style) {
    case VIEW_WHOLE:
        half = centre = axis->target / 2.0;
        break;
    case VIEW_EXACT: /* in which a shape can meet a tie exactly */
        half = 1 << roll_between(d, 3, 11);
        centre = focus + roll_between(d, 1 - (int32_t)half, (int32_t)half);
        break;
    case VIEW_WIDEST:
        centre = roll_real(d, focus + 2 - MAX_VIEWPORT_EXTENT, focus + MAX_VIEWPORT_EXTENT) / 2;
        half = MAX_VIEWPORT_EXTENT - fabs(centre);
        break;
    default:
        half = style == VIEW_ANY    ? roll_magnitude(d, 3, 12)
               : style == VIEW_TINY ? roll_magnitude(d, -3, 2)
                                    : 0;
        centre = focus + 0.5 + fmin(half, MAX_IMAGE_SIZE / 4.0) * roll_real(d, -1, 1);
    }
    axis->translate = (float)centre;
    axis->scale = fminf((float)half, MAX_VIEWPORT_EXTENT - fabsf(axis->translate));
    axis->scale *= one_in(d, 3) ? -1 : 1;
}

/* The scissor keeps the cost of large primitives down. It is often at an end of the target, or
 * across a multiple of a power of two, where carries run far. */
static axis_state random_axis(dice *d, view_style style, int32_t scissor_size)
{
    axis_state axis = {.target = scissor_size > MAX_IMAGE_SIZE ? MAX_IMAGE_SIZE : random_target(d)};
    int32_t focus = roll_between(d, 0, axis.target - 1);
    if (one_in(d, 4))
        focus = one_in(d, 3) ? 0 : axis.target - 1;
    else if (one_in(d, 3))
        focus &= -(1 << roll_between(d, 5, 12));
    random_view(d, scissor_size > MAX_IMAGE_SIZE ? VIEW_WHOLE : style, focus, &axis);
    axis.scissor_from = focus - roll_between(d, scissor_size / 4, scissor_size / 2);
    axis.scissor_to = focus + roll_between(d, scissor_size / 4, scissor_size / 2);
    return axis;
}

/* Mostly a few tiles; or many blocks, in a square or a strip, which may span the target. */
static void random_scissor_sizes(dice *d, int32_t sizes[2])
{
    static const int32_t usual[] = {4, 8, 12, 16, 16, 20, 20, 24, 24, 32, 40, 48};
    const uint32_t first = roll_below(d, 2);
    sizes[first] = PICK_FROM(d, usual);
    sizes[!first] = PICK_FROM(d, usual);
    if (one_in(d, 8)) {
        sizes[first] = roll_between(d, 48, 160);
        sizes[!first] = roll_between(d, 48, 160);
    } else if (one_in(d, 10)) {
        sizes[first] = one_in(d, 3) ? 4 * MAX_IMAGE_SIZE : (int32_t)roll_magnitude(d, 6, 8);
        sizes[!first] = 4;
    }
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
        return (float)roll_signed(d, -149, 126);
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
    r.half_open_lines = one_in(d, 2);
    r.whole_points = one_in(d, 2);
    r.modes_without_offset = one_in(d, 4) ? (uint8_t)roll_below(d, 8) : 0;
    if (one_in(d, 8))
        r.user_plane_mask = one_in(d, 2) ? UINT8_MAX : UINT8_MAX >> roll_below(d, MAX_USER_PLANES);
    if (one_in(d, 30)) {
        r.offset_scale = r.offset_units = (float)either_sign(d, FLT_MAX);
    } else if (one_in(d, 3)) {
        r.offset_scale = random_offset(d, 2);
        r.offset_units = random_offset(d, 20);
    }
    return r;
}

raster_state random_state(dice *d, bool must_draw)
{
    int32_t sizes[2];
    random_scissor_sizes(d, sizes);
    view_style style = random_view_style(d, must_draw);
    const axis_state x = random_axis(d, style, sizes[0]);
    style = one_in(d, 8) ? random_view_style(d, must_draw) : style;
    const axis_state y = random_axis(d, style, sizes[1]);

    draw_state draw = {.viewport = {{x.scale, y.scale}, {x.translate, y.translate}},
                       .rasterizer = random_modes(d, must_draw)};
    rasterizer_state *r = &draw.rasterizer;
    random_depth_range(d, r->clip_half_z, &draw.viewport);
    if (fabsf(r->offset_scale) == FLT_MAX) /* a slope over 1 then overflows */
        draw.viewport.scale[2] = (float)roll_signed(d, 0, 10);
    r->scissor = (rectangle){x.scissor_from, y.scissor_from, x.scissor_to, y.scissor_to};
    r->scissor_enabled = true;
    if (!must_draw && one_in(d, 64))
        *(one_in(d, 2) ? &r->scissor.x1 : &r->scissor.y1) -= MAX(sizes[0], sizes[1]);
    draw.stipple.lines = one_in(d, 2);
    draw.stipple.line_repeat = (uint16_t)fmin(roll_magnitude(d, 0, 8), MAX_LINE_REPEAT);
    const topology shape = one_in(d, 2) ? TOPOLOGY_LINE_STRIP : TOPOLOGY_TRIANGLES;
    return raster_state_derive(&draw, shape, (uint32_t)x.target, (uint32_t)y.target);
}
