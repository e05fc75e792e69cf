/* Where things land: transforms, cameras, conventions, framing and frustum culling. */
#include <math.h>

#include "tests/scene/harness.h"

SCENE_SUITE(view);

/* Draws points white in each channel where their world position is exactly CONST[32]. */
#define SHOW_POSITION                                                                    \
    "  topology: points\n  point_size: 4\n  fragment_shader: |\n    FRAG\n"              \
    "    DCL IN[0], GENERIC[2], CONSTANT\n    DCL OUT[0], COLOR\n    DCL CONST[0..32]\n" \
    "    SEQ OUT[0], IN[0], CONST[32]\n    END\n"

Test(view, yaw_and_then_a_move)
{
    const shot s = render("size: [16, 16]\ncamera: {eye: [10, 2, 5], at: [10, 2, 0]}\ndraws:\n"
                          "- positions: [[0, 2, 3]]\n  rotate: {yaw: 90}\n  translate: [7, 0, 0]\n"
                          "  constants: [[10, 2, 0]]\n" SHOW_POSITION);
    expect_area(s, 6, 6, 10, 10);
    expect_color(s, 8, 8, 1, 1, 1);
}

Test(view, scale_roll_pitch_yaw_translate_matrix_is_the_order)
{
    /* (1, 2, 3) scales to (2, 6, 12), rolls to (-6, 2, 12), pitches to (-6, -12, 2), yaws to
     * (-2, -12, -6), and moves to (-1, -11, -5). The matrix swaps x and y, and adds 5 to z. */
    const shot s = render("size: [16, 16]\nframes: 4\ncamera: {eye: [0, 0, 50]}\n"
                          "draws:\n- positions: [[1, 2, 3]]\n"
                          "  scale: [2, 3, 4]\n  rotate: {yaw: -450, pitch: 90}\n"
                          "  spin: {roll: 30}\n  translate: [1, 1, 1]\n"
                          "  matrix: [[0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 5]]\n"
                          "  constants: [[-11, -1, 0]]\n" SHOW_POSITION);
    cr_expect_eq(count_color(s, 255, 255, 255), 16);
}

Test(view, clip_coordinates_pass_through_without_arithmetic)
{
    const shot s = render(SMALL "draws: [{positions: [[1, 2, 3, 4]], shading: unlit}]");
    const shader_program *vertex = s.programs[SHADER_VERTEX];
    cr_expect_eq(vertex->instruction_count, 1); /* END */
    cr_expect_arr_eq(program_output(vertex, (semantic){SEMANTIC_POSITION, 0})->registers,
                     vertex->inputs[0], sizeof vertex->inputs[0]);
}

static double depth_of(const char *keys, const char *projection, double z)
{
    const shot s = render("size: [8, 8]\n%s\ncamera: {eye: [0, 0, 0], at: [0, 0, %g], fovy: 90, "
                          "near: 1, far: 2, projection: %s}\n"
                          "draws: [{" UNLIT_SQUARE ", translate: [0, 0, %g], depth_test: always, "
                          "cull: none}]\nclear: {depth: 0.123}",
                          keys, z, projection, z);
    return depth_at(s, 4, 4);
}

Test(view, depths)
{
    static const double distances[] = {1, 1.5, 2}, ndc[] = {-1, 1 / 3.0, 1};
    for (int i = 0; i < 3; i++) {
        const double z = -distances[i], window = (ndc[i] + 1) / 2;
        cr_expect_float_eq(2 * depth_of("", "perspective", z) - 1, ndc[i], 1e-6);
        cr_expect_float_eq(depth_of("clip_depth: zero_to_one", "perspective", z), window, 1e-6);
        cr_expect_float_eq(depth_of("convention: direct3d", "perspective", -z), window, 1e-6);
        cr_expect_float_eq(depth_of("depth_range: [0.75, 0.25]", "perspective", z),
                           0.75 - window / 2, 1e-6);
        cr_expect_float_eq(depth_of("", "orthographic", z), distances[i] - 1, 1e-6);
        cr_expect_float_eq(depth_of("convention: direct3d", "orthographic", -z), distances[i] - 1,
                           1e-6);
    }
}

Test(view, the_clip_depth_range_stands_on_its_own)
{
    const char *draws = "draws: [{" UNLIT_SQUARE ", translate: [0, 0, -0.5]}]";
    cr_expect_float_eq(depth_at(render(SMALL "%s", draws), 0, 0), 0.25, 1e-6);
    cr_expect_eq(count_drawn(render(SMALL "clip_depth: zero_to_one\n%s", draws)), 0);
}

Test(view, an_infinite_far_plane)
{
    const shot s = render("size: [8, 8]\ncamera: {eye: [0, 0, 4], near: 1, far: .inf}\n"
                          "draws: [{" UNLIT_SQUARE "}]");
    cr_expect_float_eq(depth_at(s, 4, 4), 1 - 1 / 4.0, 1e-6);
}

