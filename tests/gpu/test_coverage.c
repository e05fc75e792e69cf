/* Exactly which pixels triangles cover. */
#include <math.h>

#include "pipeline/raster/math/coverage.h"
#include "tests/gpu/medley_images.h"
#include "tests/gpu/rig.h"

enum { CELL = 64, CELLS_ACROSS = 16, CELLS = CELLS_ACROSS * CELLS_ACROSS, PITCH = CELL + 1 };

typedef struct {
    int64_t x[3], y[3]; /* 1/256 pixel, from the cell's corner */
} exact_triangle;

/* Counts the edges that a ray to the left crosses. An edge owns its upper end (its lower end under
 * the bottom-left rule) and a sample that lies on it, which is the top-left rule. */
static bool contains(const exact_triangle *t, int64_t x, int64_t y, bool bottom_rule)
{
    bool inside = false;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3;
        const int top = t->y[i] < t->y[j] ? i : j;
        const int bottom = i + j - top;
        if (y - bottom_rule >= t->y[top] && y - bottom_rule < t->y[bottom])
            inside ^= (x - t->x[top]) * (t->y[bottom] - t->y[top]) >=
                      (y - t->y[top]) * (t->x[bottom] - t->x[top]);
    }
    return inside;
}

static exact_triangle random_triangle(GRand *random, bool on_half_pixels)
{
    static const int32_t reaches[] = {1, 2, 4, 16, 64, 64, 500, 14000};
    const int32_t grid = on_half_pixels ? 128 : 1;
    const int32_t centre_x = g_rand_int_range(random, 0, CELL * 256);
    const int32_t centre_y = g_rand_int_range(random, 0, CELL * 256);
    const int32_t size = g_rand_int_range(random, 0, G_N_ELEMENTS(reaches));
    exact_triangle t;
    for (int i = 0; i < 3; i++) {
        const int32_t reach = 256 * reaches[g_rand_int_range(random, size / 2, size + 1)];
        t.x[i] = (int64_t)((centre_x + g_rand_int_range(random, -reach, reach)) / grid) * grid;
        t.y[i] = (int64_t)((centre_y + g_rand_int_range(random, -reach, reach)) / grid) * grid;
    }
    return t;
}

/* Each cell is a viewport of its own, at a different offset from the tiles. */
static void draw_in_cell(rig *r, const exact_triangle *t, uint32_t cell)
{
    const uint32_t left = cell % CELLS_ACROSS * PITCH;
    const uint32_t top = cell / CELLS_ACROSS * PITCH;
    rig_viewport(r, (float)left, (float)top, CELL, CELL);
    rig_vertex vertices[3];
    for (int i = 0; i < 3; i++)
        vertices[i] =
            rig_at(r, (float)left + (float)t->x[i] / 256, (float)top + (float)t->y[i] / 256);
    rig_draw(r, TOPOLOGY_TRIANGLES, vertices, 3);
}

static uint64_t wrong_pixels(const rig *r, const exact_triangle *t, uint32_t cell,
                             uint64_t *covered)
{
    uint64_t wrong = 0;
    for (uint32_t y = 0; y < PITCH; y++) {
        for (uint32_t x = 0; x < PITCH; x++) {
            const bool expected =
                x < CELL && y < CELL &&
                contains(t, x * 256 + 128, y * 256 + 128, r->state.rasterizer.bottom_edge_rule);
            wrong += expected !=
                     rig_pixel(r, cell % CELLS_ACROSS * PITCH + x, cell / CELLS_ACROSS * PITCH + y);
            *covered += expected;
        }
    }
    return wrong;
}

static void check_random_triangles(uint32_t count, bool bottom_rule)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (uint32_t done = 0; done < count; done += CELLS) {
        g_autoptr(rig) r = rig_create("", CELLS_ACROSS * PITCH, CELLS_ACROSS * PITCH);
        rig_blend_add(r);
        r->state.rasterizer.bottom_edge_rule = bottom_rule;
        exact_triangle triangles[CELLS];
        for (uint32_t cell = 0; cell < CELLS; cell++) {
            triangles[cell] = random_triangle(random, cell % 2);
            draw_in_cell(r, &triangles[cell], cell);
        }
        rig_end_frame(r);
        uint64_t covered = 0;
        for (uint32_t cell = 0; cell < CELLS; cell++)
            if (wrong_pixels(r, &triangles[cell], cell, &covered))
                cr_assert_fail("triangle %u differs", done + cell);
        cr_assert_gt(covered, 0);
        cr_assert_eq(r->frame.pipeline.fragments, covered);
    }
}

