/* `rastrum vectors`. */
#include "tests/api/harness.h"

API_SUITE(vectors);

static uint64_t parameter(const char *name)
{
    const char *text =
        succeed(scratch_format("grep -oP '\\b%s = \\K[0-9]+' out/vectors.svh", name));
    return g_ascii_strtoull(text, NULL, 10);
}

static uint64_t field(const char *line, const char *name)
{
    const uint64_t lowest = parameter(scratch_format("%s_LSB", name));
    uint64_t value = 0;
    for (uint64_t bit = lowest + parameter(scratch_format("%s_BITS", name)); bit-- > lowest;)
        value =
            value << 1 | (g_ascii_xdigit_value(line[strlen(line) - 1 - bit / 4]) >> bit % 4 & 1);
    return value;
}

Test(vectors, hold_a_known_triangle_and_its_state)
{
    scratch_write_text("one.yaml", "size: [64, 32]\ncamera: none\n"
                                   "draws: [{positions: [[-1, 0, 0], [0.5, 0, 0], [0, 1, 0]]}]\n");
    succeed("rastrum vectors one.yaml --links viewport");
    char **out = vector_lines("out/viewport.out.hex");
    char **masks = vector_lines("out/viewport.out.mask.hex");
    cr_assert_eq(g_strv_length(out), parameter("VIEWPORT_OUT_TOKENS"));
    size_t i = 0;
    while (field(out[i], "VIEWPORT_OUT_TAG_KIND") != parameter("TOKEN_DATA"))
        i++;
    cr_expect_eq(field(out[i], "VIEWPORT_OUT_X_1"), 48 * 256);
    cr_expect_eq(field(out[i], "VIEWPORT_OUT_Y_1"), 16 * 256);
    cr_expect_eq(field(masks[i], "VIEWPORT_OUT_X_1"), 0xFFFFFF);
    cr_expect_eq(field(out[i - 1], "VIEWPORT_OUT_TAG_KIND"), parameter("MARKER_BEGIN"));
    cr_expect_eq(field(masks[i - 1], "VIEWPORT_OUT_X_1"), 0);

    char **states = vector_lines("out/viewport.state.hex");
    cr_assert_eq(g_strv_length(states), 1);
    cr_expect_eq(field(states[0], "VIEWPORT_STATE_SLOT"), field(out[i], "VIEWPORT_OUT_TAG_SLOT"));
    cr_expect_eq(field(states[0], "VIEWPORT_STATE_STATE_VIEWPORT_SCALE_0"), 0x42000000); /* 32 */
}

Test(vectors, do_not_depend_on_timing_in_the_rasterizer)
{
    succeed("rastrum vectors small.yaml --links setup.out -o a && "
            "rastrum vectors small.yaml --links setup.out -o b --set setup.interval=9 && "
            "cmp a/setup.out.hex b/setup.out.hex");
}

Test(vectors, of_every_link_make_a_package_with_the_rtls_structs)
{
    succeed("rastrum vectors small.yaml --links "
            "$(rastrum vectors --list | cut -d' ' -f1 | tee names | paste -sd,)");
    succeed("{ echo 'module top; import vectors_pkg::*;'; for n in $(tr . _ < names); do "
            "echo \"if (\\$bits(${n}_token_t) != ${n^^}_BITS) \\$error(\\\"$n\\\");\"; done; "
            "echo endmodule; } > top.sv && verilator --lint-only out/vectors_pkg.sv top.sv");
    const char *structs = "sed -n '/typedef struct/,/}/p' %s | paste -sd' ' | "
                          "sed 's/ *typedef/\\n&/g' | sed 's/^ *//' | sort";
    cr_expect_str_eq(succeed(scratch_format(
                         "comm -13 <(%s) <(%s)", scratch_format(structs, "out/vectors_pkg.sv"),
                         scratch_format(structs, "$SOURCE_DIR/rtl_model/rtl/raster_pkg.sv"))),
                     "");
    cr_expect_str_eq(
        succeed("for n in $(cat names); do [ $(wc -l < out/$n.hex) -gt 1 ] || echo $n; "
                "done | sed -n '/^\\(raster\\|rop0.quad\\|shader0.launch\\)/p'"),
        "");
}

Test(vectors, replace_only_their_own_files_and_only_on_success)
{
    succeed("rastrum vectors --random 20 --links divider && echo 00 > out/mine.hex");
    expect_failure(2, "rastrum vectors --random 20 --links setup.ot", "--links", "'setup.out'");
    expect_failure(2, "rastrum vectors --random 20 --links setup,", "--links");
    expect_failure(2, "rastrum vectors --random 20 --links rop0", "only the rasterizer");
    expect_failure(2, "rastrum vectors --random 20 small.yaml", "does not go with");
    expect_failure(2, "rastrum vectors --random 999999999 --max-tokens 9", "--max-tokens");
    expect_failure(2, "rastrum vectors small.yaml --max-tokens 9", "more than 9 tokens");
    expect_failure(3, "rastrum vectors small.yaml --max-cycles 9", "9");
    succeed("test -s out/divider.in.hex && rastrum vectors --random 20 --links setup.out");
    cr_expect_str_eq(succeed("ls -A out"),
                     "mine.hex\nsetup.out.hex\nsetup.out.mask.hex\nvectors.svh\nvectors_pkg.sv\n");
}
