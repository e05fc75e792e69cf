/* The host's side of the GPU: it submits commands, runs the clock, and reports what retires. */
#include <inttypes.h>
#include <stdio.h>

#include "pipeline/command/host.h"
#include "pipeline/command/validate.h"
#include "pipeline/gpu_parts.h"

enum { PROGRESS_CYCLES = 1 << 18 };

void gpu_set_listener(gpu *g, const gpu_listener *listener)
{
    g->listener = *listener;
}

void gpu_set_cycle_limit(gpu *g, uint64_t cycles)
{
    g->cycle_limit = cycles;
}

const char *gpu_error(const gpu *g)
{
    return g->error;
}

static void report_retired(gpu *g)
{
    while (g->reported < g->commands->retired) {
        work_item *work = command_processor_work(g->commands, ++g->reported);
        activity_close(g->board.clock, &g->work_start, (int)(work - g->board.work),
                       &work->statistics);
        statistics_add(&g->frame, &work->statistics);
        statistics_add(&g->total, &work->statistics);
        if (work->kind != WORK_DRAW)
            continue;
        g->draws_in_frame++;
        if (g->listener.draw_done)
            g->listener.draw_done(g->listener.context, work->label, &work->statistics);
    }
}

static void report_frame(gpu *g)
{
    activity_close(g->board.clock, &g->frame_start, NO_SLOT, &g->frame);
    if (g->listener.frame_done)
        g->listener.frame_done(g->listener.context, &g->frame);
    g->frame = (work_statistics){0};
    g->frames++;
    g->draws_in_frame = 0;
}

static gpu_status fail_for_runaway(gpu *g, const warp_job *job)
{
    const work_item *work = &g->board.work[job->slot];
    uint64_t draw = g->draws_in_frame;
    for (uint64_t older = g->reported + 1; older < work->sequence; older++)
        draw += command_processor_work(g->commands, older)->kind == WORK_DRAW;
    snprintf(g->error, sizeof g->error,
             "the %s shader of draw %" PRIu64 " (%.200s) in frame %" PRIu64
             " seems to loop forever: a warp ran more than %u instructions "
             "(shader.max_instructions)",
             job->warp.binding == &work->vertex ? "vertex" : "fragment", draw,
             work->label[0] ? work->label : "unnamed", g->frames,
             BOARD_PARAMS(&g->board, shader).max_instructions);
    return GPU_RUNAWAY_SHADER;
}

static gpu_status fail_for_deadlock(gpu *g)
{
    const int length =
        snprintf(g->error, sizeof g->error, "deadlock in cycle %" PRIu64 ":", g->board.clock->now);
    clock_describe_waits(g->board.clock, g->error + length, sizeof g->error - (size_t)length);
    return GPU_DEADLOCK;
}

/* Runs to the next pause or the next report of progress. */
static gpu_status advance(gpu *g)
{
    gpu_clock *clock = g->board.clock;
    if (clock->now >= g->cycle_limit) {
        snprintf(g->error, sizeof g->error,
                 "the limit of %" PRIu64 " cycles was reached in frame %" PRIu64, g->cycle_limit,
                 g->frames);
        return GPU_CYCLE_LIMIT;
    }
    if (clock->probes && g->commands->issued == g->commands->retired)
        chain_dissolve(&g->rasterizer, clock->now);
    const cycle milestone = (clock->now / PROGRESS_CYCLES + 1) * PROGRESS_CYCLES;
    if (clock_run(clock, earlier(milestone, g->cycle_limit)) == CLOCK_DEADLOCKED)
        return fail_for_deadlock(g);
    report_retired(g);
    if (clock->now == milestone && g->listener.progress)
        g->listener.progress(g->listener.context, clock->now);
    return g->board.runaway ? fail_for_runaway(g, g->board.runaway) : GPU_OK;
}

/* Runs until the pending command has been taken and the work numbered `sequence` has retired. */
static gpu_status run_until(gpu *g, uint64_t sequence)
{
    while (g->failure == GPU_OK && (g->commands->pending || g->commands->retired < sequence))
        g->failure = advance(g);
    return g->failure;
}

static gpu_status submit_to_host(gpu *g, const command *c)
{
    const resource *touched = host_command_resource(c, &g->resources);
    if (touched && run_until(g, touched->last_used) != GPU_OK)
        return g->failure;
    if (touched && touched->last_used && c->kind != COMMAND_READ_IMAGE)
        g->commands->epoch++;
    return host_command_run(c, &g->resources, g->error, sizeof g->error) ? GPU_OK : GPU_BAD_COMMAND;
}

gpu_status gpu_submit(gpu *g, const command *c)
{
    if (g->failure != GPU_OK)
        return g->failure;
    const char *fault = command_fault(c, &g->resources);
    if (fault) {
        snprintf(g->error, sizeof g->error, "%s", fault);
        return GPU_BAD_COMMAND;
    }
    if (is_host_command(c))
        return submit_to_host(g, c);

    command_processor_offer(g->commands, c);
    if (run_until(g, 0) == GPU_OK && c->kind == COMMAND_END_FRAME &&
        run_until(g, g->commands->issued) == GPU_OK)
        report_frame(g);
    return g->failure;
}
