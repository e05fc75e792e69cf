/* stats.json and the pictures. */
#include <png.h>
#include <stdint.h>

#include "tests/cli/harness.h"

CLI_SUITE(statistics);

static const char *const pipeline_keys[] = {
    "pipeline.ia_vertices", "pipeline.ia_primitives",  "pipeline.vs_invocations", "pipeline.quads",
    "pipeline.fragments",   "pipeline.fs_invocations", "pipeline.samples_passed",
};

static json_t *small_run(void)
{
    succeed("rastrum run small.yaml --frames 3");
    return read_json("out/stats.json");
}

static json_int_t sum(const json_t *list, const char *path)
{
    json_int_t total = 0;
    for (size_t i = 0; i < json_array_size(list); i++)
        total += number(json_array_get(list, i), path);
    return total;
}

static void check_work(const json_t *stats, const json_t *work)
{
    member(member(stats, "units"), json_string_value(member(work, "bottleneck")));
    json_int_t read = 0, written = 0;
    const char *name;
    json_t *client;
    json_object_foreach (member(work, "memory.clients"), name, client) {
        read += number(client, "dram_read_bytes");
        written += number(client, "dram_write_bytes");
    }
    cr_expect_eq(number(work, "memory.dram_read_bytes"), read);
    cr_expect_eq(number(work, "memory.dram_write_bytes"), written);
}

Test(statistics, every_unit_accounts_for_every_cycle)
{
    const json_t *stats = small_run();
    cr_expect_eq(number(stats, "format_version"), 1);
    const char *const names[] = {"vertex_fetch", "clipper",        "divider", "culler", "viewport",
                                 "setup",        "scan_converter", "rop0",    "rop1"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        cr_expect_gt(number(member(member(stats, "units"), names[i]), "busy"), 0, "%s", names[i]);
    const char *name;
    json_t *unit;
    json_object_foreach (member(stats, "units"), name, unit)
        cr_expect_eq(number(unit, "busy") + number(unit, "stalled") + number(unit, "starved"),
                     number(stats, "cycles"), "%s", name);
}

Test(statistics, frames_sum_to_the_totals)
{
    const json_t *stats = small_run(), *frames = member(stats, "frames");
    cr_assert_eq(json_array_size(frames), 3);
    const char *const keys[] = {"cycles", "culled_draws", "memory.dram_read_bytes",
                                "memory.dram_write_bytes"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        cr_expect_eq(sum(frames, keys[i]), number(stats, keys[i]), "%s", keys[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(pipeline_keys); i++)
        cr_expect_eq(sum(frames, pipeline_keys[i]), number(stats, pipeline_keys[i]));
    check_work(stats, stats);
    for (int i = 0; i < 3; i++) {
        const json_t *frame = json_array_get(frames, i);
        check_work(stats, frame);
        cr_expect_eq(number(frame, "frame"), i);
        cr_expect_eq(number(frame, "culled_draws"), 1);
    }
}

Test(statistics, draws_sum_to_the_totals)
{
    const json_t *stats = small_run(), *draws = member(stats, "draws");
    cr_assert_eq(json_array_size(draws), 6);
    for (size_t i = 0; i < G_N_ELEMENTS(pipeline_keys); i++) {
        cr_expect_gt(number(stats, pipeline_keys[i]), 0);
        cr_expect_eq(sum(draws, pipeline_keys[i]), number(stats, pipeline_keys[i]));
    }
    /* The rest belongs to the clears and to the ends of frames. */
    cr_expect_leq(sum(draws, "cycles"), number(stats, "cycles"));
    cr_expect_leq(sum(draws, "memory.dram_read_bytes"), number(stats, "memory.dram_read_bytes"));
    for (int i = 0; i < 6; i++) {
        const json_t *draw = json_array_get(draws, i);
        check_work(stats, draw);
        cr_expect_eq(number(draw, "frame"), i / 2);
        cr_expect_eq(number(draw, "index"), i % 2);
        cr_expect_eq(number(draw, "pipeline.ia_vertices"), 3);
    }
}

Test(statistics, a_name_stays_text)
{
    scratch_write_text("named.yaml",
                       "draws: [{name: \"a\\\"\\\\\\n%s 그림\", positions: [[0, 0, 0]],"
                       " topology: points}]");
    succeed("rastrum run named.yaml --size 8x8");
    const json_t *draw = json_array_get(member(read_json("out/stats.json"), "draws"), 0);
    expect_text(json_string_value(member(draw, "name")), "a\"\\\n%s 그림");
}

Test(statistics, writing_images_changes_no_figure)
{
    succeed("rastrum run small.yaml --frames 3 -o with");
    succeed("rastrum run small.yaml --frames 3 -o without --no-images");
    succeed("cmp with/stats.json without/stats.json");
    cr_expect_str_eq(succeed("ls -A without"), "stats.json\n");
}

Test(statistics, pictures_are_rgba_from_the_top_down)
{
    enum { WIDTH = 5, HEIGHT = 4 };
    scratch_write_text("top.yaml", "camera: none\nclear: {color: [0, 0, 1, 0.2]}\n"
                                   "draws: [{positions: [[-9, 0, 0], [9, 0, 0], [0, 9, 0]],"
                                   " shading: unlit, color: [1, 0.4, 0, 1]}]");
    succeed("rastrum run top.yaml --size 5x4");
    png_image image = {.version = PNG_IMAGE_VERSION};
    cr_assert(png_image_begin_read_from_file(&image, "out/frame_0000.png"));
    cr_assert(image.width == WIDTH && image.height == HEIGHT && image.format == PNG_FORMAT_RGBA);
    uint8_t pixels[WIDTH * HEIGHT][4];
    cr_assert(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    const uint8_t top[] = {255, 102, 0, 255}, bottom[] = {0, 0, 255, 51};
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        cr_expect_arr_eq(pixels[i], i < WIDTH * HEIGHT / 2 ? top : bottom, 4, "pixel %d", i);
}

Test(statistics, both_instruction_sets_give_the_same_pictures_and_cycles)
{
#define BASELINE "GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2 "
#define USES_AVX2 "LD_TRACE_LOADED_OBJECTS=1 rastrum | grep -c x86-64-v3/librastrum"
    if (shell(USES_AVX2).status != 0)
        cr_skip("this host runs only the baseline");
    cr_assert_str_eq(shell(BASELINE USES_AVX2).out, "0\n");
    succeed("for scene in '' \"$SOURCE_DIR\"/traces/*.yaml; do"
            "  run=(rastrum run ${scene:+\"$scene\"} --size 160x120 --frames 2);"
            "  \"${run[@]}\" -o avx2 && " BASELINE "\"${run[@]}\" -o baseline &&"
            "  diff -rq avx2 baseline || exit; done");
}
