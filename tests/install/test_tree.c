/* An installation that was moved after `cmake --install`. */
#include "sim/cli/commands.h"
#include "tests/cosim/faults.h"

static void install_and_move(void)
{
    enter_cosim_scratch();
    const char *prefix =
        scratch_format("%s/new place", (char *)scratch_keep(g_get_current_dir(), g_free));
    g_setenv("BUILD", scratch_keep(g_path_get_dirname(RASTRUM_PROGRAM), g_free), true);
    g_setenv("PREFIX", prefix, true);
    g_setenv("PATH", scratch_format("%s/bin:%s", prefix, g_getenv("PATH")), true);
    /* With a component named, the manifest of a real installation is left alone. */
    succeed("'" CMAKE "' --install \"$BUILD\" --prefix \"$PWD/first\" --component Unspecified && "
            "mv first \"$PREFIX\" && test \"$(which rastrum)\" = \"$PREFIX/bin/rastrum\"");
}

TestSuite(tree, .init = install_and_move, .fini = scratch_leave, .timeout = 300);

Test(tree, refers_to_nothing_outside_itself)
{
    cr_expect_str_empty(succeed("find \"$PREFIX\" -xtype l -o -lname '/*'"));
    /* Only a release leaves the paths out of its binaries. */
    const outcome found = shell(
        "grep -rlP %s \"(?<![\\w./])(\\Q$SOURCE_DIR/\\E|\\Q$BUILD\\E|\\Q$PWD\\E)\" \"$PREFIX\"",
        IS_RELEASE ? "" : "-I");
    cr_expect_eq(found.status, 1, "%s%s", found.out, found.err);
}

Test(tree, runs_reports_captures_and_checks_rtl)
{
    succeed("rastrum run \"$PREFIX/share/rastrum/traces/own_shaders.yaml\" -c fpga --size 64x48 && "
            "rastrum report out && test -s out/report.html");
    expect_text(exits_with(0, "rastrum capture -o t.rtrace -- \"$BUILD/programs/mirror\" 2>&1"),
                "3 frames");
    expect_text(exits_with(0, "rastrum cosim --unit divider --random 100"), "Passed");

    succeed("cd \"$PREFIX/share/rastrum\" && rm -r presets rtl_model");
    expect_failure(2, "rastrum config -c fpga", "new place/lib/rastrum/share/presets");
    expect_failure(2, "rastrum cosim --random 1", "new place/lib/rastrum/share/rtl_model");
}

Test(tree, has_studies_that_find_their_inputs)
{
    exits_with(1, "rastrum sweep --study \"$PREFIX/share/doc/rastrum/docs/studies/bandwidth.yaml\" "
                  "--sample 1 --max-cycles 1");
    cr_expect_str_eq(succeed("grep -c limit out/results.csv"), "3\n");
}

/* The loader must take the library from the installation, in the variant that it takes when built.
 */
static void expect_variants(const char *program, const char *library, const char *folder)
{
    const char *const tunables[] = {"", "glibc.cpu.hwcaps=-AVX2"};
    for (size_t i = 0; i < G_N_ELEMENTS(tunables); i++) {
        g_setenv("GLIBC_TUNABLES", tunables[i], true);
        const bool avx2 = strstr(succeed("ldd \"$BUILD/rastrum\""), "/x86-64-v3/librastrum");
        expect_text(succeed(scratch_format("LD_TRACE_LOADED_OBJECTS=1 %s", program)),
                    scratch_format("/new place/%s/%s%s", folder,
                                   avx2 ? "glibc-hwcaps/x86-64-v3/" : "", library));
    }
}

Test(tree, has_both_pipelines)
{
    expect_variants("rastrum", "librastrum_pipeline.so", "lib/rastrum/lib");
}

Test(tree, has_a_library_that_finds_the_presets)
{
    scratch_write_text("host.c", "#include <rastrum.h>\n"
                                 "int main(void) {\n"
                                 "    rastrum *model = rastrum_new();\n"
                                 "    const int result = rastrum_read_config(model, \"fpga\");\n"
                                 "    rastrum_free(model);\n"
                                 "    return result < 0;\n"
                                 "}\n");
    g_setenv("PKG_CONFIG_PATH", scratch_format("%s/lib/pkgconfig", g_getenv("PREFIX")), true);
    succeed("eval \"cc host.c -o host $(pkg-config --cflags --libs rastrum)\" && ./host");
    succeed("eval \"test -f $(pkg-config --variable dpi_package rastrum)\"");
    expect_variants("./host", "librastrum.so.0", "lib/pkgconfig/../../lib");
    exits_with(1, "rm -r \"$PREFIX/share/rastrum/presets\" && ./host");
}

Test(tree, has_a_man_page_with_every_option_and_parameter)
{
    const char *page = succeed("zcat \"$PREFIX/share/man/man1/rastrum.1.gz\" | "
                               "groff -man -ww -Tascii -P-cbou");
    for (size_t i = 0; commands[i]; i++) {
        const char *section = strstr(page, scratch_format("rastrum %s [OPTION", commands[i]->name));
        cr_assert(section, "%s", commands[i]->name);
        for (const struct argp_option *o = commands[i]->options; o->name || o->doc; o++)
            if (o->name)
                expect_text(section, scratch_format("--%s%s", o->name, o->arg ? "=" : ""));
    }
    for (size_t g = 0; g < config_group_count(); g++)
        for (size_t p = 0; p < config_group(g)->param_count; p++)
            expect_text(page, scratch_format(" %s.%s", config_group(g)->name,
                                             config_group(g)->params[p].name));
}

/* What Tab offers after these words, which are split as bash splits them. */
static const char *offers(const char *words)
{
    return exits_with(
        0,
        scratch_format(
            "source /usr/share/bash-completion/bash_completion; compopt() { :; }; "
            "source \"$PREFIX/share/bash-completion/completions/rastrum\"; "
            "COMP_WORDS=(rastrum %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); "
            "COMP_LINE=${COMP_WORDS[*]}; COMP_LINE=${COMP_LINE// = /=}; COMP_POINT=${#COMP_LINE}; "
            "_rastrum rastrum; printf %%s \"${COMPREPLY[*]}\"",
            words));
}

Test(tree, completes_commands_options_and_parameters)
{
    static const char *const cases[][2] = {
        {"co", "cosim config"},
        {"--v", "--version"},
        {"run --no-", "--no-images --no-materials"},
        {"sweep --j", "--jobs"},
        {"run sm", "small.yaml"},
        {"run -o n", "new place"},
        {"run -o sm", ""},
        {"run --size ''", ""},
        {"run -c mob", "mobile-tiler"},
        {"run --config = sm", "small.yaml"},
        {"run --set shader.cor", "shader.cores="},
        {"run --set = shader.cor", "shader.cores="},
        {"sweep --vary render.mode = t", "tiled tiled_deferred"},
        {"run --set hiz.enabled = f", "false"},
        {"capture --frames = 3 -- rastrum dr", "dram"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *offered = offers(cases[i][0]);
        cr_expect_str_eq(offered, cases[i][1], "%s: %s", cases[i][0], offered);
    }
}
