/* early_z: tests and writes depth and stencil before shading, where that cannot change the result,
 * and drops the quads that fail. Other draws' quads pass through, to be tested in the ROPs.
 * Ahead of that, in every draw, it takes out the pixels that a stipple pattern lacks. In the
 * deferred mode it also keeps the map of each pixel's owner (tiler/owners.h).
 *
 * Input       fragment_bundle; a notice of each piece of work that retires
 * Output      tested_bundle, with only the quads that have a pixel left
 * Timing      a pipeline of `latency` cycles that takes a bundle every `interval`. A bundle waits
 *             while a clear is in flight, or an older draw that tests late on its tile or samples
 *             the image that it writes. Its consumer is the depth cache's second stage: it holds
 *             a bundle until its tile has come. With a codec, a change of depth target
 *             flushes the cache.
 */
#pragma once

#include "pipeline/memory/cache.h"
#include "pipeline/raster/tokens.h"

#define EARLY_Z_PARAMS(X)                                                  \
    X(enabled, BOOLEAN(true), "test before shading wherever that is safe") \
    PIPELINE_PARAMS(X, 4, 1, 128)                                          \
    CACHE_PARAMS(X, cache_kb, cache_, "depth cache", 32, 4096, 4)          \
    CACHE_WRITE_PARAM(X, cache_, "depth cache")

#define EARLY_Z_COUNTERS(X)                                    \
    X(stippled, "covered pixels that a stipple pattern lacks") \
    X(quads_tested, "quads tested")                            \
    X(quads_rejected, "quads with no pixel left")              \
    X(cache_hits, "tiles found in the cache")                  \
    X(cache_misses, "tiles fetched")                           \
    CODEC_COUNTERS(X)

DECLARE_UNIT_TYPE(early_z, EARLY_Z_PARAMS, EARLY_Z_COUNTERS);

#define TESTED_BUNDLE_FIELDS(F, A) \
    TICKETED_TOKEN_FIELDS(F, A)    \
    F(quad_group, group, 0)        \
    A(quad_pixels, pixels, MAX_BUNDLE_QUADS, 0)
DEFINE_TOKEN(tested_bundle, TESTED_BUNDLE_FIELDS)

ALWAYS_INLINE uint32_t tile_of_group(const quad_group *group)
{
    return (uint32_t)group->tile_y << 16 | group->tile_x;
}

typedef struct {
    fifo *bundles;
    cache *cache; /* that serves their tickets */
} tested_output;

tested_output early_z_create(board *b, fifo *in, fifo *retirements);
