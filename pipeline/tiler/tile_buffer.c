#include "pipeline/tiler/tile_buffer.h"

#include "pipeline/rop/tile_access.h"
#include "pipeline/tiler/tile_moves.h"

DEFINE_UNIT_TYPE(tile_buffer, TILE_BUFFER_PARAMS, TILE_BUFFER_COUNTERS,
                 "loads, clears and stores screen tiles");

/* From the store's notice to the end of the cycle in which the command processor takes it. */
enum { RETIREMENT_CYCLES = 2 };

typedef struct {
    flow load, store;
    cache *records;
    cache loads[PASS_TARGETS], stores[PASS_TARGETS]; /* only their ways to memory are used */
    render_pass *passes;
    uint32_t tile_size;

    uint32_t tiles_loaded; /* of the screen tile at the head of the input */
    cache_ticket tickets[PASS_TARGETS];
    bool awaits_pass;

    uint32_t tiles_stored, members_counted;
    bool is_fenced;
    cache_ticket fences[PASS_TARGETS];
    memory_link cleaner;

    tile_buffer_params param;
    tile_buffer_counters count;
    fifo retired, used_buffers, pass_notices;
} tile_buffer;

static bool both_are_ready(cache *ports, cycle now)
{
    return cache_is_ready(&ports[TARGET_COLOR], now) && cache_is_ready(&ports[TARGET_DEPTH], now);
}

static void to_lines(const pass_target *target, uint32_t *tiles, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        tiles[i] += target->surface.first_tile;
}

static void fill_target(tile_buffer *unit, const list_place *place, target_role role,
                        const tile_burst *burst, cycle now)
{
    const render_pass *pass = &unit->passes[place->pass];
    const pass_target *target = &pass->is.targets[role];
    uint32_t tiles[MAX_REQUEST_LINES];
    const uint32_t count = tile_burst_in_target(burst, &target->surface, tiles);
    if (target->clear_mask) {
        target_clear(pass, target, tiles, count);
        unit->count.tiles_cleared += count;
    }
    if (!target_is_loaded(target, place))
        return;
    to_lines(target, tiles, count);
    unit->tickets[role] =
        later(unit->tickets[role],
              cache_read_around(&unit->loads[role], tiles, count, pass_account(pass), now));
    *(role == TARGET_COLOR ? &unit->count.color_loads : &unit->count.depth_loads) += count;
}

/* Returns whether the screen tile is complete. */
static bool load_burst(tile_buffer *unit, const list_place *place, cycle now)
{
    if (!unit->tiles_loaded) {
        fifo_push(&unit->used_buffers, now);
        unit->tickets[TARGET_COLOR] = unit->tickets[TARGET_DEPTH] = 0;
        unit->count.screen_tiles++;
    }
    const tile_burst burst = tile_burst_at(place, unit->tile_size, unit->tiles_loaded);
    for (target_role role = 0; role < PASS_TARGETS; role++)
        fill_target(unit, place, role, &burst, now);
    unit->load.free_at = now + burst.count;
    unit->tiles_loaded = tile_burst_is_last(&burst) ? 0 : burst.first + burst.count;
    return !unit->tiles_loaded;
}

/* The pass's work gets the cycles of binning that the pass before has not hidden. */
static void begin_pass(tile_buffer *unit, render_pass *pass, cycle now)
{
    if (unit->awaits_pass)
        pass->is.shared_until = *(const uint64_t *)fifo_pop(&unit->pass_notices, now);
    unit->awaits_pass = true;
    for (target_role role = 0; role < PASS_TARGETS; role++)
        codec_forget(unit->loads[role].codec);
    for (const pass_member *m = pass->members; m <= pass_last_member(pass); m++)
        pass_share_cycles(pass, m->work, earlier(m->binned_at, pass->is.closed_at));
}

static stage_state load_step(void *self, cycle now)
{
    tile_buffer *unit = self;
    flow *f = &unit->load;
    stage_state idle;
    if (!item_gate_is_open(unit->records, f, now, &idle))
        return idle;
    const list_item *in = fifo_head(f->in);
    if (in->place.kind == ITEM_BEGIN_PASS) {
        if (unit->awaits_pass && !fifo_has_token(&unit->pass_notices, now))
            return STAGE_STALLED;
        begin_pass(unit, &unit->passes[in->place.pass], now);
        return flow_worked(f, true, now);
    }
    if (in->place.kind == ITEM_BEGIN_TILE) {
        if (!unit->tiles_loaded && !fifo_has_room(&unit->used_buffers, now))
            return STAGE_STALLED;
        if (!both_are_ready(unit->loads, now))
            return STAGE_WAITING;
        if (!load_burst(unit, &in->place, now))
            return flow_worked(f, false, now);
    }
    /* A tile goes on in the last cycle of its last burst. */
    list_item *out = fifo_push_delayed(&f->out, now, later(f->free_at, now + 1) - (now + 1));
    *out = *in;
    out->ticket = unit->tickets[TARGET_COLOR];
    out->depth_ticket = unit->tickets[TARGET_DEPTH];
    return flow_worked(f, true, now);
}

static void store_target(tile_buffer *unit, const list_place *place, target_role role,
                         const tile_burst *burst, cycle now)
{
    const render_pass *pass = &unit->passes[place->pass];
    const pass_target *target = &pass->is.targets[role];
    if (!target_is_stored(target, place))
        return;
    uint32_t tiles[MAX_REQUEST_LINES];
    const uint32_t count = tile_burst_in_target(burst, &target->surface, tiles);
    to_lines(target, tiles, count);
    cache_write_around(&unit->stores[role], tiles, count, pass_account(pass), now);
    *(role == TARGET_COLOR ? &unit->count.color_stores : &unit->count.depth_stores) += count;
    unit->count.late_depth_stores += target->is_stored_late ? count : 0;
}

