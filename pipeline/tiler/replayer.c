#include "pipeline/tiler/replayer.h"

#include "pipeline/chain.h"
#include "pipeline/command/command_processor.h"
#include "pipeline/tiler/archive.h"
#include "pipeline/tiler/owners.h"

DEFINE_UNIT_TYPE(replayer, REPLAYER_PARAMS, REPLAYER_COUNTERS,
                 "issues each screen tile's draws to the rasterizer");

enum { REPLAY_QUEUE = 16 }; /* triangles that can wait for the tile walker */

struct replayer {
    flow replay;
    cache *loads;
    render_pass *passes;
    work_item *work;
    attribute_buffer *attributes;
    uint32_t first_slot, tile_size;
    uint64_t issued;        /* pieces */
    uint8_t slot;           /* of the last */
    uint32_t next_triangle; /* of the item at the head of the input */

    stage retire;
    uint64_t retired, passes_retired;
    const chain_segment *downstream;
    end_markers finished;
    fifo *to_store;

    replayer_params param;
    replayer_counters count;
    fifo used_slots, in_flight, retirements;
};

static uint8_t slot_of(const replayer *unit, uint64_t piece)
{
    return (uint8_t)(unit->first_slot + piece % unit->param.slots);
}

static const pass_member *member_at(const replayer *unit, const list_place *place)
{
    return &unit->passes[place->pass].members[place->member];
}

/* The planner has ended the pass wherever early_z would wait for a sampler. The sweep for depth has
 * made every test, and has left each visible pixel at its own depth. */
static void load_state(work_item *piece, const work_item *draw, uint64_t number, sweep_kind sweep)
{
    work_copy_for_pixels(piece, draw);
    piece->sequence = number;
    piece->query = NULL;
    piece->depth_last_sampled = 0;
    piece->tiling.is_on_chip = true;
    piece->tiling.sweep = sweep;
    if (sweep == SWEEP_OWNERS) {
        piece->depth_stage = DEPTH_UNUSED;
        piece->is_stippled = false;
        piece->hiz.learns = false;
        piece->hiz.passes_ties = true;
    }
}

static void begin_piece(replayer *unit, const list_place *place, cycle now)
{
    const work_item *work = member_at(unit, place)->work;
    fifo_push(&unit->used_slots, now);
    unit->slot = slot_of(unit, ++unit->issued);
    load_state(&unit->work[unit->slot], work, unit->issued, place->sweep);
    unit->replay.free_at = now + unit->param.state_cycles;
    if (work->kind == WORK_DRAW) {
        push_marker(&unit->replay.out, MARKER_BEGIN, unit->slot, now);
        unit->count.draws++;
    }
}

static uint32_t floats_needed(const pass_member *draw, sweep_kind sweep)
{
    if (sweep == SWEEP_DEPTH)
        return 0;
    return draw->varying_bytes / (uint32_t)sizeof(float) +
           (sweep == SWEEP_OWNERS ? OWNER_FLOATS : 0);
}

ALWAYS_INLINE void replay_triangle(replayer *unit, const list_place *place, uint32_t number,
                                   cycle now)
{
    const pass_member *draw = member_at(unit, place);
    const uint8_t *record = pass_triangle(&unit->passes[place->pass], draw, number);
    setup_triangle *out = memcpy(fifo_push(&unit->replay.out, now), record, sizeof *out);
    out->tag.slot = unit->slot;
    out->box = box_in_tile(out->box, place->screen_tile_x, place->screen_tile_y, unit->tile_size);
    unit->count.triangles++;
    if (place->sweep == SWEEP_DEPTH) {
        out->tag.attributes = owner_of_triangle(number);
        unit->count.depth_triangles++;
        return;
    }
    attribute_buffer *buffer = unit->attributes;
    if (place->sweep == SWEEP_OWNERS)
        owner_put(buffer->varyings + attribute_buffer_take(buffer, OWNER_FLOATS),
                  owner_of_triangle(number));
    out->tag.attributes = attribute_buffer_take(buffer, draw->varying_bytes / sizeof(float));
    memcpy(buffer->varyings + out->tag.attributes, record + sizeof *out, draw->varying_bytes);
}

static stage_state replay_triangles(replayer *unit, const list_item *in, cycle now)
{
    flow *f = &unit->replay;
    attribute_buffer *buffer = unit->attributes;
    const uint32_t floats = floats_needed(member_at(unit, &in->place), in->place.sweep);
    if (!attribute_buffer_has_room(buffer, floats)) {
        if (attribute_buffer_release(buffer, &f->out, unit->slot, now))
            return flow_worked(f, false, now);
        if (!attribute_buffer_open_block(buffer, now))
            return STAGE_STALLED;
    }
    const cycle end = now + f->stage.longest_streak;
    cycle time = now;
    do
        replay_triangle(unit, &in->place, in->triangles[unit->next_triangle++], time);
    while (++time < end && unit->next_triangle < in->count && fifo_has_room(&f->out, time) &&
           attribute_buffer_has_room(buffer, floats));
    if (unit->next_triangle == in->count) {
        unit->next_triangle = 0;
        fifo_pop(f->in, time - 1);
    }
    f->free_at = time;
    return flow_worked(f, false, now);
}

