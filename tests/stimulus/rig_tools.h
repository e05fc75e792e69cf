/* What the tests of stimulus share. */
#pragma once

#include <criterion/criterion.h>

#include "pipeline/kernel/monitor.h"
#include "sim/cosim/raster_rig.h"

/* The default, with every parameter called `name` set, whatever its unit. */
gpu_config config_with(const char *name, uint32_t value);

/* Every parameter at its least, or at its most. */
gpu_config extreme_config(bool largest);

/* Sums up valid, ready and data of the rasterizer's links, on every cycle up to the last in which a
 * token left. */
typedef struct {
    probe probe;
    const board *board;
    monitor monitor;
    uint64_t running, sum;
} link_digest;

/* For g_free. */
link_digest *link_digest_watch(const board *b);

uint64_t digest_on_rig(const gpu_config *config, const stimulus *s);

/* Random stimulus, played to its end and recorded. */
stimulus *recorded_random(const gpu_config *config, uint64_t triangles, uint64_t seed);

/* Fails the test unless its draws are whole and its stalls in order. */
void assert_well_formed(const stimulus *s);

uint64_t count_kind(const stimulus *s, token_kind kind);
