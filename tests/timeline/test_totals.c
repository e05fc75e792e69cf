/* A whole run's timeline adds up to what the GPU counted. */
#include "pipeline/activity.h"
#include "pipeline/kernel/monitor.h"
#include "sim/report/ports.h"
#include "sim/report/run_record.h"
#include "tests/timeline/harness.h"

TIMELINE_SUITE(totals);

static const run_plan plans[] = {
    {0},
    {.settings = {{"shader.cores", 64}, {"rop.count", 16}, {"shader.warps", 64}}},
    {.settings = {{"shader.cores", 1}, {"shader.warps", 1}, {"dram.tck_ps", 4567}}},
    {.settings = {{"command_processor.draws_in_flight", 1},
                  {"command_processor.command_cycles", 1},
                  {"memory.ideal", 1}}},
};

#define FOR_EACH_PLAN(plan) \
    for (const run_plan *plan = plans; plan < plans + COUNT_OF(plans); plan++)

/* Graphs have three decimals. */
static void expect_area(recording r, const char *graph, const char *line, uint64_t expected)
{
    const cycle cycles = gpu_totals(r.gpu).cycles;
    cr_expect_float_eq(area(r, graph, line, 0, cycles), (double)expected, 0.000501 * (double)cycles,
                       "%s %s", graph, line);
}

static void expect_counters(const json_t *slice, const work_statistics *work)
{
#define EXPECT_COUNTER(name, meaning) cr_expect_eq(argument(slice, #name), work->pipeline.name);
    PIPELINE_COUNTERS(EXPECT_COUNTER)
    cr_expect_eq(argument(slice, "dram_read_bytes"), total_traffic(work).read_bytes);
    cr_expect_eq(argument(slice, "dram_write_bytes"), total_traffic(work).write_bytes);
    cr_expect_str_eq(text_of(json_object_get(slice, "args"), "bottleneck"), work->bottleneck);
}

Test(totals, frames_follow_one_another_with_their_statistics)
{
    FOR_EACH_PLAN(plan)
    {
        const recording r = record(*plan);
        const json_t *frames = slices(r, "frame");
        cr_assert_eq(json_array_size(frames), 2);
        cycle start = 0;
        for (guint i = 0; i < 2; i++) {
            const json_t *frame = json_array_get(frames, i);
            const work_statistics *reported = &g_array_index(r.frames, work_statistics, i);
            cr_expect_eq(argument(frame, "frame"), i);
            cr_expect_eq(argument(frame, "first_cycle"), start);
            cr_expect_eq(length_of(frame), reported->cycles);
            expect_counters(frame, reported);
            start += reported->cycles;
        }
        cr_expect_eq(sum_of(frames, "unfinished") + sum_of(frames, "began_earlier"), 0);
    }
}

Test(totals, each_draw_has_its_name_number_and_statistics)
{
    static const char *const names[] = {"ball", "box", "glass"};
    FOR_EACH_PLAN(plan)
    {
        const recording r = record(*plan);
        const json_t *draws = slices(r, "draw");
        const json_t *oldest = slices(r, "oldest");
        cr_assert_eq(json_array_size(draws), 6);
        cr_expect_eq(json_array_size(slices(r, "clear")), unit_counter(r, "command", "clears"));
        cr_expect_eq(json_array_size(slices(r, "flush")), unit_counter(r, "command", "flushes"));
        for (guint i = 0; i < 6; i++) {
            const json_t *draw = json_array_get(draws, i);
            const work_statistics *reported = &g_array_index(r.draws, work_statistics, i);
            cr_expect_str_eq(text_of(draw, "name"), names[i % 3]);
            cr_expect_eq(argument(draw, "frame"), i / 3);
            cr_expect_eq(argument(draw, "draw"), i % 3);
            expect_counters(draw, reported);

            /* A frame is a clear, three draws and a flush. */
            const json_t *own = json_array_get(oldest, i / 3 * 5 + 1 + i % 3);
            cr_expect_eq(length_of(own), reported->cycles);
            cr_expect_eq(argument(own, "last_cycle"), argument(draw, "last_cycle"));
        }
    }
}

