/* Shapes that are hard for the culler, snapping, setup and coverage. */
#include <glib.h>

#include "pipeline/memory/image.h"
#include "sim/cosim/random/shapes.h"

#define SUBPIXEL (1.0 / SUBPIXELS)

/* x and y, in pixels */
typedef double point __attribute__((vector_size(2 * sizeof(double))));

/* Often at the edge of the bounds or of a tile, where comparisons tie. */
static double random_centre(dice *d, int32_t from, int32_t to)
{
    int32_t pixel = roll_between(d, from, MAX(from, to - 1));
    if (one_in(d, 6)) {
        pixel = one_in(d, 2) ? from : to;
        pixel -= one_in(d, 2);
    } else if (one_in(d, 4) && (pixel & -TILE_SIZE) > from) {
        pixel = (pixel & -TILE_SIZE) - one_in(d, 2);
    }
    return pixel + 0.5;
}

/* The centre of a pixel. */
static point random_anchor(const shape *s)
{
    const rectangle *bounds = &s->state->bounds;
    const double x = random_centre(s->dice, bounds->x0, bounds->x1);
    return (point){x, random_centre(s->dice, bounds->y0, bounds->y1)};
}

static point random_offset(dice *d, double reach)
{
    const double x = roll_real(d, -reach, reach);
    return (point){x, roll_real(d, -reach, reach)};
}

static point whole_offset(dice *d, int32_t reach)
{
    const double x = roll_between(d, -reach, reach);
    return (point){x, roll_between(d, -reach, reach)};
}

/* 0 is the near plane, and 1 the far one. */
static void random_depths(dice *d, double depths[3])
{
    const uint32_t style = roll_below(d, 16);
    const double common = one_in(d, 4) ? one_in(d, 2) : roll_real(d, 0, 1);
    for (int i = 0; i < 3; i++) {
        if (style == 0)
            depths[i] = common;
        else if (style == 1)
            depths[i] = common * (1 - roll_magnitude(d, -24, -8));
        else if (style == 2)
            depths[i] = roll_magnitude(d, one_in(d, 4) ? -149 : -28, -2);
        else
            depths[i] = style == 3 ? roll_between(d, 0, 4) / 4.0 : roll_real(d, 0, 1);
    }
}

static void exact_ws(dice *d, float ws[3])
{
    for (int i = 0; i < 3; i++)
        ws[i] = ldexpf(1, roll_between(d, -1, 1));
}

static void random_ws(dice *d, float ws[3])
{
    const uint32_t style = roll_below(d, 16);
    const int exponent = style == 0   ? roll_between(d, -100, -92)
                         : style == 1 ? roll_between(d, 120, 126)
                         : style == 2 ? roll_between(d, -100, 120)
                                      : roll_between(d, -3, 6);
    for (int i = 0; i < 3; i++)
        ws[i] = (float)(style == 3   ? roll_magnitude(d, -100, 100)
                        : style == 4 ? roll_magnitude(d, -12, 12)
                        : style == 5 ? 1
                                     : roll_magnitude(d, exponent, exponent + 1));
    if (style > 12)
        exact_ws(d, ws);
}

/* Into clip space. The way back is exact where the viewport's scale and w are powers of two, and
 * otherwise mostly finds the same subpixel. */
static void place_at(shape *s, const point corners[3], const float ws[3])
{
    const viewport_state *v = &s->state->viewport;
    double depths[3];
    random_depths(s->dice, depths);
    for (int i = 0; i < 3; i++) {
        for (int axis = X; axis <= Y; axis++) {
            const double pixels = corners[i][axis] - v->translate[axis];
            s->vertices[i][axis] = (float)(pixels / (v->scale[axis] ? v->scale[axis] : 8) * ws[i]);
        }
        s->vertices[i][Z] =
            (float)((s->state->clip_half_z ? depths[i] : 2 * depths[i] - 1) * ws[i]);
        s->vertices[i][W] = ws[i];
    }
}

static void place(shape *s, const point corners[3])
{
    float ws[3];
    random_ws(s->dice, ws);
    place_at(s, corners, ws);
}

static void place_exactly(shape *s, const point corners[3])
{
    float ws[3];
    exact_ws(s->dice, ws);
    place_at(s, corners, ws);
}

static void scatter(shape *s, point centre, double reach)
{
    point corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = centre + random_offset(s->dice, reach);
    place(s, corners);
}

void small_shape(shape *s)
{
    const point anchor = random_anchor(s);
    scatter(s, anchor, roll_magnitude(s->dice, 0, one_in(s->dice, 4) ? 7 : 3));
}

/* Anywhere in the view, or a power of two from the bounds, so one high bit tells them apart. */
void elsewhere(shape *s)
{
    const viewport_state *v = &s->state->viewport;
    point centre = random_anchor(s);
    const uint32_t axis = roll_below(s->dice, 2);
    if (one_in(s->dice, 2))
        centre[axis] = v->translate[axis] + v->scale[axis] * roll_real(s->dice, -1, 1);
    else
        centre[axis] +=
            copysign(1 << roll_between(s->dice, 5, 13), v->translate[axis] - centre[axis]);
    scatter(s, centre, 4);
}

/* Vertices on pixel centres, or on corners too, put many samples on edges. */
void lattice_shape(shape *s)
{
    dice *d = s->dice;
    const point anchor = random_anchor(s);
    const double step = one_in(d, 4) ? 0.5 : 1;
    const int32_t reach = 2 << roll_below(d, 3);
    point corners[3] = {anchor};
    for (int i = 1; i < 3; i++)
        corners[i] = anchor + whole_offset(d, reach) * step;
    for (int axis = X; axis <= Y; axis++)
        if (one_in(d, 3))
            corners[1 + axis][axis] = anchor[axis];
    const bool just_off = one_in(d, 4);
    for (int i = 0; just_off && i < 3; i++)
        corners[i] += whole_offset(d, 1) * SUBPIXEL;
    (one_in(d, 2) ? place_exactly : place)(s, corners);
}

