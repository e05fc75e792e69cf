/* `rastrum pixel --triangle`. The picture is 16x16 and has no camera, so a window position is
 * (8 + 8 x, 8 - 8 y). */
#include "tests/cli/pixel_harness.h"

CLI_SUITE(pixel_triangle);

/* It has the corners (0, 16), (16, 16) and (0, 0), and covers 15 + 14 + ... + 1 pixels. */
#define HALF "positions: [[-1, -1], [1, -1], [-1, 1]]"
#define CLOCKWISE "positions: [[-1, -1], [-1, 1], [1, -1]]"
#define SQUARE "positions: [[-1, -1], [1, -1], [-1, 1], [1, 1], [0, 0.5]]"

static void write_draw(const char *keys)
{
    scratch_write_text("s.yaml", scratch_format("size: [16, 16]\ncamera: none\nfrustum_culling: "
                                                "false\ndraws: [{shading: unlit, %s}]\n",
                                                keys));
}

static const json_t *follow(const char *keys, const char *arguments)
{
    write_draw(keys);
    return member(ask_pixel("s.yaml %s", arguments), "triangle");
}

static void expect_drop(const char *keys, const char *unit, const char *fate, const char *words)
{
    const json_t *triangle = follow(keys, "--triangle 0:0");
    cr_expect_str_eq(text_at(triangle, "fate"), fate, "%s: %s", keys, text_at(triangle, "fate"));
    const char *text = succeed("rastrum pixel s.yaml --triangle 0:0");
    expect_text(text, scratch_format("Dropped by %s: ", unit));
    expect_text(text, words);
}

Test(pixel_triangle, the_clipper_names_the_plane)
{
    static const char *const moves[][2] = {{"-3, 0, 0", "left"},   {"3, 0, 0", "right"},
                                           {"0, -3, 0", "bottom"}, {"0, 3, 0", "top"},
                                           {"0, 0, -3", "near"},   {"0, 0, 3", "far"}};
    for (size_t i = 0; i < G_N_ELEMENTS(moves); i++)
        expect_drop(scratch_format(HALF ", translate: [%s]", moves[i][0]), "clipper",
                    "outside_plane", scratch_format("outside the %s plane.", moves[i][1]));
    expect_drop("positions: [[0, 0, 0, 0]], topology: points", "clipper", "outside_plane",
                "w > 0 plane");
    expect_drop("positions: [[0, 0, -1], [1, 0, -2], [0, 1, -2]]", "clipper", "cut_away",
                "past the near plane. Clipping left 0 pieces");
}

Test(pixel_triangle, a_position_that_is_not_finite_stays_valid_json)
{
    const char *keys = "positions: [[.nan, 0], [.inf, 0], [0, -.inf]]";
    expect_drop(keys, "clipper", "non_finite", "not finite");
    expect_json(follow(keys, "--triangle 0:0"), "clip",
                "[['nan', 0, 0, 1], ['inf', 0, 0, 1], [0, '-inf', 0, 1]]");
}

Test(pixel_triangle, facing_and_area)
{
    expect_drop(CLOCKWISE, "culler", "culled", "it faces back");
    expect_drop(HALF ", cull: front", "culler", "culled", "it faces front");
    /* 1/64 pixel high: too thin for the culler to be sure of. */
    expect_drop("positions: [[-1, 0], [0, 0.001953125], [1, 0]]", "setup", "culled", "faces back");
    expect_drop("positions: [[-1, 0], [0, 0], [1, 0]]", "setup", "zero_area", "no area");
    expect_drop("positions: [[-1, 0], [0, 0], [1, 0]], cull: none", "setup", "zero_area",
                "no area");
    expect_drop("positions: [[0, 0], [0, 0]], topology: lines", "setup", "zero_area", "no area");
}

