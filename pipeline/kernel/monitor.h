/* A monitor turns the links' stamps into the wires that hardware has, for a probe. */
#pragma once

#include "pipeline/kernel/clock.h"

/* A token moves in a cycle in which its link is both valid and ready. */
typedef struct {
    const void *token; /* NULL unless the link is valid */
    bool ready;        /* without a token: the consumer is starved, and all its outputs have room */
    uint32_t fill;     /* tokens that have arrived and not left before this cycle */
} link_wires;

/* Zeroed, it is ready for use. Its arrays are in the clock's order. */
typedef struct {
    link_wires links[MAX_LINKS];

    cycle resumes_at; /* the cycle after the last one read; 0 before the first */
    struct link_cursor {
        const fifo_slot *next_arrival;
        uint64_t pops;
        uint32_t waiting; /* after the last cycle read */
        uint16_t producer, consumer;
    } cursors[MAX_LINKS];
} monitor;

/* Reads the cycle just stepped. After a gap it has to count each link's tokens anew. */
void monitor_read(monitor *m, const gpu_clock *clock, cycle now);

uint32_t clock_stage_index(const gpu_clock *clock, const stage *s);