Test(view, perspective_shrinks_and_orthographic_does_not)
{
    const char *draws = "draws: [{" UNLIT_SQUARE ", translate: [1, 1, -2]}]";
    expect_area(render("size: [32, 16]\ncamera: {eye: [0, 0, 2], fovy: 90}\n%s", draws), 16, 4, 20,
                8);
    expect_area(render("size: [32, 16]\ncamera: {eye: [0, 0, 2], projection: orthographic, "
                       "height: 8}\n%s",
                       draws),
                16, 4, 20, 8);
    expect_area(render("size: [32, 16]\ncamera: {eye: [0, 0, 2], projection: orthographic, "
                       "fovy: 90}\n%s",
                       draws),
                16, 0, 24, 8);
}

/* Mirroring z and v, and reversing the winding, turns a scene of one convention into the other. */
Test(view, direct3d_is_opengl_in_a_mirror)
{
    write_quarters_png("quarters.png");
    static const char *const shadings[] = {"phong", "gouraud", "flat"};
    for (size_t i = 0; i < G_N_ELEMENTS(shadings); i++) {
        const shot gl =
            render("size: [64, 48]\ncamera: {eye: [1, 1, 3]}\nlight: {direction: [-1, 0, 4]}\n"
                   "draws: [{positions: [[-1, -1, 0.5], [1, -1, 0], [0, 1, -1]], "
                   "uvs: [[0, 0], [1, 0], [0.5, 0.75]], texture: quarters.png, shading: %s}]",
                   shadings[i]);
        const shot d3d = render(
            "size: [64, 48]\ncamera: {eye: [1, 1, -3]}\nlight: {direction: [-1, 0, -4]}\n"
            "convention: direct3d\n"
            "draws: [{positions: [[-1, -1, -0.5], [1, -1, 0], [0, 1, 1]], indices: [0, 2, 1], "
            "uvs: [[0, 1], [1, 1], [0.5, 0.25]], texture: quarters.png, shading: %s}]",
            shadings[i]);
        cr_expect_gt(count_drawn(gl), 200);
        cr_expect_eq(count_different(gl, d3d, 2), 0, "%s", shadings[i]);
    }
}

Test(view, direct3d_has_clockwise_fronts_and_a_first_provoking_vertex)
{
    const char *triangle = "positions: [[-1, -1, 0], [3, -1, 0], [-1, 3, 0]], shading: unlit, "
                           "colors: [[1, 0, 0], [0, 1, 0], [0, 0, 1]], interpolation: flat";
    cr_expect_eq(count_color(render(SMALL "draws: [{%s}]", triangle), 0, 0, 255), 256);
    cr_expect_eq(count_drawn(render(SMALL "convention: direct3d\ndraws: [{%s}]", triangle)), 0);
    const shot s = render(SMALL "convention: direct3d\ndraws: [{%s, front_face: ccw}]", triangle);
    cr_expect_eq(count_color(s, 255, 0, 0), 256);
}

Test(view, a_camera_may_look_along_its_up)
{
    const char *patch = "{shape: plane, shading: unlit, cull: none, translate: [1, 0, -1]}";
    expect_area(render("size: [16, 16]\ncamera: {eye: [0, 4, 0], fovy: 90}\ndraws: [%s]", patch), 8,
                4, 12, 8);
    expect_area(render("size: [16, 16]\ncamera: {eye: [0, -4, 0], fovy: 90}\ndraws: [%s]", patch),
                8, 8, 12, 12);
    expect_area(render("size: [16, 16]\ncamera: {eye: [0, 4, 0], fovy: 90}\n"
                       "convention: direct3d\ndraws: [%s]",
                       patch),
                8, 8, 12, 12);
    expect_area(render("size: [16, 16]\ncamera: {eye: [0, 0, 4], up: [0, 0, 1], fovy: 90}\n"
                       "draws: [{" UNLIT_SQUARE "}]"),
                6, 6, 10, 10);
}

Test(view, viewport_and_scissor)
{
    expect_area(render(SMALL "viewport: [2, 4, 8, 6]\ndraws: [{" UNLIT_SQUARE "}]"), 2, 4, 10, 10);
    expect_area(render(SMALL "draws: [{" UNLIT_SQUARE ", scissor: [1, 2, 3, 4]}]"), 1, 2, 4, 6);
    expect_area(render_path("scene.yaml", (scene_extent){32, 48, 0}), 2, 6, 8, 18);
    expect_area(render(SMALL "scissor: [1, 2, 3, 4]\ndraws: [{" UNLIT_SQUARE ", scissor: none}]"),
                0, 0, 16, 16);
    expect_area(render("size: [16, 16]\ndraws: [{" UNLIT_SQUARE ", viewport: [0, 0, 16, 8], "
                       "camera: {eye: [0, 0, 2], fovy: 90}}]"),
                6, 2, 10, 6);
}

