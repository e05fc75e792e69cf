/* The library as a whole: its inputs, its errors and its packaging. */
#include <criterion/criterion.h>
#include <criterion/redirect.h>

#include "tests/api/harness.h"
#include "tests/cli/png_files.h"

API_SUITE(library);

Test(library, draws_and_counts_as_the_command_does)
{
    scratch_write_text("gpu.yaml", "shader: {cores: 2}\n");
    succeed("rastrum run small.yaml -c gpu.yaml --set rop.count=1 --frames 2 --size 40x30");
    OK(rastrum_read_config(model, "gpu.yaml"));
    OK(rastrum_set(model, "rop.count", "1"));
    OK(rastrum_open(model, "small.yaml", 40, 30, 2));
    cr_assert_eq(rastrum_run_frame(model), 1);
    OK(rastrum_watch(model, "setup.out"));
    cr_assert_eq(rastrum_run_frame(model), 1);
    cr_assert_eq(rastrum_run_frame(model), 0);

    const json_t *stats = read_json("out/stats.json");
    static const char *const names[] = {"cycles", "pipeline.samples_passed", "units.shader1.busy",
                                        "units.rop0.starved", "units.scan_converter.quads"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        cr_expect_eq(rastrum_count(model, names[i]), number(stats, names[i]), "%s", names[i]);
    cr_expect(rastrum_count(model, "width") == 40 && rastrum_count(model, "height") == 30);
    const test_image png = load_png("out/frame_0001.png");
    for (int i = 0; i < 40 * 30; i++) {
        const uint8_t *p = png.rgba + 4 * i;
        if (rastrum_pixel(model, i % 40, i / 40) !=
            ((int64_t)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3]))
            cr_assert_fail("pixel %d", i);
    }
    expect_refusal(rastrum_pixel(model, 40, 0), "outside the picture of 40x30");
    expect_refusal(rastrum_pixel(model, 0, -1), "0,-1");
}

Test(library, has_no_picture_after_a_frame_that_failed)
{
    /* The 12 bytes of the trailer follow the second frame. */
    succeed("rastrum trace small.yaml --frames 2 -o t.rtrace 2>&1 && printf damage | "
            "dd of=t.rtrace bs=1 status=none conv=notrunc seek=$(($(wc -c <t.rtrace) - 18))");
    OK(rastrum_open(model, "t.rtrace", 0, 0, 0));
    cr_assert_eq(rastrum_run_frame(model), 1);
    OK(rastrum_pixel(model, 0, 0));
    expect_refusal(rastrum_run_frame(model), "frame 1");
    expect_refusal(rastrum_pixel(model, 0, 0), "no frame");
}

static const char *in_hex(const uint32_t *words, int bits)
{
    GString *text = g_string_new(NULL);
    for (int i = bits / 32; i >= 0; i--)
        g_string_append_printf(text, "%08x", words[i]);
    g_string_erase(text, 0, (gssize)text->len - (bits + 3) / 4);
    return scratch_keep(g_string_free(text, false), g_free);
}

Test(library, gives_the_tokens_of_the_vector_files)
{
    succeed("rastrum vectors small.yaml --links rasterizer.out");
    char **tokens = vector_lines("out/rasterizer.out.hex");
    char **masks = vector_lines("out/rasterizer.out.mask.hex");
    const int bits = (int)OK(rastrum_watch(model, "interpolator.out"));
    OK(rastrum_open(model, "small.yaml", 0, 0, 0));
    OK(rastrum_run_frame(model));
    uint32_t token[64], mask[64];
    expect_refusal(rastrum_next_token(model, "interpolator.out", token, mask, 2), "words, not 2");
    cr_assert_gt(g_strv_length(tokens), 50);
    for (; *tokens; tokens++, masks++) {
        cr_assert_eq(rastrum_next_token(model, "interpolator.out", token, mask, 64), 1);
        cr_assert_str_eq(in_hex(token, bits), *tokens);
        cr_assert_str_eq(in_hex(mask, bits), *masks);
        uint32_t stray = 0;
        for (int i = 0; i < 64; i++)
            stray |= token[i] & ~mask[i];
        cr_assert_eq(stray, 0);
    }
    cr_expect_eq(rastrum_next_token(model, "interpolator.out", token, mask, 64), 0);
}