Test(coverage, random_triangles_match_a_brute_force_rasterizer)
{
    check_random_triangles(100000, false);
}

Test(coverage, so_they_do_under_the_bottom_left_rule)
{
    check_random_triangles(5000, true);
}

/* Near (x, y) in pixels. One edge passes close by, however far away its ends are. */
static exact_triangle triangle_near(GRand *random, int32_t x, int32_t y)
{
    const int32_t grid = ONE_IN(2) ? 128 : 1, reach = (256 << PICK(14)) / grid;
    exact_triangle t;
    for (int i = 0; i < 3; i++) {
        t.x[i] = x * 256 + grid * (PICK(2 * reach) - reach);
        t.y[i] = y * 256 + grid * (PICK(2 * reach) - reach);
    }
    t.x[1] = 2 * 256 * (int64_t)(x + PICK(3)) - t.x[0];
    t.y[1] = 2 * 256 * (int64_t)(y + PICK(3)) - t.y[0];
    return t;
}

static uint64_t contained_in_tile(const exact_triangle *t, const pixel_box *box, int32_t tile_x,
                                  int32_t tile_y, bool bottom_rule)
{
    uint64_t pixels = 0;
    for (int32_t y = box->y0; y <= box->y1; y++)
        for (int32_t x = box->x0; x <= box->x1; x++)
            if (x / 8 == tile_x && y / 8 == tile_y &&
                contains(t, x * 256 + 128, y * 256 + 128, bottom_rule))
                pixels |= 1ULL << (IMAGE_X_OFFSET(x % 8) + IMAGE_Y_OFFSET(y % 8, 0));
    return pixels;
}

/* A scissor can leave a small box of any triangle, and small boxes have code of their own. */
Test(coverage, any_box_of_any_triangle_matches_the_brute_force_rasterizer)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    uint32_t partly_covered = 0;
    for (int round = 0; round < 100000; round++) {
        const int32_t x = PICK(MAX_IMAGE_SIZE - 12), y = PICK(MAX_IMAGE_SIZE - 12);
        const pixel_box box = {x, y, x + PICK(round % 2 ? 5 : 12), y + PICK(round % 2 ? 5 : 12)};
        const exact_triangle t = triangle_near(random, x, y);
        const window_primitive p = {.x = {t.x[0], t.x[1], t.x[2], t.x[2]},
                                    .y = {t.y[0], t.y[1], t.y[2], t.y[2]}};
        if (!signed_area(&p))
            continue;
        const bool bottom_rule = ONE_IN(2);
        edge_functions edges;
        set_up_edges(&p, signed_area(&p), bottom_rule, &edges);
        const int32_t left = x / TILE_SIZE, top = y / TILE_SIZE;
        uint64_t pixels[BLOCK_TILES * BLOCK_TILES] = {0};
        cover_block(&edges, &box, left, top, pixels);
        for (int32_t i = 0; i < BLOCK_TILES * BLOCK_TILES; i++)
            if (pixels[i] != contained_in_tile(&t, &box, left + i % BLOCK_TILES,
                                               top + i / BLOCK_TILES, bottom_rule))
                cr_assert_fail("round %d, tile %d", round, i);
        partly_covered += pixels[0] && pixels[0] != pixels_in_box(&box, left * 8, top * 8);
    }
    cr_expect_gt(partly_covered, 10000);
}

enum { FLOOR_CELLS = 24, FLOOR_POINTS = FLOOR_CELLS + 1, FLOOR_PIXELS = 256 };
static const double TILT = 1.1, ZOOM = 2.5; /* the eye is 1 above the floor, looking down by TILT */

/* Cells grow from the middle of the picture, from a few pixels to far past the guard band. They
 * grow faster one way, so that long ones reach from the picture to behind the eye. */
