/* rastrum diff: runs, their counters, and the way on to the pixel command. */
#include <string.h>

#include "tests/cli/harness.h"
#include "tests/cli/png_files.h"

CLI_SUITE(diff_runs);

#define DRAW(index, name, cycles, fragments)                                             \
    "{\"frame\": 0, \"index\": " #index ", \"name\": \"" name "\", \"cycles\": " #cycles \
    ", \"pipeline\": {\"fragments\": " #fragments "}}"

static void write_stats(const char *path, const char *members, const char *draws)
{
    scratch_write_text(path,
                       scratch_format("{\"format_version\": 1, \"input\": null, \"width\": 4, "
                                      "\"height\": 4, \"materials\": true, %s,\n"
                                      "\"frames\": [{\"frame\": 0, \"cycles\": 1}],\n"
                                      "\"draws\": [%s]}\n",
                                      members, draws));
}

static void write_known_pair(void)
{
    g_autofree char *draws_a =
        g_strjoin(",", DRAW(0, "gone", 5, 1), DRAW(1, "twin", 100, 1), DRAW(2, "twin", 400, 1),
                  DRAW(3, "same", 9, 1), DRAW(4, "\\u001b", 10, 8), NULL);
    g_autofree char *draws_b = g_strjoin(",", DRAW(0, "twin", 110, 1), DRAW(1, "twin", 200, 1),
                                         DRAW(2, "same", 9, 1), DRAW(3, "\\u001b", 10, 6), NULL);
    write_stats("a.json",
                "\"cycles\": 2000, \"bottleneck\": \"rop0\", \"memory\": {\"dram_read_bytes\": 0},"
                "\"units\": {\"rop0\": {\"busy\": 800, \"quads\": 7}, \"old\": {\"busy\": 1}},"
                "\"config\": {\"rop\": {\"count\": 1, \"latency\": 4}}",
                draws_a);
    write_stats(
        "b.json",
        "\"cycles\": 1500, \"bottleneck\": \"memory\", \"memory\": {\"dram_read_bytes\": 64},"
        "\"units\": {\"rop0\": {\"busy\": 900, \"quads\": 7, \"new\": 3}, \"rop1\": {}},"
        "\"config\": {\"rop\": {\"count\": 2, \"latency\": 4}}",
        draws_b);
}

Test(diff_runs, the_table_of_a_known_pair)
{
    write_known_pair();
    cr_expect_str_eq(succeed("rastrum diff a.json b.json --no-images | tr -s ' ' | tail -n +4"),
                     "Settings A B\n"
                     " rop.count 1 2\n"
                     "\n"
                     "Counters of the whole runs A B change\n"
                     " cycles 2,000 1,500 -25.0%\n"
                     " bottleneck rop0 memory\n"
                     " memory.dram_read_bytes 0 64\n"
                     " units.rop0.busy 800 900 +12.5%\n"
                     " units.rop0.new - 3\n"
                     " Units only in A: old\n"
                     " Units only in B: rop1\n"
                     "\n"
                     "Cycles of draws: 4 of 5 changed A B change\n"
                     " frame 0, draw 0 (gone), only in A 5 -\n"
                     " frame 0, draw 4 (\\x1b), B's 3 10 10\n"
                     " fragments 8 6 -25.0%\n"
                     " frame 0, draw 2 (twin), B's 1 400 200 -50.0%\n"
                     " frame 0, draw 1 (twin), B's 0 100 110 +10.0%\n"
                     "\n"
                     "Only the counters were compared.\n");
}

Test(diff_runs, the_json_of_a_known_pair)
{
    write_known_pair();
    const char *text = succeed("rastrum diff a.json b.json --no-images --json | tee r.json");
    cr_expect_eq(json_array_size(member(read_json("r.json"), "draws")), 4);
    expect_text(text, "\"verdict\": \"pictures_ignored\"");
    expect_text(text, "{\"name\": \"bottleneck\", \"values\": [\"rop0\", \"memory\"]}");
    expect_text(text, "{\"name\": \"units.rop0.new\", \"values\": [null, 3]}");
    expect_text(text, "\"name\": \"gone\", \"index\": [0, null]");
    expect_text(text,
                "{\"frame\": 0, \"name\": \"twin\", \"index\": [2, 1], \"cycles\": [400, 200]}");
}

