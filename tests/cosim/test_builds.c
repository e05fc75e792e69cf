#include "tests/cosim/faults.h"

COSIM_SUITE(builds);

#define SHORT_CHECK " --random 20"

Test(builds, rtl_that_does_not_compile_is_named_as_the_user_knows_it)
{
    plant("", "this is no statement");
    succeed("mkdir \"Ann's \\$copy\" && mv rtl \"Ann's \\$copy\"");
    expect_failure(2, "rastrum cosim --unit divider --rtl \"Ann's \\$copy\"" SHORT_CHECK,
                   scratch_format("\n%%Error: Ann's $copy/rtl/faulty.sv:%d:", FAULT_LINE),
                   "syntax error");
    cr_expect(!exists("out"));
}

Test(builds, a_second_copy_of_a_module_is_not_taken_for_the_first)
{
    plant("", "");
    succeed("cp rtl/faulty.sv 'rtl/faulty (copy).sv'");
    expect_failure(2, COSIM_PLANTED SHORT_CHECK, "Duplicate declaration of module");
}

Test(builds, tokens_of_another_layout_are_refused)
{
    plant("", "");
    succeed("sed -i 's/logic \\[5:0\\] slot/logic [4:0] slot/; s/logic dead/logic [1:0] dead/' "
            "rtl/raster_pkg.sv");
    expect_failure(2, COSIM_PLANTED SHORT_CHECK, "slot must be bits 80:75 of token_tag_t");

    plant("", "");
    succeed(
        "sed -i 's/input clip_primitive_t in_data_i/input logic [99:0] in_data_i/' rtl/faulty.sv");
    expect_failure(2, COSIM_PLANTED SHORT_CHECK, "divider.in_data_i has the wrong width");
}

/* The cache would not notice an edit to it. */
Test(builds, an_include_from_outside_the_folder_is_refused)
{
    scratch_write_text("outside.svh", "\n");
    g_autofree char *path = g_canonicalize_filename("outside.svh", NULL);
    plant("", scratch_format("`include \"%s\"", path));
    expect_failure(2, COSIM_PLANTED SHORT_CHECK, "outside.svh: lies outside");
}

Test(builds, lint_warnings_and_odd_names_do_not_stop_the_run)
{
    plant("flip = 3'(live) & 1'b0;", "`include \"parts/my own.svh\"");
    scratch_write_text("rtl/parts/my own.svh", "// with Windows's line ends\r\n");
    exits_with(0, COSIM_PLANTED SHORT_CHECK);
}

Test(builds, each_missing_tool_is_named)
{
    const char *check = "PATH=$PWD/bin RASTRUM_CACHE=empty rastrum cosim" SHORT_CHECK;
    succeed("mkdir bin && ln -s \"$(command -v rastrum)\" bin");
    expect_failure(2, check, "needs the program verilator");
    scratch_write_text("bin/verilator", "#!/bin/sh\necho Verilator 5\n");
    succeed("chmod +x bin/verilator");
    expect_failure(2, check, "needs the program make");
    succeed("ln -s \"$(command -v make)\" bin");
    expect_failure(2, check, "needs the program g++");
}

Test(builds, bad_usage)
{
    expect_failure(2, "rastrum cosim --unit dividr", "did you mean 'divider'?");
    expect_failure(2, "rastrum cosim small.yaml --random 5", "--random does not go with an input");
    expect_failure(2, "rastrum cosim --random 5 --size 8x8", "--size does not go with --random");
    expect_failure(2, "rastrum cosim --random 0", "--random: expected a whole number from 1");
    expect_failure(2, "rastrum cosim --random 5 --seed -1", "--seed: expected");
    expect_failure(2, "rastrum cosim --random 5 --rtl nowhere", "nowhere: no such folder");
    expect_failure(2, "rastrum cosim --random 5 --rtl .", "holds no .sv file");
    expect_failure(2, "rastrum cosim --random 5 --junit nowhere/j.xml", "cannot write");
    expect_failure(2, "rastrum cosim missing.rcase", "missing.rcase");
}

static uint64_t count_builds(const char *logs)
{
    return number_after(succeed(scratch_format("cat %s | grep -c ^Building; true", logs)), "");
}

Test(builds, two_runs_at_once_build_once_and_damage_is_repaired)
{
    g_setenv("RASTRUM_CACHE", "Ann's cache", true);
    const char *check = "rastrum cosim --unit divider" SHORT_CHECK;
    succeed(scratch_format("%s 2>a & %s 2>b && wait $!", check, check));
    cr_expect_eq(count_builds("a b"), 1);
    succeed(check); /* silently */

    succeed("truncate -s 5000 \"$RASTRUM_CACHE\"/*/*.so");
    succeed(scratch_format("%s 2>a", check));
    cr_expect_eq(count_builds("a"), 1);
}

Test(builds, a_killed_build_spoils_nothing_and_the_cache_is_bounded)
{
    g_setenv("RASTRUM_CACHE", "cache", true);
    const char *check = "rastrum cosim --unit divider" SHORT_CHECK;
    exits_with(137, scratch_format("%s 2>log & until [ -s log ]; do sleep 0.05; done; "
                                   "kill -9 $!; wait $!",
                                   check));
    succeed("cd cache/* && truncate -s 300M old.so && touch -d 2001-01-01 old.so");
    exits_with(0, check);
    cr_expect_str_eq(succeed("ls cache/* | grep -v '^[0-9a-f]*\\.so$\\|-verilated.*\\.o$'; true"),
                     "");
}

Test(builds, an_edit_is_noticed_whatever_the_file_s_size_and_time)
{
    plant("if (live) flip[32] = 0;", "");
    exits_with(0, COSIM_PLANTED SHORT_CHECK);
    succeed("touch -r rtl/faulty.sv stamp && sed -i 's/\\[32\\] = 0/[32] = 1/' rtl/faulty.sv && "
            "touch -r stamp rtl/faulty.sv");
    exits_with(1, COSIM_PLANTED SHORT_CHECK);
}
