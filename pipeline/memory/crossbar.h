/* crossbar: joins every unit's cache to the L2, which has a slice for each channel of DRAM.
 *
 * Input       a link of requests from each cache
 * Output      a reply to each request that wants one, in its link's order
 * Throughput  a span takes its slice's port for ceil(bytes / bytes_per_cycle) cycles, at least 1.
 *             A request is granted in each cycle, unless the last has left a port with more than
 *             8 full spans waiting. So requests for different slices overlap.
 * Order       round_robin takes the links in turn, oldest the request that has waited longest, and
 *             fixed the first link in pipeline order
 *
 * Its step also does the work of the L2 and of DRAM, which are followers. No reply can show what
 * happened in the last l2.latency cycles, so the host lets all three lag that far behind the clock
 * and then runs them in one go. They do not lag under a probe, or while a client waits for room. */
#pragma once

#include "pipeline/memory/l2.h"

typedef enum { ARBITRATE_ROUND_ROBIN, ARBITRATE_OLDEST, ARBITRATE_FIXED } arbitration;

#define CROSSBAR_PARAMS(X)                                                                   \
    X(bytes_per_cycle, POWER_OF_TWO(64, 1, MAX_SPAN_BYTES), "width of each L2 slice's port") \
    X(arbitration,                                                                           \
      CHOICE(ARBITRATE_ROUND_ROBIN, ARBITRATE_FIXED, "round_robin", "oldest", "fixed"),      \
      "which waiting request goes next")                                                     \
    X(queue_depth, INTEGER(8, 1, MAX_FIFO_DEPTH), "requests from each cache that can wait")

#define CROSSBAR_COUNTERS(X)                \
    X(requests, "requests granted")         \
    X(read_bytes, "bytes read from the L2") \
    X(write_bytes, "bytes written to it")

DECLARE_UNIT_TYPE(crossbar, CROSSBAR_PARAMS, CROSSBAR_COUNTERS);

typedef struct crossbar {
    stage stage;
    memory_schedule schedule;
    cycle free_at;    /* the end of its last stretch of work, or of a stall */
    cycle next_start; /* of one, as far as the last run could see */
    uint64_t starved_cycles, stalled_cycles; /* before `free_at` */
    bool is_stalled;                         /* in that stretch */
    cycle port_free_at[MAX_CHANNELS];
    uint32_t port_cycles[MAX_SPAN_SECTORS + 1]; /* by a span's sectors */
    cycle most_backlog;
    uint32_t link_count, first_in_turn;
    crossbar_params param;
    crossbar_counters count;
    memory_link *links[MAX_MEMORY_LINKS];
    l2_cache l2;
    work_statistics unclaimed; /* until the next work retires: see memory_close_account */
} crossbar;

/* Call after every client is attached. Also makes the L2 and DRAM. */
crossbar *crossbar_create(board *b);

/* Does all that happens before cycle `end`, which the clock must have come within one cycle of. */
void crossbar_run(crossbar *unit, cycle end);

/* After a run to the end of cycle `now`: sets the alarm for the next. */
void crossbar_plan(crossbar *unit, cycle now);

/* Gives the stage its cycles before `now`, and returns its state then. */
stage_state crossbar_settle(crossbar *unit, cycle now);

static inline cycle crossbar_most_lag(const crossbar *unit)
{
    return earlier(unit->l2.param.latency, MOST_CYCLES_AHEAD);
}

ALWAYS_INLINE uint32_t first_link_of(link_set links)
{
    const uint64_t low = (uint64_t)links;
    return (uint32_t)(low ? __builtin_ctzll(low) : 64 + __builtin_ctzll((uint64_t)(links >> 64)));
}
