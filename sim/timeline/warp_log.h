/* The timeline's warps, each from the cycle in which its core takes it to the one in which it
 * leaves. */
#pragma once

#include "pipeline/gpu.h"
#include "pipeline/kernel/link_watch.h"
#include "pipeline/shader/core.h"
#include "sim/timeline/spans.h"

enum { MAX_WARP_SPANS = 1 << 15, WARP_KINDS = 2 /* by shader_stage */ };

/* A warp, or several that followed one another. */
typedef struct {
    span span;
    uint64_t vertex_warps, lanes;
    uint64_t frame; /* these two are the first warp's */
    uint32_t draw;
} warp_span;

typedef struct {
    const char *name;
    const fifo *launches, *finished;
    link_watch launched;
    uint64_t finished_count;
    uint64_t taken; /* a bit for each place */
    uint32_t places_used;
    uint64_t resident[WARP_KINDS];
    uint64_t ends_less_starts[WARP_KINDS]; /* modulo 2^64, while warps are resident */
    warp_span places[MAX_RESIDENT_WARPS];
} core_log;

typedef struct {
    const gpu *gpu;
    const stage *dispatcher;
    span_list warps;
    uint32_t core_count, places; /* in each core */
    core_log *cores;
    uint8_t *place_of_job;
} warp_log;

void warp_log_init(warp_log *log, const gpu *g, const gpu_config *config);
void warp_log_clear(warp_log *log);

/* Starting and finishing happen between cycles. */
void warp_log_start(warp_log *log, cycle from);
void warp_log_finish(warp_log *log, cycle end);

/* For each cycle in which the dispatcher has stepped. */
void warp_log_observe(warp_log *log, cycle now);

/* The cycles that warps of a kind have spent in the core, summed, before the next cycle, `end`. */
static inline uint64_t warp_cycles(const core_log *core, shader_stage kind, cycle end)
{
    return core->ends_less_starts[kind] + core->resident[kind] * end;
}

void warp_log_write(const warp_log *log, uint32_t core, trace_writer *w);
