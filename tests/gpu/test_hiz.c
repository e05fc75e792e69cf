/* Hierarchical Z: what it rejects, and that its bounds hold. */
#include "pipeline/raster/math/coverage.h"
#include "pipeline/raster/math/depth_range.h"
#include "tests/gpu/medley_images.h"
#include "tests/gpu/strata.h"

enum { WIDTH = 203, HEIGHT = 150, LAYERS = 4 };

static rig *cleared_rig(const char *settings, compare_function function, float depth)
{
    rig *r = rig_create(settings, WIDTH, HEIGHT);
    r->state.depth_stencil = (depth_stencil_state){true, true, .depth_function = function};
    rig_submit(
        r, (command){COMMAND_CLEAR, .clear = {r->state.framebuffer, CLEAR_DEPTH, .depth = depth}});
    return r;
}

/* Returns the quads of the hidden layers that left the scan converter. */
static uint64_t draw_front_to_back(rig *r, uint32_t cells)
{
    const float away = r->state.depth_stencil.depth_function & COMPARE_LESS ? 0.1F : -0.1F;
    uint64_t quads = 0;
    for (int layer = 0; layer < LAYERS; layer++) {
        strata_draw_layer(r, cells, away * (float)layer, (float[]){0.3F, -0.2F});
        rig_end_frame(r);
        quads += layer ? r->frame.pipeline.quads : 0;
    }
    return quads;
}

Test(hiz, rejects_the_layers_behind_large_and_small_triangles)
{
    static const compare_function functions[] = {COMPARE_LESS, COMPARE_LEQUAL, COMPARE_GREATER,
                                                 COMPARE_GEQUAL};
    static const uint32_t cells[] = {1, 7, 30, 90};
    for (size_t i = 0; i < 8; i++) {
        const compare_function function = functions[(i + i / 4 * 2) % 4];
        const float far = function & COMPARE_LESS ? 1 : 0;
        g_autoptr(rig) with = cleared_rig("", function, far);
        g_autoptr(rig) without = cleared_rig("hiz.enabled=0", function, far);
        const uint64_t hidden = draw_front_to_back(without, cells[i % 4]);
        const uint64_t left = draw_front_to_back(with, cells[i % 4]);
        cr_expect_geq(hidden, (LAYERS - 1) * WIDTH * HEIGHT / 4);
        cr_expect_leq(left, hidden / 10, "case %zu", i);
        cr_expect_eq(rig_counter(with, "hiz", "quads_rejected"), hidden - left);
    }
}

Test(hiz, covers_only_the_tiles_that_its_store_holds)
{
    g_autoptr(rig) r = cleared_rig("hiz.tiles=64", COMPARE_LESS, 1);
    rig_fill(r, 0, 2);
    rig_end_frame(r);
    const uint32_t tiles = divide_up(WIDTH, TILE_SIZE) * divide_up(HEIGHT, TILE_SIZE);
    cr_expect_eq(rig_counter(r, "hiz", "tiles_rejected"), 64);
    cr_expect_eq(rig_counter(r, "hiz", "tiles_beyond"), 2 * (tiles - 64));
}

Test(hiz, knows_the_depth_of_a_clear_and_which_functions_pass_a_tie)
{
    for (compare_function function = COMPARE_LESS; function < COMPARE_ALWAYS; function++) {
        g_autoptr(rig) r = cleared_rig("", function, 0.5F);
        rig_fill(r, 0, 1);
        rig_end_frame(r);
        const bool is_hidden = function == COMPARE_LESS || function == COMPARE_GREATER;
        cr_expect_eq(r->frame.pipeline.fragments, is_hidden ? 0 : WIDTH * HEIGHT, "%d", function);
    }
}

Test(hiz, a_hidden_tile_takes_its_interval)
{
    enum { COPIES = 20, INTERVAL = 3 };
    uint64_t cycles[2];
    for (uint32_t i = 0; i < 2; i++) {
        g_autoptr(rig) r = cleared_rig("hiz.interval=3 memory.ideal=1", COMPARE_LESS, 0);
        rig_fill(r, 0, (i + 1) * COPIES);
        rig_end_frame(r);
        cycles[i] = r->frame.cycles;
        cr_expect_str_eq(r->frame.bottleneck, "hiz");
    }
    const uint32_t tiles = divide_up(WIDTH, TILE_SIZE) * divide_up(HEIGHT, TILE_SIZE);
    cr_expect_float_eq((double)(cycles[1] - cycles[0]), COPIES * INTERVAL * tiles, 100);
}

/* Around one point, at any scale. Some are slivers, and some have depths far outside 0..1. */
static window_primitive random_triangle(GRand *random, int32_t x, int32_t y)
{
    window_primitive p = {0};
    const int32_t reach = 1 << (7 + PICK(14));
    const float base = uniform(random, 0, 1), spread = ldexpf(1, PICK(36) - 26);
    for (int i = 0; i < 3; i++) {
        p.x[i] = x + PICK(2 * reach) - reach;
        p.y[i] = y + PICK(2 * reach) - reach;
        p.z[i] = base + spread * uniform(random, -1, 1);
    }
    if (ONE_IN(2)) {
        p.x[1] = 2 * x - p.x[0] + PICK(3);
        p.y[1] = 2 * y - p.y[0];
        p.x[2] = x - PICK(3);
        p.y[2] = y + PICK(5) - 2;
    }
    p.x[3] = p.x[2];
    p.y[3] = p.y[2];
    return p;
}

/* Returns how many pixels it checked. */
static uint32_t check_range(const triangle *t, uint16_t tile_x, uint16_t tile_y)
{
    const pixel_box everywhere = {0, 0, MAX_IMAGE_SIZE - 1, MAX_IMAGE_SIZE - 1};
    const uint64_t covered = covered_pixels(&t->edges, &everywhere, tile_x, tile_y);
    const tile_edges edges = edges_in_tile(&t->edges, tile_x, tile_y);
    const depth_range range = depths_in_tile(&t->planes, &edges);
    for (uint64_t left = covered; left; left &= left - 1) {
        const int place = __builtin_ctzll(left);
        quad_pixels pixels[2];
        interpolate_pair(t, &(quad_group){tile_x, tile_y, 1, .quads = {place / 4}}, 0, pixels);
        const uint32_t depth = pixels[0].depth[place % 4];
        if (depth < range.least || depth > range.most)
            cr_assert_fail("%u is outside %u..%u", depth, range.least, range.most);
    }
    return (uint32_t)__builtin_popcountll(covered);
}

Test(hiz, bounds_hold_every_depth_that_the_interpolator_gives)
{
    static const float wild[] = {NAN, INFINITY, -INFINITY, 3e38F, -3e38F, 1e-45F};
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    uint64_t checked = 0;
    for (int round = 0; round < 100000; round++) {
        const int32_t x = PICK(MAX_IMAGE_SIZE), y = PICK(MAX_IMAGE_SIZE);
        window_primitive p =
            random_triangle(random, x * SUBPIXELS + SUBPIXELS / 2, y * SUBPIXELS + SUBPIXELS / 2);
        if (round % 50 < 3)
            p.z[round % 50] = wild[PICK(G_N_ELEMENTS(wild))];
        const int64_t area = signed_area(&p);
        if (!area)
            continue;
        triangle t = {0};
        set_up_edges(&p, area, false, &t.edges);
        set_up_planes(&p, area, &t.planes);
        checked += check_range(&t, x / TILE_SIZE, y / TILE_SIZE);
    }
    cr_expect_gt(checked, 500000);
}
