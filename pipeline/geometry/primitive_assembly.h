/* primitive_assembly: keeps the post-transform cache's data, and joins vertices into primitives.
 * Positions go on to the clipper. Varyings wait in the attribute buffer for the fragment shader.
 *
 * Input       vertex_group; shaded vertex warps
 * Output      clip_primitive
 * Timing      a pipeline of `latency` cycles that takes a group every `interval`. Each full block
 *             of the attribute buffer costs one more turn, for its MARKER_RELEASE.
 */
#pragma once

#include "pipeline/shader/warp_buffer.h"

#define PRIMITIVE_ASSEMBLY_PARAMS(X) \
    PIPELINE_PARAMS(X, 2, 1, 16)     \
    X(attribute_kb, POWER_OF_TWO(128, 16, 16384), "buffer for the varyings of primitives in flight")

#define PRIMITIVE_ASSEMBLY_COUNTERS(X) \
    X(points, "points assembled")      \
    X(lines, "lines assembled")        \
    X(triangles, "triangles assembled")

DECLARE_UNIT_TYPE(primitive_assembly, PRIMITIVE_ASSEMBLY_PARAMS, PRIMITIVE_ASSEMBLY_COUNTERS);

/* A ring of blocks. Whoever pops `blocks` frees the oldest. */
typedef struct {
    float *varyings;
    fifo blocks;
} attribute_buffer;

/* Also sets up `attributes`. */
fifo *primitive_assembly_create(board *b, fifo *in, warp_buffer *warps,
                                attribute_buffer *attributes);
