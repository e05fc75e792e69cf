/* Where a fragment shader's inputs come from, and the alpha test after it. */
#include <math.h>

#include "tests/gpu/rig.h"

enum { SIDE = 32 };

static const char *const COLORS_SHADER = "VERT\nDCL IN[0..1]\nDCL OUT[0], POSITION\n"
                                         "DCL OUT[1], COLOR\nDCL OUT[2], BCOLOR\n"
                                         "DCL OUT[3], GENERIC[9]\nDCL OUT[4], PSIZE\n"
                                         "MOV OUT[0], IN[0]\nMOV OUT[1], IN[1].x\n"
                                         "MOV OUT[2], IN[1].y\nMOV OUT[3], IN[1].z\n"
                                         "MOV OUT[4], IN[1].w\nEND\n";

static rig *rig_showing(const char *input)
{
    rig *r = rig_create("", SIDE, SIDE);
    g_autofree char *text =
        g_strdup_printf("FRAG\nDCL IN[0], %s\nDCL OUT[0], COLOR\nMOV OUT[0], IN[0]\nEND\n", input);
    r->state.vertex_shader = rig_shader(r, COLORS_SHADER);
    r->state.fragment_shader = rig_shader(r, text);
    return r;
}

/* A front face at the top left, and a back face at the bottom right. Corner i has the colour
 * 10 + 30 i, the back colour 100 + 30 i, the generic 200, and the size 8. */
static void draw_both_faces(rig *r, topology shape)
{
    rig_vertex v[] = {rig_at(r, 4, 4),   rig_at(r, 4, 16),  rig_at(r, 16, 4),
                      rig_at(r, 16, 16), rig_at(r, 28, 16), rig_at(r, 16, 28)};
    for (int i = 0; i < 6; i++) {
        const float step = 30.0F * (float)(i % 3);
        memcpy(v[i].color, (float[]){(10 + step) / 255, (100 + step) / 255, 200.0F / 255, 8},
               sizeof v[i].color);
        for (int c = 0; c < 4 && shape == TOPOLOGY_POINTS; c++)
            v[i].position[c] *= (float)(i + 1);
    }
    rig_draw(r, shape, v, 6);
    rig_end_frame(r);
}

Test(varyings, colours_follow_the_face_and_the_shade_model)
{
    static const char *const inputs[] = {"COLOR, COLOR", "COLOR, PERSPECTIVE", "COLOR, LINEAR",
                                         "COLOR, CONSTANT"};
    for (uint32_t i = 0; i < 4 * 8; i++) {
        const uint32_t mode = i / 8;
        g_autoptr(rig) r = rig_showing(inputs[mode]);
        r->state.varyings = (varying_state){.flat_colors = i & 1, .two_sided = i & 2};
        r->state.rasterizer.provoking_first = i & 4;
        draw_both_faces(r, TOPOLOGY_TRIANGLES);
        /* At these pixels, corners 1 and 2 both weigh 3.5 / 12, which adds 26.25. */
        const bool flat = mode == 3 || (mode == 0 && i & 1);
        const uint32_t rise = !flat ? 26 : i & 4 ? 0 : 60;
        cr_expect_eq(rig_pixel(r, 7, 7), (10 + rise) * 0x01010101, "%u", i);
        cr_expect_eq(rig_pixel(r, 19, 19), ((i & 2 ? 100 : 10) + rise) * 0x01010101, "%u", i);
    }
}

Test(varyings, the_secondary_colour_has_a_back_too)
{
    g_autoptr(rig) r = rig_showing("COLOR[1], CONSTANT");
    r->state.vertex_shader = rig_shader(
        r, "VERT\nDCL IN[0..1]\nDCL OUT[0], POSITION\nDCL OUT[1], COLOR[1]\nDCL OUT[2], BCOLOR[1]\n"
           "MOV OUT[0], IN[0]\nMOV OUT[1], IN[1].x\nMOV OUT[2], IN[1].y\nEND\n");
    r->state.varyings.two_sided = true;
    draw_both_faces(r, TOPOLOGY_TRIANGLES);
    cr_expect_eq(rig_pixel(r, 7, 7), 70U * 0x01010101);
    cr_expect_eq(rig_pixel(r, 19, 19), 160U * 0x01010101);
}

