/* texture: samples and filters for one core. It also moves that core's spilled registers.
 *
 * Input       texture_request
 * Output      the warp's token, once its results are in its registers
 * look_up     finds a request's cache lines: 1 cycle for every 8 misses, and at least `interval`
 * filter      once the lines have come, 1 cycle for every quads_per_cycle quads: twice that
 *             where two mipmap levels blend, and twice again where two slices of a 3D image do.
 *             Then a pipeline of `latency` cycles, which also holds faces, sRGB and comparisons
 */
#pragma once

#include "pipeline/memory/tags.h"

typedef enum { LAYOUT_TILED, LAYOUT_LINEAR } texture_layout;

#define TEXTURE_PARAMS(X)                                                              \
    PIPELINE_PARAMS(X, 16, 1, 12)                                                      \
    X(layout, CHOICE(LAYOUT_TILED, LAYOUT_LINEAR, "tiled", "linear"),                  \
      "of texels in memory: 256 bytes are 8x8 of them, or 64 of a row")                \
    X(quads_per_cycle, POWER_OF_TWO(1, 1, 16), "quads filtered bilinearly in a cycle") \
    CACHE_PARAMS(X, cache_kb, cache_, "each unit's cache", 16, 4096, 4)                \
    CACHE_LINE_PARAM(X, cache_, "each unit's cache", 256, 64)                          \
    CACHE_WRITE_PARAM(X, cache_, "spilled registers")

#define TEXTURE_COUNTERS(X)                                                                \
    X(requests, "requests from warps")                                                     \
    X(filter_passes, "quads filtered, counted once for each level and slice")              \
    X(lines, "lines sampled, each once a request; longer ones by their 256 bytes")         \
    X(cache_hits, "texels read, by lane and tap, and spilled lines, that caused no fetch") \
    X(cache_misses, "lines fetched")

DECLARE_UNIT_TYPE(texture, TEXTURE_PARAMS, TEXTURE_COUNTERS);

/* Returns the link of replies. */
fifo *texture_unit_create(board *b, int number, fifo *requests);