static void make_floor(GRand *random, double near, rig_vertex *vertices)
{
    const double turn = g_rand_double_range(random, -0.5, 0.5);
    for (int i = 0; i < FLOOR_POINTS * FLOOR_POINTS; i++) {
        const int column = i % FLOOR_POINTS - FLOOR_CELLS / 2;
        const int row = i / FLOOR_POINTS - FLOOR_CELLS / 2;
        const double u = 0.02 * sinh(0.6 * (column + g_rand_double_range(random, -0.1, 0.1)));
        const double v = 0.01 * sinh(4.0 * (row + g_rand_double_range(random, -0.05, 0.05)));
        const double x = u * cos(turn) - v * sin(turn);
        const double ahead = 0.5 + u * sin(turn) + v * cos(turn);
        const double w = ahead * cos(TILT) + sin(TILT);
        const double y = ahead * sin(TILT) - cos(TILT);
        vertices[i] = (rig_vertex){
            {(float)(ZOOM * x), (float)(ZOOM * y), (float)(0.9 * w - 1.9 * near), (float)w},
            {1.0F / 255}};
    }
}

static rig *draw_floor(uint32_t seed, double near, cull_mode cull)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    rig_vertex vertices[FLOOR_POINTS * FLOOR_POINTS];
    uint32_t indices[FLOOR_CELLS * FLOOR_CELLS * 6];
    make_floor(random, near, vertices);
    for (uint32_t i = 0; i < G_N_ELEMENTS(indices); i++) {
        static const uint32_t corners[] = {0, 1, FLOOR_POINTS, FLOOR_POINTS, 1, FLOOR_POINTS + 1};
        indices[i] = i / 6 / FLOOR_CELLS * FLOOR_POINTS + i / 6 % FLOOR_CELLS + corners[i % 6];
    }
    rig *r = rig_create("", FLOOR_PIXELS, FLOOR_PIXELS);
    rig_blend_add(r);
    r->state.rasterizer.cull = cull;
    rig_submit(r, rig_draw_command(r, TOPOLOGY_TRIANGLES, vertices, G_N_ELEMENTS(vertices), indices,
                                   G_N_ELEMENTS(indices)));
    rig_end_frame(r);
    return r;
}

Test(coverage, a_mesh_across_the_near_plane_and_guard_band_covers_each_pixel_once)
{
    for (uint32_t seed = 0; seed < 20; seed++) {
        const double near = seed % 4 < 2 ? 0.01 : 1.1; /* out of sight, or across the picture */
        g_autoptr(rig) r = draw_floor(seed, near, seed % 2 ? CULL_BACK : CULL_NONE);
        cr_assert_gt(rig_counter(r, "clipper", "cut"), 10);
        for (uint32_t y = 0; y < FLOOR_PIXELS; y++) {
            const double slope = (1 - (2 * y + 1.0) / FLOOR_PIXELS) / ZOOM;
            const double distance = 1 / (sin(TILT) - slope * cos(TILT));
            for (uint32_t x = 0; x < FLOOR_PIXELS; x++)
                if (rig_pixel(r, x, y) != (distance > near))
                    cr_assert_fail("seed %u: pixel %u, %u has %u", seed, x, y, rig_pixel(r, x, y));
        }
    }
}

/* Slivers along a row of pixel centres, of which snapping turns some around. */
static uint64_t sliver_fragments(cull_mode cull)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    g_autoptr(rig) r = rig_create("", CELL, CELL);
    rig_vertex vertices[3000];
    for (size_t i = 0; i < G_N_ELEMENTS(vertices); i++) {
        const float x = (float)g_rand_double_range(random, 0, CELL);
        vertices[i] = rig_at(r, x, 8.5F + (float)g_rand_double_range(random, -0.01, 0.01));
    }
    r->state.rasterizer.cull = cull;
    rig_draw(r, TOPOLOGY_TRIANGLES, vertices, G_N_ELEMENTS(vertices));
    rig_end_frame(r);
    return r->draw.pipeline.fragments;
}

Test(coverage, a_sliver_is_culled_as_front_or_as_back_but_never_as_both)
{
    const uint64_t all = sliver_fragments(CULL_NONE);
    cr_assert_gt(all, 1000);
    cr_assert_eq(sliver_fragments(CULL_FRONT) + sliver_fragments(CULL_BACK), all);
}
