#include <inttypes.h>

#include "tests/cli/dump.h"
#include "tests/cosim/faults.h"

COSIM_SUITE(mismatches);

/* From the waveform of `run`, which knows nothing of lockstep. */
static dump *run_to_first_divided_triangle(void)
{
    succeed("rastrum run small.yaml --wave run.vcd --wave-units divider");
    dump *d = dump_open("run.vcd");
    while (dump_step(d))
        if (as_number(dump_get(d, "gpu.divider.out_valid_o")) &&
            as_number(dump_get(d, "gpu.divider.out_data_o.tag.kind")) == 0)
            return d;
    cr_assert_fail("no triangle");
    return NULL;
}

static void expect_replay_of_one_primitive(const char *out, const char *field)
{
    const char *shrunk = strstr(out, "Shrunk to 1 primitive:");
    cr_assert(shrunk, "%s", out);
    const char *commands[] = {line_after(out, "Replay"), "cd / && \"$OLDPWD/out/mismatch.sh\""};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        const char *again = exits_with(1, commands[i]);
        cr_expect_eq(number_after(again, "Cycle"), number_after(shrunk, "Cycle"));
        cr_expect(g_str_has_prefix(line_after(again, "Field"), field), "%s", again);
    }
}

Test(mismatches, a_delay_of_one_cycle)
{
    plant(DELAY_A_CYCLE);
    const char *out = exits_with(1, COSIM_PLANTED " small.yaml");
    cr_expect_eq(number_after(out, "Cycle"), run_to_first_divided_triangle()->cycle);
    cr_expect_str_eq(line_after(out, "Unit"), "divider");
    cr_expect_str_eq(line_after(out, "Link"), "divider.out");
    cr_expect_str_eq(line_after(out, "Field"), "valid: C 1, RTL 0");
    expect_text(line_after(out, "Token"), "triangle 0 of draw 0");
    expect_text(out, "rises 1 cycle later");
    expect_replay_of_one_primitive(out, "valid: C 1, RTL 0");
}

Test(mismatches, an_error_of_one_bit)
{
    plant(FLIP_A_BIT);
    const char *out = exits_with(1, COSIM_PLANTED " small.yaml");
    const dump *d = run_to_first_divided_triangle();
    union {
        float real;
        uint32_t bits;
    } c = {(float)as_real(dump_get(d, "gpu.divider.out_data_o.x_1"))}, rtl = {.bits = c.bits ^ 1};
    cr_expect_eq(number_after(out, "Cycle"), d->cycle);
    cr_expect_str_eq(line_after(out, "Link"), "divider.out");
    cr_expect_str_eq(line_after(out, "Field"),
                     scratch_format("x[1]: C %.9g (0x%08x), RTL %.9g (0x%08x)", c.real, c.bits,
                                    rtl.real, rtl.bits));
    cr_expect(!strstr(out, "Also") && !strstr(out, "Reset"), "%s", out);
    expect_replay_of_one_primitive(out, "x[1]");
}

Test(mismatches, late_in_a_random_run_with_its_seed_and_parameters)
{
    plant("if (live && data.tag.primitive_id[7:0] == 9) flip[0] = 1;", "");
    const char *out =
        exits_with(1, COSIM_PLANTED " --random 9000 --seed 5 --set divider.interval=2");
    expect_text(line_after(out, "Replay"), "--set divider.interval=2");
    expect_replay_of_one_primitive(out, "x[0]");
}

Test(mismatches, the_waveform_differs_only_where_the_fault_is)
{
    plant(FLIP_A_BIT);
    const char *out = exits_with(1, COSIM_PLANTED " small.yaml");
    const uint64_t failure = number_after(strstr(out, "Shrunk"), "Cycle");
    dump *d = dump_open("out/mismatch.fst");
    uint64_t differences = 0;
    while (dump_step(d)) {
        cr_assert_eq(as_number(dump_get(d, "gpu.failure")), d->cycle == failure);
        for (guint i = 0; i < d->signals->len; i++) {
            const dump_signal *c = d->signals->pdata[i];
            const char *name = c->path + strlen("gpu.c.");
            if (!g_str_has_prefix(c->path, "gpu.c.") ||
                same_value(c, dump_get(d, "gpu.rtl.%s", name)))
                continue;
            cr_expect_str_eq(name, "divider.out_data_o.x_1");
            cr_expect_eq(d->cycle, failure);
            differences++;
        }
    }
    cr_expect_eq(differences, 1);
    cr_expect_gt(d->cycle, failure);

    const char *top = succeed("head -n 24 out/mismatch.gtkw");
    expect_text(top, scratch_format(" %" PRIu64 "000\n[treeopen]", failure));
    expect_text(top, "gpu.c.divider.out_data_o.x_1\n");
    expect_text(top, "gpu.rtl.divider.out_data_o.x_1\n");
}

