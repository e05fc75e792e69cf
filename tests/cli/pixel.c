#include "sim/model/picture.h"
#include "tests/cli/pixel_harness.h"

CLI_SUITE(pixel);

#define PLAIN_SCENE "size: [16, 16]\ncamera: none\ndraws:\n- shading: unlit\n"
#define HALF "  positions: [[-1, -1], [1, -1], [-1, 1]]\n"

static void expect_color_of_picture(const json_t *history, const char *path)
{
    g_autoptr(picture) p = picture_load(path, NULL);
    const uint8_t *c = p->pixels + 4 * (number(history, "y") * p->width + number(history, "x"));
    expect_json(history, "color", scratch_format("[%d, %d, %d, %d]", c[0], c[1], c[2], c[3]));
}

static void expect_lines_to_fit(const char *text, size_t most_lines)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    cr_expect_leq(g_strv_length(lines), most_lines);
    for (char **line = lines; *line; line++)
        cr_expect(strlen(*line) <= 90 || strstr(*line, "rastrum run"), "too long: %s", *line);
}

Test(pixel, one_operand_means_the_built_in_scene)
{
    succeed("rastrum run --size 64x48");
    expect_color_of_picture(ask_pixel("32,30 --size 64x48"), "out/frame_0000.png");
    const json_t *both = ask_pixel("32,30 --size 64x48 --triangle 0:0");
    cr_expect(json_array_size(member(both, "fragments")) && member(both, "triangle"));
}

/* The camera frames itself, so the number of frames changes each picture. */
Test(pixel, a_frame_past_the_scenes_own_is_the_last_of_a_longer_run)
{
    scratch_write_text("s.yaml", "size: [32, 32]\n"
                                 "draws: [{shape: cube, scale: [3, 1, 1], spin: {roll: 30}}]\n");
    succeed("rastrum run s.yaml --frames 4");
    const json_t *history = ask_pixel("s.yaml 16,9 --frame 3");
    expect_color_of_picture(history, "out/frame_0003.png");
    expect_text(text_at(history, "wave_command"), "--frames 4");
    const json_t *stats = read_json("out/stats.json");
    const json_int_t end = number(stats, "cycles");
    const json_int_t cycle = number(json_array_get(member(history, "fragments"), 0), "cycles.rop");
    cr_expect(cycle < end &&
              cycle > end - number(json_array_get(member(stats, "frames"), 3), "cycles"));
    expect_failure(2, "rastrum pixel s.yaml 1,1 --frames 3 --frame 3", "has 3 frames");
}

/* Each adds 1/255 to red, and up to eight copies of the quad share a run, and so a cycle. */
Test(pixel, thousands_of_fragments_stay_exact_and_readable)
{
    g_autoptr(GString) scene = g_string_new(
        PLAIN_SCENE "  positions: [[0, 0], [0.2, 0], [0, 0.2]]\n  color: [0.004, 0, 0, 0]\n"
                    "  blend: add\n  depth_test: lequal\n  alpha_cutoff: 0\n  indices: [");
    for (int i = 0; i < 3000; i++)
        g_string_append(scene, "0, 1, 2, ");
    scratch_write_text("s.yaml", g_string_append(scene, "]\n")->str);
    const json_t *fragments = member(ask_pixel("s.yaml 8,7"), "fragments");
    cr_assert_eq(json_array_size(fragments), 3000);
    size_t shared_cycles = 0;
    for (size_t i = 1; i < 3000; i++) {
        const json_t *f = json_array_get(fragments, i);
        cr_assert_eq(element(member(f, "color_before"), 0), MIN(i, 255));
        cr_assert_eq(element(member(f, "color_after"), 0), MIN(i + 1, 255));
        shared_cycles +=
            number(f, "cycles.rop") == number(json_array_get(fragments, i - 1), "cycles.rop");
    }
    cr_expect_gt(shared_cycles, 2000);
    const char *text = succeed("rastrum pixel s.yaml 8,7");
    expect_text(text, "2,988 more: 2,988 written");
    expect_lines_to_fit(text, 200);
}

Test(pixel, a_shader_that_sets_depth_and_gives_no_number)
{
    scratch_write_text("s.yaml", "size: [16, 16]\ncamera: none\ndraws:\n- fragment_shader: |\n"
                                 "    FRAG\n    DCL OUT[0], COLOR\n    DCL OUT[1], POSITION\n"
                                 "    IMM[0] FLT32 {0.0, 1.0, -1.0, 0.2}\n"
                                 "    DIV OUT[0], IMM[0].xyzy, IMM[0].xxxy\n"
                                 "    MOV OUT[1].z, IMM[0].wwww\n    END\n" HALF);
    const json_t *f = json_array_get(member(ask_pixel("s.yaml 2,9"), "fragments"), 0);
    expect_json(f, "shader_output", "['nan', 'inf', '-inf', 1]");
    expect_json(f, "color_after", "[0, 255, 0, 255]");
    expect_json(f, "depth_test.stage", "'late'");
    cr_expect_float_eq(json_number_value(member(f, "depth_test.after")), 0.2, 1e-7);
    cr_expect_float_eq(json_number_value(member(f, "interpolated_depth")), 0.5, 1e-7);
}

