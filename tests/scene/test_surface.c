/* Colour: interpolation, lighting, textures and a draw's own shaders. */
#include <math.h>

#include "tests/scene/harness.h"

SCENE_SUITE(surface);

/* Pixel (8, 8) has its centre at the origin, with the eye straight above it at (0, 0, 1). */
#define CENTRED "size: [17, 17]\ncamera: none\n"

/* For a white surface that faces the eye squarely, where R . V = N . L. */
static double light_from(double cosine)
{
    return 0.85 * cosine + 0.3 * pow(cosine, 32);
}

Test(surface, the_centroid_of_red_green_and_blue)
{
    const shot s = render(CENTRED "draws: [{positions: [[-1, -0.5], [1, -0.5], [0, 1]], "
                                  "colors: [[1, 0, 0], [0, 1, 0], [0, 0, 1]], shading: unlit}]");
    cr_expect_arr_eq(pixel(s, 8, 8), ((uint8_t[]){85, 85, 85, 255}), 4);
}

Test(surface, linear_interpolation_ignores_w)
{
    const shot s = render(CENTRED "draws: [{positions: [[-1, -1], [3, -3, 0, 3], [-1, 1], "
                                  "[3, 3, 0, 3]], colors: [[0, 0, 0], [1, 0, 0], [0, 0, 0], "
                                  "[1, 0, 0]], topology: triangle_strip, shading: unlit, "
                                  "interpolation: linear}]");
    expect_color(s, 8, 8, 0.5, 0, 0);
}

Test(surface, base_colour_is_a_product)
{
    const shot s = render(SMALL "draws: [{" UNLIT_SQUARE ", color: [0.5, 1, 1, 0.5], colors: "
                                "[&c [1, 0.5, 1, 0.8], *c, *c, *c], "
                                "texture: {colors: [&t [0.8, 1, 0.2, 1], *t]}}]");
    expect_color(s, 3, 3, 0.4, 0.5, 0.2);
    cr_expect_eq(pixel(s, 3, 3)[3], 102);
}

static double decoded(double c)
{
    return c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4);
}

static double encoded(double c)
{
    return c <= 0.0031308 ? 12.92 * c : 1.055 * pow(c, 1 / 2.4) - 0.055;
}

/* A ramp from 0 to 1 through every byte, on both sides of the curve's knee. */
Test(surface, srgb_decodes_texels_and_encodes_the_result)
{
    g_autoptr(GString) ramp = g_string_new("P5 256 1 255\n");
    for (int x = 0; x < 256; x++)
        g_string_append_c(ramp, (char)x);
    scratch_write("ramp.pgm", ramp->str, ramp->len);
    const shot s = render("size: [256, 1]\ncamera: none\nsrgb: true\ndraws: [{" UNLIT_SQUARE
                          ", texture: ramp.pgm, filter: nearest, color: [1, 0.2, 7, 0.4]}]");
    for (uint32_t x = 0; x < 256; x++) {
        const double texel = decoded(x / 255.0);
        expect_color(s, x, 0, x / 255.0, encoded(0.2 * texel), encoded(7 * texel));
        cr_expect(pixel(s, x, 0)[0] == x && pixel(s, x, 0)[3] == 102);
    }
}

Test(surface, srgb_encodes_light_and_the_clear_colour)
{
    const shot s = render(CENTRED "srgb: true\nlight: {direction: [3, 0, 4]}\n"
                                  "clear: {color: [0.5, 0.002, 0]}\n"
                                  "draws: [{" SQUARE ", scale: 0.5, color: [0.5, 0.5, 0.5]}]");
    expect_grey(s, 8, 8, encoded(0.5 * (0.15 + 0.85 * 0.8) + 0.3 * pow(0.8, 32)));
    expect_color(s, 0, 0, encoded(0.5), encoded(0.002), 0);
}

