#include "pipeline/command/command_processor.h"

#include "pipeline/command/hazards.h"
#include "pipeline/rop/early_z.h"
#include "pipeline/tiler/binner.h"
#include "pipeline/tiler/render.h"

DEFINE_UNIT_TYPE(command_processor, COMMAND_PROCESSOR_PARAMS, COMMAND_PROCESSOR_COUNTERS,
                 "issues and retires draws and clears");

/* The next piece of work for the pending command. A draw may need flushes and copies first. */
typedef struct {
    work_kind kind;
    bool is_last;
    uint64_t waits_for; /* the sequence number that must have retired */
    uint32_t cycles;
    draw_hazards hazards;
} next_work;

static uint32_t constants_of(const command_processor *unit, resource_id shader)
{
    return resource_find(unit->resources, shader)->program->constant_count;
}

/* The work that must have retired before a draw can read what `last_write` has written. */
static uint64_t flush_awaited(const command_processor *unit, const draw_state *state,
                              uint64_t last_write)
{
    if (!unit->is_tiled)
        return last_write > unit->last_retired_flush ? unit->last_flush : 0;
    return resource_find(unit->resources, state->vertex_shader)->program->samplers_used ? last_write
                                                                                        : 0;
}

static next_work next_for_draw(const command_processor *unit, const draw_state *state)
{
    next_work next = {.kind = WORK_FLUSH,
                      .cycles = unit->param.command_cycles,
                      .hazards = hazards_of(state, unit->resources)};
    if (next.hazards.last_write > unit->last_flush ||
        (next.hazards.uncopied && unit->planner.length))
        return next;
    next.waits_for =
        later(next.hazards.last_snapshot, flush_awaited(unit, state, next.hazards.last_write));
    next.is_last = !next.hazards.uncopied;
    next.kind = next.is_last ? WORK_DRAW : WORK_COPY;
    if (next.is_last)
        next.cycles += divide_up(constants_of(unit, state->vertex_shader) +
                                     constants_of(unit, state->fragment_shader),
                                 unit->param.constants_per_cycle);
    return next;
}

static next_work next_for(const command_processor *unit, const command *c)
{
    const bool is_work = c->kind == COMMAND_DRAW || c->kind == COMMAND_CLEAR;
    if (unit->is_tiled && is_work && planner_needs_flush(&unit->planner, c))
        return (next_work){.kind = WORK_FLUSH, .cycles = unit->param.command_cycles};
    if (c->kind == COMMAND_DRAW)
        return next_for_draw(unit, c->draw.state);
    return (next_work){.kind = c->kind == COMMAND_CLEAR ? WORK_CLEAR : WORK_FLUSH,
                       .is_last = true,
                       .cycles = unit->param.command_cycles};
}

/* Empties the read-only caches, which may hold what was flushed in its older form. */
static void begin_epoch(command_processor *unit)
{
    unit->epoch++;
    unit->flush_at_epoch = unit->last_flush;
}

static void prepare(command_processor *unit, const next_work *next, work_item *work)
{
    switch (next->kind) {
    case WORK_DRAW:
        if (next->hazards.last_write > unit->flush_at_epoch)
            begin_epoch(unit);
        work_prepare_draw(work, &unit->pending->draw, unit->resources, unit->early_z_enabled);
        work->number = unit->draws_in_frame++;
        unit->count.draws++;
        break;
    case WORK_CLEAR:
        work_prepare_clear(work, &unit->pending->clear, unit->resources);
        unit->count.clears++;
        break;
    case WORK_COPY:
        work_prepare_snapshot(work, next->hazards.uncopied, next->hazards.uncopied_levels);
        unit->epoch++;
        unit->count.snapshots++;
        break;
    case WORK_FLUSH:
        work->kind = WORK_FLUSH;
        unit->last_flush = work->sequence;
        unit->count.flushes++;
        break;
    }
}

static void issue(command_processor *unit, const next_work *next, cycle now)
{
    work_item *work = command_processor_work(unit, ++unit->issued);
    work->sequence = unit->issued;
    work->statistics = (work_statistics){0};
    prepare(unit, next, work);
    work->ends_frame = unit->pending->kind == COMMAND_END_FRAME;
    if (unit->is_tiled)
        planner_add(&unit->planner, work, unit->pending);
    if (work->ends_frame) {
        unit->draws_in_frame = 0;
        unit->last_frame_end = work->sequence;
    }
    work->epoch = unit->epoch;
    work->buffer_epoch = unit->epoch + unit->buffer_changes;
    push_marker(&unit->out, work->kind == WORK_DRAW ? MARKER_BEGIN : MARKER_END,
                (uint8_t)(work - unit->work), now);
    if (next->is_last) {
        unit->pending = NULL;
        unit->clock->pause = true;
    }
}

