/* The host's side of the GPU: it submits commands, runs the clock, and reports what retires. */
#include <inttypes.h>
#include <stdio.h>

#include "pipeline/command/host.h"
#include "pipeline/command/validate.h"
#include "pipeline/gpu_parts.h"
#include "pipeline/inspect.h"

enum { PROGRESS_CYCLES = 1 << 14 };

void gpu_set_listener(gpu *g, const gpu_listener *listener)
{
    g->listener = *listener;
}

void gpu_set_cycle_limit(gpu *g, uint64_t cycles)
{
    g->stop_at = cycles;
    g->stop_reason = GPU_CYCLE_LIMIT;
}

/* Nothing has been done ahead of the clock for cycles that lie MOST_CYCLES_AHEAD after `cause`. */
static void stop_soon_after(gpu *g, cycle cause, gpu_status reason)
{
    const cycle level = cause + 1 + MOST_CYCLES_AHEAD;
    if (level < g->stop_at) {
        g->stop_at = level;
        g->stop_reason = reason;
    }
}

void gpu_interrupt(gpu *g)
{
    g->interrupted = g->board.clock->pause = true;
}

const char *gpu_error(const gpu *g)
{
    return g->error;
}

uint64_t gpu_failed_at(const gpu *g)
{
    return g->failed_at;
}

static void add_to_totals(gpu *g, const work_statistics *work)
{
    statistics_add(&g->frame, work);
    statistics_add(&g->total, work);
}

static void report_work(gpu *g, work_item *work)
{
    memory_close_account(g->memory, &work->statistics);
    add_to_totals(g, &work->statistics);
    if (work->kind == WORK_DRAW && g->listener.draw_done)
        g->listener.draw_done(g->listener.context, work->label, &work->statistics);
}

/* The work of a pass shares its bottleneck, and has been given its cycles already. */
static void report_pass(gpu *g, archive *kept)
{
    work_statistics pass;
    activity_close(g->board.clock, &g->work_start, slot_of_pass(g->commands->passes_retired),
                   &pass);
    while (g->reported < g->commands->retired) {
        work_item *work = archive_find(kept, ++g->reported);
        work->statistics.bottleneck = pass.bottleneck;
        report_work(g, work);
        archive_remove(kept, g->reported);
    }
}

static void report_retired(gpu *g)
{
    if (g->board.tiler && g->reported < g->commands->retired)
        report_pass(g, &g->board.tiler->kept);
    while (g->reported < g->commands->retired) {
        work_item *work = command_processor_work(g->commands, ++g->reported);
        activity_close(g->board.clock, &g->work_start, (int)(work - g->board.work),
                       &work->statistics);
        report_work(g, work);
    }
}

static void report_frame(gpu *g)
{
    activity_close(g->board.clock, &g->frame_start, NO_SLOT, &g->frame);
    if (g->listener.frame_done)
        g->listener.frame_done(g->listener.context, &g->frame);
    g->frame = (work_statistics){0};
    g->frames++;
}

static void describe_runaway(gpu *g)
{
    const work_item *work = &g->board.work[g->board.runaway->slot];
    snprintf(g->error, sizeof g->error,
             "the %s shader of draw %u (%.200s) in frame %" PRIu64
             " seems to loop forever: a warp ran more than %u instructions "
             "(shader.max_instructions)",
             g->board.runaway->warp.binding == &work->vertex ? "vertex" : "fragment", work->number,
             work->label[0] ? work->label : "unnamed", g->frames,
             BOARD_PARAMS(&g->board, shader).max_instructions);
}

static void describe_deadlock(gpu *g)
{
    const int length =
        snprintf(g->error, sizeof g->error, "deadlock in cycle %" PRIu64 ":", g->failed_at);
    clock_describe_waits(g->board.clock, g->error + length, sizeof g->error - (size_t)length);
}

static gpu_status fail(gpu *g, gpu_status status)
{
    const cycle now = g->board.clock->now;
    status = g->board.runaway ? GPU_RUNAWAY_SHADER : status;
    g->failed_at = g->board.runaway         ? g->board.runaway_at
                   : status == GPU_DEADLOCK ? clock_still_since(g->board.clock)
                                            : now - 1;
    if (g->board.runaway)
        describe_runaway(g);
    else if (status == GPU_DEADLOCK)
        describe_deadlock(g);
    else
        snprintf(g->error, sizeof g->error,
                 status == GPU_CYCLE_LIMIT
                     ? "the limit of %" PRIu64 " cycles was reached in frame %" PRIu64
                     : "interrupted after %" PRIu64 " cycles, in frame %" PRIu64,
                 now, g->frames);
    for (uint64_t unfinished = g->reported + 1; unfinished <= g->commands->issued; unfinished++) {
        const work_statistics so_far = gpu_work_so_far(g, unfinished);
        add_to_totals(g, &so_far);
    }
    report_frame(g);
    return status;
}

