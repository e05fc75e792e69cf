/* The second half of vertex_fetch: the stages read_attributes and load_attributes. */
#pragma once

#include "pipeline/geometry/vertex_fetch.h"

enum { VERTEX_LINE_BYTES = 64 };

/* Takes warps whose indices are set, and returns the link of those whose registers are filled. */
fifo *attribute_loader_create(board *b, fifo *in, vertex_fetch_counters *count);
