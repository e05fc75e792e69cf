/* The guide's two designs, and faults planted in copies of them. */
#include "tests/cli/png_files.h"
#include "tests/dut/harness.h"

DUT_SUITE(examples);

#define BOX "examples/box_scan.yaml"
#define QUADS "examples/quad_stream.yaml"

enum { SOUND, WRONG_TIES, NARROW_PRODUCT, LOST_IN_A_STALL, STALE_STATE, HANG, DOUBLED_IN_A_STALL };

static const char *plant_in_box_scan(int fault)
{
    const char *file = "examples/box_scan.sv";
    edit(file, "input logic rst,", "input logic rst, input logic [2:0] fault,");
    edit(file, "pixel_t left,", "logic was_used = 0, was_stalled; pixel_t left,");
    edit(file, "    if (rst)", "    was_stalled <= px_valid && !px_ready;\n    if (rst)");
    edit(file, "owns_ties = by < ay", "owns_ties = fault == 1 || by < ay");
    edit(file, "{value[i], row_value[i]} <= {2{owns",
         "if (fault == 2) first = edge_t'(22'(first));\n{value[i], row_value[i]} <= {2{owns");
    edit(file, "|| px_ready)", "|| px_ready || (fault == 3 && px_x == right))");
    edit(file, "px_x  <= left;",
         "was_used <= 1; px_x <= fault == 4 && was_used && px_x - left < right - left ? px_x : "
         "left;");
    edit(file, "if (px_y == bottom)",
         "if (fault == 5 && left == right) {px_y, value[0]} <= {px_y, ~34'd0}; else if (px_y == "
         "bottom)");
    edit(file, "if (!px_valid", "if (fault == 6 && was_stalled) ; else if (!px_valid");
    append_to(BOX, scratch_format("constants: {fault: %d}", fault));
    return BOX;
}

static const char *plant_in_quad_stream(int fault)
{
    const char *file = "examples/quad_stream.sv";
    edit(file, "input logic rst_ni,", "input logic rst_ni, input logic [2:0] fault,");
    edit(file, "&& b.x < a.x", "&& (fault == 1 ? b.x > a.x : b.x < a.x)");
    edit(file, "return side(a, b, x, y) >=",
         "return (fault == 2 ? edge_t'(18'(side(a, b, x, y))) : side(a, b, x, y)) >=");
    edit(file, "|| quad_ready_i)", "|| quad_ready_i || (fault == 3 && !scanning_q))");
    edit(file, "mask, color_q}", "mask, fault == 4 ? next_color_q : color_q}");
    edit(file, "gathered_q != 3;",
         "gathered_q != 3 && !(fault == 5 && gathered_q == 2 && next_q[0].y == next_q[1].y);");
    append_to(QUADS, scratch_format("constants: {fault: %d}", fault));
    return QUADS;
}

/* It must shrink to so many triangles, whose replay fails too. */
static const char *diagnose(const char *map, uint64_t triangles, const char *diagnosis)
{
    const char *report = dut(1, map);
    expect_text(report, diagnosis);
    cr_expect_eq(number_after(report, "Shrunk to"), triangles, "%s", report);
    cr_expect(strstr(diagnosis, "matches with") || !strstr(report, "matches with"), "%s", report);
    cr_expect(exists("out/mismatch.png") && exists("out/mismatch.fst") &&
              exists("out/mismatch.gtkw"));
    exits_with(1, "cd / && \"$OLDPWD/out/mismatch.sh\"");
    return report;
}

Test(examples, both_pass)
{
    expect_text(dut(0, BOX), "of 2,000 triangles match exactly");
    expect_text(dut(0, QUADS " --random 3000 --seed 7"), "of 3,000 triangles match exactly");
}

Test(examples, the_copies_are_sound_without_a_fault)
{
    dut(0, plant_in_box_scan(SOUND));
    dut(0, plant_in_quad_stream(SOUND));
}

Test(examples, a_wrong_tie_rule)
{
    expect_text(diagnose(plant_in_box_scan(WRONG_TIES), 1, "matches with ties: inclusive ("),
                "drawn by both");
    edit(BOX, "fault: 1", "fault: 0");
    exits_with(0, "out/mismatch.sh");
    edit(BOX, "fault: 0", "fault: 1", "top-left", "inclusive");
    dut(0, BOX " --random 300");
    cr_expect_str_eq(succeed("ls out"), "");
    expect_text(diagnose(plant_in_quad_stream(WRONG_TIES), 1, "matches with ties: bottom-left ("),
                "drawn once");
}

