/* A monitor turns the links' stamps into the wires that hardware has, for a probe. It looks only at
 * what the stages that stepped can have changed, and says what did. */
#pragma once

#include "pipeline/kernel/clock.h"

/* A token moves in a cycle in which its link is both valid and ready. */
typedef struct {
    const void *token; /* NULL unless the link is valid */
    bool ready;        /* without a token: the consumer is starved, and all its outputs have room */
    uint32_t fill;     /* tokens that have arrived and not left before this cycle */
} link_wires;

/* A bit for each link or stage, by its index in the clock. */
typedef struct {
    uint64_t words[MAX_LINKS / 64];
} index_set;

/* Runs the statement after it for each index in the first `count`. */
#define FOR_EACH_INDEX(index, set, count)                                            \
    for (uint32_t word_ = 0, index; word_ * 64 < (count); word_++)                   \
        for (uint64_t left_ = (set)->words[word_];                                   \
             left_ && (index = word_ * 64 + (uint32_t)__builtin_ctzll(left_), true); \
             left_ &= left_ - 1)

ALWAYS_INLINE void index_set_add_if(index_set *set, uint32_t index, bool member)
{
    set->words[index / 64] |= (uint64_t)member << index % 64;
}

/* Zeroed, it is ready for use. Its arrays are in the clock's order. */
typedef struct {
    link_wires links[MAX_LINKS];
    uint8_t states[MAX_STAGES];              /* as stage_state_in gives them */
    index_set changed_links, changed_stages; /* since the last cycle; after a gap, all */

    cycle resumes_at; /* the cycle after the last one read; 0 before the first */
    index_set just_popped, in_flight, unsettled_stages;
    struct link_cursor {
        const fifo_slot *next_arrival, *tail;
        uint64_t pops;
        uint32_t waiting; /* after the last cycle read */
        uint16_t producer, consumer;
        bool is_full;
    } cursors[MAX_LINKS];
    struct stage_ends {
        index_set inputs, links;
        uint32_t full_outputs;
        bool would_take;
    } ends[MAX_STAGES];
} monitor;

/* Reads the cycle just stepped. */
void monitor_read(monitor *m, const gpu_clock *clock, cycle now);