Test(library, names_each_mistake_and_goes_on_in_silence)
{
    cr_redirect_stdout();
    cr_redirect_stderr();
    int bit;
    expect_refusal(rastrum_set(model, "divider.latensy", "9"), "'divider.latency'");
    expect_refusal(rastrum_set(model, "divider.latency", "fast"), "fast");
    expect_refusal(rastrum_set(model, "draw.width", "8193"), "8192");
    expect_refusal(rastrum_set(model, "draw.cul", "back"), "'draw.cull'");
    expect_refusal(rastrum_set(model, "draw.cull", "\xff"), "draw.cull");
    expect_refusal(rastrum_set(model, NULL, "1"), "NULL");
    expect_refusal(rastrum_count(model, "cycles"), "nothing has run");
    expect_refusal(rastrum_pixel(model, 0, 0), "no frame");
    expect_refusal(rastrum_open(model, "absent.yaml", 0, 0, 0), "absent.yaml");
    expect_refusal(rastrum_open(model, "small.yaml", 0, 9, 0), "found 0x9");
    expect_refusal(rastrum_open(model, "small.yaml", 0, 0, -1), "frames");
    expect_refusal(rastrum_run_frame(model), "no input is open");
    expect_refusal(rastrum_watch(model, "setup.ou"), "'setup.out'");
    expect_refusal(rastrum_field(model, "setup.out", "box.x0", &bit), "not watched");
    OK(rastrum_watch(model, "rop0.operate"));
    expect_refusal(rastrum_field(model, "rop0.operate", "tag.knd", &bit), "'tag.kind'");
    expect_refusal(rastrum_rasterize(model), "only the rasterizer runs");
    cr_expect_eq(rastrum_rasterize(NULL), -1);

    scratch_write_text("half.yaml", "shader.cores: 1\nrop.count: 3\n");
    expect_refusal(rastrum_read_config(model, "half.yaml"), "half.yaml:2");
    OK(rastrum_open(model, "", 16, 16, 0));
    OK(rastrum_run_frame(model));
    OK(rastrum_count(model, "units.shader3.busy"));
    expect_refusal(rastrum_count(model, "cycle"), "'cycles'");
    fclose(stdout);
    fclose(stderr);
    cr_expect_stdout_eq_str("");
    cr_expect_stderr_eq_str("");
}

Test(library, refuses_parameters_that_conflict_until_they_are_mended)
{
    OK(rastrum_set(model, "texture.cache_kb", "1"));
    OK(rastrum_set(model, "texture.cache_ways", "16"));
    OK(rastrum_set(model, "texture.cache_line_bytes", "256"));
    expect_refusal(rastrum_open(model, "small.yaml", 0, 0, 0), "texture.cache_kb=1");
    expect_refusal(rastrum_rasterize(model), "texture.cache_kb=1");
    expect_refusal(rastrum_watch(model, "setup.out"), "texture.cache_kb=1");
    OK(rastrum_set(model, "texture.cache_kb", "4"));
    OK(rastrum_rasterize(model));
}

Test(library, finds_the_presets_from_a_program_elsewhere)
{
    scratch_write_text("preset.c", "#include <rastrum.h>\n"
                                   "int main(void) { rastrum *m = rastrum_new();\n"
                                   "int status = rastrum_read_config(m, \"fpga\");\n"
                                   "rastrum_free(m); return status; }\n");
    succeed("eval cc preset.c $(pkg-config --cflags --libs rastrum) && ./a.out");
}

Test(library, exports_its_headers_names_and_no_others)
{
    const char *declared = succeed(
        "grep -o 'rastrum_[a-z_]*(' \"$(pkg-config --variable includedir rastrum)/rastrum.h\""
        "| tr -d '(' | sort");
    expect_text(declared, "rastrum_new\n");
    succeed("ln -s \"$(pkg-config --variable libdir rastrum)/librastrum.so\" .");
    cr_expect_str_eq(succeed("nm -D --defined-only -j librastrum.so | sort"), declared);
    cr_expect_str_eq(succeed("ldd librastrum.so | sed -n /rastrum_pipeline/p"), "");
    cr_expect_str_eq(succeed("grep DPI-C.*function \"$(pkg-config --variable dpi_package rastrum)\""
                             "| grep -o 'rastrum_[a-z_]*(' | tr -d '(' | sort"),
                     declared);
    cr_expect_str_eq(succeed("pkg-config --modversion rastrum"),
                     scratch_format("%s\n", rastrum_version()));
}

Test(library, links_into_a_c99_program_through_pkg_config)
{
    succeed("eval cc -std=c99 -pedantic -Wall -Werror '\"$EXAMPLES/fragments.c\"' "
            "$(pkg-config --cflags --libs rastrum)");
    cr_expect_str_eq(succeed("./a.out | sort"), "0,0 weights 0.125 0.125\n"
                                                "0,1 weights 0.125 0.375\n"
                                                "0,2 weights 0.125 0.625\n"
                                                "1,0 weights 0.375 0.125\n"
                                                "1,1 weights 0.375 0.375\n"
                                                "2,0 weights 0.625 0.125\n");
}
