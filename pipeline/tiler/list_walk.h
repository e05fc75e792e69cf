/* The order in which a pass's lists are replayed, without a clock.
 *
 * In the deferred mode a run of opaque draws comes twice in each tile: for depth alone, and then to
 * shade the pixels that each triangle has kept. A run of one triangle hides nothing, and comes
 * once. */
#pragma once

#include "pipeline/tiler/lists.h"
#include "pipeline/tiler/render.h"

/* A copy is a draw without triangles, outside any tile. */
typedef enum {
    ITEM_BEGIN_PASS,
    ITEM_BEGIN_TILE,
    ITEM_BEGIN_DRAW,
    ITEM_TRIANGLES,
    ITEM_END_DRAW,
    ITEM_END_TILE,
    ITEM_END_PASS,
    ITEM_EMPTY_TILE, /* it has no work, and is not sent on */
} item_kind;

#define LIST_PLACE_FIELDS(F, A)                               \
    F(uint8_t, kind, 3)          /* item_kind */              \
    F(uint8_t, pass, 1)          /* among those in flight */  \
    F(uint8_t, sweep, 2)         /* sweep_kind */             \
    F(uint8_t, has_triangles, 1) /* the screen tile's list */ \
    F(uint16_t, screen_tile_x, 10)                            \
    F(uint16_t, screen_tile_y, 10)                            \
    F(uint32_t, member, 15) /* the draw, by its place in the pass */
DEFINE_TOKEN(list_place, LIST_PLACE_FIELDS)

/* Triangles past `count` mean nothing. The second ticket is for a tile's depth. */
#define LIST_ITEM_FIELDS(F, A)    \
    F(list_place, place, 0)       \
    F(uint32_t, count, 4)         \
    F(uint64_t, ticket, 64)       \
    F(uint64_t, depth_ticket, 64) \
    A(uint32_t, triangles, BLOCK_ENTRIES, 22)
DEFINE_TOKEN(list_item, LIST_ITEM_FIELDS)

typedef struct {
    uint32_t block, position;
} list_cursor;

typedef struct {
    render_pass *pass;
    screen_tile_order order;
    list_place next;
    uint32_t tile_step; /* the next tile's number in the order */
    uint32_t length;    /* of the present list */
    list_cursor cursor, run_start;
} list_walk;

void list_walk_start(list_walk *walk, render_pass *passes, uint8_t number);

#define NO_LIST_LINE UINT32_MAX

/* Fills in the next item but for its tickets. Returns the line that it was read from, if any. */
uint32_t list_walk_next(list_walk *walk, list_item *item);
