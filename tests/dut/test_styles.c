/* Every style of port and every convention, on a design that shares no arithmetic with ours. */
#include "tests/dut/harness.h"

DUT_SUITE(styles);

#define VERTICES "x0: 'vx[0]', x1: 'vx[1]', x2: 'vx[2]', y0: 'vy[0]', y1: 'vy[1]', y2: 'vy[2]'"
#define EDGES                                                                                \
    "a0: a0, a1: a1, a2: a2, b0: b0, b1: b1, b2: b2, c0: c0, c1: c1, c2: c2, min_x: min_x, " \
    "min_y: min_y, max_x: max_x, max_y: max_y"
#define DEPTHS ", z0: z0, z1: z1, z2: z2"
#define COLOR ", color: flat.color"

/* Each part is NULL for the plainest. The macros take the constants first. */
typedef struct {
    const char *constants, *handshake, *format, *inputs, *input_keys;
    const char *output_handshake, *outputs, *output_keys, *keys;
} style;

static const char *or_else(const char *given, const char *plain)
{
    return given ? given : plain;
}

static const char *check(int status, const char *arguments, style s)
{
    scratch_write_text(
        "s.yaml",
        scratch_format(
            "top: styles\nsources: [styles.sv]\nclock: clk\nreset: ~rst_n\n"
            "size: [64, 48]\nconstants: {%s}\n"
            "input: {handshake: {%s}, format: %s, ports: {%s}, %s}\n"
            "output: {handshake: {%s}, ports: {%s}, %s}\n%s\n",
            or_else(s.constants, ""), or_else(s.handshake, "start: go, done: done"),
            or_else(s.format, "{fraction: 8, signed: true}"), or_else(s.inputs, VERTICES),
            or_else(s.input_keys, ""), or_else(s.output_handshake, "valid: valid, ready: ~stall"),
            or_else(s.outputs, "x: x, y: y"), or_else(s.output_keys, ""), or_else(s.keys, "")));
    return dut(status, scratch_format("s.yaml %s", arguments));
}

#define PASSES(...) check(0, "--random 400", (style){.constants = __VA_ARGS__})
#define FAILS(text, ...) expect_text(check(1, "", (style){.constants = __VA_ARGS__}), text)
#define IS_REFUSED(text, ...) expect_text(check(2, "", (style){.constants = __VA_ARGS__}), text)

static const char *const ties[] = {"top-left",     "bottom-left", "top-right",
                                   "bottom-right", "inclusive",   "exclusive"};

Test(styles, every_tie_rule_with_each_sample_and_direction)
{
    for (int n = 0; n < 6 * 2 * 2; n++)
        PASSES(scratch_format("ties: %d, corner: %d, y_up: %d", n % 6, n / 6 % 2, n / 12),
               .keys = scratch_format("conventions: {ties: %s, sample: %s, y: %s}", ties[n % 6],
                                      n / 6 % 2 ? "corner" : "center", n / 12 ? "up" : "down"));
}

Test(styles, each_other_convention_fails_and_is_named)
{
    for (int rule = 1; rule < 6; rule++)
        FAILS(scratch_format("matches with ties: %s (", ties[rule]),
              scratch_format("ties: %d", rule));
    FAILS("matches with sample: corner (", "corner: 1");
    FAILS("matches with cull: back (", "cull_cw: 1");
    FAILS("matches with ties: inclusive, sample: corner, cull: front (",
          "ties: 4, corner: 1, cull_ccw: 1");
    FAILS("matches with subpixel_bits: 4, snap: nearest (", "drop: 4");
    FAILS("matches with subpixel_bits: 0, snap: down (", "drop: 8, rounds_down: 1");
}

Test(styles, culling_and_the_limits_on_the_stimulus)
{
    PASSES("cull_ccw: 1", .keys = "conventions: {front: cw, cull: back}");
    PASSES("cull_cw: 1, y_up: 1", .keys = "conventions: {y: up, cull: back}");
    PASSES("cull_cw: 1", .keys = "stimulus: {winding: ccw}");
    PASSES("", .keys = "stimulus: {overhang: 40, zero_area: false, stalls: false}");
    cr_expect_leq(number_after(PASSES("", .keys = "stimulus: {max_size: 2}"), "Passed:"),
                  400 * 2 * 2);
    FAILS("nothing was checked", "cull_cw: 1",
          .keys = "conventions: {cull: back}\nstimulus: {winding: cw}");
}

Test(styles, handshakes)
{
    static const char *const all[] = {
        "start: go, done: done_level",
        "start: go, busy: ~busy_n",
        "start: go, busy: {port: busy_n, active: low}, hold_start: true",
        "start: go, ready: idle, hold: false, gap: 3",
        "start: go, done: [idle, done], busy: ~idle",
        "valid: go, ready: idle",
        "valid: go, ready: idle, done: done",
        "valid: go, ready: idle, busy: ~idle, hold: true",
        "valid: go, done: done",
    };
    const uint64_t pixels = number_after(PASSES(""), "Passed:");
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        cr_expect_eq(number_after(PASSES("", .handshake = all[i]), "Passed:"), pixels, "%s",
                     all[i]);
    PASSES("", .output_handshake = "valid: ~valid_n");
    PASSES("", .output_handshake = "valid: [valid, ~stall], allow: ~stall");
    FAILS("doubled pixel", "", .output_handshake = "valid: valid, allow: ~stall");
}