Test(diff_runs, thousands_of_draws_take_a_few_lines)
{
    for (int side = 0; side < 2; side++) {
        g_autoptr(GString) draws = g_string_new(NULL);
        for (int i = 0; i < 5000; i++)
            g_string_append_printf(draws, "%s{\"frame\": 0, \"index\": %d, \"cycles\": %d}",
                                   i ? "," : "", i, 10000 + side * i);
        write_stats(side ? "b.json" : "a.json", "\"cycles\": 1, \"units\": {}, \"config\": {}",
                    draws->str);
    }
    const char *report = succeed("rastrum diff a.json b.json --no-images | tr -s ' '");
    expect_text(report, "4,999 of 5,000 changed A B change\n frame 0, draw 4999 10,000 14,999");
    expect_text(report, "And 4,994 more");
    cr_expect_lt(strlen(report), 1000);
}

Test(diff_runs, another_gpu_changes_counters_and_no_pixel)
{
    succeed("rastrum run small.yaml --frames 2 -o a");
    succeed("rastrum run small.yaml --frames 2 -o b --set rop.count=1 --set l2.latency=999");
    expect_text(succeed("rastrum diff a a/stats.json"), "The runs' counters are equal.");
    const char *report = succeed("rastrum diff a/ b | tr -s ' ' | tr -d ,");
    expect_text(report,
                scratch_format("\n cycles %lld %lld +", number(read_json("a/stats.json"), "cycles"),
                               number(read_json("b/stats.json"), "cycles")));
    expect_text(report, "\n rop.count 2 1\n");
    expect_text(report, "Units only in A: rop1\n");
    expect_text(report, "Cycles of frames: 2 of 2 changed");
    expect_text(report, "The pictures are equal in 2 of 2 frames.");
    cr_expect_null(strstr(succeed("rastrum diff a b --frame 1"), "frame 0"));
}

Test(diff_runs, a_run_meets_a_png_in_either_order)
{
    succeed("rastrum run small.yaml --frames 2 -o a; cp a/frame_0001.png one.png");
    succeed("rastrum diff a one.png --frame 1 && rastrum diff one.png a --frame 1");
    expect_failure(1, "rastrum diff a one.png", "the pictures differ");
    expect_failure(2, "rastrum diff one.png a --frame 2", "a: there is no frame 2", "2 frames");
}

static void spoil_pixel(const char *path, uint32_t x, uint32_t y)
{
    const test_image image = load_png(path);
    image_pixel(image, x, y)[0] ^= 128;
    save_png(path, image, PLAIN_RGBA);
}

Test(diff_runs, the_pixel_command_repeats_the_run)
{
    succeed(
        "cp small.yaml \"it's.yaml\"; rastrum run \"it's.yaml\" --frames 3 --size 40x30 "
        "--no-materials --set vertex_fetch.reuse=lru --set early_z.enabled=false -o a; cp -r a b");
    spoil_pixel("b/frame_0001.png", 20, 15);
    spoil_pixel("b/frame_0002.png", 1, 1);
    const outcome result = shell("rastrum diff a b");
    expect_text(result.out,
                "\n   rastrum pixel 'it'\\''s.yaml' --size 40x30 --frames 3 --no-materials "
                "--set vertex_fetch.reuse=lru --set early_z.enabled=false "
                "20,15 --frame 1\nB  RGBA");
    cr_expect_str_eq(succeed("ls diff"), "diff_0001.png\ndiff_0002.png\n");
    expect_text(shell("cd a; rastrum diff . ../b").out, "it's.yaml is not here");
    expect_text(shell("touch -d tomorrow it*; rastrum diff a b").out, "modified after the run");
    expect_text(shell("touch -d yesterday it*; sed -i 's/\"lru\"/\"new\"/' a/stats.json;"
                      "rastrum diff a b")
                    .out,
                "does not accept");
}

Test(diff_runs, the_runs_stay_untouched_even_as_the_output_folder)
{
    succeed("rastrum run small.yaml --frames 2 -o a; cp -r a b");
    spoil_pixel("b/frame_0001.png", 0, 0);
    const char *before = succeed("cksum a/* b/*");
    expect_failure(1, "rastrum diff a b -o a", "differ");
    succeed("test -f a/diff_0001.png && rastrum diff a a -o a");
    cr_expect_str_eq(succeed("cksum a/* b/*"), before);
}