Test(mismatches, one_that_will_not_shrink_has_the_waveform_of_the_run_itself)
{
    const uint64_t at = 400000; /* long after the recorder has dropped the start */
    plant(scratch_format("hold = cycle_q >= %" PRIu64 ";", at), "");
    const char *out = exits_with(1, COSIM_PLANTED " --random 100000");
    const uint64_t failure = number_after(out, "Cycle");
    cr_expect_geq(failure, at);
    expect_text(out, "Not shrunk");
    cr_expect(!exists("out/mismatch.rcase"));
    cr_expect_eq(number_after(exits_with(1, line_after(out, "Replay")), "Cycle"), failure);

    dump *d = dump_open("out/mismatch.fst");
    cr_assert(dump_step(d));
    cr_expect_lt(d->cycle, failure - 2000);
    while (d->cycle < failure) {
        cr_assert(same_value(dump_get(d, "gpu.c.divider.out_valid_o"),
                             dump_get(d, "gpu.rtl.divider.out_valid_o")));
        cr_assert(dump_step(d));
    }
    cr_expect_eq(as_number(dump_get(d, "gpu.c.divider.out_valid_o")), 1);
    cr_expect_eq(as_number(dump_get(d, "gpu.rtl.divider.out_valid_o")), 0);
}

Test(mismatches, one_bit_without_a_reset_fails_under_every_seed)
{
    plant("if (live) flip[0] = never_reset_q;", "if (cycle_q < 0) never_reset_q <= 0;");
    for (int seed = 0; seed < 6; seed++) {
        const char *out =
            exits_with(1, scratch_format(COSIM_PLANTED " small.yaml --seed %d", seed));
        expect_text(out, "a register may lack one");
        exits_with(1, line_after(out, "Replay"));
    }
}

Test(mismatches, one_bit_without_a_reset_that_matters_only_late_in_a_scene)
{
    plant("if (live) flip[0] = never_reset_q;", "if (cycle_q < 0) never_reset_q <= 0;");
    for (int seed = 0; seed < 6; seed++) {
        const char *out = exits_with(
            1, scratch_format(COSIM_PLANTED
                              " small.yaml --set command_processor.command_cycles=3000 --seed %d",
                              seed));
        cr_expect_gt(number_after(out, "Cycle"), 3000);
    }
}

Test(mismatches, taking_a_stale_input_that_is_not_valid)
{
    plant("take = never_reset_q && in_ready_o && in_data_i.tag.kind == TokenData && "
          "!in_data_i.tag.dead;",
          "if (in_valid_i) never_reset_q <= 1; end else begin never_reset_q <= 0;");
    expect_failure(1, COSIM_PLANTED " --random 200", "divider.out");
}

Test(mismatches, a_token_after_the_last)
{
    const char *out = exits_with(0, "rastrum cosim --unit divider --random 20");
    const uint64_t late = number_after(out, "no mismatch in") + 20;
    plant(scratch_format("offer = cycle_q == %" PRIu64 ";", late), "");
    out = exits_with(1, COSIM_PLANTED " --random 20");
    cr_expect_eq(number_after(out, "Cycle"), late);
    cr_expect_str_eq(line_after(out, "Field"), "valid: C 0, RTL 1");
}

Test(mismatches, a_second_copy_inside_the_folder_does_not_hide_them)
{
    plant(FLIP_A_BIT);
    succeed("cp -r \"$SOURCE_DIR/rtl_model/rtl\" rtl/");
    expect_failure(2, COSIM_PLANTED " small.yaml", "holds the RTL twice");
}

Test(mismatches, a_moved_folder_replays_its_own_case_and_leaves_others_alone)
{
    plant(FLIP_A_BIT);
    exits_with(1, "ln -s \"$(which rastrum)\" ./linked && ./linked cosim --unit divider --rtl rtl "
                  "small.yaml");
    succeed("mv out 'bug 1' && mkdir out elsewhere && touch out/mismatch.fst");
    exits_with(1, "cd elsewhere && '../bug 1/mismatch.sh' --junit j.xml");
    cr_expect(exists("elsewhere/j.xml") && exists("out/mismatch.fst") && !exists("elsewhere/out"));
}

