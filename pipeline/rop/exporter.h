/* exporter: reads shaded fragment warps in order, and sends each quad to the ROP that owns its
 * tile.
 *
 * Input       shaded fragment warps
 * Output      a link of quad_run to each ROP
 * Throughput  1 cycle for each run of up to 8 consecutive quads in one tile, and 1 for each marker.
 *             Before that, a smooth draw's warp takes 1 cycle for each quad, to find its coverage.
 */
#pragma once

#include "pipeline/geometry/primitive_assembly.h"

#define EXPORTER_PARAMS(X) \
    X(fifo_depth, INTEGER(8, 1, MAX_FIFO_DEPTH), "runs of quads that can wait for each ROP")

#define EXPORTER_COUNTERS(X)                                 \
    X(runs, "runs of quads sent")                            \
    X(discarded, "covered pixels that the shader discarded") \
    X(missed, "pixels that a smooth primitive was grown over, but does not touch")

DECLARE_UNIT_TYPE(exporter, EXPORTER_PARAMS, EXPORTER_COUNTERS);

enum { MAX_RUN_QUADS = 8 };

/* Quads past `count` mean nothing; nor do `back_facing` and `depth`, unless the draw tests late. */
#define QUAD_RUN_FIELDS(F, A)                     \
    F(token_tag, tag, 0)                          \
    F(uint16_t, tile_x, 10)                       \
    F(uint16_t, tile_y, 10)                       \
    F(uint8_t, count, 4)                          \
    F(uint8_t, back_facing, 8) /* a bit a quad */ \
    A(uint8_t, quads, MAX_RUN_QUADS, 4)           \
    A(uint8_t, masks, MAX_RUN_QUADS, 4)           \
    A(uint32_t, colors, MAX_RUN_QUADS * 4, 32)    \
    A(uint32_t, depth, MAX_RUN_QUADS * 4, 24)
DEFINE_TOKEN(quad_run, QUAD_RUN_FIELDS)

/* Tiles are dealt out along rows, and each row starts three ROPs on. `count` is a power of 2. */
static inline uint32_t rop_of_tile(uint32_t tile_x, uint32_t tile_y, uint32_t count)
{
    return (tile_x + 3 * tile_y) & (count - 1);
}

/* Returns an array of links, one for each ROP. */
fifo *exporter_create(board *b, warp_buffer *warps, attribute_buffer *attributes);
