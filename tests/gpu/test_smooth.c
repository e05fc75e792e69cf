/* Antialiased points, lines and polygons, against the areas that OpenGL 2.1 defines for them. */
#include <math.h>

#include "tests/gpu/rig.h"

enum { SIDE = 32, GRID = 24, ALL_MODES = 7 };

/* 64 samples and the grid of the reference each miss an edge by a few parts in 64. */
#define TOLERANCE 0.07

typedef struct {
    double x[3], y[3], size;
} figure;

typedef bool (*figure_test)(const figure *f, double x, double y);

static bool in_disc(const figure *f, double x, double y)
{
    return hypot(x - f->x[0], y - f->y[0]) < f->size / 2;
}

static bool in_rectangle(const figure *f, double x, double y)
{
    const double dx = f->x[1] - f->x[0], dy = f->y[1] - f->y[0], length = hypot(dx, dy);
    const double along = ((x - f->x[0]) * dx + (y - f->y[0]) * dy) / length;
    const double across = ((x - f->x[0]) * dy - (y - f->y[0]) * dx) / length;
    return along > 0 && along < length && fabs(across) < f->size / 2;
}

static bool in_triangle(const figure *f, double x, double y)
{
    int left_of = 0;
    for (int i = 0, j = 2; i < 3; j = i++)
        left_of += (x - f->x[i]) * (f->y[j] - f->y[i]) > (y - f->y[i]) * (f->x[j] - f->x[i]);
    return left_of % 3 == 0;
}

static double area_in_pixel(const figure *f, figure_test holds, uint32_t x, uint32_t y)
{
    int count = 0;
    for (int row = 0; row < GRID; row++)
        for (int column = 0; column < GRID; column++)
            count += holds(f, x + (column + 0.5) / GRID, y + (row + 0.5) / GRID);
    return (double)count / (GRID * GRID);
}

static rig *smooth_rig(const char *settings)
{
    rig *r = rig_create(settings, SIDE, SIDE);
    r->state.rasterizer.smooth_modes = ALL_MODES;
    r->state.rasterizer.half_open_lines = r->state.rasterizer.whole_points = true;
    rig_blend_add(r);
    return r;
}

static rig_vertex opaque_at(const rig *r, double x, double y, double w)
{
    rig_vertex v = rig_at(r, (float)x, (float)y);
    for (int i = 0; i < 4; i++)
        v.position[i] *= (float)w;
    v.color[3] = 1;
    return v;
}

static double alpha_at(const rig *r, uint32_t x, uint32_t y)
{
    return (rig_pixel(r, x, y) >> 24) / 255.0;
}

static void expect_figure(rig *r, const figure *f, figure_test holds, int round)
{
    rig_end_frame(r);
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < SIDE; x++) {
            const double area = area_in_pixel(f, holds, x, y);
            if (fabs(alpha_at(r, x, y) - area) > TOLERANCE)
                cr_assert_fail("round %d: pixel %u, %u has %g, not %g", round, x, y,
                               alpha_at(r, x, y), area);
            /* Red counts the fragments. */
            cr_assert_eq(rig_pixel(r, x, y) & 0xFF, alpha_at(r, x, y) > 0);
        }
}

static void try_figures(topology shape, uint32_t corners, figure_test holds)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(corners);
    for (int round = 0; round < 24; round++) {
        g_autoptr(rig) r = smooth_rig("");
        /* Upside down, as in a window, and with the viewport off the target's corner. */
        rig_viewport(r, -8, round % 2 ? SIDE + 8 : -8, SIDE + 16,
                     (round % 2 ? -1 : 1) * (SIDE + 16));
        figure f = {.size = g_rand_double_range(random, 1, round % 3 ? 3 : 12)};
        r->state.rasterizer.line_width = r->state.rasterizer.point_size = (float)f.size;
        rig_vertex vertices[3];
        for (uint32_t i = 0; i < corners; i++) {
            const bool is_close = i && round % 4 == 3;
            f.x[i] = (is_close ? f.x[0] : SIDE / 2.0) +
                     g_rand_double_range(random, -1, 1) * (is_close ? 1 : 18);
            f.y[i] = (is_close ? f.y[0] : SIDE / 2.0) +
                     g_rand_double_range(random, -1, 1) * (is_close ? 1 : 18);
            const viewport_state *v = &r->state.viewport;
            const float w = (float)g_rand_double_range(random, 1, 2);
            vertices[i] = (rig_vertex){{(float)(f.x[i] - v->translate[0]) / v->scale[0] * w,
                                        (float)(f.y[i] - v->translate[1]) / v->scale[1] * w, 0, w},
                                       {1.0F / 255, 0, 0, 1}};
        }
        rig_draw(r, shape, vertices, corners);
        expect_figure(r, &f, holds, round);
    }
}

