/* The layout, as GTKWave itself reads it. */
#include "tests/cli/harness.h"

CLI_SUITE(gtkwave);

/* GTKWave drops a signal that it cannot find, without a word. */
#define REPORT_SCRIPT                                                                        \
    "puts \"file [gtkwave::getDumpFileName]\"\n"                                             \
    "puts \"rows [gtkwave::getTotalNumTraces] marker [gtkwave::getMarker]\"\n"               \
    "for {set i 0} {$i < 12} {incr i} {\n"                                                   \
    "  puts \"[gtkwave::getTraceNameFromIndex $i]=[gtkwave::getTraceValueAtMarkerFromIndex " \
    "$i]\"\n"                                                                                \
    "}\n"                                                                                    \
    "exit\n"

static void check_layout(const char *format)
{
    scratch_write_text("report.tcl", REPORT_SCRIPT);
    succeed(scratch_format("mkdir here && rastrum run small.yaml --wave 'here/my {w}.%s' "
                           "--wave-cycles 300:900 && mv here there",
                           format));
    const outcome seen = shell("HOME=$PWD xvfb-run -a timeout 120 gtkwave -4 'splash_disable on' "
                               "-S report.tcl 'there/my {w}.gtkw'");
    const long rows = strtol(succeed("grep -c '^[-+]' there/*.gtkw"), NULL, 10);
    cr_assert_gt(rows, 2000);
    expect_text(seen.out, scratch_format("/there/my {w}.%s\n", format));
    expect_text(seen.out, scratch_format("rows %ld marker 300000\n", rows));
    expect_text(seen.out, "cycle=300\n");
    expect_text(seen.out, "command_processor=starved\n"); /* by the file of colours */
}

Test(gtkwave, finds_every_signal_of_a_vcd_after_the_folder_has_moved)
{
    check_layout("vcd");
}

Test(gtkwave, finds_every_signal_of_an_fst_after_the_folder_has_moved)
{
    check_layout("fst");
}

Test(gtkwave, a_layout_that_the_user_has_saved_is_kept)
{
    succeed("rastrum run small.yaml --wave w.vcd && rastrum run small.yaml --wave w.fst &&"
            "grep -q w.fst w.gtkw");
    scratch_write_text("w.gtkw", "[*]\n[*] GTKWave Analyzer\ngpu.clk_i\n");
    expect_text(succeed("rastrum run small.yaml --wave w.vcd"), "gtkwave w.vcd w.gtkw\n");
    succeed("grep -q Analyzer w.gtkw");
}
