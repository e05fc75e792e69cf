/* Help, the summary, and mistakes on the command line. */
#include "tests/cli/harness.h"

CLI_SUITE(usage);

Test(usage, help_and_version)
{
    const char *help = succeed("rastrum --help");
    expect_text(help, "\n  run ");
    expect_text(help, "\n  config ");
    expect_text(succeed("rastrum run --help"), "Examples:");
    expect_text(succeed("rastrum config -h"), "Examples:");
    cr_expect_str_eq(succeed("rastrum --version"), "rastrum " RASTRUM_VERSION "\n");
    expect_failure(2, "rastrum", "Usage:");
}

Test(usage, the_manual_has_every_option)
{
    succeed("for option in $({ rastrum run -h; rastrum config -h; } | grep -oE -e '--[a-z-]+'); do"
            "  grep -q -e $option \"$SOURCE_DIR/docs/usage.md\" || echo $option >&2; done");
}

Test(usage, slips_get_a_suggestion)
{
    expect_failure(2, "rastrum confg", "'confg'", "did you mean 'config'");
    expect_failure(2, "rastrum small.yaml", "did you mean 'run small.yaml'");
    expect_failure(2, "rastrum --verison", "did you mean '--version'");
    expect_failure(2, "rastrum run small.yaml --framse=2", "'--framse'", "did you mean '--frames'");
    expect_failure(2, "rastrum run --no-images -size 8x8", "did you mean '--size'");
}

Test(usage, far_off_words_get_no_suggestion)
{
    expect_failure(2, "rastrum sweep small.yaml --vary warmup=0,1",
                   "unknown parameter 'warmup'; 'rastrum config' lists them\n");
    expect_failure(2, "rastrum benchmark", "unknown command 'benchmark'. The choices are run, ");
}

Test(usage, bad_values_are_named)
{
    const char *const sizes[] = {"64", "64x", "x64", "0x64", "64x8193", "64x64x2", "-1x4", "''"};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autofree char *command = g_strconcat("rastrum run --size ", sizes[i], NULL);
        expect_failure(2, command, "--size", "1 to 8192");
    }
    expect_failure(2, "rastrum run --frames 0", "--frames", "'0'");
    expect_failure(2, "rastrum run --frames 4294967297", "--frames");
    expect_failure(2, "rastrum run --max-cycles 1e6", "--max-cycles", "'1e6'");
    expect_failure(2, "rastrum run -o ''", "-o", "empty");
    expect_failure(2, "rastrum run ''", "input", "empty");
    expect_failure(2, "rastrum run small.yaml -o", "-o: needs a value");
    expect_failure(2, "rastrum run --no-images=1", "takes no value");
    expect_failure(2, "rastrum run small.yaml other.yaml", "unexpected argument 'other.yaml'");
    expect_failure(2, "rastrum config small.yaml", "unexpected argument");
    cr_expect_str_eq(succeed("ls -A"), "small.yaml\n");
}

Test(usage, the_summary_agrees_with_the_statistics)
{
    const char *summary =
        succeed("rastrum run small.yaml --frames 2 --set gpu.clock_mhz=500 -o here | tr -d ,");
    const json_t *stats = read_json("here/stats.json");
    const json_int_t cycles = number(stats, "cycles");
    g_autofree char *time = g_strdup_printf("%lld cycles (%lld a frame) %.1f frames a second",
                                            cycles, cycles / 2, 2 * 500e6 / cycles);
    expect_text(summary, time);
    g_autofree char *bottleneck =
        g_strconcat("Bottleneck  ", json_string_value(member(stats, "bottleneck")), NULL);
    expect_text(summary, bottleneck);
    const char *name;
    json_t *unit;
    json_object_foreach (member(stats, "units"), name, unit) {
        g_autofree char *row =
            g_strdup_printf("%-19s %6.1f%%", name, 100 * ((double)number(unit, "busy") / cycles));
        expect_text(summary, row);
    }
    expect_text(summary, "here/frame_0000.png to frame_0001.png here/stats.json");
}

Test(usage, the_summary_names_the_parameters_of_the_bottleneck)
{
    const char *summary =
        succeed("rastrum run small.yaml --set dram.tck_ps=20000 --set dram.channels=1");
    expect_text(summary, "Bottleneck  dram0,");
    expect_text(summary, "\n  dram.tck_ps=20000 ");
    expect_text(summary, "\n  dram.channels=");
}

Test(usage, control_characters_do_not_reach_the_terminal)
{
    expect_failure(2, "rastrum $'\\e[2J'", "\\x1b[2J");
    expect_failure(2, "rastrum run $'--\\e[2J'", "\\x1b[2J");
    expect_failure(2, "rastrum run --set $'a\\n\\xc2\\x9b=1'", "a\\x0a\\xc2\\x9b");
    const char *summary = succeed("cp small.yaml $'\\e\\xff그림.yaml' && "
                                  "rastrum run $'\\e\\xff그림.yaml' -o $'a\\rb'");
    expect_text(summary, "\\x1b\\xff그림.yaml");
    expect_text(summary, "a\\x0db/stats.json");
    cr_expect_str_eq(json_string_value(member(read_json("a\rb/stats.json"), "input")),
                     "\033\uFFFD그림.yaml");
}

Test(usage, a_terminal_shows_progress)
{
    /* `script` gives the run a terminal. */
    shell("script -qfc 'exec rastrum run small.yaml --no-images --frames 100000 --size 2000x2000'"
          "  log & while kill -0 $! && ! grep -q cycles log; do sleep 0.05; done; kill $!; wait");
    expect_text(succeed("cat log"), " of 100000, ");
}

Test(usage, the_summary_says_why_a_picture_is_empty)
{
    static const char *const cases[][2] = {
        {"front_face: cw", "were culled"},         {"translate: [0, 0, -200]", "out of view"},
        {"depth_test: never", "depth or stencil"}, {"scale: 0.001", "covers the centre"},
        {"indices: []", "no primitives"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        scratch_write_text("empty.yaml",
                           scratch_format("size: [8, 8]\ncamera: {eye: [0, 0, 3]}\n"
                                          "draws: [{positions: [[0, 0], [9, 0], [0, 9]], %s}]",
                                          cases[i][0]));
        expect_text(succeed("rastrum run empty.yaml | grep 'Nothing was drawn'"), cases[i][1]);
    }
    succeed("! rastrum run small.yaml | grep Nothing");
}

Test(usage, the_summary_wraps_between_words_in_a_terminal)
{
    succeed("rastrum run --size 64x48 > plain && grep -q '.\\{81\\}' plain");
    succeed("script -qec 'stty cols 80; rastrum run --size 64x48 2>/dev/null' /dev/null | tr -d "
            "'\\r' > wrapped");
    succeed(
        "! grep '.\\{81\\}' wrapped && diff <(grep -o '[^ ]*' plain) <(grep -o '[^ ]*' wrapped)");
}
