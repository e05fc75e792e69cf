/* dispatcher: gives each warp to the core with the fewest, and puts finished warps back in order.
 * Fragment warps that sample go in groups: while it has room, the core of the first takes the rest.
 *
 * Input       filled vertex and fragment warps; finished warps from the cores
 * Output      launches to the cores; each buffer's warps, shaded and in order
 * Throughput  one launch a cycle, vertices first, to a core with a free slot and enough registers
 * Latency     1 cycle to a core, and 1 from a core's notice to the warp's reader
 */
#pragma once

#include "pipeline/shader/warp_buffer.h"

#define DISPATCHER_PARAMS(X)                                                               \
    X(vertex_warps, INTEGER(8, 2, 128), "places in the vertex warp buffer, for each core") \
    X(group_size, INTEGER(8, 1, 64), "sampling fragment warps in a row that share a core") \
    X(fragment_warps, INTEGER(16, 2, 128), "places in the fragment warp buffer, for each core")

#define DISPATCHER_COUNTERS(X)               \
    X(vertex_warps, "vertex warps launched") \
    X(fragment_warps, "fragment warps launched")

DECLARE_UNIT_TYPE(dispatcher, DISPATCHER_PARAMS, DISPATCHER_COUNTERS);

/* The links between the dispatcher and one core. */
typedef struct {
    fifo launches, finished;
} core_port;

/* A core's notice that the warp leaves in cycle `when`. `now` is the clock's cycle. */
void dispatcher_notify(core_port *port, warp_job *job, cycle now, cycle when);

/* Returns a port for each core. Both buffers must have their `ready` links. */
core_port *dispatcher_create(board *b, warp_buffer *buffers);
