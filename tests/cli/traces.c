/* Saving, trimming and replaying traces, and timing some of the frames. */
#include <sys/resource.h>
#include <sys/wait.h>

#include "tests/cli/harness.h"

CLI_SUITE(traces);

#define SAVE_SMALL "rastrum trace small.yaml --frames 4 -o t.rtrace 2>/dev/null"
#define SHOWCASE "--size 64x48"

Test(traces, a_saved_scene_replays_with_the_same_pictures_and_statistics)
{
    succeed("rastrum trace " SHOWCASE " --frames 2 -o t.rtrace 2>/dev/null && mv t.rtrace t.bin");
    succeed("rastrum run " SHOWCASE " --frames 2 --set rop.count=1 -o scene &&"
            "rastrum run t.bin --set rop.count=1 -o trace &&"
            "cmp {scene,trace}/frame_0000.png && cmp {scene,trace}/frame_0001.png &&"
            "diff <(grep -v '\"input\"' scene/stats.json) <(grep -v '\"input\"' trace/stats.json)");
    succeed("diff <(rastrum shaders " SHOWCASE " --frames 2 --frame 1) "
            "<(rastrum shaders t.bin --frame 1)");
}

Test(traces, trimming_keeps_the_first_frames_even_in_place)
{
    succeed(SAVE_SMALL " && rastrum run t.rtrace --frames 2 -o before &&"
                       "rastrum trace t.rtrace --frames 2 -o t.rtrace 2>/dev/null &&"
                       "rastrum run t.rtrace -o after && diff -r before after");
    const char *listing = succeed("rastrum trace t.rtrace | tr -s ' '");
    expect_text(listing, "t.rtrace: 2 frames, format version 2");
    expect_text(listing, "trace small.yaml --frames 4\n");
    expect_text(listing, "\n 1 64x48 2 6 1 0 0 0\n");
    expect_text(succeed("rastrum trace t.rtrace --frame 1 | tr -s ' '"), "\n 1 triangles 3 1 2 ");
}

Test(traces, options_that_do_not_fit_are_refused_by_name)
{
    succeed(SAVE_SMALL);
    expect_failure(2, "rastrum run t.rtrace --size 8x8", "--size", "is a trace");
    expect_failure(2, "rastrum pixel t.rtrace 0,0 --no-materials", "--no-materials");
    expect_failure(2, "rastrum run t.rtrace --frames 5", "the trace has 4 frames");
    expect_failure(2, "rastrum run t.rtrace --frames 4:", "--frames", "there is no frame 4");
    expect_failure(2, "rastrum pixel t.rtrace 0,0 --frame 4", "there is no frame 4");
    expect_failure(2, "rastrum run t.rtrace --frames 2:1", "ends before it begins");
    expect_failure(2, "rastrum run t.rtrace --frames 1:2:3", "expected FIRST:LAST");
    expect_failure(2, "rastrum run t.rtrace --frames 1:2 --warmup 2", "--warmup");
    expect_failure(2, "rastrum run t.rtrace --frames 1: --wave w.vcd --wave-draw 0:0",
                   "before frame 1");
    expect_failure(2, "rastrum run t.rtrace --frames 1: --wave w.vcd --wave-cycles :5",
                   "begins in cycle");
    expect_failure(2, "rastrum trace t.rtrace --frames 1:2 -o u.rtrace", "begins at frame 0");
    expect_failure(2, "rastrum trace t.rtrace -o small.yaml", "which is no trace");
    expect_failure(2, "cp small.yaml s.rtrace; rastrum run s.rtrace", "not a trace");
    expect_failure(2, ": >e.rtrace; rastrum run e.rtrace", "cut short");
    cr_expect_str_eq(succeed("ls -A"), "e.rtrace\ns.rtrace\nsmall.yaml\nt.rtrace\n");
}

Test(traces, damage_and_full_disks_replace_nothing)
{
    succeed(SAVE_SMALL
            " && rastrum run t.rtrace && cp -r out kept && cp t.rtrace kept.rtrace &&"
            "cp t.rtrace bad.rtrace && printf '\\1\\2\\3' |"
            "dd of=bad.rtrace bs=1 seek=$(($(wc -c <t.rtrace) - 20)) conv=notrunc status=none");
    expect_failure(2, "rastrum run bad.rtrace", "frame 3, command 0", "checksum", "--frames 3");
    expect_failure(2, "rastrum trace bad.rtrace -o t.rtrace", "checksum");
    expect_failure(2, "ulimit -f 4; rastrum trace " SHOWCASE " -o t.rtrace",
                   "t.rtrace: cannot write");
    expect_failure(2, "rastrum trace small.yaml -o /dev/full", "No space left");
    succeed("diff -r out kept && cmp t.rtrace kept.rtrace && ! ls -A | grep rastrum-");
    succeed("rastrum run bad.rtrace --frames 3 && cmp {out,kept}/frame_0002.png");
}

