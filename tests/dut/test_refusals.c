/* Designs that must never pass, maps that must be refused, and names that must stay text. */
#include "tests/dut/harness.h"

DUT_SUITE(refusals);

#define BOX "examples/box_scan.yaml"

static const char *with_vice(int status, int vice)
{
    scratch_write_text("u.yaml",
                       scratch_format("%sconstants: {vice: %d}\n", text_of("unruly.yaml"), vice));
    return dut(status, "u.yaml --junit j.xml");
}

Test(refusals, no_unruly_design_passes)
{
    static const char *const findings[] = {
        [1] = "the design output nothing",
        "pixels that never end",
        "an X reaches an output",
        "A register lacks a reset",
        "a combinational loop never settles",
        "unruly.sv:25: Verilog $finish",
        "unruly.sv:26: Verilog $stop",
        "it gives up",
        "unruly.sv:28: Assertion failed",
        "a loop in the RTL never ends",
        "a count is wrong",
        "it passes with gap: 8",
    };
    with_vice(0, 0);
    expect_text(text_of("j.xml"), "failures=\"0\" errors=\"0\"");
    for (int vice = 1; vice < (int)G_N_ELEMENTS(findings); vice++) {
        expect_text(with_vice(1, vice), findings[vice]);
        expect_text(text_of("j.xml"), "failures=\"1\"");
        cr_expect(exists("out/mismatch.fst"), "%d", vice);
    }
    append_to("unruly.yaml", "power_on: zeros");
    with_vice(0, 4);
}

Test(refusals, a_design_reads_its_files_from_the_map_s_folder)
{
    succeed("mkdir elsewhere");
    exits_with(0, "cd elsewhere && rastrum cosim --dut ../unruly.yaml --random 50 --junit j.xml");
    cr_expect(exists("elsewhere/j.xml"));
}

Test(refusals, a_run_that_compares_nothing_fails)
{
    scratch_write_text("empty.yaml",
                       "camera: none\ndraws: [{positions: [[5, 5, 0], [6, 5, 0], [5, 6, 0]]}]");
    expect_text(dut(1, BOX " empty.yaml"), "nothing was checked");
    scratch_write_text("speck.triangles", "- vertices: [[0, 0], [0.25, 0], [0, 0.25]]");
    expect_text(dut(1, BOX " speck.triangles"), "nothing was checked");
}

static const char *refusal_of(const char *old, const char *new)
{
    succeed("cp " BOX " examples/m.yaml");
    edit("examples/m.yaml", old, new);
    const char *report = dut(2, "examples/m.yaml --junit j.xml");
    expect_text(text_of("j.xml"), "errors=\"1\"");
    cr_expect(!exists("out"));
    return report;
}

static void expect_port_error(const char *old, const char *new, const char *message)
{
    const char *report = refusal_of(old, new);
    expect_text(report, message);
    expect_text(report, "clk, rst, start, px_ready, x0[15:0]");
    expect_text(report, "done, px_valid, px_x[11:0], px_y[11:0]");
}

Test(refusals, a_wrong_port_names_its_line_and_the_ports_that_exist)
{
    expect_port_error("ready: px_ready", "ready: px_redy",
                      "m.yaml:13: ready: no port 'px_redy'; did you mean 'px_ready'?");
    expect_port_error("bits: 16", "bits: 18",
                      "m.yaml:11: x0: x0 has a width of 16 bits, but needs 18");
    expect_port_error("{bits: 16, fraction: 4, signed: true}", "float32", "but needs 32");
    expect_port_error("[256, 256]", "[4096, 256]",
                      "m.yaml:11: x0: x0 has a width of 16 bits, but needs at least 17");
    expect_port_error("valid: px_valid", "valid: px_x",
                      "m.yaml:13: valid: px_x has a width of 12 bits, but needs 1");
    expect_port_error("x: px_x", "x: 'px_x[6:0]'", "m.yaml:14: x: px_x[6:0] has a width of 7 bits");
    expect_port_error("clock: clk", "clock: done", "m.yaml:5: clock: done is an output");
    expect_port_error("clock: clk\n", "", "the key 'clock' is missing");
}