static void near_a_sample(shape *s, double step, int32_t reach)
{
    const point anchor = random_anchor(s);
    point corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = anchor + whole_offset(s->dice, reach) * step;
    place_exactly(s, corners);
}

/* So small that its edge functions at the sample are 0, 1 or -1. */
void subpixel_shape(shape *s)
{
    near_a_sample(s, SUBPIXEL, 2);
}

void snapping_ties(shape *s)
{
    near_a_sample(s, SUBPIXEL / (one_in(s->dice, 2) ? 2 : 8), 3 * SUBPIXELS);
}

/* The ends of a line through the anchor. They lie on subpixels, so it passes through exactly. */
static void line_through(dice *d, point anchor, double reach, point ends[2])
{
    const int32_t most = (int32_t)fmin(roll_magnitude(d, 0, 21), reach * SUBPIXELS);
    point step = whole_offset(d, most) * SUBPIXEL;
    if (one_in(d, 4))
        step[roll_below(d, 2)] = 0;
    const int32_t steps = (int32_t)(reach * SUBPIXELS / most);
    ends[0] = anchor + step * roll_between(d, (steps + 1) / 2, steps);
    ends[1] = anchor - step * roll_between(d, (steps + 1) / 2, steps);
}

void sliver(shape *s)
{
    dice *d = s->dice;
    point corners[3];
    const point anchor = random_anchor(s);
    line_through(d, anchor, roll_magnitude(d, 1, 12), corners);
    corners[2] = corners[0] + (corners[1] - corners[0]) * roll_real(d, 0, 1);
    corners[2] += random_offset(d, roll_magnitude(d, -8, -1));
    place(s, corners);
}

/* With the least area and the least w, 1/w overflows a pixel away. */
void thinnest_sliver(shape *s)
{
    dice *d = s->dice;
    const point anchor = random_anchor(s);
    const uint32_t axis = roll_below(d, 2);
    point along = {SUBPIXEL, SUBPIXEL}, shorter = {0, 0};
    along[axis] = either_sign(d, roll_between(d, 4096, 7900));
    shorter[axis] = either_sign(d, SUBPIXEL);
    const float w = one_in(d, 4) ? 1 : MIN_CLIP_W;
    place_at(s, (point[]){anchor - along, anchor + along, anchor + along + shorter},
             (float[]){w, w, w});
}

void zero_area(shape *s)
{
    point corners[3];
    corners[2] = random_anchor(s);
    line_through(s->dice, corners[2], roll_magnitude(s->dice, 0, 12), corners);
    for (int i = 0; i < 2; i++)
        if (one_in(s->dice, 4))
            corners[i] = corners[i + 1];
    place_exactly(s, corners);
}

/* A large triangle, of which the bounds show a part of one edge. */
void long_edge(shape *s)
{
    point corners[3];
    const point anchor = random_anchor(s);
    const double reach = roll_magnitude(s->dice, one_in(s->dice, 2) ? 4 : 11, 12);
    line_through(s->dice, anchor, reach, corners);
    corners[2] = anchor + random_offset(s->dice, reach);
    place(s, corners);
}

/* Three corners of the guard band make the largest products. */
void guard_band_filler(shape *s)
{
    const viewport_state *v = &s->state->viewport;
    const point centre = {v->translate[X], v->translate[Y]};
    const point reach = {s->state->guard_x * v->scale[X], s->state->guard_y * v->scale[Y]};
    const uint32_t first = roll_below(s->dice, 4);
    point corners[3];
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t corner = (first + i) % 4;
        const point side = {corner % 2 ? 0.95 : -0.95, corner / 2 ? 0.95 : -0.95};
        corners[i] = centre + reach * (side + random_offset(s->dice, 0.05));
    }
    place(s, corners);
}

/* A line widens along its minor axis, which changes at 45 degrees. */
void diagonal(shape *s)
{
    dice *d = s->dice;
    const point anchor = random_anchor(s);
    const double length = floor(roll_magnitude(d, 7, 20)) * SUBPIXEL;
    const point along = {length, either_sign(d, length)};
    point corners[3] = {anchor - along, anchor + along, anchor + random_offset(d, 4)};
    corners[1][X] += one_in(d, 2) ? 0 : either_sign(d, SUBPIXEL);
    place_exactly(s, corners);
}

/* With sides (length, 0) and (shift, height), the margin is where
 * 32 length height = length + shift + height + 1/128. */
void at_cullers_margin(shape *s)
{
    dice *d = s->dice;
    const double length = floor(roll_magnitude(d, 1, 10)) / 8;
    const double height = roll_between(d, 14, 24) * SUBPIXEL;
    double shift = 32 * length * height - length - height - 1.0 / 128;
    shift += one_in(d, 2) ? 0 : roll_signed(d, -12, -8);
    point sides[2] = {{either_sign(d, length), 0}, {0, 0}};
    sides[1][X] = either_sign(d, shift);
    sides[1][Y] = either_sign(d, height);
    const bool upright = one_in(d, 2);
    const point anchor = random_anchor(s);
    point corners[3] = {anchor};
    for (int i = 0; i < 2; i++)
        corners[1 + i] = anchor + (upright ? (point){sides[i][Y], sides[i][X]} : sides[i]);
    place_exactly(s, corners);
    s->keeps_order = true;
}

void plain_shape(shape *s)
{
    (one_in(s->dice, 6) ? long_edge : one_in(s->dice, 4) ? lattice_shape : small_shape)(s);
}