static stage_state replay_step(void *self, cycle now)
{
    replayer *unit = self;
    flow *f = &unit->replay;
    stage_state idle;
    cache_receive(&unit->loads[TARGET_DEPTH], now);
    if (!item_gate_is_open(&unit->loads[TARGET_COLOR], f, now, &idle))
        return idle;
    const list_item *in = fifo_head(f->in);
    if (!cache_has_served(&unit->loads[TARGET_DEPTH], in->depth_ticket, now))
        return cache_wait_state(f->in, now);
    const item_kind kind = in->place.kind;
    if (kind == ITEM_TRIANGLES)
        return replay_triangles(unit, in, now);
    if (kind == ITEM_BEGIN_DRAW) {
        if (!fifo_has_room(&unit->used_slots, now))
            return STAGE_STALLED;
        begin_piece(unit, &in->place, now);
    } else if (kind != ITEM_BEGIN_TILE) {
        if (kind == ITEM_END_DRAW)
            push_marker(&f->out, MARKER_END, unit->slot, now);
        *(list_place *)fifo_push(&unit->in_flight, now) = in->place;
    }
    return flow_worked(f, true, now);
}

/* A draw's coverage and samples count once, in the sweep for depth. */
static void retire_piece(replayer *unit, const list_place *place, cycle now)
{
    const uint8_t slot = slot_of(unit, ++unit->retired);
    work_item *work = member_at(unit, place)->work;
    pipeline_counters *counted = &unit->work[slot].statistics.pipeline;
    if (place->sweep == SWEEP_OWNERS)
        *counted = (pipeline_counters){.fs_invocations = counted->fs_invocations};
    work_move_statistics(work, &unit->work[slot]);
    pass_share_cycles(&unit->passes[place->pass], work, now + 1);
    fifo_pop(&unit->used_slots, now);
    push_marker(&unit->retirements, MARKER_END, slot, now);
}

static stage_state retire_step(void *self, cycle now)
{
    replayer *unit = self;
    if (!fifo_has_token(&unit->in_flight, now))
        return STAGE_STARVED;
    const list_place *place = fifo_head(&unit->in_flight);
    if (place->kind == ITEM_END_PASS)
        chain_keep_for_pass(unit->downstream, slot_of(unit, unit->retired), ++unit->passes_retired);
    if (place->kind != ITEM_END_DRAW)
        *(list_place *)fifo_push(unit->to_store, now) = *place;
    else if (end_markers_take(&unit->finished, now))
        retire_piece(unit, place, now);
    else
        return STAGE_STARVED;
    fifo_pop(&unit->in_flight, now);
    return STAGE_BUSY;
}

replayer_output replayer_create(board *b, tile_buffer_output in, render_pass *passes,
                                attribute_buffer *attributes)
{
    BOARD_ADD_UNIT(b, replayer, replayer, SINGLE_UNIT);
    gpu_clock *clock = b->clock;
    const stage *issuer = &unit->replay.stage;
    const uint32_t slots = unit->param.slots;
    unit->loads = in.loads;
    unit->passes = passes;
    unit->downstream = &b->chain->segments[b->chain->segment_count]; /* yet to be made */
    unit->work = b->work;
    unit->attributes = attributes;
    unit->first_slot = BOARD_PARAMS(b, command_processor).draws_in_flight;
    unit->tile_size = BOARD_PARAMS(b, render).tile_size;
    unit->to_store = in.retired;
    fifo *out = ADD_FLOW(b, replay, in.items, setup_triangle, ITERATOR_TIMING(REPLAY_QUEUE));
    for (target_role role = 0; role < PASS_TARGETS; role++)
        cache_connect(&in.loads[role], issuer);
    attribute_buffer_init(attributes, b, issuer);

    /* Slots and buffers bound what is in flight, so these links never fill. */
    clock_add_stage(clock, &unit->retire, "retire", retire_step, unit);
    clock_add_link(clock, &unit->in_flight, issuer, "in_flight", list_place_format(), 1,
                   slots + in.places);
    clock_add_link(clock, in.retired, &unit->retire, "retired", list_place_format(), 1, in.places);
    clock_add_link(clock, &unit->retirements, &unit->retire, "retirements", token_tag_format(), 1,
                   slots);
    clock_add_link(clock, &unit->used_slots, issuer, "used_slots", uint8_t_format(), 1, slots - 1);
    fifo_connect(&unit->in_flight, &unit->retire);
    fifo_connect_credits(&unit->used_slots, &unit->retire);
    return (replayer_output){unit, out, &unit->retirements};
}

void replayer_connect_rop(replayer *unit, fifo *finished)
{
    end_markers_connect(&unit->finished, finished, &unit->retire);
}
