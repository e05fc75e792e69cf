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
    int32_t column, row;  /* of the next block, in tiles from the box's first */
    int32_t side;         /* of a block, in tiles */
    uint32_t block_tiles; /* the bits of `touched` that a block has */
    uint32_t tiles_done;  /* of the block being emitted */
    tile_walker_params param;
    tile_walker_counters count;
} tile_walker;

/* Each moves on by a block, and returns false if the box ends first. */
ALWAYS_INLINE bool step_on(int32_t *place, int32_t side, int32_t tiles_left)
{
    *place = tiles_left >= side ? *place + side : 0;
    return tiles_left >= side;
}

ALWAYS_INLINE bool step_to_and_fro(tile_walker *unit, int32_t tiles_right)
{
    const bool runs_back = unit->row & unit->side;
    const bool moves = (runs_back ? unit->column : tiles_right) >= unit->side;
    if (moves)
        unit->column += runs_back ? -unit->side : unit->side;
    return moves;
}

/* The box has this many tiles after the block's first. Returns true after the last block. */
ALWAYS_INLINE bool advance(tile_walker *unit, int32_t tiles_right, int32_t tiles_below)
{
    const int32_t side = unit->side;
    if (LIKELY(unit->param.order == WALK_ROWS))
        return !step_on(&unit->column, side, tiles_right) &&
               !step_on(&unit->row, side, tiles_below);
    if (unit->param.order == WALK_COLUMNS)
        return !step_on(&unit->row, side, tiles_below) &&
               !step_on(&unit->column, side, tiles_right);
    if (step_to_and_fro(unit, tiles_right) || step_on(&unit->row, side, tiles_below))
        return false;
    unit->column = 0;
    return true;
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
    unit->count.blocks++;
    if (box_is_within(&in->box, TILE_SIZE)) { /* a short way to the same result */
        out->touched = 1;
        return true;
    }
    out->touched = (uint16_t)(touched_tiles(&in->triangle.edges, &in->box, tile_x, tile_y) &
                              unit->block_tiles);
    out->first.tag.dead = !out->touched;
    return advance(unit, in->box.x1 / TILE_SIZE - tile_x, in->box.y1 / TILE_SIZE - tile_y);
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
    unit->side = (int32_t)unit->param.block_size / TILE_SIZE;
    for (int32_t row = 0; row < unit->side; row++)
        unit->block_tiles |= ((1U << unit->side) - 1) << row * BLOCK_TILES;
    fifo *blocks = ADD_CHAINED_FLOW(b, test, in, triangle_block, TIMING_OF(unit->param));
    return ADD_CHAINED_FLOW(b, emit, blocks, triangle_tile,
                            ITERATOR_TIMING(unit->param.fifo_depth));
}