Test(examples, a_narrow_product)
{
    /* With f bits after the point, n bits hold twice the area of a box of side 2^((n-1)/2 - f). */
    cr_expect_eq(
        number_after(diagnose(plant_in_box_scan(NARROW_PRODUCT), 1, "too narrow"), "max_size:"),
        64);
    cr_expect_eq(
        number_after(diagnose(plant_in_quad_stream(NARROW_PRODUCT), 1, "too narrow"), "max_size:"),
        64);
}

Test(examples, a_pixel_lost_under_a_stall)
{
    expect_text(diagnose(plant_in_box_scan(LOST_IN_A_STALL), 1, "only when its output is stalled"),
                "  1 missing pixel");
    diagnose(plant_in_quad_stream(LOST_IN_A_STALL), 1, "only when its output is stalled");
}

Test(examples, a_pixel_doubled_under_a_stall)
{
    expect_text(
        diagnose(plant_in_box_scan(DOUBLED_IN_A_STALL), 1, "only when its output is stalled"),
        "  1 doubled pixel\n");
}

Test(examples, state_kept_from_the_triangle_before)
{
    diagnose(plant_in_box_scan(STALE_STATE), 2, "state is kept from the triangle before.");
    diagnose(plant_in_quad_stream(STALE_STATE), 2, "triangle before, if they come back to back.");
}

Test(examples, a_hang)
{
    diagnose(plant_in_box_scan(HANG), 1, "waiting for done to rise");
    diagnose(plant_in_quad_stream(HANG), 1, "waiting for vertex_ready_o to rise");
}

Test(examples, a_map_with_the_wrong_reset_level_or_fraction)
{
    edit(BOX, "active: high", "active: low");
    expect_text(dut(1, BOX), "passes with its reset active high");
    edit(BOX, "active: low", "active: high", "fraction: 4", "fraction: 6");
    expect_text(dut(1, BOX), "passes with fraction: 4 ");
}

/* Of the 8 x 8 centres in the box of this half square, 28 lie inside and 8 on its slope. */
#define HALF_SQUARE "- {vertices: [[0, 0], [8, 0], [0, 8]]}\n"

Test(examples, cycles_follow_the_design_s_formula)
{
    scratch_write_text("half.triangles", HALF_SQUARE HALF_SQUARE HALF_SQUARE HALF_SQUARE);
    const char *report = dut(0, BOX " half.triangles");
    cr_expect_eq(number_after(report, "Passed:"), 4 * 28);
    char *rest;
    const double cycles = strtod(line_after(report, "\n  box_scan"), &rest);
    cr_expect_float_eq(cycles, 3 + 9 * 9, 0.01);
    cr_expect_float_eq(strtod(rest, NULL), 28.0 / (3 + 9 * 9), 0.01);
    const double ours = strtod(line_after(report, "Rastrum's rasterizer"), &rest);
    cr_expect_float_eq(ours * strtod(rest, NULL), 28, 0.5);
}

/* The value that the signal of this name has in the middle of a cycle. */
static long value_in_cycle(const char *name, uint64_t cycle)
{
    return strtol(succeed(scratch_format(
                      "fst2vcd out/mismatch.fst | awk '$1 == \"$var\" && $5 == \"%s\" {code = $4} "
                      "/^#/ {time = substr($1, 2) + 0} /^b/ && $2 == code && time <= %lu {bits = "
                      "substr($1, 2)} "
                      "END {print bits}'",
                      name, (unsigned long)(10 * cycle + 5))),
                  NULL, 2);
}

