/* The library's fragments, against geometry worked out here. */
#include <fenv.h>
#include <math.h>

#include "tests/api/harness.h"

API_SUITE(triangles);

enum { SIZE = 24 };

static const double corner[9] = {0, 0, 0, 4, 0, 0, 0, 4, 0}; /* clockwise on the screen */

static int count_fragments(void)
{
    OK(rastrum_rasterize(model));
    int count = 0;
    for (rastrum_fragment f; OK(rastrum_next_fragment(model, &f));)
        count++;
    return count;
}

/* Twice the area of a, b and the point; positive if they run clockwise with y down. */
static double area(const double *a, const double *b, double x, double y)
{
    return (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]);
}

/* A sample moved a little right, and far less down or up, is on no edge: that is the tie rule. */
static bool covers(const double v[9], int x, int y, bool bottom_ties)
{
    const double at_x = x + 0.5 + 0x1p-12, at_y = y + 0.5 + (bottom_ties ? -0x1p-24 : 0x1p-24);
    const double whole = area(v, v + 3, v[6], v[7]);
    return area(v, v + 3, at_x, at_y) * whole > 0 && area(v + 3, v + 6, at_x, at_y) * whole > 0 &&
           area(v + 6, v, at_x, at_y) * whole > 0;
}

static void expect_values(const double v[9], const rastrum_fragment *f)
{
    const double whole = area(v, v + 3, v[6], v[7]);
    const double w1 = area(v + 6, v, f->x + 0.5, f->y + 0.5) / whole;
    const double w2 = area(v, v + 3, f->x + 0.5, f->y + 0.5) / whole;
    const double depth = v[2] + w1 * (v[5] - v[2]) + w2 * (v[8] - v[2]);
    if (fabs(f->weight1 - w1) > 1e-6 || fabs(f->weight2 - w2) > 1e-6 ||
        fabs(f->depth - depth * 0xFFFFFF) > 8 || f->back_facing != (whole > 0))
        cr_assert_fail("triangle %d, pixel %d,%d", f->triangle, f->x, f->y);
}

Test(triangles, match_a_brute_force_rasterizer_as_the_state_changes)
{
    enum { COUNT = 300 };
    static double vertices[COUNT][9];
    static uint8_t seen[COUNT][SIZE][SIZE];
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    OK(rastrum_set(model, "draw.width", "24"));
    OK(rastrum_set(model, "draw.height", "24"));
    for (int t = 0; t < COUNT; t++) {
        for (int i = 0; i < 9; i++)
            vertices[t][i] = i % 3 == 2 ? g_rand_double(random)
                                        : g_rand_int_range(random, -8, 2 * SIZE + 8) / 2.0;
        if (t % 2 == 0)
            OK(rastrum_set(model, "draw.ties", t / 2 % 2 ? "bottom-left" : "top-left"));
        cr_assert_eq(rastrum_add_window_triangle(model, vertices[t]), t);
    }
    OK(rastrum_rasterize(model));
    for (rastrum_fragment f; OK(rastrum_next_fragment(model, &f));) {
        expect_values(vertices[f.triangle], &f);
        seen[f.triangle][f.y][f.x]++;
    }
    int64_t covered = 0;
    for (int t = 0; t < COUNT; t++)
        for (int i = 0; i < SIZE * SIZE; i++) {
            const bool inside = covers(vertices[t], i % SIZE, i / SIZE, t / 2 % 2);
            covered += inside;
            if (seen[t][i / SIZE][i % SIZE] != inside)
                cr_assert_fail("triangle %d, pixel %d,%d", t, i % SIZE, i / SIZE);
        }
    cr_expect_eq(rastrum_count(model, "units.scan_converter.fragments"), covered);
}