static stage_state decode(command_processor *unit, cycle now)
{
    if (!unit->pending)
        return STAGE_STARVED;
    const next_work next = next_for(unit, unit->pending);
    if (unit->decoded_at == NEVER) {
        if (unit->issued - unit->freed == unit->param.draws_in_flight ||
            unit->retired < next.waits_for)
            return STAGE_STALLED;
        unit->decoded_at = now + next.cycles - 1;
    }
    if (now < unit->decoded_at)
        return stage_busy_until(&unit->stage, now, unit->decoded_at);
    issue(unit, &next, now);
    unit->decoded_at = NEVER;
    return STAGE_BUSY;
}

static void retire(command_processor *unit, cycle now)
{
    const work_item *work = command_processor_work(unit, unit->retired = unit->freed);
    if (work->kind == WORK_FLUSH)
        unit->last_retired_flush = work->sequence;
    push_marker(&unit->retirements, MARKER_END, (uint8_t)(work - unit->work), now);
}

static bool retire_pass(command_processor *unit, cycle now)
{
    if (!fifo_has_token(unit->ended_passes, now))
        return false;
    unit->retired = *(const uint64_t *)fifo_pop(unit->ended_passes, now);
    fifo_pop(unit->used_lists, now);
    unit->passes_retired++;
    return true;
}

/* In a tiled mode, it is the tile buffer that has the L2 cleaned. */
static bool is_finished(command_processor *unit, cycle now)
{
    work_item *work = command_processor_work(unit, unit->freed + 1);
    return end_markers_have_come(&unit->finished, now) &&
           (unit->is_tiled || !work->ends_frame ||
            memory_clean_l2(&unit->cleaner, &work->statistics, now));
}

/* Retiring comes last, so that the host reads a slot's statistics before the slot is used again. */
static stage_state command_processor_step(void *self, cycle now)
{
    command_processor *unit = self;
    const stage_state state = decode(unit, now);
    const bool frees = is_finished(unit, now) && end_markers_take(&unit->finished, now);
    unit->freed += frees;
    if (frees && !unit->is_tiled)
        retire(unit, now);
    if ((unit->is_tiled && retire_pass(unit, now)) || frees) {
        stage_wake_at(&unit->stage, now, now + 1);
        unit->clock->pause = true;
    }
    return state;
}

command_processor *command_processor_create(board *b, resource_table *resources)
{
    BOARD_ADD_UNIT(b, command_processor, command_processor, SINGLE_UNIT);
    const uint32_t slots = unit->param.draws_in_flight;
    unit->is_tiled = board_is_tiled(b);
    unit->work = b->work =
        clock_allocate(b->clock, unit->is_tiled ? MAX_WORK_SLOTS : slots, sizeof(work_item));
    unit->planner = (planner){resources, BOARD_PARAMS(b, binner).draws,
                              .defers = BOARD_PARAMS(b, render).mode == RENDER_TILED_DEFERRED};
    unit->clock = b->clock;
    unit->resources = resources;
    unit->early_z_enabled = BOARD_PARAMS(b, early_z).enabled;
    unit->decoded_at = NEVER;
    clock_add_stage(b->clock, &unit->stage, "issue", command_processor_step, unit);
    clock_add_link(b->clock, &unit->out, &unit->stage, "work", token_tag_format(), 1, slots);
    if (!unit->is_tiled)
        clock_add_link(b->clock, &unit->retirements, &unit->stage, "retirements",
                       token_tag_format(), 1, unit->param.draws_in_flight);
    if (!unit->is_tiled)
        memory_attach_cleaner(b, &unit->cleaner, &unit->stage);
    return unit;
}

void command_processor_connect_rop(command_processor *unit, fifo *finished)
{
    end_markers_connect(&unit->finished, finished, &unit->stage);
}

void command_processor_connect_tiler(command_processor *unit, fifo *binned, fifo *ended_passes,
                                     fifo *used_lists)
{
    end_markers_connect(&unit->finished, binned, &unit->stage);
    unit->ended_passes = fifo_connect(ended_passes, &unit->stage);
    unit->used_lists = fifo_connect_credits(used_lists, &unit->stage);
}

void command_processor_offer(command_processor *unit, const command *c)
{
    unit->pending = c;
    alarm_set(&unit->stage.alarm, unit->clock->now);
}
