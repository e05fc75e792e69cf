#include "sim/cosim/random/primitives.h"

#include "sim/cosim/random/distances.h"
#include "sim/cosim/random/shapes.h"

/* A cut costs many cycles, so few shapes need one. */
static const struct {
    shape_function *make;
    uint32_t weight;
} shapes[] = {
    {small_shape, 40},      {lattice_shape, 30},     {subpixel_shape, 8},    {snapping_ties, 6},
    {sliver, 10},           {thinnest_sliver, 6},    {zero_area, 5},         {long_edge, 16},
    {guard_band_filler, 5}, {diagonal, 6},           {at_cullers_margin, 4}, {elsewhere, 4},
    {across_a_plane, 22},   {across_many_planes, 5}, {on_a_plane, 9},        {equidistant, 4},
    {outside_the_view, 10}, {non_finite, 10},        {special_values, 5},    {wild, 2},
    {through_the_eye, 2},   {cancelling, 4},         {near_overflow, 2},     {decagon, 1},
};

static bool is_power_of_two(float value)
{
    int exponent = 0;
    return fabsf(frexpf(value, &exponent)) == 0.5F;
}

/* Some cases need a rare state, and so must be common in it. */
static shape_function *shape_for_state(dice *d, const raster_state *state)
{
    const float *scale = state->viewport.scale;
    if (can_pass_the_cap(state) && one_in(d, 20))
        return past_the_cap;
    if ((scale[X] == 0 || scale[Y] == 0) && one_in(d, 2))
        return cancelling;
    if (state->cull && is_power_of_two(scale[X]) && is_power_of_two(scale[Y]) && one_in(d, 6))
        return at_cullers_margin;
    return NULL;
}

static shape_function *random_shape(dice *d)
{
    uint32_t total = 0;
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        total += shapes[i].weight;
    size_t chosen = 0;
    for (uint32_t left = roll_below(d, total); left >= shapes[chosen].weight; chosen++)
        left -= shapes[chosen].weight;
    return shapes[chosen].make;
}

static void shuffle(shape *s)
{
    for (uint32_t i = s->keeps_order; i + 1 < s->count; i++) {
        const uint32_t other = i + roll_below(s->dice, s->count - i);
        const f32x4 vertex = s->vertices[i];
        s->vertices[i] = s->vertices[other];
        s->vertices[other] = vertex;
    }
}

/* Half a size is rounded to subpixels, so some are ties. */
static float random_point_size(dice *d)
{
    const double size = one_in(d, 6) ? roll_magnitude(d, 4, 8) : roll_magnitude(d, 0, 2);
    const double step = one_in(d, 3) ? 1 : one_in(d, 2) ? 1.0 / SUBPIXELS : 0x1p-23;
    return fminf((float)(floor(size / step) * step), MAX_POINT_SIZE);
}

assembled_primitive random_primitive(dice *d, const raster_state *state, uint8_t slot)
{
    static const uint8_t vertex_counts[] = {1, 1, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3};
    shape_function *special = shape_for_state(d, state);
    shape s = {.dice = d, .state = state, .count = special ? 3 : PICK_FROM(d, vertex_counts)};
    (special ? special : random_shape(d))(&s);
    shuffle(&s);

    token_tag tag = {.slot = slot, .vertices = (uint8_t)s.count};
    tag.primitive_id = (uint32_t)roll(d);
    tag.attributes = roll_below(d, LAST_ATTRIBUTES + 1);
    tag.edges = s.count == 3 && one_in(d, 3) ? (uint8_t)roll_below(d, ALL_EDGES) : ALL_EDGES;
    float sizes[3];
    for (int i = 0; i < 3; i++)
        sizes[i] = random_point_size(d);
    assembled_primitive p = assemble_primitive(tag, s.vertices, sizes);
    add_random_distances(d, state, &p);
    return p;
}