Test(totals, a_frame_starts_with_a_clear_that_takes_the_command_cycles_to_issue)
{
    const recording r = record((run_plan){.settings = {{"command_processor.command_cycles", 20}}});
    for (size_t i = 0; i < 2; i++)
        cr_expect_eq(argument(json_array_get(slices(r, "clear"), i), "first_cycle"),
                     argument(json_array_get(slices(r, "frame"), i), "first_cycle") + 19);
}

Test(totals, warps_are_those_launched_and_lie_within_their_draws)
{
    FOR_EACH_PLAN(plan)
    {
        const recording r = record(*plan);
        const json_t *draws = slices(r, "draw");
        uint64_t counts[2] = {0}, lanes[2] = {0}, cycles[2] = {0};
        size_t i;
        const json_t *warp;
        const json_t *warps = slices(r, "warp");
        json_array_foreach (warps, i, warp) {
            const bool fragment = g_str_equal(text_of(warp, "name"), "fragment");
            counts[fragment]++;
            lanes[fragment] += argument(warp, "lanes");
            cycles[fragment] += length_of(warp);
            const json_t *draw =
                json_array_get(draws, argument(warp, "frame") * 3 + argument(warp, "draw"));
            cr_expect(argument(warp, "first_cycle") > argument(draw, "first_cycle") &&
                      argument(warp, "last_cycle") < argument(draw, "last_cycle"));
        }
        cr_expect_eq(counts[0], unit_counter(r, "dispatcher", "vertex_warps"));
        cr_expect_eq(counts[1], unit_counter(r, "dispatcher", "fragment_warps"));
        cr_expect_eq(lanes[0], gpu_totals(r.gpu).pipeline.vs_invocations);
        cr_expect_eq(lanes[1], gpu_totals(r.gpu).pipeline.fs_invocations);
        cr_expect_float_eq(area(r, "resident", "vertex", 0, NEVER), (double)cycles[0],
                           0.01 * (double)cycles[0]);
        cr_expect_float_eq(area(r, "resident", "fragment", 0, NEVER), (double)cycles[1],
                           0.01 * (double)cycles[1]);
    }
}

Test(totals, each_core_shows_its_own_warps)
{
    const recording r = record(plans[0]);
    const json_t *warps = slices(r, "warp");
    uint64_t counts[4] = {0};
    for (size_t i = 0; i < json_array_size(warps); i++)
        counts[group_of(r, json_array_get(warps, i))[strlen("Warps (shader")] - '0']++;
    for (int core = 0; core < 4; core++)
        cr_expect_eq(counts[core], unit_counter(r, scratch_format("shader%d", core), "warps"));
}

Test(totals, activity_and_bandwidth_integrate_to_the_statistics)
{
    FOR_EACH_PLAN(plan)
    {
        const recording r = record(*plan);
        for (size_t i = 0; i < gpu_unit_count(r.gpu); i++) {
            const unit_statistics unit = gpu_unit(r.gpu, i);
            expect_area(r, unit.name, "busy %", 100 * unit.activity.busy);
            expect_area(r, unit.name, "stalled %", 100 * unit.activity.stalled);
        }
        const work_statistics totals = gpu_totals(r.gpu);
        for (int client = 0; client < CLIENT_COUNT; client++) {
            expect_area(r, client_name(client), "read", totals.memory[client].read_bytes);
            expect_area(r, client_name(client), "write", totals.memory[client].write_bytes);
        }
        expect_area(r, "all", "read", unit_counter(r, "dram", "read_bytes"));
        expect_area(r, "all", "write", unit_counter(r, "dram", "write_bytes"));
    }
}