Test(examples, the_picture_and_the_waveform_show_the_pixel)
{
    plant_in_box_scan(WRONG_TIES);
    succeed("mkdir out");
    scratch_write_text("out/mismatch.triangles", HALF_SQUARE);
    const char *report = dut(1, BOX " out/mismatch.triangles --junit j.xml");
    expect_text(report, "8 extra pixels\n  (7, 0) is extra");
    cr_expect_str_eq(text_of("out/mismatch.triangles"), HALF_SQUARE);
    expect_text(text_of("j.xml"),
                "<failure message=\"8 extra pixels. The design matches with ties: inclusive");

    int x, y, left, right, top;
    cr_assert_eq(sscanf(line_after(strstr(report, "Shrunk"), "pixel\n  ("), "%d, %d", &x, &y), 2);
    cr_assert_eq(sscanf(line_after(report, "(x"), "%d to %d, y %d", &left, &right, &top), 3);
    const test_image image = load_png("out/mismatch.png");
    const uint32_t cell = image.width / (right - left + 1);
    uint32_t red = 0;
    for (uint32_t i = 0; i < image.width * image.height; i++)
        if (image.rgba[4 * i] > 200 && image.rgba[4 * i + 1] < 100) {
            red++;
            cr_assert((int)(i % image.width / cell) == x - left &&
                      (int)(i / image.width / cell) == y - top);
        }
    cr_expect_gt(red, cell * cell / 2);

    const uint64_t marker = number_after(report, "marker is on cycle");
    cr_expect_eq(value_in_cycle("px_x", marker), x);
    cr_expect_eq(value_in_cycle("px_y", marker), y);
    cr_expect_eq(value_in_cycle("state", marker), 2, "it is scanning");
    const char *declared = succeed(
        "fst2vcd out/mismatch.fst | awk '$1 == \"$scope\" {n++; path[n] = path[n - 1] $3 \".\"} "
        "$1 == \"$upscope\" {n--} $1 == \"$var\" {print path[n] $5 ($6 == \"$end\" ? \"\" : $6)}' "
        "> declared && sed -n 's/^+{.*} //p' out/mismatch.gtkw | grep -cxFf declared");
    cr_expect_str_eq(declared, "14\n", "the layout shows each mapped port by its true name");
}

Test(examples, a_scene_and_a_trace_give_their_own_triangles)
{
    /* From (8, 8) to (24, 24) on a screen of 32 x 32, as two triangles. */
    scratch_write_text(
        "square.yaml",
        "camera: none\ndraws:\n- {positions: [[-0.5, -0.5, 0], [0.5, -0.5, 0], [-0.5, 0.5, 0], "
        "[0.5, 0.5, 0]], topology: triangle_strip}\n");
    edit(BOX, "[256, 256]", "[32, 32]");
    expect_text(dut(0, BOX " square.yaml"), "Passed: 256 pixels of 2 triangles");
    expect_text(dut(0, BOX " square.yaml --size 128x128 --frames 2"),
                "Passed: 512 pixels of 4 triangles");
    dut(0, QUADS " \"$SOURCE_DIR\"/traces/shadow_map.rtrace --frames 1");
}

Test(examples, a_whole_waveform_and_a_limit_on_cycles)
{
    expect_text(dut(0, BOX " --random 20 --wave w.vcd --wave-cycles 20:29"), "(cycles 20 to 29)");
    cr_expect_str_eq(succeed("grep '^#' w.vcd | sed -n '1p;$p'"), "#200\n#300\n");
    expect_text(dut(3, BOX " --random 50 --wave w.vcd --wave-limit 20K"), "its --wave-limit");
    expect_text(dut(3, BOX " --max-cycles 5000"), "stopped by --max-cycles after 5000 cycles");
}

Test(examples, the_benchmark_times_both)
{
    const char *report = dut(0, QUADS " --random 300 --benchmark");
    cr_expect_float_eq(strtod(line_after(report, "Checking takes"), NULL),
                       (double)number_after(report, "The design alone") /
                           (double)number_after(report, "  Checked"),
                       0.01);
}

Test(examples, a_draft_runs_as_it_is)
{
    succeed("rastrum cosim --draft examples/box_scan.sv > draft.yaml");
    dut(0, "draft.yaml --random 100");

    scratch_write_text("start.yaml", "top: quad_stream\nsources: examples/quad_stream.sv");
    const char *draft = succeed("rastrum cosim --draft start.yaml | tee draft.yaml");
    expect_text(draft, "quad_stream.sv\n#");
    expect_text(draft, "reset: ~rst_ni\n");
    expect_text(draft, "{valid: vertex_valid_i, ready: vertex_ready_o}");
    expect_text(draft, "{x: quad_x_o, y: quad_y_o, mask: quad_mask_o}");
    expect_text(dut(2, "draft.yaml"), "no port 'FILL_IN'");
}
