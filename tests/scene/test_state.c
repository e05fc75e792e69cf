/* The keys of the fixed-function units. */
#include "tests/scene/harness.h"

SCENE_SUITE(state);

#define WITH_SQUARE SMALL "define: &s {" UNLIT_SQUARE "}\n"

Test(state, defaults_and_clear)
{
    const shot plain = render("draws: []");
    cr_expect(plain.width == 1024 && plain.height == 768 && plain.sent[COMMAND_END_FRAME] == 1);
    cr_expect_arr_eq(pixel(plain, 9, 9), ((uint8_t[]){0, 0, 0, 255}), 4);
    cr_expect_eq(depth_at(plain, 9, 9), 1);

    const shot s = render(SMALL "clear: {color: [1, 0.2, 0], depth: 0.25, stencil: 0x81}\n"
                                "draws: []\n---\n");
    cr_expect_arr_eq(pixel(s, 9, 9), ((uint8_t[]){255, 51, 0, 255}), 4);
    cr_expect_float_eq(depth_at(s, 9, 9), 0.25, 1e-6);
    cr_expect_eq(stencil_at(s, 9, 9), 0x81);
}

Test(state, own_keys_win_over_merges_and_earlier_merges_over_later)
{
    const shot s = render(WITH_SQUARE "draws: [{scale: 0.5, <<: [{color: [1, 0, 0], scale: 1}, "
                                      "{color: [0, 1, 0]}, *s]}]");
    cr_expect_eq(count_color(s, 255, 0, 0), 64);
}

Test(state, culling)
{
    static const char *const modes[] = {"none", "front", "back", "both"};
    for (int mode = 0; mode < 4; mode++)
        for (int back = 0; back < 2; back++) {
            const shot s = render(WITH_SQUARE "draws: [{<<: *s, cull: %s, front_face: %s}]",
                                  modes[mode], back ? "cw" : "ccw");
            cr_expect_eq(count_drawn(s), mode >> back & 1 ? 0 : 256);
        }
}

Test(state, depth_tests)
{
    static const struct {
        const char *name;
        bool passes[3]; /* nearer, level, farther */
    } tests[] = {{"never", {0, 0, 0}},  {"less", {1, 0, 0}},    {"equal", {0, 1, 0}},
                 {"lequal", {1, 1, 0}}, {"greater", {0, 0, 1}}, {"notequal", {1, 0, 1}},
                 {"gequal", {0, 1, 1}}, {"always", {1, 1, 1}},  {"none", {1, 1, 1}}};
    for (size_t t = 0; t < G_N_ELEMENTS(tests); t++)
        for (int i = 0; i < 3; i++) {
            const shot s = render(WITH_SQUARE "draws: [{<<: *s, color_mask: none}, "
                                              "{<<: *s, depth_test: %s, translate: [0, 0, %g]}]",
                                  tests[t].name, (i - 1) / 2.0);
            cr_expect_eq(count_drawn(s), 256U * tests[t].passes[i], "%s %d", tests[t].name, i);
        }
    cr_expect_eq(depth_at(render(WITH_SQUARE "draws: [{<<: *s, depth_test: none}]"), 3, 3), 1);
    cr_expect_eq(depth_at(render(WITH_SQUARE "draws: [{<<: *s, depth_write: false}]"), 3, 3), 1);
}

Test(state, polygon_offset)
{
    const shot level = render(WITH_SQUARE "draws: [{<<: *s, polygon_offset: {units: 1048576}}]");
    cr_expect_float_eq(depth_at(level, 3, 3), 0.5 + 1 / 16.0, 1e-6);
    /* z = x / 2 climbs by 1/32 of the depth range in each pixel. */
    const char *head = WITH_SQUARE
        "draws: [{<<: *s, matrix: [[1, 0, 0, 0], [0, 1, 0, 0], [0.5, 0, 1, 0]], polygon_offset: ";
    cr_expect_float_eq(depth_at(render("%s{factor: 2}}]", head), 3, 3),
                       depth_at(render("%s{}}]", head), 5, 3), 1e-6);
}

