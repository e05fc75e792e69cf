/* The second half of vertex_fetch: the stages read_attributes and load_attributes. */
#pragma once

#include "pipeline/geometry/vertex_fetch.h"

enum { VERTEX_LINE_BYTES = 64 };

/* For the host's caches alone: a line of the buffer whose `data` lies at `address`. */
ALWAYS_INLINE void prefetch_vertex_line(const uint8_t *data, uint64_t address, uint64_t line)
{
    __builtin_prefetch(data + (int64_t)(line * VERTEX_LINE_BYTES - address));
}

/* Takes warps whose indices are set, and returns the link of those whose registers are filled. */
fifo *attribute_loader_create(board *b, fifo *in, vertex_fetch_counters *count);