Test(surface, the_lighting_formula)
{
    for (int degrees = 0; degrees <= 180; degrees += 12) {
        const double angle = degrees * M_PI / 180, cosine = fmax(cos(angle), 0);
        const double expected = 0.5 * (0.15 + 0.85 * cosine) + 0.3 * pow(cosine, 32);
        const char *head = scratch_format(
            CENTRED "light: {direction: [%g, 0, %g]}\ndraws: [{" SQUARE ", color: [0.5, 0.5, 0.5]",
            3 * sin(angle), 3 * cos(angle));
        expect_grey(render("%s}]", head), 8, 8, expected);
        expect_grey(render("%s, shading: flat}]", head), 8, 8, expected);
        expect_grey(render("%s, specular: 0, shading: gouraud}]", head), 8, 8,
                    0.5 * (0.15 + 0.85 * cosine));
    }
}

Test(surface, gouraud_misses_a_highlight_between_vertices)
{
    const shot s =
        render(CENTRED "light: {direction: [0, 0, 1]}\n"
                       "draws: [{" SQUARE ", color: [0.5, 0.5, 0.5], shading: gouraud}]");
    expect_grey(s, 8, 8, 0.5 + 0.3 * pow(1 / sqrt(3), 32));
}

Test(surface, an_orthographic_eye_is_in_one_direction_from_everywhere)
{
    const shot s = render("size: [8, 8]\nlight: {direction: [0, 0, 1]}\n"
                          "camera: {eye: [0, 0, 1], projection: orthographic, height: 2}\n"
                          "draws: [{" SQUARE ", color: [0.5, 0.5, 0.5]}]");
    cr_expect_eq(count_color(s, 204, 204, 204), 64);
}

Test(surface, several_coloured_and_point_lights)
{
    const shot s = render(CENTRED "ambient: 0.1\nlights:\n"
                                  "- {direction: [3, 0, 4], color: [1, 0, 0]}\n"
                                  "- {position: [0, 4, 3], color: [0.25, 1, 0]}\n"
                                  "- {position: [0, 0, 2], color: [0, 0, 1], attenuation: 0.75}\n"
                                  "draws: [{" SQUARE "}]");
    expect_color(s, 8, 8, 0.1 + light_from(0.8) + 0.25 * light_from(0.6), 0.1 + light_from(0.6),
                 0.1 + light_from(1) / 4);
    expect_grey(render(CENTRED "lights: []\ndraws: [{" SQUARE "}]"), 8, 8, 0.15);
}

Test(surface, normals_take_the_inverse_transpose)
{
    /* (1, 0, 1) under a scale of (4, 1, 3) is along (1/4, 0, 1/3), or (0.6, 0, 0.8). */
    const char *head = CENTRED "light: {direction: [1, 0, 0]}\ndraws: [{" SQUARE
                               ", normals: [&n [1, 0, 1], *n, *n, *n], specular: 0, cull: none";
    expect_grey(render("%s, scale: [4, 1, 3]}]", head), 8, 8, 0.15 + 0.85 * 0.6);
    expect_grey(render("%s, scale: [4, -1, 3]}]", head), 8, 8, 0.15 + 0.85 * 0.6);
    expect_grey(render("%s, scale: [-4, 1, 3]}]", head), 8, 8, 0.15);
}

Test(surface, a_zero_normal_gets_ambient_light)
{
    const char *head = CENTRED "draws: [{" SQUARE ", normals: [&n [0, 0, 0], *n, *n, *n]";
    expect_grey(render("%s}]", head), 8, 8, 0.15);
    expect_grey(render("%s, shading: gouraud}]", head), 8, 8, 0.15);
}

Test(surface, flat_shading_has_one_normal_a_face_though_vertices_are_shared)
{
    const shot s =
        render(CENTRED "light: {direction: [1, 0, 0]}\ndraws:\n"
                       "- positions: [[-1, 0, 0], [0, -1, 0.75], [0, 1, 0.75], [1, 0, 0]]\n"
                       "  indices: [[0, 1, 2], [3, 2, 1]]\n  shading: flat\n"
                       "  specular: 0");
    for (uint32_t x = 1; x < 8; x++) {
        expect_grey(s, x, 8, 0.15);
        expect_grey(s, 8 + x, 8, 0.15 + 0.85 * 0.6);
    }
}

