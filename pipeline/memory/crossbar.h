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
 * Its step also does the work of the L2 and of DRAM, which are followers. */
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
    cycle free_at, alarm_at;
    cycle port_free_at[MAX_CHANNELS];
    uint32_t port_cycles[MAX_SPAN_SECTORS + 1]; /* by a span's sectors */
    cycle most_backlog;
    link_set in_use;
    link_set after_last; /* the links that come after the one served last */
    crossbar_params param;
    crossbar_counters count;
    memory_link *links[MAX_MEMORY_LINKS];
    l2_cache l2;
    work_statistics unclaimed; /* until the next work retires: see memory_close_account */
} crossbar;

/* Call after every client is attached. Also makes the L2 and DRAM. */
crossbar *crossbar_create(board *b);

ALWAYS_INLINE memory_link *crossbar_first_link(const crossbar *unit, link_set links)
{
    const uint64_t low = (uint64_t)links;
    return unit->links[low ? __builtin_ctzll(low) : 64 + __builtin_ctzll((uint64_t)(links >> 64))];
}