static json_t *statistics_of(const char *options)
{
    succeed(scratch_format("rastrum run small.yaml %s", options));
    return read_json("out/stats.json");
}

/* Each number in `part` is that in `whole` less that in `start`. */
static void expect_difference(const json_t *whole, const json_t *start, const json_t *part)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)part, key, value)
        expect_difference(json_object_get(whole, key), json_object_get(start, key), value);
    cr_expect_eq(json_integer_value(part), json_integer_value(whole) - json_integer_value(start));
}

Test(traces, with_a_full_warmup_the_timed_frames_are_those_of_the_whole_run)
{
    const json_t *start = statistics_of("--frames 2"), *whole = statistics_of("--frames 4");
    succeed("cp -r out whole");
    const json_t *part = statistics_of("--frames 2:3 --warmup 2");
    cr_expect_str_eq(succeed("ls out"), "frame_0002.png\nframe_0003.png\nstats.json\n");
    cr_expect_eq(number(part, "first_cycle"), number(start, "cycles"));
    const char *const sums[] = {"cycles",       "pipeline",      "memory",     "links",
                                "culled_draws", "units.divider", "units.dram0"};
    for (size_t i = 0; i < G_N_ELEMENTS(sums); i++)
        expect_difference(member(whole, sums[i]), member(start, sums[i]), member(part, sums[i]));
    cr_assert_eq(json_array_size(member(part, "draws")), 4);
    for (size_t i = 0; i < 4; i++)
        cr_expect(json_equal(json_array_get(member(part, "draws"), i),
                             json_array_get(member(whole, "draws"), i + 4)));
    expect_text(succeed("rastrum diff out whole --frame 3"), "Frame 3: the pictures are equal");
    expect_text(shell("rastrum diff out whole").out, "equal in 2 of 2 frames");
    succeed("rastrum diff out whole/frame_0003.png");
}

Test(traces, caches_are_cold_unless_warmed_up)
{
    const char *fetched = "memory.clients.vertex.dram_read_bytes";
    const json_int_t cold = number(statistics_of("--frames 1"), fetched);
    cr_assert_gt(cold, 0);
    cr_expect_eq(number(statistics_of("--frames 3:3"), fetched), cold);
    cr_expect_eq(number(statistics_of("--frames 3:3 --warmup 1"), fetched), 0);
}

Test(traces, probes_keep_to_the_timed_frames)
{
    const json_t *stats = statistics_of("--frames 2:2 --timeline t.json --wave w.vcd");
    const json_t *timeline = read_json("t.json");
    cr_expect_eq(number(timeline, "metadata.first_cycle"), number(stats, "first_cycle"));
    cr_expect_eq(number(timeline, "metadata.cycles"), number(stats, "cycles"));
    succeed("rastrum run small.yaml --frames 2:2 --timeline u.json --wave v.vcd --wave-draw 1 "
            "--wave-before 99999 --wave-after 99999 && diff <(sed 1,/enddefinitions/d w.vcd) "
            "<(sed 1,/enddefinitions/d v.vcd) && cmp t.json u.json");
    expect_text(succeed("rastrum pixel small.yaml 32,24 --frames 2:3 --warmup 1"),
                "--frames 2:3 --warmup 1 --no-images");
}

#ifndef __SANITIZE_ADDRESS__ /* which holds freed memory back */
static long peak_kilobytes(const char *arguments)
{
    g_auto(GStrv) argv = g_strsplit(scratch_format("rastrum %s", arguments), " ", -1);
    GPid child;
    cr_assert(
        g_spawn_async(NULL, argv, NULL,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL,
                      NULL, NULL, &child, NULL));
    int status;
    struct rusage usage;
    cr_assert(wait4(child, &status, 0, &usage) == child && status == 0);
    return usage.ru_maxrss;
}

Test(traces, memory_does_not_grow_with_the_frames)
{
    succeed("rastrum trace small.yaml --size 8x8 --frames 12000 -o t.rtrace 2>/dev/null");
    /* By then, zstd's window has been filled once. */
    const long shorter = peak_kilobytes("run t.rtrace --frames 6000 -o a");
    cr_expect_lt(peak_kilobytes("run t.rtrace -o b"), shorter + 700);
}
#endif
