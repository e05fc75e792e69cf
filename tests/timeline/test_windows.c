/* Windows and partial runs show what the whole run's timeline has in their cycles. */
#include "tests/timeline/harness.h"

TIMELINE_SUITE(windows);

static int by_text(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* A sorted line for each slice, as it should be once it is cut to the window. Lanes may differ. */
static const char *describe(const json_t *some_slices, cycle from, cycle until)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_null_terminated(1, g_free, true);
    size_t i;
    const json_t *slice;
    json_array_foreach (some_slices, i, slice) {
        const cycle first = argument(slice, "first_cycle");
        const cycle last = argument(slice, "last_cycle");
        if (last < from || first >= until)
            continue;
        const bool has_marks = !g_str_equal(text_of(slice, "cat"), "state");
        g_ptr_array_add(
            lines, g_strdup_printf(
                       "%s %lu:%lu frame %lu draw %lu lanes %lu earlier %d unfinished %d",
                       text_of(slice, "name"), later(first, from), earlier(last, until - 1),
                       argument(slice, "frame"), argument(slice, "draw"), argument(slice, "lanes"),
                       has_marks && (first < from || argument(slice, "began_earlier")),
                       has_marks && (last >= until || argument(slice, "unfinished"))));
    }
    g_ptr_array_sort(lines, by_text);
    return scratch_keep(g_strjoinv("\n", (char **)lines->pdata), g_free);
}

static void expect_part(recording whole, recording part, cycle from, cycle until)
{
    static const char *const categories[] = {"frame", "clear", "draw", "flush", "warp", "state"};
    for (size_t i = 0; i < COUNT_OF(categories); i++)
        cr_assert_str_eq(describe(slices(part, categories[i]), 0, NEVER),
                         describe(slices(whole, categories[i]), from, until),
                         "%s in cycles %lu to before %lu", categories[i], from, until);
}

Test(windows, random_ones_equal_the_whole_cut_to_size)
{
    const recording whole = record((run_plan){0});
    const int32_t cycles = (int32_t)gpu_totals(whole.gpu).cycles;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    uint64_t cut_warps = 0;
    for (int i = 0; i < 16; i++) {
        const cycle from = (cycle)g_rand_int_range(random, 0, cycles);
        const cycle until = from + (cycle)g_rand_int_range(random, 1, i % 2 ? 4 : 300);
        const recording part = record((run_plan){.from = from, .until = until});
        expect_part(whole, part, from, until);
        cut_warps += sum_of(slices(part, "warp"), "began_earlier");
    }
    cr_expect_gt(cut_warps, 0);
}

Test(windows, may_begin_and_end_at_any_slices_edge)
{
    static const char *const categories[] = {"frame", "draw", "warp"};
    const recording whole = record((run_plan){0});
    for (size_t i = 0; i < COUNT_OF(categories) * 2; i++) {
        const cycle edge = argument(json_array_get(slices(whole, categories[i / 2]), 1),
                                    i % 2 ? "last_cycle" : "first_cycle");
        for (cycle from = edge - 1; from <= edge + 1; from++)
            expect_part(whole, record((run_plan){.from = from, .until = from + 1}), from, from + 1);
    }
}

Test(windows, one_that_is_a_frame_has_its_statistics)
{
    const json_t *frame = json_array_get(slices(record((run_plan){0}), "frame"), 1);
    const json_t *frames =
        slices(record((run_plan){.from = argument(frame, "first_cycle")}), "frame");
    cr_assert_eq(json_array_size(frames), 1);
    cr_expect(json_equal(json_object_get(json_array_get(frames, 0), "args"),
                         json_object_get(frame, "args")));
}

/* Both channels have a backlog, and each moves two bytes in a clock of two cycles. */
Test(windows, busy_channels_move_their_width_in_every_cycle)
{
    const recording r = record((run_plan){
        .settings = {{"dram.tck_ps", 2000}, {"dram.bus_bits", 8}, {"l2.write_policy", 1}},
        .from = 700,
        .until = 900});
    cr_assert_eq(area(r, "dram1", "busy %", 700, 900), 100 * 200);
    for (cycle now = 700; now < 900; now++)
        cr_expect_eq(area(r, "all", "read", now, now + 1) + area(r, "all", "write", now, now + 1),
                     2, "in cycle %lu", now);
}

Test(windows, a_partial_run_says_so_and_shows_what_was_unfinished)
{
    const recording whole = record((run_plan){0});
    const cycle limit = argument(json_array_get(slices(whole, "warp"), 3), "last_cycle");
    const recording part = record((run_plan){.cycle_limit = limit});
    expect_part(whole, part, 0, limit);
    cr_expect_gt(sum_of(slices(part, "warp"), "unfinished"), 0);
    cr_expect_gt(sum_of(slices(part, "draw"), "unfinished"), 0);
    cr_expect(json_is_true(json_object_get(part.metadata, "partial")));
    cr_expect(json_is_false(json_object_get(whole.metadata, "partial")));
    cr_expect(
        g_str_has_prefix(text_of(json_array_get(slices(part, "note"), 0), "name"), "Partial"));
}

Test(windows, one_after_the_runs_end_says_that_it_is_empty)
{
    const cycle cycles = gpu_totals(run_plain((run_plan){0}).gpu).cycles;
    const cycle starts[] = {cycles, cycles + 1, cycles + 100000, NEVER - 1};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        const recording r = record((run_plan){.from = starts[i]});
        cr_expect_eq(json_array_size(slices(r, "frame")), 0);
        cr_expect(g_str_has_prefix(text_of(json_array_get(slices(r, "note"), 0), "name"), "Empty"));
    }
}
