/* Counters against closed forms and short models. */
#include "pipeline/geometry/vertex_reuse.h"
#include "tests/gpu/medley_images.h"
#include "tests/gpu/rig.h"

/* A grid of square cells from (0, 0), in vertical strips `strip` cells wide, row by row in each. */
static GArray *draw_grid(rig *r, uint32_t cells, uint32_t strip, uint32_t cell_pixels)
{
    const uint32_t points = cells + 1;
    g_autofree rig_vertex *vertices = g_new(rig_vertex, (size_t)points * points);
    for (uint32_t y = 0; y < points; y++)
        for (uint32_t x = 0; x < points; x++)
            vertices[y * points + x] =
                rig_at(r, (float)(x * cell_pixels), (float)(y * cell_pixels));
    GArray *indices = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t left = 0; left < cells; left += strip) {
        for (uint32_t y = 0; y < cells; y++) {
            for (uint32_t x = left; x < MIN(left + strip, cells); x++) {
                const uint32_t a = y * points + x;
                const uint32_t cell[] = {a, a + points, a + 1, a + 1, a + points, a + points + 1};
                g_array_append_vals(indices, cell, 6);
            }
        }
    }
    rig_submit(r, rig_draw_command(r, TOPOLOGY_TRIANGLES, vertices, points * points,
                                   (uint32_t *)indices->data, indices->len));
    rig_end_frame(r);
    return indices;
}

static uint64_t predicted_misses(const GArray *indices, reuse_policy policy, uint32_t entries)
{
    g_autoptr(GQueue) cache = g_queue_new();
    uint64_t misses = 0;
    for (uint32_t i = 0; i < indices->len; i++) {
        void *index = GUINT_TO_POINTER(g_array_index(indices, uint32_t, i));
        if (policy == REUSE_BATCH && i % 3 == 0 && cache->length + 3 > entries)
            g_queue_clear(cache);
        const bool hit = g_queue_find(cache, index);
        misses += !hit;
        if (!hit || (policy == REUSE_LRU && g_queue_remove(cache, index)))
            g_queue_push_head(cache, index);
        if (cache->length > entries)
            g_queue_pop_tail(cache);
    }
    return misses;
}

Test(counts, strips_of_four_cells_shade_each_strips_vertices_once)
{
    g_autoptr(rig) r = rig_create("vertex_fetch.cache_entries=16", 128, 128);
    g_array_unref(draw_grid(r, 100, 4, 1));
    cr_assert_eq(r->draw.pipeline.vs_invocations, 12625);
    cr_assert_eq(r->draw.pipeline.ia_vertices, 60000);
    cr_assert_eq(r->draw.pipeline.ia_primitives, 20000);
}

Test(counts, every_reuse_policy_shades_what_a_short_model_predicts)
{
    static const uint32_t sizes[] = {0, 1, 2, 3, 16, 33, 1024};
    static const uint32_t strips[] = {1, 4, 7, 8, 15, 100};
    for (uint32_t i = 0; i < 3 * G_N_ELEMENTS(sizes) * G_N_ELEMENTS(strips); i++) {
        const reuse_policy policy = i % 3;
        const uint32_t entries = sizes[i / 3 % G_N_ELEMENTS(sizes)];
        const uint32_t strip = strips[i / 3 / G_N_ELEMENTS(sizes)];
        g_autofree char *settings =
            g_strdup_printf("vertex_fetch.reuse=%u vertex_fetch.cache_entries=%u", policy, entries);
        g_autoptr(rig) r = rig_create(settings, 128, 128);
        rig_blend_add(r);
        g_autoptr(GArray) indices = draw_grid(r, 100, strip, 1);
        cr_assert_eq(r->draw.pipeline.vs_invocations, predicted_misses(indices, policy, entries),
                     "%s, strips of %u", settings, strip);
        for (uint32_t pixel = 0; pixel < 128 * 128; pixel++)
            if (r->pixels[pixel] != (pixel % 128 < 100 && pixel / 128 < 100))
                cr_assert_fail("%s: pixel %u is wrong", settings, pixel);
    }
}