/* Pixel 4,4 is a helper lane of the quad that covers 4,5. */
Test(pixel, an_empty_pixel_shows_the_clear_and_what_was_dropped_over_it)
{
    scratch_write_text("s.yaml", PLAIN_SCENE HALF
                       "- {name: wall, positions: [[-3, -1], [0, 3], [3, -1]]}\n"
                       "- {positions: [[-3, -1], [3, -1], [0, 3]], scissor: [0, 0, 2, 2]}\n"
                       "clear: {color: [1, 0, 0.2], depth: 1, stencil: 7}\n");
    const json_t *history = ask_pixel("s.yaml 4,4");
    expect_json(history, "fragments", "[]");
    expect_json(history, "color", "[255, 0, 51, 255]");
    expect_json(json_array_get(member(history, "clears"), 0), "stencil", "7");
    const char *text = succeed("rastrum pixel s.yaml 4,4");
    expect_text(text, "No fragment");
    expect_text(text, "draw 1 \"wall\", triangle 0: culled, as it faces back");
    expect_text(text, "triangle 0: the pixel is outside the scissor");
    expect_text(succeed("rastrum pixel small.yaml 0,0"), "Frustum culling left out 1");
}

Test(pixel, the_text_tells_each_step)
{
    scratch_write_text("s.yaml", PLAIN_SCENE HALF
                       "  color: [1, 0, 0, 0.6]\n  blend: alpha\n"
                       "  stencil: {pass: replace, reference: 5}\n- shading: unlit\n" HALF);
    const char *text = succeed("rastrum pixel s.yaml 2,9");
    expect_text(text, "Pixel 2,9 of frame 0 is 153 0 0 194");
    expect_text(text, "passed early test 'always': reference 5, stored 0; leaves 5");
    expect_text(text, "src * src.a + dst * (1 - src.a), with src 255 0 0 153");
    expect_text(text, "0 0 0 255 -> 153 0 0 194");
    expect_text(text, "REJECTED by hiz: its whole tile fails test 'less'");
    expect_lines_to_fit(text, 45);
    expect_text(succeed("rastrum pixel s.yaml 2,9 --set hiz.enabled=false"),
                "FAILED early test 'less'");
}

Test(pixel, a_triangle_behind_the_clear_is_dropped_by_hiz)
{
    scratch_write_text("s.yaml", "clear: {depth: 0}\n" PLAIN_SCENE HALF);
    const json_t *hidden = member(ask_pixel("s.yaml 2,9 --triangle 0:0"), "triangle");
    cr_expect_str_eq(text_at(hidden, "fate"), "fragments_failed");
    cr_expect_str_eq(text_at(hidden, "dropped_by"), "hiz");
}

Test(pixel, names_stay_text)
{
    scratch_write_text("s.yaml",
                       PLAIN_SCENE HALF "  name: \"a\\\"%s\\e[2J\\n\u00e9 $end, and more\"\n");
    const json_t *f = json_array_get(member(ask_pixel("s.yaml 2,9"), "fragments"), 0);
    cr_expect_str_eq(text_at(f, "name"), "a\"%s\033[2J\n\u00e9 $end, and more");
    const char *text = succeed("rastrum pixel s.yaml 2,9; rastrum pixel s.yaml --triangle 0:0");
    expect_text(text, "a\"%s\\x1b[2J\\x0a\u00e9 $end");
    cr_expect(!strchr(text, '\033') && g_utf8_validate(text, -1, NULL));
}

Test(pixel, its_waveform_command_runs_and_spares_earlier_results)
{
    succeed("mv small.yaml \"it's.yaml\" && rastrum run it*.yaml && cksum out/* > before");
    const json_t *history = ask_pixel("it*.yaml 32,24 --set rop.count=4");
    succeed(text_at(history, "wave_command"));
    succeed("cksum out/frame* out/stats.json | cmp - before");
    succeed(
        scratch_format("gtkwave() { test -s \"$1\"; }; %s", text_at(history, "viewer_command")));
    expect_text(text_at(history, "wave_command"), "rop.count=4");
    const json_t *window = member(history, "wave_cycles"),
                 *fragments = member(history, "fragments");
    cr_expect_lt(element(window, 0), number(json_array_get(fragments, 0), "cycles.vertex_fetch"));
    cr_expect_gt(element(window, 1), number(json_array_get(fragments, 1), "cycles.commit"));
}

Test(pixel, bad_pixels_are_refused)
{
    static const char *const malformed[] = {"3",    "3,",  "3,4,5",       "1.5,2",
                                            "3,-4", "a,b", "1,4294967296"};
    for (size_t i = 0; i < G_N_ELEMENTS(malformed); i++)
        expect_failure(2, scratch_format("rastrum pixel small.yaml %s", malformed[i]), "X,Y",
                       malformed[i]);
    expect_failure(2, "rastrum pixel", "name a pixel");
    expect_failure(2, "rastrum pixel small.yaml", "X,Y", "small.yaml");
    expect_failure(2, "rastrum pixel 1.5,2 --triangle 0:0", "X,Y");
    expect_failure(2, "rastrum pixel small.yaml 64,0", "outside the 64x48 picture", "63,47");
    expect_failure(2, "rastrum pixel small.yaml 0,48", "outside");
    expect_failure(2, "rastrum pixel missing.yaml 0,0", "missing.yaml");
}

Test(pixel, a_cycle_limit_ends_it_with_a_fragment_in_flight)
{
    const json_t *f = json_array_get(member(ask_pixel("small.yaml 32,24"), "fragments"), 0);
    expect_failure(3,
                   scratch_format("rastrum pixel small.yaml 32,24 --max-cycles %lld",
                                  number(f, "cycles.shader")),
                   "limit");
    expect_failure(3, "rastrum pixel small.yaml 32,24 --frame 5 --max-cycles 9", "in frame 0");
}