static void keep_in_step(gpu *g, bool in_step)
{
    if (g->in_step == in_step)
        return;
    g->in_step = in_step;
    clock_allow_streaks(g->board.clock, !in_step);
    memory_change_pace(g->memory, g->board.clock->now);
    (in_step ? chain_dissolve : chain_form)(&g->rasterizer, g->board.clock->now);
}

/* Units work ahead of the clock, except into cycles that a probe watches or past the run's end.
 * Returns the cycle in which that may change. */
static cycle set_pace(gpu *g)
{
    const watch_span watch = clock_next_watch(g->board.clock);
    const cycle level_from = earlier(watch.from, g->stop_at);
    keep_in_step(g, level_from <= g->board.clock->now + MOST_CYCLES_AHEAD);
    return g->in_step ? earlier(watch.until, g->stop_at) : level_from - MOST_CYCLES_AHEAD;
}

/* Runs to the next pause, report of progress or change of pace. */
static gpu_status advance(gpu *g)
{
    gpu_clock *clock = g->board.clock;
    if (g->interrupted)
        stop_soon_after(g, clock->now, GPU_INTERRUPTED);
    if (clock->now >= g->stop_at)
        return fail(g, g->stop_reason);
    const cycle milestone = (clock->now / PROGRESS_CYCLES + 1) * PROGRESS_CYCLES;
    const clock_result result = clock_run(clock, earlier(milestone, set_pace(g)));
    memory_catch_up(g->memory, clock->now);
    if (result == CLOCK_DEADLOCKED) {
        keep_in_step(g, true);
        return fail(g, GPU_DEADLOCK);
    }
    report_retired(g);
    if (clock->now == milestone && g->listener.progress)
        g->listener.progress(g->listener.context, clock->now);
    if (g->board.runaway)
        stop_soon_after(g, g->board.runaway_at, GPU_RUNAWAY_SHADER);
    return GPU_OK;
}

/* Runs until the pending command has been taken and the work numbered `sequence` has retired. */
static gpu_status run_until(gpu *g, uint64_t sequence)
{
    while (g->failure == GPU_OK && (g->commands->pending || g->commands->retired < sequence))
        g->failure = advance(g);
    return g->failure;
}

/* Binned work stays in its pass until a flush. */
static gpu_status make_way_for_host(gpu *g, const command *c, host_needs needs)
{
    command_processor *commands = g->commands;
    if (needs.is_of_buffer) {
        while (g->failure == GPU_OK && commands->freed < needs.waits_for)
            g->failure = advance(g);
        return g->failure;
    }
    while (commands->is_tiled && g->failure == GPU_OK &&
           (planner_holds(&commands->planner, needs.waits_for) ||
            planner_needs_flush(&commands->planner, c))) {
        command_processor_offer(commands, c);
        run_until(g, 0);
        needs.waits_for = host_command_needs(c, &g->resources).waits_for;
    }
    return run_until(g, needs.waits_for);
}

static gpu_status submit_to_host(gpu *g, const command *c)
{
    const host_needs needs = host_command_needs(c, &g->resources);
    if (make_way_for_host(g, c, needs) != GPU_OK)
        return g->failure;
    g->commands->epoch += needs.outdates_all;
    g->commands->buffer_changes += needs.outdates_buffers;
    l2_forget(&g->memory->l2, needs.written_address, needs.written_bytes);
    return host_command_run(c, &g->resources, g->error, sizeof g->error) ? GPU_OK : GPU_BAD_COMMAND;
}

void gpu_empty_caches(gpu *g)
{
    g->commands->epoch++;
    tags_forget_all(&g->memory->l2.tags);
}

static gpu_status check(gpu *g, const command *c, uint64_t *highest_index)
{
    const char *fault = command_fault(c, &g->resources, highest_index);
    if (fault)
        snprintf(g->error, sizeof g->error, "%s", fault);
    return fault ? GPU_BAD_COMMAND : GPU_OK;
}

gpu_status gpu_check(gpu *g, const command *c)
{
    return check(g, c, &(uint64_t){0});
}

gpu_status gpu_submit(gpu *g, const command *c)
{
    if (g->failure != GPU_OK)
        return g->failure;
    uint64_t highest_index = 0;
    if (check(g, c, &highest_index) != GPU_OK)
        return GPU_BAD_COMMAND;
    if (is_host_command(c))
        return submit_to_host(g, c);
    if (c->kind == COMMAND_DRAW) {
        if (!host_reserve_snapshots(c->draw.state, &g->resources, g->error, sizeof g->error))
            return GPU_BAD_COMMAND;
        host_note_reads(&c->draw, highest_index, &g->resources);
    }

    command_processor_offer(g->commands, c);
    if (run_until(g, 0) == GPU_OK && c->kind == COMMAND_END_FRAME &&
        run_until(g, g->commands->issued) == GPU_OK)
        report_frame(g);
    return g->failure;
}