Test(varyings, an_input_without_an_output_is_0_0_0_1)
{
    g_autoptr(rig) r = rig_showing("GENERIC[200], PERSPECTIVE");
    draw_both_faces(r, TOPOLOGY_TRIANGLES);
    cr_expect_eq(rig_pixel(r, 7, 7), 0xFF000000);
}

static void expect_sprite(const rig *r, int centre_x, int centre_y, int size)
{
    for (int i = 0; i < size * size; i++) {
        const int column = i % size, row = i / size;
        const double s = (column + 0.5) / size, down = (row + 0.5) / size;
        const double t = r->state.varyings.sprite_t_up ? 1 - down : down;
        cr_assert_eq(rig_pixel(r, centre_x - size / 2 + column, centre_y - size / 2 + row),
                     0xFF000000 | lround(255 * t) << 8 | lround(255 * s));
    }
}

Test(varyings, sprite_coordinates_run_across_each_point)
{
    for (int i = 0; i < 8; i++) {
        g_autoptr(rig) r = rig_showing(i & 1 ? "PCOORD, LINEAR" : "GENERIC[9], PERSPECTIVE");
        r->state.varyings =
            (varying_state){.sprite_inputs = i & 1 ? 0 : 1 << 9, .sprite_t_up = i & 2};
        r->state.rasterizer.ignores_psize = i & 4;
        r->state.rasterizer.point_size = 4;
        draw_both_faces(r, TOPOLOGY_POINTS);
        expect_sprite(r, 16, 4, i & 4 ? 4 : 8);
        expect_sprite(r, 28, 16, i & 4 ? 4 : 8);
        cr_expect_eq(r->draw.pipeline.fragments, 6 * (i & 4 ? 16 : 64));
    }
}

Test(varyings, only_faces_that_are_drawn_as_points_are_sprites)
{
    g_autoptr(rig) r = rig_showing("GENERIC[9], PERSPECTIVE");
    r->state.varyings.sprite_inputs = 1 << 9;
    r->state.rasterizer.fill_back = FILL_POINTS;
    draw_both_faces(r, TOPOLOGY_TRIANGLES);
    expect_sprite(r, 16, 16, 8);
    expect_sprite(r, 28, 16, 8);
    expect_sprite(r, 16, 28, 8);
    cr_expect_eq(rig_pixel(r, 7, 7), 200U * 0x01010101);
}

Test(varyings, a_generic_past_31_is_never_a_sprite)
{
    g_autoptr(rig) r = rig_showing("GENERIC[32], PERSPECTIVE");
    r->state.varyings.sprite_inputs = UINT32_MAX;
    draw_both_faces(r, TOPOLOGY_POINTS);
    cr_expect_eq(rig_pixel(r, 16, 4), 0xFF000000);
}

Test(varyings, a_shaders_point_size_keeps_to_its_range)
{
    static const float sizes[] = {NAN, -INFINITY, 0, 300, INFINITY};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autoptr(rig) r = rig_create("", 320, 320);
        r->state.vertex_shader = rig_shader(r, COLORS_SHADER);
        rig_draw(r, TOPOLOGY_POINTS, &(rig_vertex){{0, 0, 0, 1}, {[3] = sizes[i]}}, 1);
        rig_end_frame(r);
        cr_expect_eq(r->draw.pipeline.fragments, sizes[i] > 1 ? 256 * 256 : 1);
    }
}

/* All 128 input components, both back colours, a sprite, a size and every plane. The generics add
 * up to 0 but in w, and the back face is drawn as points. */
Test(varyings, the_widest_vertex_fits_the_smallest_attribute_buffer)
{
    g_autoptr(rig) r = rig_create("primitive_assembly.attribute_kb=16", SIDE, SIDE);
    r->state.vertex_shader = rig_shader(
        r, "VERT\nDCL IN[0..1]\nDCL OUT[0], POSITION\nDCL OUT[1..2], BCOLOR\nDCL OUT[3], PSIZE\n"
           "MOV OUT[0], IN[0]\nMOV OUT[1], IN[1].x\nMOV OUT[2], IN[1].y\nMOV OUT[3], IN[1].w\nEND");
    g_autoptr(GString) text =
        g_string_new("FRAG\nDCL IN[0..1], COLOR, COLOR\nDCL IN[2..31], GENERIC[0], PERSPECTIVE\n"
                     "DCL OUT[0], COLOR\nDCL TEMP[0]\n");
    for (int i = 0; i < 32; i++)
        g_string_append_printf(text, "ADD TEMP[0], TEMP[0], IN[%d]\n", i);
    r->state.fragment_shader =
        rig_shader(r, g_string_append(text, "MOV OUT[0], TEMP[0]\nEND")->str);
    r->state.varyings = (varying_state){true, true, .sprite_inputs = 1};
    r->state.rasterizer.fill_back = FILL_POINTS;
    r->state.rasterizer.user_plane_mask = 0xFF;
    draw_both_faces(r, TOPOLOGY_TRIANGLES);
    cr_expect_eq(rig_pixel(r, 7, 7), 0xFF000000);
    const uint32_t back = 70 + 160, sprite = lround(255 * 0.5 / 8);
    cr_expect_eq(rig_pixel(r, 12, 24), 0xFF000000 | back << 16 | (back + sprite) * 0x0101);
}

