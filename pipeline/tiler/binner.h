/* binner: sorts a pass's triangles into a list for each screen tile, in memory (lists.h).
 *
 * Input       setup_triangle; the varyings in the attribute buffer, whose blocks it frees
 * Output      each pass, once memory has taken its lists; each piece of work's end marker, which
 *             frees its slot in the command processor
 * Throughput  1 cycle for each screen tile that a triangle's box meets, 1 more where it is its
 *             draw's first in that tile, and 1 for every 2 KB of records. A dead triangle and a
 *             marker take 1.
 *
 * Records go past the cache, and blocks through it. A pass ends with a flush or a copy, or when its
 * lists are full. It then takes 1 cycle for every 8 blocks still in the cache, and waits for
 * memory.
 */
#pragma once

#include "pipeline/geometry/primitive_assembly.h"
#include "pipeline/tiler/archive.h"
#include "pipeline/tiler/lists.h"

#define BINNER_PARAMS(X)                                                                          \
    X(list_kb, POWER_OF_TWO(32768, 4, MAX_LIST_KB), "memory for the lists of each of two passes") \
    X(draws, INTEGER(4096, 1, 16384), "draws and clears that a pass holds")                       \
    X(cache_kb, POWER_OF_TWO(16, 1, 4096), "four-way cache for the blocks being filled")

#define BINNER_COUNTERS(X)                                  \
    X(passes, "passes, those without tiles too")            \
    X(overflows, "passes that ended with their lists full") \
    X(triangles, "triangles written")                       \
    X(pointers, "pointers to triangles written")            \
    X(cache_hits, "blocks found in the cache")              \
    X(cache_misses, "blocks not found there")

DECLARE_UNIT_TYPE(binner, BINNER_PARAMS, BINNER_COUNTERS);

typedef struct {
    fifo *passes;     /* the number of each, among PASSES_IN_FLIGHT */
    fifo *binned;     /* end markers */
    fifo *used_lists; /* credits: whoever pops one frees the oldest pass */
} binner_output;

binner_output binner_create(board *b, fifo *in, attribute_buffer *attributes, render_pass *passes,
                            archive *kept);
