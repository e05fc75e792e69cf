/* Timelines of the tiled modes. */
#include "pipeline/tiler/render.h"
#include "tests/timeline/harness.h"

TIMELINE_SUITE(passes);

/* A frame is a clear, three draws and a flush. */
static const run_plan plans[] = {
    {.settings = {{"render.mode", RENDER_TILED}}},
    {.settings = {{"render.mode", RENDER_TILED_DEFERRED}, {"binner.draws", 2}}},
    {.settings = {{"render.mode", RENDER_TILED_DEFERRED}, {"binner.list_kb", 4}}},
};

Test(passes, fill_their_frames_and_hold_all_that_was_counted)
{
    for (size_t p = 0; p < COUNT_OF(plans); p++) {
        const recording r = record(plans[p]);
        const json_t *passes = slices(r, "pass"), *frames = slices(r, "frame");
        const work_statistics total = gpu_totals(r.gpu);
        cycle end = 0;
        for (size_t i = 0; i < json_array_size(passes); i++) {
            cr_expect_eq(argument(json_array_get(passes, i), "first_cycle"), end);
            end += length_of(json_array_get(passes, i));
        }
        cr_expect_eq(end, total.cycles);
        cr_expect_eq(end, gpu_totals(run_plain(plans[p]).gpu).cycles);
        cr_expect_eq(sum_of(passes, "draws"), 6);
        cr_expect_eq(sum_of(passes, "fs_invocations"), total.pipeline.fs_invocations);
        cr_expect_eq(sum_of(passes, "dram_write_bytes"), sum_of(frames, "dram_write_bytes"));
        cr_assert_eq(json_array_size(frames), 2);
        cr_expect_eq(length_of(json_array_get(frames, 0)),
                     g_array_index(r.frames, work_statistics, 0).cycles);
        if (!unit_counter(r, "binner", "overflows"))
            cr_expect_eq(json_array_size(passes), unit_counter(r, "binner", "passes"));
    }
}

Test(passes, a_draw_is_shown_until_it_is_binned_with_all_that_it_came_to)
{
    const recording r = record(plans[0]);
    const json_t *draws = slices(r, "draw"), *passes = slices(r, "pass");
    cr_assert_eq(json_array_size(draws), 6);
    for (guint i = 0; i < 6; i++) {
        const json_t *draw = json_array_get(draws, i), *pass = json_array_get(passes, i / 3);
        const work_statistics *reported = &g_array_index(r.draws, work_statistics, i);
        cr_expect_str_eq(track_of(r, draw), "work being binned");
        cr_expect_str_eq(text_of(pass, "name"), "pass of 3 draws");
        cr_expect_lt(argument(draw, "last_cycle"), argument(pass, "last_cycle"));
        cr_expect_eq(argument(draw, "samples_passed"), reported->pipeline.samples_passed);
        cr_expect_str_eq(text_of(json_object_get(pass, "args"), "bottleneck"),
                         reported->bottleneck);
    }
}

Test(passes, a_window_or_a_limit_may_cut_one)
{
    run_plan window = plans[0], limited = plans[0];
    const cycle frame = g_array_index(run_plain(window).frames, work_statistics, 0).cycles;
    window.from = frame * 3 / 4;
    window.until = limited.cycle_limit = frame * 7 / 4;
    const json_t *passes = slices(record(window), "pass");
    cr_assert_eq(json_array_size(passes), 2);
    cr_expect(argument(json_array_get(passes, 0), "began_earlier") &&
              argument(json_array_get(passes, 1), "unfinished"));

    const recording r = record(limited);
    cr_expect_eq(sum_of(slices(r, "pass"), "vs_invocations"),
                 gpu_totals(r.gpu).pipeline.vs_invocations);
    cr_expect_eq(gpu_totals(r.gpu).pipeline.fragments,
                 unit_counter(r, "scan_converter", "fragments"));
}
