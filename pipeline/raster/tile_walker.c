#include "pipeline/raster/tile_walker.h"

#include "pipeline/chain.h"
#include "pipeline/raster/math/coverage.h"

DEFINE_UNIT_TYPE(tile_walker, TILE_WALKER_PARAMS, TILE_WALKER_COUNTERS,
                 "finds the tiles that a triangle touches");

#define TRIANGLE_BLOCK_FIELDS(F, A) \
    F(triangle_tile, first, 0)      \
    F(uint16_t, touched, 16)
DEFINE_TOKEN(triangle_block, TRIANGLE_BLOCK_FIELDS)

typedef struct {
    flow test, emit;
    int32_t column, row; /* of the next block, in tiles from the box's first */
    uint32_t tiles_done; /* of the block being emitted */
    tile_walker_params param;
    tile_walker_counters count;
} tile_walker;

/* Returns true after the last block. */
ALWAYS_INLINE bool advance(tile_walker *unit, const pixel_box *box, int32_t tile_x, int32_t tile_y)
{
    if (tile_x + BLOCK_TILES <= box->x1 / TILE_SIZE) {
        unit->column += BLOCK_TILES;
        return false;
    }
    const bool last = tile_y + BLOCK_TILES > box->y1 / TILE_SIZE;
    unit->column = 0;
    unit->row = last ? 0 : unit->row + BLOCK_TILES;
    return last;
}

ALWAYS_INLINE bool test(void *self, const void *input, cycle now)
{
    tile_walker *unit = self;
    const setup_triangle *in = input;
    const int32_t tile_x = in->box.x0 / TILE_SIZE + unit->column;
    const int32_t tile_y = in->box.y0 / TILE_SIZE + unit->row;
    triangle_block *out = push_tagged(&unit->test.out, &in->tag, now);
    out->first.triangle = in->triangle;
    out->first.box = in->box;
    out->first.tile_x = (uint16_t)tile_x;
    out->first.tile_y = (uint16_t)tile_y;
    out->touched = (uint16_t)touched_tiles(&in->triangle.edges, &in->box, tile_x, tile_y);
    out->first.tag.dead = !out->touched;
    unit->count.blocks++;
    return advance(unit, &in->box, tile_x, tile_y);
}

ALWAYS_INLINE bool emit(void *self, const void *input, cycle now)
{
    tile_walker *unit = self;
    const triangle_block *in = input;
    const uint32_t left = in->touched & ~unit->tiles_done;
    const uint32_t tile = (uint32_t)__builtin_ctz(left);
    triangle_tile *out = fifo_push(&unit->emit.out, now);
    *out = in->first;
    out->tile_x = (uint16_t)(in->first.tile_x + tile % BLOCK_TILES);
    out->tile_y = (uint16_t)(in->first.tile_y + tile / BLOCK_TILES);
    unit->count.tiles++;
    const bool last = left == 1U << tile;
    unit->tiles_done = last ? 0 : unit->tiles_done | 1U << tile;
    return last;
}

DEFINE_CHAINED_FLOW(tile_walker, test)
DEFINE_CHAINED_FLOW(tile_walker, emit)

fifo *tile_walker_create(board *b, fifo *in)
{
    BOARD_ADD_UNIT(b, tile_walker, tile_walker, SINGLE_UNIT);
    fifo *blocks = ADD_CHAINED_FLOW(b, test, in, triangle_block, TIMING_OF(unit->param));
    return ADD_CHAINED_FLOW(b, emit, blocks, triangle_tile,
                            ITERATOR_TIMING(unit->param.fifo_depth));
}