Test(refusals, other_mistakes_name_their_line)
{
    expect_text(refusal_of("[box_scan.sv]", "[box_scam.sv]"),
                "m.yaml:3: sources: examples/box_scam.sv: No such file");
    expect_text(refusal_of("top: box_scan", "top: box"), "m.yaml:2: top: ");
    expect_text(refusal_of("top: box_scan", "top: a b"), "m.yaml:2: top: expected a module's name");
    expect_text(refusal_of("Width: 16", "Widht: 16"), "m.yaml:4: parameters: ");
    expect_text(refusal_of("conventions", "convention"), "m.yaml:15: unknown key 'convention'");
    expect_text(refusal_of("top-left", "topleft"), "did you mean 'top-left'?");
    expect_text(refusal_of("x2: x2", "x3: x2"), "m.yaml:11: unknown field 'x3'");
    expect_text(refusal_of("clock: clk", "clock: clk\ninclude: [nowhere]"), "m.yaml:6: include: ");
    edit("examples/box_scan.sv", "assign done", "assign assign done");
    expect_text(refusal_of("top", "top"), "%Error: examples/box_scan.sv:");
}

Test(refusals, bad_usage)
{
    expect_text(dut(2, "nowhere.yaml"), "nowhere.yaml: No such file");
    expect_text(dut(2, BOX " --unit divider"), "--unit does not go with --dut");
    expect_text(dut(2, BOX " --size 8x8"), "applies to a scene");
    expect_text(dut(2, BOX " --pin"), "--pin needs a key such as baseline");
    expect_text(dut(2, BOX " --junit " BOX), "would replace it");
    scratch_write_text("far.triangles", "# one\n- vertices: [[0, 0], [300, 0], [0, 9]]");
    expect_text(dut(2, BOX " far.triangles"),
                "far.triangles:2: vertices: the port map allows no such");
    expect_failure(2, "rastrum cosim --draft one.hex", "holds no module");
}

#define ODD "it's \"a\" $(touch x) `touch y` $HOME; b"

Test(refusals, odd_names_stay_text_and_an_edit_to_an_included_file_is_noticed)
{
    edit("examples/box_scan.sv", "module box_scan #(",
         "`include \"rule.svh\"\nmodule box_scan #(parameter Name = \"\", Mask = 0,",
         "owns_ties = by < ay",
         "owns_ties = `ALL_TIES || `GIVEN != 5 || Name != \"a $b; 'c'\" || Mask != 255 || by < ay",
         "  assign done", "  wire [3:0] lint = 8'hff;\n  assign done");
    scratch_write_text(ODD "/" ODD ".sv", text_of("examples/box_scan.sv"));
    scratch_write_text(ODD "/in " ODD "/rule.svh", "`define ALL_TIES 0\n");
    g_autoptr(GString) quoted = g_string_new(ODD);
    g_string_replace(quoted, "'", "''", 0);
    edit(BOX, "[box_scan.sv]",
         scratch_format("['%s.sv']\ninclude: ['in %s']\ndefines: {GIVEN: 2 + 3, BARE: }",
                        quoted->str, quoted->str),
         "Width: 16", "Name: \"a $b; 'c'\", Mask: 0xff");
    scratch_write_text(ODD "/" ODD ".yaml", text_of(BOX));

    g_setenv("ODD", ODD, true);
    const char *arguments = "\"$ODD/$ODD.yaml\" --random 200 -o \"$ODD/out\"";
    dut(0, arguments);
    cr_expect(!strstr(dut(0, arguments), "Building"));
    succeed("cd \"$ODD/in $ODD\" && touch -r rule.svh ../stamp && sed -i s/0/1/ rule.svh && touch "
            "-r ../stamp rule.svh");
    expect_text(dut(1, arguments), "matches with ties: inclusive");
    exits_with(1, "\"$ODD/out/mismatch.sh\"");
    cr_expect_str_eq(succeed("find . -name x -o -name y"), "");
}

Test(refusals, verilog_may_use_systemverilog_s_keywords_as_names)
{
    scratch_write_text("old.v",
                       "module old(clk, bit, inside); input clk, bit; output inside; endmodule");
    expect_text(succeed("rastrum cosim --draft old.v"), "# Outputs: inside\n");
    scratch_write_text("new.v", "module newer(input logic clk, output logic done); endmodule");
    expect_text(succeed("rastrum cosim --draft new.v"), "top: newer\n");
}
