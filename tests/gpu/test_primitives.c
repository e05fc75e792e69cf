/* Topologies, lines, points, polygon modes and the rest of the rasterizer's state. */
#include "tests/gpu/rig.h"

enum { SIDE = 32 };

static rig *counting_rig(void)
{
    rig *r = rig_create("", SIDE, SIDE);
    rig_blend_add(r);
    return r;
}

/* Ends the frame; each pixel must have been drawn as often as the rectangles hold it. */
static void expect_rectangles(rig *r, const rectangle *boxes, size_t count)
{
    rig_end_frame(r);
    for (int32_t y = 0; y < SIDE; y++) {
        for (int32_t x = 0; x < SIDE; x++) {
            uint32_t layers = 0;
            for (const rectangle *box = boxes; box < boxes + count; box++)
                layers += x >= box->x0 && x < box->x1 && y >= box->y0 && y < box->y1;
            cr_assert_eq(rig_pixel(r, x, y), layers, "pixel %d, %d", x, y);
        }
    }
}

#define EXPECT_RECTANGLES(r, ...) \
    expect_rectangles(r, (rectangle[]){__VA_ARGS__}, G_N_ELEMENTS(((rectangle[]){__VA_ARGS__})))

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
Test(primitives, strips_fans_and_loops_equal_their_lists)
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

Test(primitives, wireframe_quads_and_polygons_have_no_diagonals)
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

Test(primitives, flat_colours_come_from_the_provoking_vertex)
{
    for (int first = 0; first < 2; first++) {
        g_autoptr(rig) r = counting_rig();
        r->state.rasterizer.provoking_first = first;
        rig_vertex vertices[6] = {rig_at(r, 0, 0), rig_at(r, 0, 9), rig_at(r, 9, 0)};
        draw_named(r, TOPOLOGY_TRIANGLES, vertices, (uint32_t[]){0, 1, 2}, 3);
        cr_assert_eq(rig_pixel(r, 1, 1), first ? 1 : 3);
    }
}

Test(primitives, indices_of_each_size_and_offset_name_the_same_vertices)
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

Test(primitives, every_topology_takes_the_index_bias)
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

Test(primitives, every_topology_reads_each_index_from_memory_once)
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

Test(primitives, lines_widen_along_their_minor_axis)
{
    g_autoptr(rig) r = counting_rig();
    r->state.rasterizer.line_width = 3;
    const rig_vertex ends[] = {rig_at(r, 2, 4.5F), rig_at(r, 12, 4.5F), rig_at(r, 20.5F, 30),
                               rig_at(r, 20.5F, -5000)};
    rig_draw(r, TOPOLOGY_LINES, ends, 4);
    EXPECT_RECTANGLES(r, {2, 3, 12, 6}, {19, 0, 22, 30});
}

Test(primitives, a_thin_line_has_one_pixel_for_each_step_along_its_major_axis)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int i = 0; i < 50; i++) {
        g_autoptr(rig) r = counting_rig();
        const float from = (float)g_rand_double_range(random, 2, 30);
        const float to = (float)g_rand_double_range(random, 2, 30);
        rig_draw(r, TOPOLOGY_LINES, (rig_vertex[]){rig_at(r, 1, from), rig_at(r, 31, to)}, 2);
        rig_end_frame(r);
        cr_assert_eq(r->draw.pipeline.fragments, 30);
        for (uint32_t x = 1; x < 31; x++) {
            const float y = from + (to - from) * ((float)x - 0.5F) / 30;
            cr_assert(rig_pixel(r, x, (uint32_t)(y - 0.01F)) ||
                      rig_pixel(r, x, (uint32_t)(y + 0.01F)));
        }
    }
}

Test(primitives, a_line_is_cut_at_the_near_plane)
{
    g_autoptr(rig) r = counting_rig();
    rig_vertex ends[] = {rig_at(r, 0, 4.5F), rig_at(r, 20, 4.5F)};
    ends[0].position[2] = -2;
    rig_draw(r, TOPOLOGY_LINES, ends, 2);
    EXPECT_RECTANGLES(r, {10, 4, 20, 5});
}