Test(smooth, a_point_is_a_disc)
{
    try_figures(TOPOLOGY_POINTS, 1, in_disc);
}

Test(smooth, a_line_is_a_rectangle)
{
    try_figures(TOPOLOGY_LINES, 2, in_rectangle);
}

Test(smooth, a_triangle_covers_its_share_of_each_pixel)
{
    try_figures(TOPOLOGY_TRIANGLES, 3, in_triangle);
}

/* (1 - t) a + t b, for t = 3, lies behind the eye, and the picture runs from a away from b. */
Test(smooth, what_passes_behind_the_eye_is_smooth_up_to_the_screens_side)
{
    for (uint32_t corners = 2; corners <= 3; corners++) {
        g_autoptr(rig) r = smooth_rig("");
        r->state.rasterizer.line_width = 2.5F;
        const rig_vertex vertices[] = {opaque_at(r, 9.3, 12.4, 1), opaque_at(r, 1.3, 10.4, -0.5),
                                       opaque_at(r, 9.3, 20.9, 1)};
        rig_draw(r, corners == 2 ? TOPOLOGY_LINES : TOPOLOGY_TRIANGLES, vertices, corners);
        rig_end_frame(r);
        const figure line = {{9.3, 809.3}, {12.4, 212.4}, 2.5};
        /* The two sides that leave the screen, and the one between them, as one wedge. */
        const figure wedge = {{1.3, 801.3, 801.3}, {10.4, 210.4, 1060.4}, 0};
        for (uint32_t y = 1; y < SIDE - 1; y++)
            for (uint32_t x = 10; x < SIDE - 1; x++) {
                const double area = corners == 2 ? area_in_pixel(&line, in_rectangle, x, y)
                                                 : area_in_pixel(&wedge, in_triangle, x, y);
                cr_assert_leq(fabs(alpha_at(r, x, y) - area), TOLERANCE, "%u: %u, %u", corners, x,
                              y);
            }
    }
}

Test(smooth, triangles_that_share_edges_leave_no_seam)
{
    g_autoptr(rig) r = smooth_rig("");
    rig_vertex fan[9] = {opaque_at(r, 15.3, 16.6, 1)};
    for (int i = 0; i < 8; i++)
        fan[1 + i] = opaque_at(r, 16 + 15 * cos(i % 7 * 2 * G_PI / 7),
                               16 + 15 * sin(i % 7 * 2 * G_PI / 7), 1 + i % 7 / 8.0);
    for (int i = 0; i < 9; i++)
        fan[i].color[3] = 128.0F / 255; /* so that each sample adds exactly 2 */
    rig_draw(r, TOPOLOGY_TRIANGLE_FAN, fan, 9);
    rig_end_frame(r);
    for (uint32_t y = 8; y < 24; y++)
        for (uint32_t x = 8; x < 24; x++)
            cr_assert_eq(rig_pixel(r, x, y) >> 24, 128, "%u, %u", x, y);
}

