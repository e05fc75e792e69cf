/* rop: the alpha test, the late depth and stencil tests, blending or a logic op, and clears, for
 * the tiles that it owns.
 *
 * Input       quad_run
 * Output      each piece of work's end marker, to the command processor
 * operate     a pipeline of `latency` cycles that takes a run every `interval`. A clear or a
 *             copy takes 1 cycle for each tile, and goes past the caches. A fast clear takes
 *             ceil(tiles / 128) for each row of tiles. A draw with a query ends with 1 cycle to
 *             write the count, one line, and a wait until memory has taken it.
 * commit      once a run's lines have come, ceil(quads / quads_per_cycle) cycles
 */
#pragma once

#include "pipeline/memory/codec.h"

#define ROP_PARAMS(X)                                                                        \
    X(count, POWER_OF_TWO(2, 1, MAX_ROPS), "ROPs, which share out the screen by 8x8 tiles")  \
    PIPELINE_PARAMS(X, 8, 1, 64)                                                             \
    X(quads_per_cycle, POWER_OF_TWO(1, 1, 8), "quads that each tests and blends in a cycle") \
    X(fast_clear, BOOLEAN(true), "clear a tile by its status alone")                         \
    X(compression, BOOLEAN(true), "compress depth and colour tiles in memory, without loss") \
    CACHE_PARAMS(X, depth_cache_kb, depth_cache_, "each one's depth cache", 16, 4096, 4)     \
    CACHE_WRITE_PARAM(X, depth_cache_, "each one's depth cache")                             \
    CACHE_PARAMS(X, color_cache_kb, color_cache_, "each one's colour cache", 16, 4096, 4)    \
    CACHE_WRITE_PARAM(X, color_cache_, "each one's colour cache")                            \
    CACHE_LINE_PARAM(X, cache_, "these caches and early_z's", 256, 256)

#define ROP_COUNTERS(X)                                           \
    X(quads, "quads taken")                                       \
    X(quads_tested, "of those, tested late for depth or stencil") \
    X(alpha_failed, "fragments that failed the alpha test")       \
    X(tiles_cleared, "tiles cleared")                             \
    X(tiles_copied, "tiles copied into snapshots")                \
    X(depth_hits, "tiles found in the depth cache")               \
    X(depth_misses, "tiles not found there")                      \
    X(color_hits, "tiles found in the colour cache")              \
    X(color_misses, "tiles not found there")                      \
    CODEC_COUNTERS(X)

DECLARE_UNIT_TYPE(rop, ROP_PARAMS, ROP_COUNTERS);

/* Returns the link of end markers. */
fifo *rop_create(board *b, int number, fifo *in);