Test(state, stencil)
{
    const shot s =
        render(WITH_SQUARE "draws:\n- {<<: *s, scale: 0.5, color_mask: none, depth_write: no,\n"
                           "   stencil: {reference: 0xF7, write_mask: 0x1F, pass: replace}}\n"
                           "- {<<: *s, stencil: {test: equal, reference: 7, read_mask: 15,\n"
                           "   fail: invert, pass: increment}}");
    expect_area(s, 4, 4, 12, 12);
    cr_expect(stencil_at(s, 8, 8) == 0x18 && stencil_at(s, 0, 0) == 0xFF);

    const char *head = WITH_SQUARE "draws: [{<<: *s, cull: none, depth_test: never, stencil: "
                                   "{depth_fail: increment, back: {depth_fail: decrement_wrap}}";
    cr_expect_eq(stencil_at(render("%s}]", head), 3, 3), 1);
    cr_expect_eq(stencil_at(render("%s, rotate: {yaw: 180}}]", head), 3, 3), 255);
}

Test(state, blending_and_the_colour_mask)
{
    const char *head = WITH_SQUARE "clear: {color: [0.2, 0.4, 0.8]}\n"
                                   "draws: [{<<: *s, color: [0.6, 0.5, 0, 0.25], ";
    const shot alpha = render("%sblend: alpha}]", head);
    expect_color(alpha, 3, 3, 0.3, 0.425, 0.6);
    cr_expect_eq(pixel(alpha, 3, 3)[3], 207); /* 0.25 * 0.25 + 0.75 */
    expect_color(render("%sblend: add}]", head), 3, 3, 0.8, 0.9, 0.8);
    expect_color(render("%sblend: multiply}]", head), 3, 3, 0.12, 0.2, 0);
    expect_color(render("%scolor_mask: br}]", head), 3, 3, 0.6, 0.4, 0);
    expect_color(render("%salpha_cutoff: 0.25}]", head), 3, 3, 0.6, 0.5, 0);
    expect_color(render("%salpha_cutoff: 0.26}]", head), 3, 3, 0.2, 0.4, 0.8);
}

Test(state, fill_line_width_and_point_size)
{
    const shot points =
        render(WITH_SQUARE "draws: [{<<: *s, scale: 0.5, fill: points, point_size: 2}]");
    cr_expect_eq(count_drawn(points), 4 * 4);
    const shot edges =
        render(WITH_SQUARE "draws: [{<<: *s, scale: 0.75, fill: wireframe, line_width: 2}]");
    expect_area(edges, 1, 1, 15, 15);
    expect_grey(edges, 10, 5, 0);
    expect_area(render(SMALL "draws: [{positions: [[-0.5, 0], [0.5, 0]], topology: lines, "
                             "line_width: 6}]"),
                4, 5, 12, 11);
}

Test(state, topologies_and_index_widths)
{
    static const struct {
        const char *name;
        uint64_t primitives;
    } topologies[] = {{"points", 6},      {"lines", 3},     {"line_loop", 6},
                      {"line_strip", 5},  {"triangles", 2}, {"triangle_strip", 4},
                      {"triangle_fan", 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(topologies); i++) {
        const shot s = render(WITH_SQUARE "draws: [{<<: *s, indices: [0, 1, 2, 2, 1, 3], "
                                          "topology: %s}]",
                              topologies[i].name);
        cr_expect_eq(gpu_totals(s.gpu).pipeline.ia_primitives, topologies[i].primitives);
    }
    const shot cloud = render(SMALL "draws: [{shape: cube, scale: 0.5, topology: points}]");
    cr_expect_eq(gpu_totals(cloud.gpu).pipeline.ia_primitives, 6 * 2 * 3);

    uint64_t narrower_bytes = 0;
    for (int bits = 8; bits <= 32; bits *= 2) {
        g_autoptr(GString) indices = g_string_new(NULL);
        for (int i = 0; i < 100; i++)
            g_string_append(indices, "0, 1, 2, 2, 1, 3, ");
        const shot s = render(WITH_SQUARE "draws: [{<<: *s, topology: triangles, indices: [%s], "
                                          "index_bits: %d}]",
                              indices->str, bits);
        const uint64_t bytes = gpu_totals(s.gpu).memory[CLIENT_index].read_bytes;
        cr_expect(count_drawn(s) == 256 && bytes > narrower_bytes);
        narrower_bytes = bytes;
    }
}