Test(counts, a_draw_without_indices_is_one_whose_indices_count_up)
{
    enum { COUNT = 300, SIDE = 32 };
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    rig_vertex vertices[COUNT];
    uint32_t indices[COUNT];
    for (uint32_t round = 0; round < 100; round++) {
        g_autofree char *settings = g_strdup_printf(
            "vertex_fetch.reuse=%d vertex_fetch.cache_entries=%d shader.warp_size=%d", PICK(3),
            PICK(1 << PICK(7)), 8 << PICK(4));
        g_autoptr(rig) plain = rig_create(settings, SIDE, SIDE);
        g_autoptr(rig) indexed = rig_create(settings, SIDE, SIDE);
        for (uint32_t i = 0; i < COUNT; i++) {
            vertices[i] = rig_at(plain, (float)PICK(SIDE), (float)PICK(SIDE));
            indices[i] = i;
        }
        const topology shape = round % (TOPOLOGY_POLYGON + 1);
        const uint32_t count = 4 + PICK(COUNT - 3);
        for (rig *r = plain; r; r = r == plain ? indexed : NULL) {
            rig_blend_add(r);
            rig_submit(
                r, rig_draw_command(r, shape, vertices, count, r == plain ? NULL : indices, count));
            rig_end_frame(r);
        }
        cr_assert_eq(plain->draw.pipeline.vs_invocations, indexed->draw.pipeline.vs_invocations);
        cr_assert_arr_eq(plain->pixels, indexed->pixels, sizeof(uint32_t[SIDE][SIDE]), "%s",
                         settings);
    }
}

/* The lines of each vertex in turn, but for one that is also the last. */
static uint64_t predicted_lookups(const vertex_element *element, const uint32_t *indices,
                                  uint32_t count)
{
    uint64_t lookups = 0, last = UINT64_MAX;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t byte = 0; byte < 4U * element->format.components; byte++) {
            const uint64_t line = (element->offset + indices[i] * element->stride + byte) / 64;
            lookups += line != last;
            last = line;
        }
    }
    return lookups;
}

Test(counts, neighbouring_vertices_of_a_warp_look_a_line_up_once)
{
    static const rig_vertex zeros[512];
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    g_autoptr(rig) r = rig_create("vertex_fetch.cache_entries=0 shader.warp_size=64", 8, 8);
    uint64_t expected = 0;
    for (int round = 0; round < 500; round++) {
        uint32_t indices[64];
        const uint32_t count = 1 + PICK(64);
        for (uint32_t i = 0; i < count; i++)
            indices[i] = i + PICK(8);
        const command draw =
            rig_draw_command(r, TOPOLOGY_POINTS, zeros, G_N_ELEMENTS(zeros), indices, count);
        for (vertex_element *element = r->state.elements; element < r->state.elements + 2;
             element++) {
            element->offset = PICK(200);
            element->stride = PICK(100);
            element->format.components = 1 + PICK(4);
            expected += predicted_lookups(element, indices, count);
        }
        rig_submit(r, draw);
        rig_end_frame(r);
        cr_assert_eq(rig_counter(r, "vertex_fetch", "attribute_hits") +
                         rig_counter(r, "vertex_fetch", "attribute_misses"),
                     expected, "round %d", round);
    }
}

Test(counts, cells_of_c_pixels_launch_one_plus_two_over_c_lanes_a_pixel)
{
    for (uint32_t c = 2; c <= 32; c += 2) {
        g_autoptr(rig) r = rig_create("", 256, 256);
        g_array_unref(draw_grid(r, 8, 8, c));
        const uint64_t pixels = 64ULL * c * c;
        cr_assert_eq(r->draw.pipeline.fragments, pixels);
        cr_assert_eq(r->draw.pipeline.samples_passed, pixels);
        cr_assert_eq(r->draw.pipeline.fs_invocations, pixels + 2 * pixels / c);
        cr_assert_eq(r->draw.pipeline.quads * 4, r->draw.pipeline.fs_invocations);
    }
}