/* Column x has the alpha x / 255. A second layer shows where no depth was written. */
Test(varyings, the_alpha_test_keeps_fragments_from_colour_depth_and_the_count)
{
    for (compare_function function = COMPARE_NEVER; function <= COMPARE_ALWAYS; function++) {
        g_autoptr(rig) r = rig_create("", SIDE, 2);
        r->state.depth_stencil = (depth_stencil_state){true, true, .depth_function = COMPARE_LESS};
        r->state.alpha_test = (alpha_test_state){true, function, 9.8F / 255};
        memcpy(r->constants, (float[2][4]){{0, 0, 0, SIDE / 255.0F}, {1, 0, 0, -0.5F / 255}},
               sizeof r->constants);
        rig_fragment_shader(r, "MAD OUT[0], IN[0].x, CONST[0], CONST[1]");
        rig_clear(r);
        rig_fill(r, 0, 1);
        r->state.alpha_test.enabled = false;
        r->constants[1][1] = 1;
        rig_fill(r, 0.5F, 1);
        rig_end_frame(r);
        uint32_t failed = 0;
        for (uint32_t x = 0; x < SIDE; x++) {
            const bool passes = function & (x < 10    ? COMPARE_LESS
                                            : x == 10 ? COMPARE_EQUAL
                                                      : COMPARE_GREATER);
            cr_assert_eq(rig_pixel(r, x, 1), x << 24 | (passes ? 0xFF : 0xFFFF));
            failed += 2 * !passes;
        }
        cr_expect_eq(rig_counter(r, "rop0", "alpha_failed") +
                         rig_counter(r, "rop1", "alpha_failed"),
                     failed);
        cr_expect_eq(r->frame.pipeline.samples_passed, 2 * SIDE);
    }
}

Test(varyings, the_alpha_test_makes_the_depth_test_late_only_if_that_writes)
{
    for (int writes = 0; writes < 2; writes++) {
        g_autoptr(rig) r = rig_create("", SIDE, SIDE);
        r->state.depth_stencil =
            (depth_stencil_state){true, writes, .depth_function = COMPARE_LESS};
        r->state.alpha_test = (alpha_test_state){true, COMPARE_GREATER, 0.5F};
        rig_fill(r, 0, 1); /* behind a new buffer's zeros */
        rig_end_frame(r);
        cr_expect_eq(r->draw.pipeline.fs_invocations, writes * SIDE * SIDE);
    }
}

Test(varyings, an_index_bias_moves_the_indices_but_never_out_of_the_buffer)
{
    static const struct {
        uint32_t index;
        int32_t bias;
        const char *fault;
    } cases[] = {{0, 2, NULL},           {70002, -70000, NULL}, {0x80000002, INT32_MIN, NULL},
                 {2, 1, "out of range"}, {2, -3, "negative"},   {UINT32_MAX, 3, "past 2^32"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(rig) r = rig_create("", SIDE, SIDE);
        const rig_vertex points[] = {rig_at(r, 0.5F, 0.5F), rig_at(r, 1.5F, 0.5F),
                                     rig_at(r, 2.5F, 0.5F)};
        command c = rig_draw_command(r, TOPOLOGY_POINTS, points, 3, &cases[i].index, 1);
        c.draw.index_bias = cases[i].bias;
        cr_assert_eq(gpu_submit(r->gpu, &c) == GPU_OK, !cases[i].fault);
        if (cases[i].fault) {
            cr_expect_not_null(strstr(gpu_error(r->gpu), cases[i].fault));
        } else {
            rig_end_frame(r);
            cr_expect_eq(rig_pixel(r, 2, 0), 1);
        }
    }
}