static bool store_burst(tile_buffer *unit, const list_place *place, cycle now)
{
    const tile_burst burst = tile_burst_at(place, unit->tile_size, unit->tiles_stored);
    for (target_role role = 0; role < PASS_TARGETS; role++)
        store_target(unit, place, role, &burst, now);
    unit->store.free_at = now + burst.count;
    unit->tiles_stored = tile_burst_is_last(&burst) ? 0 : burst.first + burst.count;
    if (!unit->tiles_stored)
        fifo_pop(&unit->used_buffers, now);
    return !unit->tiles_stored;
}

/* Returns false once every draw that ends in this pass has added to its query. */
static bool write_next_query(tile_buffer *unit, const render_pass *pass, cycle now)
{
    while (unit->members_counted < pass->is.member_count - pass->is.is_cut) {
        work_item *work = pass->members[unit->members_counted++].work;
        if (work->kind == WORK_DRAW && work->query) {
            query_add(work, work->statistics.pipeline.samples_passed, &unit->stores[TARGET_DEPTH],
                      now);
            return true;
        }
    }
    return false;
}

static stage_state end_pass(tile_buffer *unit, uint8_t number, cycle now)
{
    render_pass *pass = &unit->passes[number];
    if (write_next_query(unit, pass, now))
        return STAGE_BUSY;
    if (!unit->is_fenced) {
        for (target_role role = 0; role < PASS_TARGETS; role++)
            unit->fences[role] = cache_fence(&unit->stores[role], now);
        unit->is_fenced = true;
        return STAGE_BUSY;
    }
    for (target_role role = 0; role < PASS_TARGETS; role++)
        if (!cache_has_served(&unit->stores[role], unit->fences[role], now))
            return STAGE_WAITING;
    if (pass_last_member(pass)->work->ends_frame &&
        !memory_clean_l2(&unit->cleaner, pass_account(pass), now))
        return STAGE_WAITING;
    unit->is_fenced = false;
    unit->members_counted = 0;
    pass_share_cycles(pass, pass_last_member(pass)->work, now + RETIREMENT_CYCLES);
    *(uint64_t *)fifo_push(&unit->pass_notices, now) = pass->is.shared_until;
    *(uint64_t *)fifo_push(&unit->store.out, now) =
        pass_last_member(pass)->work->sequence - pass->is.is_cut;
    return flow_worked(&unit->store, true, now);
}

static stage_state store_step(void *self, cycle now)
{
    tile_buffer *unit = self;
    flow *f = &unit->store;
    stage_state idle;
    for (target_role role = 0; role < PASS_TARGETS; role++)
        cache_receive(&unit->stores[role], now);
    if (!flow_can_work(f, now, &idle))
        return idle;
    if (!both_are_ready(unit->stores, now))
        return STAGE_WAITING;
    const list_place *place = fifo_head(f->in);
    return place->kind == ITEM_END_PASS ? end_pass(unit, place->pass, now)
                                        : flow_worked(f, store_burst(unit, place, now), now);
}

static void attach_ports(tile_buffer *unit, cache *ports, board *b, const stage *requester)
{
    cache_init_uncached(&ports[TARGET_COLOR], b, TILE_BYTES, CLIENT_color, requester);
    cache_init_uncached(&ports[TARGET_DEPTH], b, TILE_BYTES, CLIENT_depth, requester);
    for (target_role role = 0; role < PASS_TARGETS; role++)
        ports[role].codec = codec_create(b, HOLDER_ALONE, &unit->count.tiles_encoded);
}

tile_buffer_output tile_buffer_create(board *b, fetched_items in, render_pass *passes)
{
    BOARD_ADD_UNIT(b, tile_buffer, tile_buffer, SINGLE_UNIT);
    const stage *loader = &unit->load.stage, *storer = &unit->store.stage;
    unit->passes = passes;
    unit->records = in.cache;
    unit->tile_size = BOARD_PARAMS(b, render).tile_size;
    const uint32_t places = tile_buffer_places(unit->param.size_kb, unit->tile_size);
    fifo *items = ADD_FLOW(b, load, in.items, list_item, ITERATOR_TIMING(unit->param.fifo_depth));
    fifo *ended = ADD_FLOW(b, store, &unit->retired, uint64_t, ITERATOR_TIMING(PASSES_IN_FLIGHT));
    cache_connect(in.cache, loader);
    clock_add_link(b->clock, &unit->used_buffers, loader, "used_buffers", uint8_t_format(), 1,
                   places - 1);
    fifo_connect_credits(&unit->used_buffers, storer);
    clock_add_link(b->clock, &unit->pass_notices, storer, "pass_notices", uint64_t_format(), 1, 1);
    fifo_connect(&unit->pass_notices, loader);
    attach_ports(unit, unit->loads, b, loader);
    attach_ports(unit, unit->stores, b, storer);
    MEMORY_NAME_LINK(unit->loads[TARGET_COLOR].link, "color_load");
    MEMORY_NAME_LINK(unit->loads[TARGET_DEPTH].link, "depth_load");
    for (target_role role = 0; role < PASS_TARGETS; role++)
        cache_connect(&unit->stores[role], storer);
    memory_attach_cleaner(b, &unit->cleaner, storer);
    return (tile_buffer_output){items, unit->loads, &unit->retired, ended, places};
}