Test(surface, back_faces_are_lit_only_if_double_sided)
{
    static const char *const shadings[] = {"phong", "gouraud", "flat"};
    for (size_t i = 0; i < G_N_ELEMENTS(shadings); i++) {
        const char *head = scratch_format(CENTRED "light: {direction: [3, 0, 4]}\ndraws: [{" SQUARE
                                                  ", specular: 0, shading: %s",
                                          shadings[i]);
        const double lit = 0.15 + 0.85 * 0.8;
        expect_grey(render("%s, rotate: {yaw: 180}, cull: none}]", head), 8, 8, 0.15);
        expect_grey(render("%s, rotate: {yaw: 180}, double_sided: true}]", head), 8, 8, lit);
        expect_grey(render("%s, double_sided: true}]", head), 8, 8, lit);
        expect_grey(render("%s, rotate: {yaw: 180}, front_face: cw}]", head), 8, 8, lit);
        expect_grey(render("%s, scale: [-1, 1, 1], front_face: cw}]", head), 8, 8, lit);
        expect_grey(render("%s, scale: [-1, 1, 1], cull: none}]", head), 8, 8, lit);
    }
}

Test(surface, lines_without_normals_are_unlit)
{
    const char *head = CENTRED "draws: [{positions: [[-1, 0], [1, 0]], topology: lines";
    expect_grey(render("%s}]", head), 8, 8, 1);
    expect_grey(render("%s, normals: [[0, 0, -1], [0, 0, -1]]}]", head), 8, 8, 0.15);
}

/* The smooth normals of a shape agree with its faces, and its faces look outwards. */
Test(surface, shapes)
{
    static const char *const shapes[] = {"cube", "sphere", "torus", "knot", "plane", "disc"};
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        const char *head = scratch_format("size: [48, 48]\ncamera: {eye: [1, 3, 2]}\n"
                                          "draws: [{shape: %s, specular: 0",
                                          shapes[i]);
        const shot smooth = render("%s}]", head);
        cr_expect_gt(count_drawn(smooth), 150, "%s", shapes[i]);
        cr_expect_eq(count_different(smooth, render("%s, shading: flat}]", head), 40), 0, "%s",
                     shapes[i]);
        cr_expect_leq(count_different(smooth, render("%s, cull: none}]", head), 0), 2, "%s",
                      shapes[i]);
    }
    cr_expect_eq(gpu_totals(render("draws: [{shape: cube, detail: 3}]\nsize: [8, 8]").gpu)
                     .pipeline.ia_primitives,
                 6 * 3 * 3 * 2);
}

Test(surface, textures_stand_upright_and_wrap)
{
    scratch_write_text("art/empty", "");
    write_quarters_png("art/q.png");
    const shot s =
        render(SMALL "draws: [{" UNLIT_SQUARE ", texture: art\\q.png, filter: nearest}]");
    expect_color(s, 7, 7, 1, 0, 0);
    expect_color(s, 8, 7, 0, 1, 0);
    expect_color(s, 7, 8, 0, 0, 1);

    /* Along the top row, u = 1.25 and 1.75. */
    const char *head = "size: [2, 1]\ncamera: none\ndraws: [{positions: [[-1, -1], [3, -1], "
                       "[-1, 3]], uvs: [[1, 0.75], [3, 0.75], [1, 0.75]], shading: unlit, "
                       "texture: art/q.png";
    expect_color(render("%s}]", head), 0, 0, 1, 0, 0);
    expect_color(render("%s, wrap: clamp}]", head), 1, 0, 0, 1, 0);
    expect_color(render("%s, wrap: clamp}]", head), 0, 0, 0, 1, 0);
    expect_color(render("%s, wrap: mirror}]", head), 1, 0, 1, 0, 0);
}

