/* primitive_assembly: keeps the post-transform cache's data, and joins vertices into primitives.
 * Positions go on to the clipper. Varyings wait in the attribute buffer for the fragment shader.
 * It also finds each vertex's distances from the user planes, and spreads flat colours. Back
 * colours and a sprite's place are varyings too, and so fill the buffer sooner.
 *
 * Input       vertex_group; shaded vertex warps
 * Output      assembled_primitive
 * Timing      a pipeline of `latency` cycles that takes a group every `interval`. Each full block
 *             of the attribute buffer costs one more turn, for its MARKER_RELEASE. A group takes
 *             at least ceil(newly shaded vertices x user planes / distances_per_cycle) cycles.
 *             Growing a smooth line takes 2 cycles more, and a smooth triangle 3.
 */
#pragma once

#include "pipeline/geometry/attribute_buffer.h"
#include "pipeline/shader/warp_buffer.h"

#define PRIMITIVE_ASSEMBLY_PARAMS(X)                                                              \
    PIPELINE_PARAMS(X, 2, 1, 16)                                                                  \
    X(distances_per_cycle, INTEGER(4, 1, 24), "distances from user clip planes found in a cycle") \
    X(attribute_kb, POWER_OF_TWO(128, 16, 16384), "buffer for the varyings of primitives in flight")

#define PRIMITIVE_ASSEMBLY_COUNTERS(X)  \
    X(points, "points assembled")       \
    X(lines, "lines assembled")         \
    X(triangles, "triangles assembled") \
    X(distances, "distances of vertices from user clip planes")

DECLARE_UNIT_TYPE(primitive_assembly, PRIMITIVE_ASSEMBLY_PARAMS, PRIMITIVE_ASSEMBLY_COUNTERS);

/* Also sets up `attributes`. */
fifo *primitive_assembly_create(board *b, fifo *in, warp_buffer *warps,
                                attribute_buffer *attributes);