Test(totals, state_slices_add_up_to_each_stages_cycles)
{
    const recording r = record(plans[0]);
    const gpu_clock *clock = gpu_get_clock(r.gpu);
    const json_t *states = slices(r, "state");
    size_t next = 0;
    uint64_t spent[MAX_STAGES][2] = {{0}};
    const json_t *slice;
    const json_t *on_track[MAX_STAGES] = {NULL};
    json_array_foreach (states, next, slice) {
        const size_t track = (size_t)json_integer_value(json_object_get(slice, "tid")) % MAX_STAGES;
        spent[track][g_str_has_prefix(text_of(slice, "name"), "stalled")] += length_of(slice);
        on_track[track] = slice;
    }
    uint32_t matched = 0;
    for (size_t track = 0; track < MAX_STAGES; track++) {
        const char *name = on_track[track] ? track_of(r, on_track[track]) : "";
        for (uint32_t i = 0; i + 1 < clock->stage_count; i++) {
            const stage *s = clock->stages[i];
            if (strcmp(name, scratch_format("%s.%s", clock->units[s->unit_index].name, s->name)) !=
                0)
                continue;
            cr_expect_eq(spent[track][0], stage_activity(s, clock->now).busy, "%s", name);
            cr_expect_eq(spent[track][1], stage_activity(s, clock->now).stalled, "%s", name);
            matched++;
        }
    }
    cr_expect_eq(matched, clock->stage_count - 1); /* the last only serves the host */
}

enum { FILL_FROM = 500, FILL_UNTIL = 1400 };

typedef struct {
    monitor monitor;
    uint64_t sums[MAX_LINKS];
} fill_sums;

static void add_fill(void *context, gpu_clock *clock, cycle now)
{
    fill_sums *fill = context;
    monitor_read(&fill->monitor, clock, now);
    for (uint32_t i = 0; i < clock->link_count && now >= FILL_FROM && now < FILL_UNTIL; i++)
        fill->sums[i] += fill->monitor.links[i].fill;
}

Test(totals, a_short_window_has_the_links_fill_in_every_cycle)
{
    fill_sums *fill = scratch_keep(g_new0(fill_sums, 1), g_free);
    probe watcher = {.observe = add_fill, .context = fill};
    const recording r =
        record((run_plan){.from = FILL_FROM, .until = FILL_UNTIL, .probe = &watcher});
    const gpu_clock *clock = gpu_get_clock(r.gpu);
    uint32_t links_in_use = 0;
    for (uint32_t i = 0; i < clock->link_count; i++) {
        const fifo *link = clock->links[i];
        g_autofree char *port = port_name(clock, link, PRODUCER_END);
        const char *name =
            scratch_format("%s.%s", clock->units[unit_at(link, PRODUCER_END)].name, port);
        cr_expect_eq(area(r, name, "fill", 0, NEVER), (double)fill->sums[i], "%s", name);
        links_in_use += fill->sums[i] > 0;
    }
    cr_expect_gt(links_in_use, clock->link_count / 2);
}

Test(totals, a_timeline_changes_no_cycle_and_no_pixel)
{
    const recording plain = run_plain(plans[0]);
    const run_plan watched[] = {{0}, {.from = 9000, .until = 9100}};
    for (size_t p = 0; p < COUNT_OF(watched); p++) {
        const recording r = record(watched[p]);
        cr_expect_arr_eq(r.pixels, plain.pixels, plain.pixel_bytes);
        for (size_t i = 0; i < gpu_unit_count(r.gpu); i++) {
            const unit_statistics unit = gpu_unit(r.gpu, i);
            const unit_statistics expected = gpu_unit(plain.gpu, i);
            cr_expect_arr_eq(&unit.activity, &expected.activity, sizeof(activity), "%s", unit.name);
            cr_expect_arr_eq(unit.counters, expected.counters,
                             unit.type->counter_count * sizeof(uint64_t), "%s", unit.name);
        }
    }
}
