/* Shapes that are hard for the clipper and the divider. */
#include "sim/cosim/random/shapes.h"

/* Where `axis` is `factor` times w. Outside lies the way of `outwards`. */
typedef struct {
    int axis;
    float factor, outwards;
} plane;

/* Near or far; or a side of the guard band, or else of the view. */
static plane random_plane(const shape *s, bool of_guard_band)
{
    const raster_state *state = s->state;
    const float reach[] = {of_guard_band ? state->guard_x : 1, of_guard_band ? state->guard_y : 1,
                           1};
    const int axis = roll_between(s->dice, X, Z);
    const float side = (float)either_sign(s->dice, 1);
    return (plane){axis, axis == Z && side < 0 && state->clip_half_z ? 0 : side * reach[axis],
                   side};
}

static void move_outside(f32x4 *v, plane p, double distance)
{
    (*v)[p.axis] = (float)((*v)[W] * p.factor + p.outwards * distance);
}

static void move_well_outside(shape *s, f32x4 *v, plane p)
{
    const int range = one_in(s->dice, 4) ? 22 : 2;
    move_outside(v, p, roll_magnitude(s->dice, -range, range) * (*v)[W] * fmax(fabsf(p.factor), 1));
}

/* Or a float's step to either side. */
static void move_onto(shape *s, f32x4 *v, plane p)
{
    const float exact = (*v)[W] * p.factor;
    (*v)[p.axis] = one_in(s->dice, 2) ? exact : nudged(s->dice, exact, 1);
}

/* Scales a vertex, which keeps its place in the window. */
static void set_w(f32x4 *v, double w)
{
    for (int axis = X; axis < W; axis++)
        (*v)[axis] = (float)((*v)[axis] * (w / (*v)[W]));
    (*v)[W] = (float)w;
}

static f32x4 *any_vertex_of(shape *s)
{
    return &s->vertices[roll_below(s->dice, s->count)];
}

/* Only a primitive that is itself tiny can cross the least w and no other plane. */
static void about_the_least_w(shape *s)
{
    for (int i = 0; i < 3; i++) {
        const double w = MIN_CLIP_W * (one_in(s->dice, 2) ? roll_magnitude(s->dice, -2, 2)
                                                          : roll_between(s->dice, 1, 4) / 2.0);
        set_w(&s->vertices[i], one_in(s->dice, 4) ? nudged(s->dice, MIN_CLIP_W, 1) : w);
    }
}

void across_a_plane(shape *s)
{
    plain_shape(s);
    if (one_in(s->dice, 6)) {
        about_the_least_w(s);
        return;
    }
    const plane p = random_plane(s, true);
    move_well_outside(s, &s->vertices[0], p);
    if (s->count == 3 && one_in(s->dice, 3))
        move_well_outside(s, &s->vertices[1], p);
    else if (one_in(s->dice, 3))
        move_onto(s, &s->vertices[1], p);
}

void across_many_planes(shape *s)
{
    plain_shape(s);
    if (one_in(s->dice, 4))
        about_the_least_w(s);
    for (int left = roll_between(s->dice, 2, 8); left > 0; left--) {
        const plane p = random_plane(s, true);
        move_well_outside(s, any_vertex_of(s), p);
    }
    if (one_in(s->dice, 3))
        *any_vertex_of(s) *= -1.0F;
}

void on_a_plane(shape *s)
{
    plain_shape(s);
    const plane p = random_plane(s, !one_in(s->dice, 4));
    move_onto(s, &s->vertices[0], p);
    for (int i = 1; i < 3 && one_in(s->dice, 3); i++)
        move_onto(s, &s->vertices[i], p);
}

/* A distance of few bits is exact at both ends. */
void equidistant(shape *s)
{
    small_shape(s);
    const plane p = random_plane(s, true);
    set_w(&s->vertices[1], s->vertices[0][W] * roll_real(s->dice, 0.7, 1.4));
    int exponent = 0;
    frexp(s->vertices[0][W] * fmax(fabsf(p.factor), 1), &exponent);
    const double distance = ldexp(roll_between(s->dice, 1, 7), exponent - 4);
    move_outside(&s->vertices[0], p, distance);
    move_outside(&s->vertices[1], p, -distance);
}

/* Wholly outside one side, or kept by one vertex alone. */
void outside_the_view(shape *s)
{
    small_shape(s);
    if (one_in(s->dice, 7)) {
        for (int i = 0; i < 3; i++)
            set_w(&s->vertices[i], i || one_in(s->dice, 2) ? MIN_CLIP_W * roll_real(s->dice, 0, 1)
                                                           : nudged(s->dice, MIN_CLIP_W, 1));
        return;
    }
    const plane p = random_plane(s, false);
    for (int i = 0; i < 3; i++)
        move_outside(&s->vertices[i], p, s->vertices[i][W] * roll_magnitude(s->dice, -22, -6));
    if (one_in(s->dice, 2))
        move_onto(s, &s->vertices[0], p);
}

static void set_any_coordinate(shape *s, float magnitude)
{
    f32x4 *v = any_vertex_of(s);
    const int axis = roll_between(s->dice, X, W);
    (*v)[axis] = (float)either_sign(s->dice, magnitude);
}