Test(counts, the_clipper_and_culler_sort_primitives)
{
    g_autoptr(rig) r = rig_create("", 64, 64);
    r->state.rasterizer.cull = CULL_BACK;
#define AT(x, y, z)                \
    {                              \
        .position = { x, y, z, 1 } \
    }
    const rig_vertex vertices[] = {
        AT(0, 0, 0),  AT(1, 0, 0), AT(0, 1, 0),   /* front */
        AT(0, 0, 0),  AT(0, 1, 0), AT(1, 0, 0),   /* back */
        AT(0, 0, 0),  AT(1, 1, 0), AT(-1, -1, 0), /* edge on */
        AT(0, 0, 0),  AT(9, 0, 0), AT(0, 9, 0),   /* inside the guard band */
        AT(2, 0, 0),  AT(3, 0, 0), AT(2, 1, 0),   /* outside */
        AT(0, 0, -2), AT(1, 0, 0), AT(0, 1, 0),   /* one corner too near: a quadrilateral */
        AT(0, 0, 0),  AT(1, 0, 2), AT(0, 1, 2),   /* two corners too far: a triangle */
        AT(0, 0, 0),  AT(1, 0, 0), AT(0, __builtin_inff(), 0),
    };
    rig_draw(r, TOPOLOGY_TRIANGLES, vertices, G_N_ELEMENTS(vertices));
    rig_end_frame(r);
    cr_expect_eq(rig_counter(r, "clipper", "accepted"), 4);
    cr_expect_eq(rig_counter(r, "clipper", "rejected"), 1);
    cr_expect_eq(rig_counter(r, "clipper", "cut"), 2);
    cr_expect_eq(rig_counter(r, "clipper", "pieces"), 3);
    cr_expect_eq(rig_counter(r, "clipper", "non_finite"), 1);
    cr_expect_eq(rig_counter(r, "culler", "front"), 5);
    cr_expect_eq(rig_counter(r, "culler", "back"), 1);
    cr_expect_eq(rig_counter(r, "culler", "edge_on"), 1);
    cr_expect_eq(rig_counter(r, "setup", "zero_area"), 1);
}

Test(counts, the_tile_walker_skips_the_empty_half_of_a_box)
{
    g_autoptr(rig) r = rig_create("", 256, 256);
    rig_draw(r, TOPOLOGY_TRIANGLES,
             (rig_vertex[]){rig_at(r, 0, 0), rig_at(r, 256, 0), rig_at(r, 0, 256)}, 3);
    rig_end_frame(r);
    cr_assert_eq(rig_counter(r, "tile_walker", "tiles"), 32 * 33 / 2);
}

Test(counts, a_frame_moves_each_pixel_as_often_as_its_state_demands)
{
    const uint64_t target = 512ULL * 512 * 4;
    g_autoptr(rig) r = rig_create("hiz.enabled=0 " RIG_PLAIN_TARGETS, 512, 512);
    r->state.depth_stencil = (depth_stencil_state){true, true, .depth_function = COMPARE_LESS};
    rig_clear(r);
    rig_fill(r, 0, 1);    /* reads and writes depth, writes colour */
    rig_fill(r, 0.5F, 1); /* hidden: only reads depth */
    rig_blend_add(r);
    r->state.depth_stencil.depth_test = false;
    rig_fill(r, 0, 1); /* reads and writes colour */
    rig_end_frame(r);
    const memory_traffic *traffic = r->frame.memory;
    cr_expect_eq(traffic[CLIENT_depth].l2_read_bytes, 2 * target);
    cr_expect_eq(traffic[CLIENT_depth].l2_write_bytes, 2 * target);
    cr_expect_eq(traffic[CLIENT_color].l2_read_bytes, target);
    cr_expect_eq(traffic[CLIENT_color].l2_write_bytes, 3 * target);
    cr_expect_eq(rig_counter(r, "crossbar", "write_bytes"), 5 * target);
    cr_expect_eq(rig_counter(r, "crossbar", "read_bytes"), 3 * target + 3ULL * (64 + 128));
    cr_expect_eq(r->frame.pipeline.fs_invocations, 2 * target / 4);
}
