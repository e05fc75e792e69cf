/* vertex_fetch: reads indices, decides which vertices need shading, and loads those into warps.
 *
 * Input            a token for each piece of work
 * Output           vertex_group, to primitive assembly; filled warps, to the dispatcher
 * read_indices     looks up 48 indices' lines at a time: 1 cycle for every 8 misses, and at least 1
 * match_indices    every `interval` cycles, the indices of one primitive, or indices_per_cycle
 *                  if that is fewer
 * read_attributes  looks up a warp's lines: 1 cycle for every 8 misses, and at least 1
 * load_attributes  ceil(vertices x attributes / attributes_per_cycle) cycles a warp, then a
 *                  pipeline of `latency` cycles
 *
 * Quads and polygons are split as they are read, and then count as three indices a triangle.
 * A warp goes when the next group's vertices might not fit, at the end of its draw, or when over
 * half of fifo_depth groups wait for it.
 */
#pragma once

#include "pipeline/geometry/vertex_reuse.h"
#include "pipeline/memory/tags.h"
#include "pipeline/shader/warp_buffer.h"

#define VERTEX_FETCH_PARAMS(X)                                                            \
    PIPELINE_PARAMS(X, 4, 1, 512)                                                         \
    X(reuse, CHOICE(REUSE_FIFO, REUSE_BATCH, "fifo", "lru", "batch"),                     \
      "how shaded vertices are kept for reuse")                                           \
    X(cache_entries, INTEGER(32, 0, MAX_REUSE_ENTRIES), "shaded vertices kept for reuse") \
    X(indices_per_cycle, INTEGER(3, 1, 3), "indices matched in a cycle")                  \
    X(attributes_per_cycle, INTEGER(8, 1, 64), "vertex attributes converted in a cycle")  \
    CACHE_PARAMS(X, cache_kb, cache_, "attribute cache", 8, 4096, 4)                      \
    CACHE_LINE_PARAM(X, cache_, "attribute cache", 64, 64)                                \
    CACHE_PARAMS(X, index_cache_kb, index_cache_, "index cache", 1, 4096, 4)              \
    CACHE_LINE_PARAM(X, index_cache_, "index cache", 64, 64)                              \
    X(prefetch_depth, INTEGER(16, 1, MAX_FIFO_DEPTH),                                     \
      "runs of indices, and warps, that can wait for memory")

#define VERTEX_FETCH_COUNTERS(X)                             \
    X(reuse_hits, "indices whose vertex was shaded already") \
    X(reuse_misses, "indices whose vertex had to be shaded") \
    X(index_hits, "lines found in the index cache")          \
    X(index_misses, "lines of indices fetched")              \
    X(attribute_hits, "lines found in the attribute cache")  \
    X(attribute_misses, "lines of attributes fetched")

DECLARE_UNIT_TYPE(vertex_fetch, VERTEX_FETCH_PARAMS, VERTEX_FETCH_COUNTERS);

/* Names the draw's first vertex again, to close a line loop. */
enum { FIRST_VERTEX_ENTRY = MAX_REUSE_ENTRIES };

#define VERTEX_GROUP_FIELDS(F, A)                                 \
    F(token_tag, tag, 0)                                          \
    A(uint16_t, entries, 3, 11) /* in the post-transform cache */ \
    F(uint8_t, count, 2)                                          \
    F(uint8_t, fresh, 3) /* bit i: entries[i] takes the next shaded vertex */
DEFINE_TOKEN(vertex_group, VERTEX_GROUP_FIELDS)

fifo *vertex_fetch_create(board *b, fifo *in, warp_buffer *warps);
