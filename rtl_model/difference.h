/* How the two sides differ in one cycle. */
#pragma once

#include "rtl_model/bench.h"

typedef struct {
    uint32_t valid, ready;                 /* a bit for each of a bench's links */
    const uint32_t *data[MAX_BENCH_LINKS]; /* packed; only of those that are valid */
} cycle_wires;

typedef enum { WIRE_VALID, WIRE_READY, WIRE_DATA } wire_kind;

typedef struct {
    uint32_t link;
    wire_kind wire;
    uint32_t number; /* of data: its index in the link's layout */
    uint64_t c, rtl;
} difference;

/* Returns them from the most upstream link on. */
GArray *find_differences(const bench *b, const cycle_wires *c, const cycle_wires *rtl);
