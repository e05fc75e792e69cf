#include "sim/cosim/dut/reference.h"

#include "pipeline/raster/math/edges.h"
#include "pipeline/raster/math/interpolate.h"

/* Floats hold this many bits after the point of any coordinate on the screen. */
enum { FLOAT_FRACTION = 10 };

/* Our samples lie at centres, so for corners the triangle moves half a pixel. */
static window_primitive primitive_of(const dut_map *map, const dut_triangle *t)
{
    const int32_t shift = map->conventions.corner_sample ? SUBPIXELS / 2 : 0;
    return (window_primitive){.x = (i32x4){t->x[0], t->x[1], t->x[2], t->x[2]} + shift,
                              .y = (i32x4){t->y[0], t->y[1], t->y[2], t->y[2]} + shift,
                              .inv_w = {1, 1, 1, 1},
                              .extras = {.weight1 = {0, 1, 0, 0}, .weight2 = {0, 0, 1, 1}}};
}

/* A rule for right edges owns just the ties that the opposite rule leaves. */
static edge_functions edges_of(const dut_map *map, const dut_triangle *t)
{
    const unsigned ties = map->conventions.ties;
    const bool is_right = ties == TIES_TOP_RIGHT || ties == TIES_BOTTOM_RIGHT;
    const bool is_bottom = ties == TIES_BOTTOM_LEFT || ties == TIES_BOTTOM_RIGHT;
    const window_primitive p = primitive_of(map, t);
    edge_functions edges;
    set_up_edges(&p, signed_area(&p), is_bottom ^ is_right ^ map->conventions.y_up, &edges);
    edges.excludes_ties ^= (uint32_t)is_right;
    if (ties == TIES_INCLUSIVE || ties == TIES_EXCLUSIVE)
        edges.excludes_ties = (u32x4){0} + (uint32_t)(ties == TIES_EXCLUSIVE);
    return edges;
}

static bool is_culled(const dut_map *map, const dut_triangle *t)
{
    const bool is_front = dut_is_clockwise(map, t) == map->conventions.front_cw;
    return map->conventions.cull == (is_front ? DUT_CULL_FRONT : DUT_CULL_BACK);
}

/* The samples on the screen from `before` short of the vertices' box to `after` past it. */
static bool box_around(const dut_map *map, const dut_triangle *t, int32_t before, int32_t after,
                       pixel_box *box)
{
    const dut_triangle corners = {
        .x = {least_of(t->x) - before, most_of(t->x) + after + 1, most_of(t->x) + after + 1},
        .y = {least_of(t->y) - before, most_of(t->y) + after + 1, most_of(t->y) + after + 1}};
    const window_primitive p = primitive_of(map, &corners);
    return bound_pixels(&p, &(rectangle){0, 0, (int32_t)map->size[0], (int32_t)map->size[1]}, box);
}

dut_region dut_region_of(const dut_map *map, const dut_triangle *t, int32_t margin)
{
    dut_region region = {.edges = edges_of(map, t)};
    const int32_t outward = MAX(margin, 0);
    region.is_empty = (dut_area(t) ? is_culled(map, t) : margin <= 0) ||
                      !box_around(map, t, outward, outward, &region.box);
    for (int i = 0; margin && i < 4; i++) {
        region.edges.c[i] += (int64_t)margin * (abs(region.edges.a[i]) + abs(region.edges.b[i]));
        region.edges.excludes_ties[i] = margin < 0;
    }
    return region;
}

static bool given_box(const dut_map *map, const dut_triangle *t, pixel_box *box)
{
    static const int32_t before[] = {[BOX_NEAREST] = SUBPIXELS / 2 - 1, SUBPIXELS - 1};
    static const int32_t after[] = {[BOX_NEAREST] = SUBPIXELS / 2, SUBPIXELS - 1};
    const unsigned kind = map->input.edges.box;
    return !is_culled(map, t) && box_around(map, t, before[kind], after[kind], box);
}

bool dut_is_sent(const dut_map *map, const dut_triangle *t)
{
    pixel_box box;
    return !dut_needs_box(map) || given_box(map, t, &box);
}

static void give_edges(const dut_map *map, const dut_triangle *t, dut_fields *fields)
{
    const dut_input *in = &map->input;
    const edge_functions edges = edges_of(map, t);
    const int64_t unit = 1 << 2 * (SUBPIXEL_BITS - dut_edge_fraction(&map->conventions));
    pixel_box box = {0};
    given_box(map, t, &box);
    for (int i = 0; i < 3; i++) {
        const int64_t a = (int64_t)edges.a[i] * SUBPIXELS / unit;
        const int64_t b = (int64_t)edges.b[i] * SUBPIXELS / unit;
        fields->bits[FIELD_A][i] = a;
        fields->bits[FIELD_B][i] = b;
        fields->bits[FIELD_C][i] = edges.c[i] / unit +
                                   (in->edges.from_box ? a * box.x0 + b * box.y0 : 0) -
                                   (in->edges.fold_ties && edges.excludes_ties[i]);
        fields->bits[FIELD_MIN_X][i] = box.x0;
        fields->bits[FIELD_MIN_Y][i] = box.y0;
        fields->bits[FIELD_MAX_X][i] = box.x1 + in->edges.exclusive_end;
        fields->bits[FIELD_MAX_Y][i] = box.y1 + in->edges.exclusive_end;
    }
}

