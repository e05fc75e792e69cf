/* DRAM alone, driven by a list of addresses. */
#pragma once

#include "pipeline/memory/dram.h"
#include "sim/util/error.h"

enum { LAST_CLOCK_BITS = 38 };

typedef struct {
    dram_counters count; /* of all channels */
    double clocks;       /* until the last data */
    double read_clocks;  /* the mean, from entering the queue to the last data */
    double gb_per_second, peak_gb_per_second;
} replay_result;

typedef struct dram_replay dram_replay;

dram_replay *dram_replay_new(const gpu_config *config);
void dram_replay_free(dram_replay *r);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dram_replay, dram_replay_free)

/* One sector. It enters in its turn, once `clock` has come and its queue has room. Neighbours in
 * the list make one run if they share their clock, their direction and an aligned 256 bytes. */
void dram_replay_add(dram_replay *r, uint64_t address, bool is_write, uint64_t clock);

/* Adds every line of a trace in any of address_trace.h's formats. */
bool dram_replay_add_file(dram_replay *r, const char *path, GError **error);

replay_result dram_replay_finish(dram_replay *r);