Test(styles, inputs_are_junk_once_taken_unless_they_are_held)
{
    style late = {.constants = "reads_late: 1",
                  .inputs = VERTICES COLOR,
                  .outputs = "x: x, y: y, color: color"};
    check(0, "", late);
    late.handshake = "valid: go, ready: idle";
    expect_text(check(1, "", late), "passes with hold: true");
}

Test(styles, vertices_in_each_format)
{
    const char *floats = "x0: fx0, y0: fy0, x1: fx1, y1: fy1, x2: fx2, y2: fy2";
    PASSES("source: 1", .format = "float32", .inputs = floats);
    PASSES("source: 1, drop: 4", .format = "float32", .inputs = floats,
           .keys = "conventions: {subpixel_bits: 4, snap: nearest}");
    FAILS("missing pixel", "source: 1, drop: 4, rounds_down: 1", .format = "float32",
          .inputs = floats, .keys = "conventions: {subpixel_bits: 4, snap: nearest}");
    PASSES("source: 2", .format = "{bits: 18, fraction: 8}",
           .inputs = "x0: 'bus[40:23]', y0: 'bus[58:41]', x1: 'bus[76:59]', y1: 'bus[94:77]', "
                     "x2: 'bus[112:95]', y2: 'bus[130:113]'");
    PASSES("", .format = "integer",
           .inputs = "x0: 'vx[0][15:8]', x1: 'vx[1][15:8]', x2: 'vx[2][15:8]', "
                     "y0: 'vy[0][15:8]', y1: 'vy[1][15:8]', y2: 'vy[2][15:8]'");
    PASSES("source: 3", .inputs = "x: beat_x, y: beat_y");
    PASSES("source: 3, beat_last_is_used: 1", "valid: go, ready: idle",
           .inputs = "x: beat_x, y: beat_y, last: beat_last");
}

Test(styles, edge_equations)
{
    const uint64_t pixels =
        number_after(PASSES("", .keys = "stimulus: {zero_area: false}"), "Passed:");
    cr_expect_eq(number_after(PASSES("source: 4", .inputs = EDGES), "Passed:"), pixels);
    PASSES("source: 5", .inputs = EDGES, .input_keys = "edges: {origin: box, box: outward}");
    PASSES("source: 5, ties: 4", .inputs = EDGES, .format = "{fraction: 2}",
           .input_keys = "edges: {origin: box, box: nearest, fold_ties: true}");
    PASSES("source: 4", .inputs = EDGES, .format = "integer",
           .input_keys = "edges: {box_end: exclusive}",
           .keys = "conventions: {sample: corner}\nstimulus: {max_size: 30}");
    FAILS("matches with ties: inclusive", "source: 4, ties: 4", .inputs = EDGES);
}

Test(styles, constants_wider_than_64_bits)
{
    PASSES("locked: 1, key: -2");
    PASSES("locked: 1, key: 0xffffffffffffffffffffffffe");
    PASSES("locked: 0b1, key: 1267650600228229401496703205374");
    FAILS("the design output nothing", "locked: 1, key: 0x7fffffffffffffffffffffffe");
    IS_REFUSED("at most 100 bits", "key: 0x10000000000000000000000000");
}

Test(styles, spans_blocks_and_framebuffer_writes)
{
    static const style all[] = {
        {.constants = "shape: 1", .outputs = "x: x, y: y, x_end: last_x"},
        {.constants = "shape: 1",
         .outputs = "x: x, y: y, x_end: end_x",
         .output_keys = "span_end: exclusive"},
        {.constants = "shape: 1",
         .inputs = VERTICES COLOR,
         .outputs = "x: x, y: y, length: length, color: color"},
        {.constants = "shape: 2",
         .outputs = "x: x, y: y, mask: mask",
         .output_keys = "block: [4, 2]"},
        {.constants = "shape: 2",
         .outputs = "address: word_address, mask: mask",
         .output_keys = "block: [4, 2], units: blocks"},
        {.outputs = "address: address", .output_keys = "stride: 80, base: 1000"},
        {.outputs = "address: flipped_address", .output_keys = "flip_rows: true"},
    };
    const uint64_t pixels = number_after(PASSES(""), "Passed:");
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        cr_expect_eq(number_after(check(0, "--random 400", all[i]), "Passed:"), pixels, "%zu", i);
    FAILS("extra pixel", "shape: 1", .outputs = "x: x, y: y, x_end: end_x");
    FAILS("extra pixel", "", .outputs = "address: address", .output_keys = "stride: 80");
}

