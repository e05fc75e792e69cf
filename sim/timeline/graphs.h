/* The timeline's graphs: the units' activity, the memory's bandwidth, the links' fill, and the
 * warps in each core. */
#pragma once

#include "pipeline/kernel/monitor.h"
#include "pipeline/memory/dram.h"
#include "sim/timeline/buckets.h"
#include "sim/timeline/warp_log.h"

typedef struct {
    const gpu_clock *clock;
    const dram *dram;
    const warp_log *warps;
    buckets buckets;
    uint32_t first_client, first_link, first_core; /* columns; the stages' come before */

    cycle sampled_at, due;
    monitor monitor;
    uint64_t token_cycles[MAX_LINKS];
} graphs;

void graphs_init(graphs *g, const gpu_clock *clock, const dram *memory, const warp_log *warps,
                 cycle from);
void graphs_clear(graphs *g);

/* Each happens between cycles; a sample when the next cycle is `due`. */
void graphs_start(graphs *g);
void graphs_sample(graphs *g);
void graphs_finish(graphs *g, cycle end);

void graphs_write_activity(const graphs *g, trace_writer *w);
void graphs_write_bandwidth(const graphs *g, trace_writer *w);
void graphs_write_fill(const graphs *g, trace_writer *w);
void graphs_write_warps(const graphs *g, uint32_t core, trace_writer *w);
