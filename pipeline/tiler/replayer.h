/* replayer: is to the units after it what the command processor is in immediate mode. It issues a
 * draw's triangles in one screen tile as a piece of work in a slot of its own, and retires that.
 *
 * Input       list_item, once its tile is loaded; an end marker from each ROP
 * Output      setup_triangle, with its box cut to the screen tile and its varyings in a second
 *             attribute buffer; a notice to early_z of each retirement; the ends of tiles and
 *             passes, to the tile buffer
 * replay      a piece waits for a free slot, and takes state_cycles. A triangle takes 1 cycle, as
 *             do each full block of the attribute buffer and every other item.
 * retire      1 cycle for each piece, tile and pass
 */
#pragma once

#include "pipeline/geometry/attribute_buffer.h"
#include "pipeline/tiler/tile_buffer.h"

#define REPLAYER_PARAMS(X)                                                                       \
    X(slots, INTEGER(32, 1, MAX_WORK_SLOTS - 1), "slots of state for draws in tiles, in flight") \
    X(state_cycles, INTEGER(4, 1, 65536), "cycles to load a draw's state into a slot")

#define REPLAYER_COUNTERS(X)                                         \
    X(draws, "draws replayed, once for each tile and sweep")         \
    X(triangles, "triangles replayed, once for each tile and sweep") \
    X(depth_triangles, "of those, in sweeps for depth alone")

DECLARE_UNIT_TYPE(replayer, REPLAYER_PARAMS, REPLAYER_COUNTERS);

typedef struct replayer replayer;

typedef struct {
    replayer *unit;
    fifo *triangles, *retirements;
} replayer_output;

/* Also sets up `attributes`. */
replayer_output replayer_create(board *b, tile_buffer_output in, render_pass *passes,
                                attribute_buffer *attributes);
void replayer_connect_rop(replayer *unit, fifo *finished);