Test(styles, spans_under_each_tie_rule_and_a_tolerance)
{
    const char *spans = "x: x, y: y, x_end: last_x";
    for (int rule = 0; rule < 6; rule++) {
        const char *constants = scratch_format("shape: 1, ties: %d", rule);
        PASSES(constants, .outputs = spans,
               .keys =
                   scratch_format("conventions: {ties: %s}\nstimulus: {overhang: 9}", ties[rule]));
        if (rule)
            FAILS(scratch_format("matches with ties: %s (", ties[rule]), constants,
                  .outputs = spans);
    }
    FAILS("extra pixel", "shape: 1, ragged: 1", .outputs = spans,
          .keys = "tolerance: {edge: 0.75}");
    FAILS("missing pixel", "shape: 1, cull_cw: 1", .outputs = spans,
          .keys = "tolerance: {edge: 2}");

    style pinned = {.constants = "shape: 1, ragged: 1",
                    .outputs = spans,
                    .keys = "tolerance: {edge: 1}\nbaseline: own.triangles"};
    check(0, "--pin --random 200", pinned);
    expect_text(check(0, "--random 100", pinned), "No pixel has changed");
    pinned.constants = "shape: 1";
    expect_text(check(1, "--random 100", pinned), "against the baseline");
}

Test(styles, values_within_their_tolerance)
{
    const char *depth = "x: x, y: y, depth: 'depths[15:0]'";
    expect_text(
        PASSES("", .inputs = VERTICES DEPTHS, .outputs = depth, .keys = "tolerance: {depth: 0.5}"),
        "checked too: depth within 0.53"); /* and 2^-21 of 65,535 */
    FAILS("depth is", "bias: 2", .inputs = VERTICES DEPTHS, .outputs = depth);
    PASSES("bias: 1", .inputs = VERTICES ", z0: 'z0[14:0]', z1: 'z1[14:0]', z2: 'z2[14:0]'",
           .outputs = depth, .keys = "formats: {depth: {fraction: 15}}\ntolerance: {depth: 1.5}");
    PASSES("shape: 2", .inputs = VERTICES DEPTHS,
           .outputs = "x: x, y: y, mask: mask, depth: depths", .output_keys = "block: [4, 2]");
    PASSES("", .inputs = VERTICES DEPTHS, .outputs = "x: x, y: y, depth: float_depth",
           .keys = "formats: {depth: {out: float32}}");

    style shaded = {
        .inputs = VERTICES ", red0: r0, red1: r1, red2: r2, inv_w0: q0, inv_w1: q1, inv_w2: q2",
        .outputs = "x: x, y: y, red: red, weight0: weight0, weight1: weight1, weight2: weight2",
        .keys = "formats: {weights: {fraction: 16}}"};
    check(0, "", shaded);
    shaded.constants = "q0: 1, q1: 2, q2: 1";
    shaded.inputs = VERTICES ", red0: r0, red1: r1, red2: r2";
    expect_text(check(1, "", shaded), "weight0 is");
}

Test(styles, an_edge_tolerance_and_a_baseline)
{
    FAILS("passes with tolerance: {edge: 1}", "ragged: 1");
    FAILS("extra pixel", "ragged: 1", .keys = "tolerance: {edge: 0.75}");
    FAILS("missing pixel", "cull_cw: 1", .keys = "tolerance: {edge: 2}");
    PASSES("ragged: 1", "valid: go, ready: idle", .keys = "tolerance: {edge: 1}");

    style pinned = {.constants = "ragged: 1",
                    .keys = "tolerance: {edge: 1}\nbaseline: own.triangles"};
    expect_text(check(2, "", pinned), "own.triangles does not exist; write it with --pin");
    expect_text(check(0, "--pin --random 200", pinned), "Pinned the pixels of the baseline's 200");
    const char *baseline = text_of("own.triangles");
    expect_text(check(0, "--seed 9 --random 100", pinned), "No pixel has changed");
    pinned.constants = "ragged: 0";
    const char *report = check(1, "--random 100", pinned);
    expect_text(report, "against the baseline");
    expect_text(report, "Shrunk to 1 triangle");
    pinned.constants = "cull_cw: 1";
    check(1, "--pin", pinned);
    cr_expect_str_eq(text_of("own.triangles"), baseline, "a failure pins nothing");
}

Test(styles, maps_that_cannot_work)
{
    IS_REFUSED("needs either 'start' or 'valid'", "", .handshake = "done: done");
    IS_REFUSED("needs 'done', 'busy' or 'ready'", "", .handshake = "start: go");
    IS_REFUSED("needs either y0, y1 and y2", "", .inputs = "x: beat_x, y0: beat_y");
    IS_REFUSED("needs either x and y, or address", "", .outputs = "x: x");
    IS_REFUSED("needs the vertices' z", "", .outputs = "x: x, y: y, depth: float_depth");
    IS_REFUSED("go is already driven, by 'start' on line 7", "go: 1");
    IS_REFUSED("bus[2:0] is not within bus[130:3]", "'bus[2:0]': 1");
    IS_REFUSED("one for each pixel", "", .outputs = "x: x, y: y, mask: mask");
    /* 64 x 48 is under 2^12, with 2 x 8 bits after the point and a sign. */
    IS_REFUSED("c2[27:0] has a width of 28 bits, but needs at least 29", "",
               .inputs = "a: a0, b: b0, c: 'c2[27:0]'");
}