Test(mismatches, a_case_of_markers_alone_passes_once_the_timing_is_mended)
{
    plant("hold = valid && !held_q;", "");
    expect_text(exits_with(1, COSIM_PLANTED " small.yaml"), "Shrunk to 0 primitives");
    succeed("cp \"$SOURCE_DIR\"/rtl_model/rtl/divider.sv rtl/ && rm rtl/faulty.sv");
    exits_with(0, "out/mismatch.sh");
}

Test(mismatches, a_concurrent_assertion_builds_and_fails)
{
    succeed("cp -r \"$SOURCE_DIR/rtl_model/rtl\" rtl && sed -i 's/^endmodule/assert property "
            "(@(posedge clk_i) "
            "disable iff (!rst_ni) out_valid_o |=> out_valid_o);\\n&/' rtl/divider.sv");
    expect_text(exits_with(1, COSIM_PLANTED " --random 100"), "Assertion failed");
}

Test(mismatches, no_report_replaces_an_input)
{
    succeed("cp small.yaml kept && ln small.yaml alias");
    expect_failure(2, "rastrum cosim --junit small.yaml", "would replace it");
    expect_failure(2, "rastrum cosim small.yaml --junit alias", "would replace it");
    expect_failure(2, "rastrum cosim --coverage small.yaml", "would replace it");
    expect_failure(2, "rastrum cosim --junit small.yaml --seed x", "--seed");
    succeed("cmp small.yaml kept && cmp alias kept");
}

Test(mismatches, a_pass_clears_them_away_but_keeps_the_case_that_it_replays)
{
    plant(FLIP_A_BIT);
    succeed("rastrum run small.yaml && touch out/mismatch.notes && cp -r out before");
    exits_with(1, COSIM_PLANTED " small.yaml");
    succeed("cp out/mismatch.rcase saved.rcase && cp out/mismatch.sh saved.sh");
    exits_with(1,
               "out/mismatch.sh --seed 9 || { cmp out/mismatch.sh saved.sh && exit 1; exit 9; }");
    exits_with(0, "rastrum cosim --unit divider ./out/mismatch.rcase");
    succeed("cmp out/mismatch.rcase saved.rcase");
    cr_expect(!exists("out/mismatch.fst") && !exists("out/mismatch.gtkw"));

    exits_with(0, "rastrum cosim --unit divider saved.rcase");
    succeed("diff -r out before");
}

/* Returns the tag and the message of the one test case's first child, by Python's parser. */
static const char *read_junit(const char *path)
{
    return succeed(scratch_format(
        "/usr/bin/python3 -c 'import sys, xml.etree.ElementTree as e; "
        "s = e.parse(sys.argv[1]).find(\"testsuite\"); c = s.find(\"testcase\")[0]; "
        "print(s.get(\"failures\"), s.get(\"errors\"), c.tag, c.get(\"message\"))' %s",
        path));
}

Test(mismatches, junit_is_valid_whatever_the_names_and_the_verdict)
{
    const char *name = "$'<a & \"b\" \\x01\\xff\\xef\\xbf\\xbf]]>.yaml'";
    const char *check = scratch_format("%s --junit out/j.xml", name);
    succeed(scratch_format("cp small.yaml %s", name));
    exits_with(0, scratch_format("rastrum cosim --unit divider %s", check));
    expect_text(read_junit("out/j.xml"), "0 0 system-out");

    plant(FLIP_A_BIT);
    exits_with(1, scratch_format(COSIM_PLANTED " %s", check));
    expect_text(read_junit("out/j.xml"), "1 0 failure mismatch in cycle");

    plant("<&>", "");
    exits_with(2, scratch_format(COSIM_PLANTED " %s", check));
    expect_text(read_junit("out/j.xml"), "0 1 error the RTL does not compile");

    const char *const refused[] = {"--unit dividr", "--set divider.latency=2", "--seed x"};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        exits_with(
            2, scratch_format("rm out/j.xml && rastrum cosim %s --junit out/j.xml", refused[i]));
        expect_text(read_junit("out/j.xml"), "0 1 error --");
    }
}
