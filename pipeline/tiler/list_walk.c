#include "pipeline/tiler/list_walk.h"

void list_walk_start(list_walk *walk, render_pass *passes, uint8_t number)
{
    *walk = (list_walk){.pass = &passes[number],
                        .order = walk->order,
                        .next = {.kind = ITEM_BEGIN_PASS, .pass = number}};
}

static uint32_t even_bits(uint32_t code)
{
    uint32_t packed = 0;
    for (uint32_t bit = 0; code; bit++, code >>= 2)
        packed |= (code & 1) << bit;
    return packed;
}

/* Each gives the next tile, counted from the first of `across` by `down`, or returns false. */
static bool next_in_rows(list_walk *walk, uint32_t across, uint32_t down, uint32_t *x, uint32_t *y)
{
    if (walk->tile_step == across * down)
        return false;
    *y = walk->tile_step / across;
    *x = walk->tile_step++ % across;
    *x = walk->order == ORDER_SERPENTINE && *y % 2 ? across - 1 - *x : *x;
    return true;
}

static bool next_in_morton_order(list_walk *walk, uint32_t across, uint32_t down, uint32_t *x,
                                 uint32_t *y)
{
    const uint32_t end = walk->pass->tile_pitch * walk->pass->tile_pitch;
    /* If a tile is outside, so is all of the largest aligned block that it begins. */
    for (uint32_t code = walk->tile_step; across && code < end; code += code & -code) {
        *x = even_bits(code);
        *y = even_bits(code >> 1);
        if (*x < across && *y < down) {
            walk->tile_step = code + 1;
            return true;
        }
    }
    return false;
}

static bool sweeps_every_tile(const render_pass *pass)
{
    const pass_target *t = pass->is.targets;
    return t[TARGET_COLOR].clear_mask || t[TARGET_DEPTH].clear_mask ||
           t[TARGET_DEPTH].is_stored_late;
}

static item_kind go_to_next_tile(list_walk *walk)
{
    const rectangle *tiles = &walk->pass->is.tiles;
    uint32_t x, y;
    if (!(walk->order == ORDER_MORTON ? next_in_morton_order : next_in_rows)(
            walk, (uint32_t)(tiles->x1 - tiles->x0), (uint32_t)(tiles->y1 - tiles->y0), &x, &y))
        return ITEM_END_PASS;
    walk->next.screen_tile_x = (uint16_t)(tiles->x0 + x);
    walk->next.screen_tile_y = (uint16_t)(tiles->y0 + y);
    tile_list *list = pass_tile(walk->pass, walk->next.screen_tile_x, walk->next.screen_tile_y);
    walk->cursor = (list_cursor){list->first_block, 0};
    walk->length = list->length;
    walk->next.has_triangles = list->length != 0;
    if (list->length)
        *list = (tile_list){0};
    return walk->length || sweeps_every_tile(walk->pass) ? ITEM_BEGIN_TILE : ITEM_EMPTY_TILE;
}

static uint32_t table_line(const list_walk *walk)
{
    const pass_contents *is = &walk->pass->is;
    const int32_t place =
        (walk->next.screen_tile_y - is->tiles.y0) * (is->tiles.x1 - is->tiles.x0) +
        walk->next.screen_tile_x - is->tiles.x0;
    return is->triangle_count
               ? pass_record_line(walk->pass, is->table_offset + (uint32_t)place * ENTRY_BYTES)
               : NO_LIST_LINE;
}

/* The end of a list reads as a draw that is not deferred. */
static uint32_t entry_at(const list_walk *walk, list_cursor cursor)
{
    return cursor.position < walk->length
               ? walk->pass->blocks[cursor.block].entries[cursor.position % BLOCK_ENTRIES]
               : ENTRY_DRAW;
}

static list_cursor after(const list_walk *walk, list_cursor cursor)
{
    if (++cursor.position % BLOCK_ENTRIES == 0)
        cursor.block = walk->pass->blocks[cursor.block].next;
    return cursor;
}

static bool run_has_one_triangle(const list_walk *walk)
{
    const uint32_t third = entry_at(walk, after(walk, after(walk, walk->cursor)));
    return (third & (ENTRY_DRAW | ENTRY_DEFERRED)) == ENTRY_DRAW;
}

/* The cursor is at a draw's entry, or at the end. */
static item_kind go_to_next_draw(list_walk *walk)
{
    list_place *next = &walk->next;
    const bool is_deferred = entry_at(walk, walk->cursor) & ENTRY_DEFERRED;
    if (!is_deferred && next->sweep == SWEEP_DEPTH) {
        next->sweep = SWEEP_OWNERS;
        walk->cursor = walk->run_start;
    } else if (!is_deferred) {
        next->sweep = SWEEP_WHOLE;
    } else if (next->sweep == SWEEP_WHOLE && !run_has_one_triangle(walk)) {
        next->sweep = SWEEP_DEPTH;
        walk->run_start = walk->cursor;
    }
    next->member = entry_at(walk, walk->cursor) & ENTRY_NUMBER;
    return walk->cursor.position < walk->length ? ITEM_BEGIN_DRAW : ITEM_END_TILE;
}

/* Those of one draw in one block. */
static item_kind read_triangles(list_walk *walk, list_item *item)
{
    const uint32_t block = walk->cursor.block;
    uint32_t entry = entry_at(walk, walk->cursor);
    do {
        item->triangles[item->count++] = entry;
        walk->cursor = after(walk, walk->cursor);
        entry = entry_at(walk, walk->cursor);
    } while (!(entry & ENTRY_DRAW) && walk->cursor.block == block);
    const list_block *blocks = walk->pass->blocks;
    if (walk->length - walk->cursor.position > BLOCK_ENTRIES) /* for the host's caches alone */
        __builtin_prefetch(&blocks[blocks[walk->cursor.block].next]);
    return entry & ENTRY_DRAW ? ITEM_END_DRAW : ITEM_TRIANGLES;
}

uint32_t list_walk_next(list_walk *walk, list_item *item)
{
    const bool is_copy = walk->pass->members[0].work->kind == WORK_COPY;
    uint32_t line = NO_LIST_LINE;
    item->place = walk->next;
    item->count = 0;
    uint8_t *next = &walk->next.kind;
    switch ((item_kind)*next) {
    case ITEM_BEGIN_PASS:
    case ITEM_END_TILE:
        *next = is_copy ? ITEM_BEGIN_DRAW : go_to_next_tile(walk);
        break;
    case ITEM_EMPTY_TILE:
    case ITEM_BEGIN_TILE:
        line = table_line(walk);
        *next = *next == ITEM_BEGIN_TILE ? go_to_next_draw(walk) : go_to_next_tile(walk);
        break;
    case ITEM_BEGIN_DRAW:
        *next = is_copy ? ITEM_END_DRAW : ITEM_TRIANGLES;
        if (!is_copy) {
            line = pass_block_line(walk->pass, walk->cursor.block);
            walk->cursor = after(walk, walk->cursor);
        }
        break;
    case ITEM_TRIANGLES:
        line = pass_block_line(walk->pass, walk->cursor.block);
        *next = read_triangles(walk, item);
        break;
    case ITEM_END_DRAW:
        *next = is_copy ? ITEM_END_PASS : go_to_next_draw(walk);
        break;
    case ITEM_END_PASS:
        walk->pass = NULL;
    }
    return line;
}
