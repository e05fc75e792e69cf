/* Which vertices each topology and each kind of index joins. */
#include "tests/gpu/counting_rig.h"

/* Draws with flat colours that name the vertices, culling back faces. */
static void draw_named(rig *r, topology shape, rig_vertex *vertices, const uint32_t *indices,
                       uint32_t count)
{
    r->state.fragment_shader = rig_shader(
        r, "FRAG\nDCL IN[0], GENERIC[0], CONSTANT\nDCL OUT[0], COLOR\nMOV OUT[0], IN[0]\nEND\n");
    r->state.rasterizer.cull = CULL_BACK;
    for (int i = 0; i < 6; i++)
        vertices[i].color[0] = (float)(i + 1) / 255;
    rig_submit(r, rig_draw_command(r, shape, vertices, 6, indices, count));
    rig_end_frame(r);
}

/* The lists are OpenGL's, with each primitive's provoking vertex first or last. */
Test(topologies, strips_fans_and_loops_equal_their_lists)
{
    static const struct {
        topology shape, list;
        bool provoking_first;
        uint32_t count, indices[12];
    } cases[] = {
        {TOPOLOGY_TRIANGLE_STRIP,
         TOPOLOGY_TRIANGLES,
         false,
         12,
         {0, 1, 2, 2, 1, 3, 2, 3, 4, 4, 3, 5}},
        {TOPOLOGY_TRIANGLE_STRIP,
         TOPOLOGY_TRIANGLES,
         true,
         12,
         {0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4}},
        {TOPOLOGY_TRIANGLE_FAN,
         TOPOLOGY_TRIANGLES,
         false,
         12,
         {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5}},
        {TOPOLOGY_TRIANGLE_FAN, TOPOLOGY_TRIANGLES, true, 12, {1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0}},
        {TOPOLOGY_LINE_STRIP, TOPOLOGY_LINES, false, 10, {0, 1, 1, 2, 2, 3, 3, 4, 4, 5}},
        {TOPOLOGY_LINE_LOOP, TOPOLOGY_LINES, true, 12, {0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 0}},
        {TOPOLOGY_QUADS, TOPOLOGY_TRIANGLES, false, 6, {0, 1, 3, 1, 2, 3}},
        {TOPOLOGY_QUADS, TOPOLOGY_TRIANGLES, true, 6, {3, 0, 1, 3, 1, 2}},
        {TOPOLOGY_QUAD_STRIP, TOPOLOGY_TRIANGLES, false, 12, {2, 0, 3, 0, 1, 3, 4, 2, 5, 2, 3, 5}},
        {TOPOLOGY_POLYGON, TOPOLOGY_TRIANGLES, false, 12, {1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0}},
        {TOPOLOGY_POLYGON, TOPOLOGY_TRIANGLES, true, 12, {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5}},
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    uint64_t fragments = 0;
    for (size_t i = 0; i < 10 * G_N_ELEMENTS(cases); i++) {
        const size_t c = i % G_N_ELEMENTS(cases);
        g_autoptr(rig) joined = rig_create(i % 5 ? "" : "vertex_fetch.cache_entries=0", SIDE, SIDE);
        g_autoptr(rig) listed = rig_create("", SIDE, SIDE);
        joined->state.rasterizer.provoking_first = cases[c].provoking_first;
        listed->state.rasterizer.provoking_first = cases[c].provoking_first;
        rig_vertex vertices[6];
        for (int v = 0; v < 6; v++) {
            const float x = (float)g_rand_double_range(random, 0, SIDE);
            vertices[v] = rig_at(joined, x, (float)g_rand_double_range(random, 0, SIDE));
        }
        draw_named(joined, cases[c].shape, vertices, NULL, 0);
        draw_named(listed, cases[c].list, vertices, cases[c].indices, cases[c].count);
        cr_assert_arr_eq(joined->pixels, listed->pixels, sizeof(uint32_t[SIDE * SIDE]));
        cr_assert_eq(joined->draw.pipeline.ia_primitives, listed->draw.pipeline.ia_primitives);
        fragments += joined->draw.pipeline.fragments;
    }
    cr_assert_gt(fragments, 1000);
}

static bool same_outline(topology shape, topology lines, const uint32_t *indices, uint32_t count,
                         bool provoking_first)
{
    enum { COUNT = 71 }; /* for several runs of indices, and one to spare */
    g_autoptr(GRand) random = g_rand_new_with_seed(shape);
    g_autoptr(rig) whole = counting_rig();
    g_autoptr(rig) listed = counting_rig();
    rig_vertex vertices[COUNT];
    for (int v = 0; v < COUNT; v++) {
        const float x = (float)g_rand_double_range(random, 1, SIDE - 1);
        vertices[v] = rig_at(whole, x, (float)g_rand_double_range(random, 1, SIDE - 1));
    }
    rasterizer_state *modes = &whole->state.rasterizer;
    modes->fill_front = modes->fill_back = FILL_WIREFRAME;
    modes->provoking_first = provoking_first;
    rig_draw(whole, shape, vertices, COUNT);
    rig_submit(listed, rig_draw_command(listed, lines, vertices, COUNT, indices, count));
    rig_end_frame(whole);
    rig_end_frame(listed);
    cr_expect_gt(whole->draw.pipeline.fragments, 500);
    return !memcmp(whole->pixels, listed->pixels, sizeof(uint32_t[SIDE * SIDE]));
}

Test(topologies, wireframe_quads_and_polygons_have_no_diagonals)
{
    static const uint32_t quad[] = {0, 1, 1, 2, 2, 3, 3, 0}, rung[] = {0, 1, 1, 3, 3, 2, 2, 0};
    uint32_t quads[17 * 8], strip[34 * 8];
    for (uint32_t i = 0; i < G_N_ELEMENTS(quads); i++)
        quads[i] = i / 8 * 4 + quad[i % 8];
    for (uint32_t i = 0; i < G_N_ELEMENTS(strip); i++)
        strip[i] = i / 8 * 2 + rung[i % 8];
    for (int first = 0; first < 2; first++) {
        cr_expect(same_outline(TOPOLOGY_QUADS, TOPOLOGY_LINES, quads, G_N_ELEMENTS(quads), first));
        cr_expect(
            same_outline(TOPOLOGY_QUAD_STRIP, TOPOLOGY_LINES, strip, G_N_ELEMENTS(strip), first));
        cr_expect(same_outline(TOPOLOGY_POLYGON, TOPOLOGY_LINE_LOOP, NULL, 0, first));
    }
}

Test(topologies, flat_colours_come_from_the_provoking_vertex)
{
    for (int first = 0; first < 2; first++) {
        g_autoptr(rig) r = counting_rig();
        r->state.rasterizer.provoking_first = first;
        rig_vertex vertices[6] = {rig_at(r, 0, 0), rig_at(r, 0, 9), rig_at(r, 9, 0)};
        draw_named(r, TOPOLOGY_TRIANGLES, vertices, (uint32_t[]){0, 1, 2}, 3);
        cr_assert_eq(rig_pixel(r, 1, 1), first ? 1 : 3);
    }
}

Test(topologies, indices_of_each_size_and_offset_name_the_same_vertices)
{
    for (uint32_t bytes = 1; bytes <= 4; bytes *= 2) {
        g_autoptr(rig) r = counting_rig();
        const rig_vertex points[] = {rig_at(r, 1.5F, 0.5F), rig_at(r, 3.5F, 0.5F),
                                     rig_at(r, 5.5F, 0.5F)};
        uint8_t indices[16] = {0};
        indices[(size_t)2 * bytes] = 2; /* 0, 0, 2, 0 */
        command c = rig_draw_command(r, TOPOLOGY_POINTS, points, 3, NULL, 0);
        c.draw.index_buffer = rig_buffer(r, indices, sizeof indices);
        c.draw.index_bytes = c.draw.index_offset = bytes;
        c.draw.first = 1;
        c.draw.count = 2;
        rig_submit(r, c);
        EXPECT_RECTANGLES(r, {1, 0, 2, 1}, {5, 0, 6, 1});
    }
}

Test(topologies, every_topology_takes_the_index_bias)
{
    for (topology shape = TOPOLOGY_POINTS; shape <= TOPOLOGY_POLYGON; shape++) {
        g_autoptr(rig) plain = counting_rig();
        g_autoptr(rig) r = counting_rig();
        const rig_vertex v[] = {rig_at(r, 1, 1), rig_at(r, 4, 5), rig_at(r, 6, 27),
                                rig_at(r, 29, 25), rig_at(r, 22, 3)};
        rig_draw(plain, shape, v + 1, 4);
        command c = rig_draw_command(r, shape, v, 5, (uint32_t[]){0, 1, 2, 3}, 4);
        c.draw.index_bias = 1;
        rig_submit(r, c);
        rig_end_frame(plain);
        rig_end_frame(r);
        cr_assert_gt(r->draw.pipeline.fragments, 0);
        cr_assert_arr_eq(r->pixels, plain->pixels, sizeof(uint32_t[SIDE][SIDE]), "%d", shape);
    }
}

Test(topologies, every_topology_reads_each_index_from_memory_once)
{
    static const uint32_t indices[1008];
    for (topology shape = TOPOLOGY_POINTS; shape <= TOPOLOGY_POLYGON; shape++) {
        g_autoptr(rig) r = counting_rig();
        rig_submit(r,
                   rig_draw_command(r, shape, &(rig_vertex){0}, 1, indices, G_N_ELEMENTS(indices)));
        rig_end_frame(r);
        cr_expect_eq(r->draw.memory[CLIENT_index].read_bytes, sizeof indices, "%d", shape);
    }
}