Test(smooth, growing_a_triangle_moves_none_of_its_colours)
{
    uint32_t aliased[SIDE * SIDE], compared = 0;
    for (int smooth = 0; smooth < 2; smooth++) {
        g_autoptr(rig) r = smooth_rig("");
        r->state.rasterizer.smooth_modes = smooth;
        rig_vertex v[] = {opaque_at(r, 2, 3, 1), opaque_at(r, 30, 9, 4), opaque_at(r, 8, 29, 2)};
        for (int i = 0; i < 3; i++)
            v[i].color[i] = 1;
        rig_draw(r, TOPOLOGY_TRIANGLES, v, 3);
        rig_end_frame(r);
        for (uint32_t i = 0; smooth && i < SIDE * SIDE; i++)
            for (int shift = 0; aliased[i] && shift < 24; shift += 8, compared++)
                cr_assert_leq(
                    abs((uint8_t)(aliased[i] >> shift) - (uint8_t)(r->pixels[i] >> shift)), 1);
        memcpy(aliased, r->pixels, sizeof aliased);
    }
    cr_expect_gt(compared, 3 * 300);
}

Test(smooth, a_polygons_edges_and_corners_follow_the_switches_of_lines_and_points)
{
    const figure triangle = {{3.2, 29.1, 14.6}, {4.3, 8.8, 28.2}, 2.4};
    for (fill_mode mode = FILL_WIREFRAME; mode <= FILL_POINTS; mode++) {
        g_autoptr(rig) r = smooth_rig("");
        rasterizer_state *s = &r->state.rasterizer;
        s->smooth_modes = 1 << mode;
        s->fill_front = s->fill_back = mode;
        s->line_width = s->point_size = (float)triangle.size;
        rig_vertex v[3];
        for (int i = 0; i < 3; i++)
            v[i] = opaque_at(r, triangle.x[i], triangle.y[i], 1 + i);
        rig_draw(r, TOPOLOGY_TRIANGLES, v, 3);
        rig_end_frame(r);
        /* The middle of the first edge, or its first corner. */
        const uint32_t left = mode == FILL_WIREFRAME ? 10 : 0;
        for (uint32_t y = 0; y < 11; y++)
            for (uint32_t x = left; x < left + 10; x++) {
                const double area = area_in_pixel(&triangle, left ? in_rectangle : in_disc, x, y);
                cr_assert_leq(fabs(alpha_at(r, x, y) - area), TOLERANCE, "%d: %u, %u", mode, x, y);
            }
    }
}

Test(smooth, pixels_that_a_point_misses_keep_their_depth_and_count_in_no_query)
{
    g_autoptr(rig) r = smooth_rig("");
    r->state.depth_stencil = (depth_stencil_state){true, true, .depth_function = COMPARE_LESS};
    rig_clear(r);
    r->state.rasterizer.point_size = 20;
    r->state.query = rig_query(r);
    rig_draw(r, TOPOLOGY_POINTS, (rig_vertex[]){opaque_at(r, 16, 16, 1)}, 1);
    const uint64_t touched = rig_read_query(r, r->state.query);
    cr_expect(touched > G_PI * 10 * 10 && touched < G_PI * 10.71 * 10.71);
    cr_expect_eq(rig_counter(r, "exporter", "missed"), 22 * 22 - touched);
    r->state.rasterizer.smooth_modes = 0;
    rig_fill(r, 0.5F, 1);
    cr_expect_eq(rig_read_query(r, r->state.query), SIDE * SIDE);
}

Test(smooth, growing_and_measuring_take_their_cycles)
{
    enum { COPIES = 4000, LAYERS = 40, QUADS = LAYERS * SIDE * SIDE / 4 };
    g_autoptr(rig) r = smooth_rig("memory.ideal=1");
    r->state.rasterizer.cull = CULL_BOTH;
    rig_draw_copies(r, (rig_vertex[]){rig_at(r, 0, 0), rig_at(r, 2, 0), rig_at(r, 0, 2)}, COPIES);
    rig_end_frame(r);
    cr_expect_float_eq((double)r->frame.cycles / COPIES, 1 + 3, 0.2);
    cr_expect_str_eq(r->frame.bottleneck, "primitive_assembly");

    r->state.rasterizer.cull = CULL_NONE;
    rig_fill(r, 0, LAYERS);
    rig_end_frame(r);
    cr_expect_float_eq((double)r->frame.cycles / QUADS, 1 + 1.0 / 8, 0.06);
    cr_expect_str_eq(r->frame.bottleneck, "exporter");
}