Test(view, framing_shows_everything_in_every_frame)
{
    static const char *const cameras[] = {
        "", "convention: direct3d", "camera: {fovy: 20, from: [-1, -2, 0]}",
        "camera: {from: [0, 1, 0], at: [0, 0, 0]}", "camera: {projection: orthographic}"};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (size_t i = 0; i < 4 * G_N_ELEMENTS(cameras); i++) {
        const double size = pow(10, g_rand_double_range(random, -5, 5));
        const shot s = render("size: [%d, 48]\nframes: 5\n%s\ndraws:\n"
                              "- {shape: cube, scale: [%g, %g, %g], spin: {roll: %d, yaw: 40}}\n"
                              "- {shape: cube, scale: %g, translate: [%g, 0, 0]}",
                              g_rand_int_range(random, 24, 96), cameras[i / 4], 3 * size, size,
                              size, g_rand_int_range(random, 0, 90), size / 2, 2 * size);
        const rectangle area = drawn_area(s);
        cr_expect(area.x0 > 0 && area.y0 > 0 && area.x1 < (int)s.width && area.y1 < (int)s.height);
        cr_expect_eq(counter(s, "clipper", "accepted"), 5 * 24, "%s", cameras[i / 4]);

        const rectangle still = drawn_area(render_path("scene.yaml", (scene_extent){48, 48, 1}));
        cr_expect_gt(MAX(still.x1 - still.x0, still.y1 - still.y0), 48 * 0.7, "%s", cameras[i / 4]);
    }
}

Test(view, draws_out_of_sight_are_culled_and_counted)
{
    const char *draws =
        "size: [16, 16]\ncamera: {eye: [0, 0, 4], far: 10}\ndraws:\n- {shape: cube, name: seen}\n"
        "- {shape: cube, translate: [9, 0, 0]}\n- {shape: cube, translate: [0, -9, 0]}\n"
        "- {shape: cube, translate: [0, 0, 6]}\n- {shape: cube, translate: [0, 0, -8]}\n";
    const shot culled = render("%s", draws), whole = render("%sfrustum_culling: false", draws);
    cr_expect(culled.culled_draws == 4 && culled.draws == 1);
    cr_expect(whole.culled_draws == 0 && whole.draws == 5);
    cr_expect_str_eq(whole.labels[0], "seen");
    cr_expect_str_eq(whole.labels[1], "draw 1");

    const shot odd = render(SMALL "draws:\n- positions: [[5, 0], [6, 0], [.inf, 1]]\n"
                                  "- positions: [[5, 0, 0, 1], [6, 0, 0, 1], [-5, 1, 0, -1]]");
    cr_expect_eq(odd.culled_draws, 0);
    cr_expect_eq(counter(odd, "clipper", "non_finite"), 1);
}

Test(view, frustum_culling_never_changes_the_picture)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    g_autoptr(GString) text =
        g_string_new("size: [48, 32]\ncamera: {eye: [0, 0, 3], near: 1, far: 5}\ndraws:\n");
    for (int i = 0; i < 600; i++) {
        double r[4];
        for (int j = 0; j < 4; j++)
            r[j] = g_rand_double_range(random, -4, 4);
        g_string_append_printf(text,
                               "- {shape: cube, scale: 0.15, translate: [%g, %g, %g], "
                               "rotate: {yaw: %g, roll: 20}, fill: %s, line_width: %d, blend: add, "
                               "color: [0.02, 0.02, 0.02], shading: unlit, depth_test: none}\n",
                               r[0], r[1], r[2], 40 * r[3], i % 4 ? "solid" : "wireframe",
                               i % 4 ? 1 : 7);
    }
    const shot culled = render("%s", text->str);
    cr_expect(culled.culled_draws > 300 && culled.draws > 50);
    cr_expect_eq(count_different(culled, render("%sfrustum_culling: no", text->str), 0), 0);
}

/* The scene and the numbers of docs/vertex.md. */
Test(view, the_manuals_vertex_lands_where_it_says)
{
    const shot s = render("size: [1024, 768]\n"
                          "camera: {eye: [8, 1, 5], at: [8, 1, 0], fovy: 90, near: 1, far: 9}\n"
                          "draws: [{positions: [[0, 2, 3]], topology: points, rotate: {yaw: 90},"
                          " translate: [7, 0, 0]}]");
    expect_area(s, 665, 307, 666, 308);
    cr_expect_float_eq(depth_at(s, 665, 307), 0.9, 1e-6);
    cr_expect_eq(counter(s, "rop1", "quads"), 1);
}