void non_finite(shape *s)
{
    small_shape(s);
    set_any_coordinate(s, one_in(s->dice, 2) ? NAN : INFINITY);
}

void special_values(shape *s)
{
    static const float values[] = {0, 0, 0, FLT_TRUE_MIN, FLT_MIN, MIN_CLIP_W, 1, FLT_MAX};
    small_shape(s);
    do
        set_any_coordinate(s, one_in(s->dice, 3) ? (float)roll_magnitude(s->dice, -149, -127)
                                                 : PICK_FROM(s->dice, values));
    while (one_in(s->dice, 3));
}

void wild(shape *s)
{
    const int low = roll_between(s->dice, -149, 100);
    const int high = roll_between(s->dice, low, 126);
    for (int i = 0; i < 3; i++)
        for (int axis = X; axis <= W; axis++)
            s->vertices[i][axis] = (float)roll_signed(s->dice, low, high);
}

/* One vertex behind the eye, as in a real scene, or so that the primitive all but meets the eye. */
void through_the_eye(shape *s)
{
    plain_shape(s);
    f32x4 *v = s->vertices;
    if (one_in(s->dice, 3)) {
        v[0] = v[1] * (float)-roll_magnitude(s->dice, -1, 0);
        v[0] -= s->count == 3 ? v[2] : (f32x4){0};
    } else {
        v[0][W] *= -1;
        v[0][Z] = v[0][W] * (float)roll_real(s->dice, 1, 1.5);
    }
}

/* Where the clipper finds 0 between `low` and a larger `high`. */
static float computed_zero(float low, float high)
{
    return low + low / (low - high) * (high - low);
}

/* An edge from far outside one plane to far outside the opposite one, whose crossing rounds to
 * well outside. So it lies beyond the window, or overflows the divider. */
void cancelling(shape *s)
{
    small_shape(s);
    for (int i = 0; i < 3; i++)
        set_w(&s->vertices[i], roll_magnitude(s->dice, -100, -98));
    const int exponent =
        one_in(s->dice, 2) ? roll_between(s->dice, 60, 120) : roll_between(s->dice, -74, -56);
    float low, high;
    do {
        low = (float)-roll_magnitude(s->dice, exponent, exponent);
        high = (float)roll_magnitude(s->dice, exponent + 1, exponent + 1);
    } while (computed_zero(low, high) >= 0);
    const int axis = roll_between(s->dice, X, Z);
    s->vertices[0][axis] = low;
    s->vertices[1][axis] = high;
}

/* Distances and differences overflow inside the cut. */
void near_overflow(shape *s)
{
    for (int i = 0; i < 3; i++) {
        for (int axis = X; axis < W; axis++)
            s->vertices[i][axis] = (float)roll_real(s->dice, -FLT_MAX, FLT_MAX);
        s->vertices[i][W] = (float)roll_real(s->dice, 0, FLT_MAX);
    }
}

/* The plane x + y + z = 0 meets a cube in a hexagon. The triangle's edges cut off three of its
 * corners, and the least w a fourth. */
void decagon(shape *s)
{
    const raster_state *state = s->state;
    const double reach = roll_real(s->dice, 1.3, 1.7);
    const double side = either_sign(s->dice, reach);
    const uint32_t first = roll_below(s->dice, 3);
    const double share = 1.0 / 3 + 2.0 / 3 * roll_real(s->dice, 0.93, 0.99) / reach;
    const double nearest = one_in(s->dice, 4) ? 1 : (1 - 0.5 * (1 - share)) / share;
    for (uint32_t i = 0; i < 3; i++) {
        double ndc[3] = {0};
        ndc[(first + i) % 3] = side;
        ndc[(first + i + 1) % 3] = -side;
        const double z = state->clip_half_z ? (ndc[Z] + 1) / 2 : ndc[Z];
        const double w = MIN_CLIP_W / (i ? 0.5 : nearest);
        s->vertices[i] =
            (f32x4){ndc[X] * state->guard_x * w, ndc[Y] * state->guard_y * w, z * w, w};
    }
}

/* That of a viewport that fills the largest target. */
bool can_pass_the_cap(const raster_state *state)
{
    return state->guard_x == 2.9375F && state->guard_y == 2.9375F;
}

/* Found by search. One edge lies in the far plane and the guard band's +y side at once, and
 * rounding dents it, so that one plane adds two vertices and each of the others one. */
void past_the_cap(shape *s)
{
    static const f32x4 by_half_z[2][3] = {
        {{-3.83373666F, 2.35755968F, 0.802573383F, 0.802573442F},
         {14.4126348F, 10.0510654F, 3.42163944F, 3.4216392F},
         {2.58221555F, -10.4743614F, -3.56574011F, 2.33239603F}},
        {{-3.8936336F, 2.63840652F, 0.898180902F, 0.898180962F},
         {10.9886818F, 8.46499634F, 2.88170075F, 2.88170052F},
         {0.0743533671F, -4.91597986F, -0.215491295F, 1.24254251F}},
    };
    for (int i = 0; i < 3; i++)
        s->vertices[i] = by_half_z[s->state->clip_half_z][i] * MIN_CLIP_W;
}