Test(primitives, points_clip_by_their_centre_and_take_the_shaders_size)
{
    g_autoptr(rig) r = counting_rig();
    rig_viewport(r, 8, 8, 16, 16);
    r->state.rasterizer.point_size = 4;
    rig_draw(r, TOPOLOGY_POINTS, (rig_vertex[]){rig_at(r, 9, 9), rig_at(r, 7, 20)}, 2);
    r->state.vertex_shader = rig_shader(r, "VERT\nDCL IN[0..1]\nDCL OUT[0], POSITION\n"
                                           "DCL OUT[1], GENERIC[0]\nDCL OUT[2], PSIZE\n"
                                           "IMM[0] FLT32 {6.0, 0.0, 0.0, 0.0}\nMOV OUT[0], IN[0]\n"
                                           "MOV OUT[1], IN[1]\nMOV OUT[2].x, IMM[0].xxxx\nEND\n");
    rig_draw(r, TOPOLOGY_POINTS, (rig_vertex[]){rig_at(r, 20, 20)}, 1);
    EXPECT_RECTANGLES(r, {7, 7, 11, 11}, {17, 17, 23, 23});
}

Test(primitives, the_scissor_and_the_viewport_both_bound_a_triangle)
{
    g_autoptr(rig) r = counting_rig();
    rig_viewport(r, 3, -4, 16, 16);
    r->state.rasterizer.scissor_enabled = true;
    r->state.rasterizer.scissor = (rectangle){-50, 5, 10, 500};
    rig_draw(r, TOPOLOGY_TRIANGLES,
             (rig_vertex[]){rig_at(r, -99, -99), rig_at(r, 999, -99), rig_at(r, -99, 999)}, 3);
    EXPECT_RECTANGLES(r, {3, 5, 10, 12});
}

Test(primitives, an_empty_scissor_of_any_numbers_lets_nothing_through)
{
    const rectangle scissors[] = {
        {0, 0, INT32_MIN, SIDE}, {0, 0, SIDE, INT32_MIN}, {INT32_MAX, 0, SIDE, SIDE}, {9, 9, 3, 3}};
    g_autoptr(rig) r = counting_rig();
    r->state.rasterizer.scissor_enabled = true;
    for (size_t i = 0; i < G_N_ELEMENTS(scissors); i++) {
        r->state.rasterizer.scissor = scissors[i];
        rig_draw(r, TOPOLOGY_TRIANGLES,
                 (rig_vertex[]){rig_at(r, 0, 0), rig_at(r, 20, 0), rig_at(r, 0, 20)}, 3);
    }
    rig_end_frame(r);
    cr_assert_eq(r->frame.pipeline.fragments, 0);
}

Test(primitives, a_clipped_wireframe_has_no_diagonal)
{
    g_autoptr(rig) r = counting_rig();
    r->state.rasterizer.fill_front = r->state.rasterizer.fill_back = FILL_WIREFRAME;
    /* The near plane leaves a trapezium from x = 2 to 18. */
    rig_vertex corners[] = {rig_at(r, 34, 16), rig_at(r, 2, 0), rig_at(r, 2, 32)};
    corners[0].position[2] = -2;
    rig_draw(r, TOPOLOGY_TRIANGLES, corners, 3);
    rig_end_frame(r);
    cr_assert_eq(r->draw.pipeline.fragments, 32 + 16 + 16 + 16);
    for (uint32_t y = 10; y < 22; y++)
        for (uint32_t x = 4; x < 16; x++)
            cr_assert_eq(rig_pixel(r, x, y), 0);
}

static uint64_t outline_fragments(const rig_vertex corners[3], cull_mode cull)
{
    g_autoptr(rig) r = counting_rig();
    r->state.rasterizer.fill_front = r->state.rasterizer.fill_back = FILL_WIREFRAME;
    r->state.rasterizer.cull = cull;
    rig_draw(r, TOPOLOGY_TRIANGLES, corners, 3);
    rig_end_frame(r);
    return r->draw.pipeline.fragments;
}