Test(pixel_triangle, coverage_and_bounds)
{
    expect_drop(HALF ", scale: 0.03", "setup", "no_pixel_centre", "no pixel's centre");
    /* A sliver along x = y + 0.5, between two diagonals of centres. */
    expect_drop("positions: [[-0.9375, 1], [-0.1875, 0.25], [-0.18, 0.25]]", "scan_converter",
                "no_pixel_centre", "no pixel's centre");
    expect_drop(HALF ", scale: 0.25, scissor: [0, 0, 2, 2]", "setup", "scissored", "scissor");
    expect_drop(HALF ", scissor: [7, 0, 9, 2]", "scan_converter", "scissored", "scissor");
    expect_drop("positions: [[-1.6, 0.9], [-0.9, 1.6], [-1.6, 1.6]], viewport: [8, 8, 8, 8]",
                "setup", "off_viewport", "viewport");
    expect_drop(HALF ", viewport: [20, 0, 8, 8]", "setup", "off_picture", "outside the picture");
    expect_json(follow(HALF ", scissor: [8, 0, 8, 4]", "--size 64x64 --triangle 0:0"), "dropped_by",
                "'tile_walker'");
}

Test(pixel_triangle, every_fragment_fails)
{
    static const char *const cases[][4] = {
        {"depth_test: never", "early_z", "depth_failed", "failed depth"},
        {"depth_test: never, alpha_cutoff: 0.5", "rop", "depth_failed", "failed depth"},
        {"stencil: {test: equal, reference: 1}", "early_z", "stencil_failed", "failed stencil"},
        {"color: [1, 1, 1, 0.2], alpha_cutoff: 0.5", "shader", "discarded", "discarded"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *keys = scratch_format(HALF ", %s", cases[i][0]);
        expect_drop(keys, cases[i][1], "fragments_failed", cases[i][3]);
        cr_expect_eq(number(member(follow(keys, "--triangle 0:0"), "outcomes"), cases[i][2]), 120);
    }
    expect_drop(HALF ", color_mask: none", "rop", "masked", "writes no colour");
}

Test(pixel_triangle, vertices_in_each_space)
{
    const json_t *triangle = follow(
        "positions: [[9, 9], [-2, -2, 0, 2], [4, -4, 4, 4], [-1, 1, -1, 1]], scale: [1, 1, "
        "1], indices: [0, 0, 0, 2, 3, 1], colors: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]",
        "--triangle 0:1");
    expect_json(triangle, "fate", "'drawn'");
    expect_json(triangle, "indices", "[2, 3, 1]");
    expect_json(triangle, "attributes.position", "[[4, -4, 4, 4], [-1, 1, -1, 1], [-2, -2, 0, 2]]");
    cr_expect_eq(element(json_array_get(member(triangle, "attributes.color"), 0), 1), 1);
    const json_t *piece = json_array_get(member(triangle, "pieces"), 0);
    expect_json(piece, "ndc", "[[1, -1, 1, 0.25], [-1, 1, -1, 1], [-1, -1, 0, 0.5]]");
    expect_json(piece, "window", "[[16, 16, 1], [0, 0, 0], [0, 16, 0.5]]");
    cr_expect_eq(number(triangle, "outcomes.written"), 120);
}

/* z runs from -2 at the top to 0 at the bottom, so the near plane leaves the lower 8 rows. */
Test(pixel_triangle, pieces_after_clipping)
{
    const json_t *triangle =
        follow("positions: [[-1, -1, 0], [1, -1, 0], [-1, 1, -2]]", "0,2 --triangle 0:0");
    expect_json(triangle, "planes", "['near']");
    const json_t *pieces = member(triangle, "pieces");
    cr_assert_eq(json_array_size(pieces), 2);
    expect_json(json_array_get(pieces, 1), "clip",
                "[[-1, -1, 0, 1], [0, 0, -1, 1], [-1, 0, -1, 1]]");
    cr_expect_eq(number(json_array_get(pieces, 0), "fragments") +
                     number(json_array_get(pieces, 1), "fragments"),
                 (8 + 15) * 8 / 2);
    expect_json(triangle, "pixel.reason", "'outside_edge'");
}

/* Without a transform, the clip positions that assembly gave show which vertices it took. */
Test(pixel_triangle, every_topology_names_the_vertices_that_were_assembled)
{
    static const char *const cases[][4] = {
        {"opengl", "triangle_strip", "1", "[2, 1, 3]"},
        {"direct3d", "triangle_strip", "1", "[1, 3, 2]"},
        {"opengl", "triangle_strip", "2", "[2, 3, 4]"},
        {"opengl", "triangle_fan", "2", "[0, 3, 4]"},
        {"direct3d", "triangle_fan", "2", "[3, 4, 0]"},
        {"opengl", "lines", "1", "[2, 3]"},
        {"opengl", "line_strip", "3", "[3, 4]"},
        {"opengl", "line_loop", "4", "[4, 0]"},
        {"opengl", "points", "4", "[4]"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_draw(scratch_format(SQUARE ", topology: %s", cases[i][1]));
        succeed(scratch_format("echo 'convention: %s' >> s.yaml", cases[i][0]));
        const json_t *p = member(ask_pixel("s.yaml --triangle 0:%s", cases[i][2]), "triangle");
        expect_json(p, "indices", cases[i][3]);
        for (size_t v = 0; v < json_array_size(member(p, "clip")); v++)
            for (size_t axis = 0; axis < 2; axis++)
                cr_expect_eq(element(json_array_get(member(p, "clip"), v), axis),
                             element(json_array_get(member(p, "attributes.position"), v), axis));
    }
}

Test(pixel_triangle, why_it_misses_a_pixel)
{
    expect_json(follow(HALF, "2,9 --triangle 0:0"), "pixel", "{'covered': true}");
    expect_json(follow(HALF, "4,4 --triangle 0:0"), "pixel.reason", "'fill_rule'");
    expect_text(succeed("rastrum pixel s.yaml 4,4 --triangle 0:0"), "top-left rule");
    const json_t *beyond = follow(HALF, "9,2 --triangle 0:0");
    cr_expect_float_eq(json_number_value(member(beyond, "pixel.distance")), 7 / G_SQRT2, 1e-6);
    expect_text(succeed("rastrum pixel s.yaml 9,2 --triangle 0:0"),
                "edge from (16.000, 16.000) to (0.000, 0.000)");
    expect_json(follow(HALF ", scissor: [0, 0, 4, 4]", "2,9 --triangle 0:0"), "pixel.reason",
                "'scissored'");
    expect_json(follow(CLOCKWISE, "2,9 --triangle 0:0"), "pixel.reason", "'culled'");
    expect_json(follow(HALF ", translate: [5, 0, 0]", "2,9 --triangle 0:0"), "pixel.reason",
                "'dropped'");
}

Test(pixel_triangle, wireframes_lines_and_points)
{
    const char *wire = HALF ", fill: wireframe, line_width: 2";
    expect_json(follow(wire, "0,8 --triangle 0:0"), "pixel.covered", "true");
    expect_json(follow(wire, "4,11 --triangle 0:0"), "pixel.reason", "'outside_edge'");
    const char *point = "positions: [[0, 0]], topology: points, point_size: 4";
    cr_expect_eq(number(follow(point, "--triangle 0:0"), "outcomes.written"), 16);
    write_draw("positions: [[-1, 0.0625], [1, 0.0625]], topology: lines");
    const json_t *fragment = json_array_get(member(ask_pixel("s.yaml 3,7"), "fragments"), 0);
    cr_expect_float_eq(element(member(fragment, "weights"), 1), 3.5 / 16, 1e-6);
    expect_text(succeed("rastrum pixel s.yaml 3,7"), ", line 0\n");
}

Test(pixel_triangle, one_that_is_not_there_gets_the_count)
{
    expect_failure(2, "rastrum pixel small.yaml --triangle 2:0", "no draw 2", "has 2 draws",
                   "frustum culling left out 1 draw");
    expect_failure(2, "rastrum pixel small.yaml 1,1 --triangle 1:1", "no triangle 1",
                   "has 1 triangle,");
    write_draw(SQUARE ", topology: line_loop");
    expect_failure(2, "rastrum pixel s.yaml --triangle 0:5", "has 5 lines");
}

Test(pixel_triangle, vertices_that_are_not_drawn_change_only_the_indices)
{
    scratch_write_text("a.yaml", "size: [16, 16]\ndraws: [{positions: [[0, 0], [1, 0], [0, 1, 1]], "
                                 "colors: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}]\n");
    succeed("sed 's/: \\[\\[/: [[7, 7, 7], [/g; s/}/, indices: [1, 2, 3]}/' a.yaml > b.yaml && "
            "rastrum run a.yaml -o a && rastrum run b.yaml -o b && cmp {a,b}/frame_0000.png");
    expect_text(succeed("rastrum pixel b.yaml --triangle 0:0"), "indices    1, 2, 3");
}