Test(diff_runs, frame_counts_and_sizes_are_checked)
{
    succeed("rastrum run small.yaml -o a; rastrum run small.yaml --frames 2 -o b;"
            "rastrum run small.yaml --size 8x8 -o c");
    expect_failure(1, "rastrum diff a b", "how many frames");
    succeed("rastrum diff a b --frame 0");
    expect_failure(1, "rastrum diff a c", "differ in size");
    succeed("cp c/frame_0000.png a; rm b/frame_0000.png");
    expect_failure(2, "rastrum diff a a", "a/frame_0000.png", "8 x 8", "64 x 48");
    expect_failure(2, "rastrum diff b b", "b/frame_0000.png: missing");
}

Test(diff_runs, absent_pictures_never_pass_for_equal_ones)
{
    succeed("rastrum run small.yaml -o a; rastrum run small.yaml --no-images -o b");
    const outcome result = shell("rastrum diff a b");
    cr_expect_eq(result.status, 2);
    expect_text(result.out, "The runs' counters are equal.");
    expect_text(result.out, "B has no pictures");
    expect_text(result.err, "b: no picture to compare; --no-images");
    succeed("rastrum diff a b --no-images");
    expect_failure(2, "cp a/stats.json a/old.json; rastrum diff a/old.json a", "no picture");
}

Test(diff_runs, a_partial_run_is_called_so)
{
    succeed("rastrum run small.yaml --frames 2 -o a");
    const json_int_t cycles = number(read_json("a/stats.json"), "cycles");
    shell("rastrum run small.yaml --frames 7 -o b --max-cycles %lld", cycles - 1);
    const outcome result = shell("rastrum diff a b");
    cr_expect_eq(result.status, 1);
    expect_text(result.out, "B  b: a partial run");
    expect_text(result.out, "It stopped in frame 1");
    succeed("rastrum diff a b --frame 0");
    expect_failure(2, "rastrum diff a b --frame 1", "b: no picture");
    succeed("rastrum diff a a/frame_0001.png && cp a/frame_0001.png other.png");
    expect_text(shell("rastrum diff b other.png").out, " --frames 7");
}

Test(diff_runs, statistics_read_the_same_however_they_are_laid_out)
{
    succeed("rastrum run small.yaml --frames 2 -o a; cp -r a b");
    const size_t layouts[] = {JSON_COMPACT, JSON_INDENT(4) | JSON_SORT_KEYS};
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        json_dump_file(read_json("a/stats.json"), "b/stats.json", layouts[i]);
        succeed("sed -i '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/' b/stats.json");
        cr_expect_str_eq(succeed("rastrum diff a b | tail -n +3"),
                         succeed("rastrum diff a a | tail -n +3"));
    }
}

Test(diff_runs, statistics_cut_anywhere_are_refused)
{
    write_known_pair();
    const json_int_t size = g_ascii_strtoll(succeed("wc -c < a.json"), NULL, 10);
    for (json_int_t length = 1; length < size - 1; length += 13)
        expect_failure(
            2, scratch_format("head -c %lld a.json > c.json; rastrum diff c.json a.json", length),
            "c.json:", "cut short");
}

Test(diff_runs, foreign_and_damaged_statistics_are_named)
{
    write_known_pair();
    static const char *const cases[][2] = {
        {"s/\"format_version\": 1/\"format_version\": 2/; s/\"index\"/\"id\"/",
         "format_version is 2"},
        {"s/format_version/version/", "not a run's stats.json"},
        {"s/\"units\"/\"parts\"/", "'units' is missing"},
        {"s/\"width\": 4/\"width\": 9000/", "'width'"},
        {"s/\"frame\": 0, \"cycles\"/\"frame\": 1, \"cycles\"/", "c.json:2: frames: expected"},
        {"s/\"cycles\": 400/\"cycles\": -400/", "c.json:3: draws: expected"},
        {"s/\"height\"/\"width\"/", "'width' is given twice"},
        {"s/}}, *\"config\"/}} \"config\"/", "c.json:1: expected ',' or '}'"},
        {"1s/^/[/", "expected a JSON object"},
        {"$s/$/{}/", "expected the end of the file"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        scratch_write_text("edit.sed", cases[i][0]);
        expect_failure(2, "sed -f edit.sed a.json > c.json; rastrum diff a.json c.json --no-images",
                       "c.json", cases[i][1]);
    }
}
