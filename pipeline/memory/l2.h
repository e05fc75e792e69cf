/* l2: the cache that all units share, in front of DRAM.
 *
 * Input       a request from the crossbar, while fewer than max_misses are outstanding and no
 *             channel's queue is full
 * Output      runs to DRAM, which arrive in the next cycle; a reply to each request that wants one
 * Timing      1 cycle to look a request's lines up. A reply arrives `latency` cycles after its data
 *             has crossed the crossbar and come from DRAM, and after its link's earlier replies.
 *
 * Each sector of a line is filled and dirty on its own. A read fetches only the sectors that it
 * lacks, and a write fetches nothing. A read of a line that is still being fetched waits for that,
 * and takes a place among the outstanding misses. A frame's end writes every dirty sector back. */
#pragma once

#include "pipeline/memory/dram.h"
#include "pipeline/memory/replies.h"

#define L2_PARAMS(X)                                                 \
    CACHE_PARAMS(X, size_kb, , "all slices together", 256, 65536, 8) \
    CACHE_LINE_PARAM(X, , "in sectors of 64", 256, 64)               \
    CACHE_WRITE_PARAM(X, , "towards DRAM")                           \
    X(latency, INTEGER(60, 1, 2000), "cycles to the L2 and back, besides those of the data")

#define L2_COUNTERS(X)                                                  \
    X(read_hits, "lines read whose sectors were there or on their way") \
    X(read_misses, "lines read that lacked a sector")                   \
    X(write_hits, "lines written that were there")                      \
    X(write_misses, "lines written that were not")

DECLARE_UNIT_TYPE(l2, L2_PARAMS, L2_COUNTERS);

/* A line that a reply awaits. */
typedef struct l2_miss {
    cycle done_at; /* NEVER until DRAM has decided */
    pending_reply *reply;
    uint16_t next;   /* that waits for the same batch: 1 + its index, or 0 */
    uint8_t sectors; /* of the batch, up to its own last */
} l2_miss;

typedef struct {
    follower follower;
    tag_store tags;
    uint8_t *writers; /* by place: the client that wrote last */
    uint32_t line_shift;
    l2_miss *misses; /* a ring, indexed by tickets */
    uint64_t miss_mask, oldest_ticket, next_ticket;
    uint32_t undecided; /* fetches */
    uint32_t cleaned_places;
    cycle decides_at; /* of the first channel to */
    cycle drained_at; /* the end of all that DRAM has decided */
    reply_path replies;
    l2_params param;
    l2_counters count;
    dram dram;
} l2_cache;

void l2_init(l2_cache *l2, board *b, work_statistics *latency_account);

void l2_make_decisions(l2_cache *l2, cycle now);

/* DRAM runs behind the clock. This brings it to the end of cycle `now`, and must come first in a
 * cycle, and within `latency` cycles of every decision about a fetch. */
ALWAYS_INLINE void l2_catch_up(l2_cache *l2, cycle now)
{
    if (l2->decides_at <= now)
        l2_make_decisions(l2, now);
}

/* `now` if it can take a request, or else a later cycle in which to ask again. */
cycle l2_room_from(l2_cache *l2, cycle now);

/* `reply` is NULL if the request wants none. */
void l2_take(l2_cache *l2, const memory_request *request, memory_client client,
             pending_reply *reply, cycle now);

/* One cycle of writing dirty lines back. Returns false, having done nothing, once none is left. */
bool l2_clean(l2_cache *l2, work_statistics *account, cycle now);

/* Drops the clean lines that hold any of these bytes. */
void l2_forget(l2_cache *l2, uint64_t address, uint64_t bytes);