/* In pixels. A design that snaps gets a number that snaps to the coordinate, but never a tie. */
static double off_grid(const dut_map *map, dice *d, int32_t subpixels)
{
    const dut_conventions *c = &map->conventions;
    const dut_format format = map->input.format;
    const double exact = (double)subpixels / SUBPIXELS;
    if (c->snap == SNAP_NONE)
        return exact;
    const uint32_t fraction =
        format.kind == NUMBER_FLOAT32 ? FLOAT_FRACTION : MIN(format.fraction, FLOAT_FRACTION);
    const int32_t steps = 1 << (fraction - c->subpixel_bits);
    const int32_t offset = c->snap == SNAP_DOWN ? roll_between(d, 0, steps - 1)
                                                : roll_between(d, (1 - steps) / 2, (steps - 1) / 2);
    return fmax(exact + ldexp(offset, -(int)fraction), -(double)map->limits.overhang);
}

static uint64_t roll_value(const dut_map *map, dice *d, input_field_kind kind)
{
    const dut_format format = dut_field_format(map, kind);
    const uint32_t width = map->input.widths[kind];
    const double most = fmin(1, dut_format_most(format, width));
    const double least = kind == FIELD_INV_W ? most / 8 : 0;
    const double value = one_in(d, 8) ? least : one_in(d, 8) ? most : roll_real(d, least, most);
    return MAX(dut_encode(format, width, value), kind == FIELD_INV_W);
}

void dut_fields_of(const dut_map *map, const dut_triangle *t, dut_fields *fields)
{
    const dut_input *in = &map->input;
    dice d = {t->values};
    const uint64_t color = roll(&d) & ones(in->widths[FIELD_COLOR]);
    for (int i = 0; i < 3; i++) {
        fields->bits[FIELD_X][i] = dut_encode(in->format, 64, off_grid(map, &d, t->x[i]));
        fields->bits[FIELD_Y][i] = dut_encode(in->format, 64, off_grid(map, &d, t->y[i]));
        for (input_field_kind kind = FIELD_Z; kind <= FIELD_ALPHA; kind++)
            fields->bits[kind][i] = in->widths[kind] ? roll_value(map, &d, kind) : 0;
        fields->bits[FIELD_COLOR][i] = color;
        fields->bits[FIELD_INDEX][i] = i;
        fields->bits[FIELD_FIRST][i] = i == 0;
        fields->bits[FIELD_LAST][i] = i + 1 == (int)in->beats;
    }
    if (dut_needs_box(map))
        give_edges(map, t, fields);
}

static double given_value(const dut_map *map, const dut_fields *fields, input_field_kind kind,
                          int vertex, double otherwise)
{
    const dut_format format = dut_field_format(map, kind);
    const uint32_t width = map->input.widths[kind];
    return width ? dut_decode(format, width, dut_format_step(format, width),
                              fields->bits[kind][vertex])
                 : otherwise;
}

void dut_interpolator_start(dut_interpolator *i, const dut_map *map, const dut_triangle *t,
                            const dut_fields *fields)
{
    window_primitive p = primitive_of(map, t);
    for (int v = 0; v < 3; v++) {
        p.z[v] = (float)given_value(map, fields, FIELD_Z, v, 0);
        p.inv_w[v] = (float)given_value(map, fields, FIELD_INV_W, v, 1);
        for (int channel = 0; channel < 4; channel++)
            i->colors[channel][v] = given_value(map, fields, FIELD_RED + channel, v, 0);
    }
    i->triangle.edges = edges_of(map, t);
    set_up_planes(&p, signed_area(&p), &i->triangle.planes);
    i->block_x = -1;
}

double dut_interpolate(dut_interpolator *i, int32_t x, int32_t y, result_kind kind)
{
    if (x >> 2 != i->block_x || y >> 1 != i->block_y) {
        const uint8_t quad = (IMAGE_X_OFFSET(x & 4) + IMAGE_Y_OFFSET(y & 6, 0)) / 4;
        const quad_group group = {
            .tile_x = x / TILE_SIZE, .tile_y = y / TILE_SIZE, .quads = {quad, quad + 1}};
        interpolate_pair(&i->triangle, &group, 0, i->quads);
        i->block_x = x >> 2;
        i->block_y = y >> 1;
    }
    const quad_pixels *quad = &i->quads[x >> 1 & 1];
    const int lane = 2 * (y & 1) + (x & 1);
    if (kind == RESULT_DEPTH)
        return quad->depth[lane] * (1.0 / DEPTH_MAX);
    const double weights[3] = {1.0 - quad->weight1[lane] - quad->weight2[lane], quad->weight1[lane],
                               quad->weight2[lane]};
    if (kind <= RESULT_WEIGHT2)
        return weights[kind - RESULT_WEIGHT0];
    const double *color = i->colors[kind - RESULT_RED];
    return weights[0] * color[0] + weights[1] * color[1] + weights[2] * color[2];
}
