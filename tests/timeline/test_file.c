/* The file's times, names and size. */
#include <errno.h>

#include "sim/timeline/timeline.h"
#include "sim/timeline/warp_log.h"
#include "sim/timeline/work_log.h"
#include "tests/timeline/harness.h"

TIMELINE_SUITE(file);

#define TRIANGLE "positions: [[-1, -1], [1, -1], [0, 1]], shading: unlit"

/* `record` holds each slice's times against its cycles, and against its neighbours. */
Test(file, slices_stay_apart_at_every_clock_frequency)
{
    static const uint32_t frequencies[] = {1, 333, 999, 1001, 1733, 2000, 100000};
    for (size_t i = 0; i < COUNT_OF(frequencies); i++) {
        const recording r =
            record((run_plan){.settings = {{"gpu.clock_mhz", frequencies[i]}, {"memory.ideal", 1}},
                              .from = 1500,
                              .until = 2500});
        cr_expect_eq(json_integer_value(json_object_get(r.metadata, "clock_mhz")), frequencies[i]);
        cr_expect_gt(json_array_size(slices(r, "state")), 500);
    }
}

static const char *name_in_timeline(const char *yaml)
{
    const char *text =
        scratch_format("size: [8, 8]\ncamera: none\ndraws: [{name: \"%s\", " TRIANGLE "}]\n", yaml);
    const recording r = record((run_plan){.scene = text, .until = 100});
    return text_of(json_array_get(slices(r, "draw"), 0), "name");
}

Test(file, names_stay_text)
{
    cr_expect_str_eq(name_in_timeline("\\\"}]} \\\\ %s $end\\n\\t\\e\\x7f é 猫"),
                     "\"}]} \\ %s $end\n\t\033\177 é 猫");
}

Test(file, a_long_name_is_cut_between_characters)
{
    const char *start = scratch_keep(g_strnfill(LONGEST_NAME - 3, 'a'), g_free);
    cr_expect_str_eq(name_in_timeline(scratch_format("%s猫", start)),
                     scratch_format("%s猫", start));
    cr_expect_str_eq(name_in_timeline(scratch_format("%s😀", start)),
                     scratch_format("%s...", start));
}

Test(file, bytes_that_are_not_utf8_are_replaced)
{
    scratch_write_text("a.obj", "o caf\xE9\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
                                "o b\nv 0 0 1\nf 1 2 4\n");
    const recording r = record((run_plan){.scene = "size: [8, 8]\ndraws: [{mesh: a.obj}]\n"});
    const char *name = text_of(json_array_get(slices(r, "draw"), 0), "name");
    cr_expect(g_str_has_suffix(name, "caf\uFFFD"), "%s", name);
}

Test(file, a_full_disk_is_an_error)
{
    const gpu_config config = config_default();
    g_autoptr(gpu) g = gpu_create(&config);
    g_autoptr(timeline) t = timeline_new(g, &config, 0, NEVER);
    FILE *file = fopen("/dev/full", "w");
    cr_expect(!timeline_write(t, file, false));
    cr_expect_eq(errno, ENOSPC);
    fclose(file);
}

static bool has_note(recording r, const char *part)
{
    const json_t *notes = slices(r, "note");
    for (size_t i = 0; i < json_array_size(notes); i++) {
        const char *text = text_of(json_array_get(notes, i), "name");
        if (strstr(text, part) && strstr(text, "--wave-cycles"))
            return true;
    }
    return false;
}

Test(file, a_long_run_is_merged_to_size_and_says_so_and_loses_nothing)
{
    enum { FRAMES = MAX_WORK_SPANS + 600 };
    const char *text =
        scratch_format("size: [4, 4]\nframes: %d\ncamera: none\ndraws: [{" TRIANGLE "}]\n", FRAMES);
    const recording r = record((run_plan){.scene = text, .settings = {{"memory.ideal", 1}}});
    cr_expect_lt(r.file_bytes, 40000000);
    cr_expect(has_note(r, "frames") && has_note(r, "draws") && has_note(r, "warps"));
    cr_expect(has_note(r, "states are left out"));

    const json_t *frames = slices(r, "frame");
    cr_expect_leq(json_array_size(frames), MAX_WORK_SPANS);
    cr_expect_eq(sum_of(frames, "draws"), FRAMES);
    const json_t *draws = slices(r, "draw");
    const json_t *merged = slices(r, "merged");
    cr_expect_leq(json_array_size(slices(r, "oldest")), MAX_WORK_SPANS);
    cr_expect_eq(json_array_size(draws) + sum_of(merged, "draws"), FRAMES);
    const work_statistics totals = gpu_totals(r.gpu);
    cr_expect_eq(sum_of(draws, "fragments") + sum_of(merged, "fragments"),
                 totals.pipeline.fragments);

    const json_t *single = slices(r, "warp");
    const json_t *several = slices(r, "warps");
    cr_expect_leq(json_array_size(single) + json_array_size(several), MAX_WARP_SPANS);
    cr_expect_eq(json_array_size(single) + sum_of(several, "vertex_warps") +
                     sum_of(several, "fragment_warps"),
                 unit_counter(r, "shader", "warps"));
    cr_expect_eq(sum_of(single, "lanes") + sum_of(several, "lanes"),
                 totals.pipeline.vs_invocations + totals.pipeline.fs_invocations);
    const unit_statistics first = gpu_unit(r.gpu, 0);
    cr_expect_float_eq(area(r, first.name, "busy %", 0, NEVER), 100.0 * (double)first.activity.busy,
                       0.000501 * (double)totals.cycles);
}

static void merge_nothing(void *earlier_item, const void *later_item)
{
    (void)earlier_item;
    (void)later_item;
}

Test(file, merging_keeps_every_span_that_is_longer_than_the_grain)
{
    enum { LIMIT = 64, SPANS = 100000, LANES = 3, SLOW = 5000000, SLOW_EVERY = 9973 };
    span_list list = span_list_new(sizeof(span), LIMIT, LANES, merge_nothing);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    cycle now = 0;
    for (uint32_t i = 1; i <= SPANS; i++) {
        const cycle start = now;
        now += i % SLOW_EVERY ? (cycle)g_rand_int_range(random, 1, 20) : SLOW;
        span_list_add(&list, &(span){start, now, start, .count = 1, .lane = i % LANES});
    }
    uint64_t count = 0, slow = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        const span *s = span_list_at(&list, i);
        cr_expect(s->count == 1 || s->end - s->start <= list.grain);
        count += s->count;
        slow += s->count == 1 && s->end - s->start == SLOW;
    }
    cr_expect_leq(list.count, LIMIT);
    cr_expect_eq(count, SPANS);
    cr_expect_eq(slow, SPANS / SLOW_EVERY);
    span_list_clear(&list);
}
