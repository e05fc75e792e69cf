/* Lines, points, polygon modes and the rest of the rasterizer's state. */
#include "tests/gpu/counting_rig.h"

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