Test(triangles, clip_coordinates_have_y_up_and_perspective)
{
    /* On the screen it is `corner`, with w = 1, 2 and 4. */
    const double clip[12] = {-1, 1, 0, 1, 0, 2, 0, 2, -4, 0, 0, 4};
    OK(rastrum_set(model, "draw.width", "8"));
    OK(rastrum_set(model, "draw.height", "8"));
    OK(rastrum_add_clip_triangle(model, clip));
    OK(rastrum_add_window_triangle(model, corner));
    OK(rastrum_set(model, "draw.clip_z", "direct3d"));
    OK(rastrum_add_clip_triangle(model, clip));
    OK(rastrum_rasterize(model));
    int counts[3] = {0};
    for (rastrum_fragment f; OK(rastrum_next_fragment(model, &f)); counts[f.triangle]++) {
        const double b1 = (f.x + 0.5) / 4, b2 = (f.y + 0.5) / 4;
        const double over_w = (1 - b1 - b2) + b1 / 2 + b2 / 4;
        cr_expect_float_eq(f.weight1, f.triangle == 1 ? b1 : b1 / 2 / over_w, 1e-6);
        cr_expect_float_eq(f.depth, f.triangle ? 0 : 0.5 * 0xFFFFFF, 0.6);
    }
    cr_expect(counts[0] == 6 && counts[1] == 6 && counts[2] == 6);
}

Test(triangles, the_state_culls_and_fills)
{
    static const struct {
        const char *key, *value;
        int fragments;
    } steps[] = {{"draw.cull", "front", 6}, {"draw.cull", "back", 0}, {"draw.front_face", "cw", 6},
                 {"draw.width", "2", 5},    {"draw.height", "1", 2},  {"draw.cull", "both", 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        OK(rastrum_set(model, steps[i].key, steps[i].value));
        OK(rastrum_add_window_triangle(model, corner));
        cr_expect_eq(count_fragments(), steps[i].fragments, "step %zu", i);
    }
}

Test(triangles, drawn_as_points_have_a_pixel_at_each_vertex)
{
    OK(rastrum_set(model, "draw.fill", "points"));
    OK(rastrum_add_window_triangle(model, (double[]){1.5, 1.5, 0, 9.5, 1.5, 0, 1.5, 9.5, 0}));
    cr_expect_eq(count_fragments(), 3);
}

Test(triangles, that_are_not_finite_or_not_there_give_nothing)
{
    cr_expect_eq(count_fragments(), 0);
    OK(rastrum_add_window_triangle(model, (double[]){NAN, 0, 0, 4, 0, 0, 0, 4, 0}));
    OK(rastrum_add_window_triangle(model, (double[]){1e300, 0, 0, 4, 0, 0, 0, 4, 0}));
    cr_expect_eq(count_fragments(), 0);
}

Test(triangles, take_as_much_longer_as_a_latency_grows)
{
    int64_t cycles[2];
    for (int i = 0; i < 2; i++) {
        OK(rastrum_set(model, "divider.latency", i ? "112" : "12"));
        OK(rastrum_add_window_triangle(model, corner));
        cr_expect_eq(count_fragments(), 6);
        cycles[i] = OK(rastrum_count(model, "cycles"));
    }
    cr_expect_eq(cycles[1] - cycles[0], 100);
}

Test(triangles, ignore_and_keep_the_callers_rounding_mode)
{
    /* 0.1 is not exact, and its float lies above it. */
    OK(rastrum_watch(model, "rasterizer.in"));
    fesetround(FE_DOWNWARD);
    OK(rastrum_add_clip_triangle(model, (double[]){0.1, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, 1}));
    OK(rastrum_rasterize(model));
    cr_expect_eq(fegetround(), FE_DOWNWARD);
    fesetround(FE_TONEAREST);

    uint32_t token[64];
    int lowest;
    cr_assert_eq(rastrum_field(model, "rasterizer.in", "x[0]", &lowest), 32);
    for (int i = 0; i < 2; i++) /* after the marker that begins the draw */
        cr_assert_eq(rastrum_next_token(model, "rasterizer.in", token, NULL, 64), 1);
    const uint64_t pair = (uint64_t)token[lowest / 32 + 1] << 32 | token[lowest / 32];
    cr_expect_eq((uint32_t)(pair >> lowest % 32), 0x3DCCCCCD);
}