Test(surface, only_trilinear_filtering_makes_mipmaps)
{
    const char *head = SMALL "draws: [{" UNLIT_SQUARE ", texture: {size: 48, cells: 48}";
    const shot trilinear = render("%s}]", head), bilinear = render("%s, filter: bilinear}]", head);
    expect_grey(trilinear, 5, 5, 0.5);
    cr_expect_eq(trilinear.sent[COMMAND_WRITE_IMAGE], 6);
    expect_grey(bilinear, 5, 5, 1);
    cr_expect_eq(bilinear.sent[COMMAND_WRITE_IMAGE], 1);
}

Test(surface, what_draws_share_is_uploaded_once)
{
    write_quarters_png("q.png");
    scratch_write_text("t.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    const char *head = SMALL "draws:\n- {mesh: t.obj, texture: q.png}\n- &s {" SQUARE "}\n";
    const shot once = render("%s", head);
    const shot often = render("%s- {mesh: ./t.obj, texture: ./q.png, scale: 2}\n- *s\n"
                              "- {<<: *s, cull: front}\nframes: 3",
                              head);
    for (command_kind kind = 0; kind < COMMAND_READ_IMAGE; kind++)
        cr_expect_eq(often.sent[kind], once.sent[kind], "command %d", kind);
    cr_expect_eq(often.sent[COMMAND_DRAW], 15);
}

Test(surface, generated_shaders_interpolate_only_what_is_used)
{
    static const struct {
        const char *keys;
        uint32_t varyings;
    } draws[] = {
        {"shading: unlit", 0},
        {"shading: unlit, texture: {}", 2},
        {"shading: unlit, colors: [&c [1, 0, 0], *c, *c, *c]", 3},
        {"shading: gouraud", 1 + 1}, /* diffuse and specular */
        {"shading: flat", 3},
        {"specular: 0", 3},
        {"texture: {}", 2 + 3 + 3},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(draws); i++) {
        const shot s = render(SMALL "draws: [{" SQUARE ", %s}]", draws[i].keys);
        cr_expect_eq(s.programs[SHADER_FRAGMENT]->varying_count, draws[i].varyings, "%s",
                     draws[i].keys);
    }
}

Test(surface, an_own_fragment_shader_follows_the_built_in_vertex_shader)
{
    scratch_write_text(
        "mix.tgsi",
        "FRAG\nDCL IN[0], GENERIC[0], PERSPECTIVE\nDCL IN[1], COLOR, PERSPECTIVE\n"
        "DCL IN[2], GENERIC[1], PERSPECTIVE\nDCL OUT[0], COLOR\nDCL CONST[0..33]\n"
        "MUL OUT[0].x, IN[0].xxxx, IN[1].xxxx\nMUL OUT[0].y, CONST[14].yyyy, CONST[33]\n"
        "MUL OUT[0].z, IN[2], CONST[32]\nEND\n");
    const shot s =
        render(CENTRED "frames: 3\nfps: 4\ndraws: [{" SQUARE ", color: [0.5, 0, 0], "
                       "fragment_shader: mix.tgsi, constants: [[0, 0, 0.6], [0, 0.4]]}]");
    expect_color(s, 8, 8, 0.25, 0.2, 0.6);
}

Test(surface, an_own_vertex_shader_comes_before_the_built_in_fragment_shader)
{
    const char *head = CENTRED "light: {direction: [3, 0, 4]}\ndraws:\n"
                               "- positions: [[4, -1], [8, -1], [4, 3]]\n  color: [1, 0.5, 0]\n"
                               "  constants: [[-5]]\n  specular: 0\n  vertex_shader: |\n    VERT\n"
                               "    DCL IN[0..3]\n    DCL OUT[0], POSITION\n    DCL CONST[0..32]\n";
    const char *move = "    ADD OUT[0], IN[0], CONST[32]\n    END\n";
    const shot unlit = render("%s%s", head, move);
    cr_expect_eq(unlit.culled_draws, 0);
    expect_color(unlit, 8, 8, 1, 0.5, 0);
    const shot lit = render("%s    DCL OUT[1], GENERIC[1]\n    DCL OUT[2], COLOR\n"
                            "    MOV OUT[1], IN[3]\n    MOV OUT[2], IN[1]\n%s",
                            head, move);
    expect_color(lit, 8, 8, 0.83, 0.415, 0);
}
