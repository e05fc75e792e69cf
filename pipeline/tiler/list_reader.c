#include "pipeline/tiler/list_reader.h"

DEFINE_UNIT_TYPE(list_reader, LIST_READER_PARAMS, LIST_READER_COUNTERS,
                 "reads each screen tile's list back");

enum {
    POINTER_CACHE_KB = 1,
    /* Of the largest state, which has more than a block's triangles. */
    MAX_ITEM_LINES = (DRAW_STATE_BYTES + MAX_CONSTANTS * sizeof(f32x4)) / LIST_LINE_BYTES + 1,
};

typedef struct {
    flow walk, fetch;
    cache pointers, records;
    render_pass *passes;
    list_walk order;
    uint64_t passes_walked, passes_fetched;
    line_list wanted;
    bool started; /* on the item at the head of fetch's input */
    list_reader_params param;
    list_reader_counters count;
    uint32_t lines[MAX_ITEM_LINES];
} list_reader;

static work_statistics *account_of(const render_pass *pass, const list_place *place)
{
    const bool is_of_draw = place->kind == ITEM_BEGIN_DRAW || place->kind == ITEM_TRIANGLES;
    return is_of_draw ? &pass->members[place->member].work->statistics : pass_account(pass);
}

static stage_state walk_step(void *self, cycle now)
{
    list_reader *unit = self;
    flow *f = &unit->walk;
    stage_state idle;
    if (!cache_user_can_work(&unit->pointers, f, now, &idle))
        return idle;
    if (!unit->order.pass) {
        list_walk_start(&unit->order, unit->passes, *(const uint8_t *)fifo_head(f->in));
        cache_enter_epoch(&unit->pointers, ++unit->passes_walked);
    }
    list_item unsent;
    list_item *item = unit->order.next.kind == ITEM_EMPTY_TILE ? &unsent : fifo_push(&f->out, now);
    const uint32_t line = list_walk_next(&unit->order, item);
    item->ticket = line == NO_LIST_LINE
                       ? 0
                       : cache_lookup(&unit->pointers, line, ACCESS_READ,
                                      account_of(unit->order.pass, &item->place), now);
    return flow_worked(f, !unit->order.pass, now);
}

/* Neighbouring records share a line. */
static void want_bytes(list_reader *unit, const render_pass *pass, uint32_t offset, uint32_t bytes)
{
    uint32_t *count = &unit->wanted.count;
    const uint32_t step = unit->param.cache_line_bytes / LIST_LINE_BYTES;
    uint32_t line = pass_record_line(pass, offset) & -step;
    line += *count && unit->lines[*count - 1] == line ? step : 0;
    for (const uint32_t last = pass_record_line(pass, offset + bytes - 1); line <= last;
         line += step)
        unit->lines[(*count)++] = line;
}

static void list_lines(list_reader *unit, const render_pass *pass, const list_item *item)
{
    const pass_member *draw = &pass->members[item->place.member];
    const bool shades = item->place.sweep != SWEEP_DEPTH;
    unit->wanted = (line_list){.lines = unit->lines};
    if (item->place.kind == ITEM_BEGIN_PASS)
        cache_enter_epoch(&unit->records, ++unit->passes_fetched);
    if (item->place.kind == ITEM_BEGIN_DRAW && draw->state_bytes)
        want_bytes(unit, pass, draw->state_offset, shades ? draw->state_bytes : DRAW_STATE_BYTES);
    for (uint32_t i = 0; i < item->count; i++) {
        const uint32_t varyings = shades ? draw->varying_bytes : 0;
        want_bytes(unit, pass, pass_triangle_offset(pass, draw, item->triangles[i]),
                   pass->triangle_bytes + varyings);
        prefetch_record(pass_triangle(pass, draw, item->triangles[i]),
                        sizeof(setup_triangle) + varyings);
    }
}

static stage_state fetch_step(void *self, cycle now)
{
    list_reader *unit = self;
    flow *f = &unit->fetch;
    stage_state idle;
    if (!item_gate_is_open(&unit->pointers, f, now, &idle))
        return idle;
    if (!cache_is_ready(&unit->records, now))
        return STAGE_WAITING;
    const list_item *in = fifo_head(f->in);
    const render_pass *pass = &unit->passes[in->place.pass];
    if (!unit->started)
        list_lines(unit, pass, in);
    unit->started = unit->wanted.count && !cache_lookup_list(&unit->records, &unit->wanted,
                                                             account_of(pass, &in->place), now);
    if (unit->started)
        return STAGE_BUSY;
    list_item *out = fifo_push(&f->out, now);
    *out = *in;
    out->ticket = unit->wanted.ticket;
    return flow_worked(f, true, now);
}

fetched_items list_reader_create(board *b, fifo *in, render_pass *passes)
{
    BOARD_ADD_UNIT(b, list_reader, list_reader, SINGLE_UNIT);
    list_reader_counters *count = &unit->count;
    const flow_timing timing = ITERATOR_TIMING(unit->param.prefetch_depth);
    unit->passes = passes;
    unit->order.order = BOARD_PARAMS(b, render).tile_order;
    fifo *walked = ADD_FLOW(b, walk, in, list_item, timing);
    fifo *fetched = ADD_FLOW(b, fetch, walked, list_item, timing);
    cache_init(&unit->pointers, b,
               (cache_shape){list_cache_design(POINTER_CACHE_KB, LIST_LINE_BYTES), LIST_LINE_BYTES,
                             CLIENT_lists, &count->pointer_hits, &count->pointer_misses},
               &unit->walk.stage);
    MEMORY_NAME_LINK(unit->pointers.link, "pointer");
    cache_connect(&unit->pointers, &unit->fetch.stage);
    cache_init(&unit->records, b,
               (cache_shape){list_cache_design(unit->param.cache_kb, unit->param.cache_line_bytes),
                             LIST_LINE_BYTES, CLIENT_lists, &count->record_hits,
                             &count->record_misses},
               &unit->fetch.stage);
    return (fetched_items){fetched, &unit->records};
}