Test(primitives, a_wireframe_with_a_corner_on_the_near_plane_is_culled_whole)
{
    g_autoptr(rig) r = counting_rig();
    for (int turn = 0; turn < 6; turn++) {
        const bool mirrored = turn >= 3;
        /* The near plane leaves (2, 2), (2, 22) and (14, 2). */
        rig_vertex shape[] = {rig_at(r, 2, 2), rig_at(r, 2, 22), rig_at(r, 26, 2)};
        shape[1].position[2] = -1;
        shape[2].position[2] = -2;
        rig_vertex corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] = shape[(turn + (mirrored ? 3 - i : i)) % 3];
        cr_expect_eq(outline_fragments(corners, CULL_BACK), mirrored ? 0 : 20 + 20 + 12);
        cr_expect_eq(outline_fragments(corners, CULL_FRONT), mirrored ? 20 + 20 + 12 : 0);
    }
}

/* In OpenGL only a positive area faces front. */
Test(primitives, a_triangle_without_area_faces_back)
{
    g_autoptr(rig) r = counting_rig();
    const rig_vertex corners[] = {rig_at(r, 2, 4.5F), rig_at(r, 7, 4.5F), rig_at(r, 12, 4.5F)};
    cr_expect_eq(outline_fragments(corners, CULL_BACK), 0);
    cr_expect_eq(outline_fragments(corners, CULL_FRONT), 5 + 5 + 10);
}

static uint32_t depth_with_offset(float scale, float units)
{
    g_autoptr(rig) r = counting_rig();
    r->state.depth_stencil = (depth_stencil_state){true, true, .depth_function = COMPARE_ALWAYS};
    r->state.rasterizer.offset_scale = scale;
    r->state.rasterizer.offset_units = units;
    /* Window depth is 1/4 + x/128 + y/256. */
    rig_vertex corners[] = {rig_at(r, 0, 0), rig_at(r, 32, 0), rig_at(r, 0, 32)};
    corners[0].position[2] = -0.5F;
    corners[2].position[2] = -0.25F;
    rig_draw(r, TOPOLOGY_TRIANGLES, corners, 3);
    rig_submit(r, (command){COMMAND_READ_IMAGE,
                            .read_image = {r->state.framebuffer.depth, .pixels = r->pixels}});
    return rig_pixel(r, 3, 5);
}

Test(primitives, polygon_offset_adds_slopes_and_units)
{
    const double depth = 0.25 + 3.5 / 128 + 5.5 / 256;
    cr_expect_float_eq(depth_with_offset(0, 0), depth * 0xFFFFFF, 1);
    cr_expect_float_eq(depth_with_offset(0, -40), depth * 0xFFFFFF - 40, 1);
    cr_expect_float_eq(depth_with_offset(3, 0), (depth + 3.0 / 128) * 0xFFFFFF, 1);
}

Test(primitives, clipping_keeps_attributes_perspective_correct)
{
    g_autoptr(rig) r = rig_create("", SIDE, SIDE);
    /* A floor from behind the eye, with red = w / 16. On the screen, w = -1 / y. */
    const rig_vertex floor[] = {
        {{0, -1, -17, -16}, {-1}}, {{-999, -1, 15, 16}, {1}}, {{999, -1, 15, 16}, {1}}};
    rig_draw(r, TOPOLOGY_TRIANGLES, floor, 3);
    rig_end_frame(r);
    for (uint32_t y = SIDE / 2 + 1; y < SIDE; y++)
        cr_expect_float_eq(rig_pixel(r, 9, y), 255 / ((2 * y + 1.0) / SIDE - 1) / 16, 0.6);
}

Test(primitives, any_bits_are_a_safe_position)
{
    g_autoptr(rig) r = counting_rig();
    rig_vertex vertices[6000] = {0};
    rig_wild_positions(vertices, G_N_ELEMENTS(vertices));
    uint64_t primitives = 0;
    for (topology shape = TOPOLOGY_POINTS; shape <= TOPOLOGY_TRIANGLE_FAN; shape++) {
        r->state.rasterizer.fill_back = shape % 3;
        rig_draw(r, shape, vertices, G_N_ELEMENTS(vertices));
        rig_end_frame(r);
        primitives += r->draw.pipeline.ia_primitives;
    }
    cr_assert_eq(rig_counter(r, "clipper", "accepted") + rig_counter(r, "clipper", "rejected") +
                     rig_counter(r, "clipper", "cut") + rig_counter(r, "clipper", "non_finite"),
                 primitives);
}
