#include "pipeline/command/command_processor.h"

#include "pipeline/rop/early_z.h"

DEFINE_UNIT_TYPE(command_processor, COMMAND_PROCESSOR_PARAMS, COMMAND_PROCESSOR_COUNTERS,
                 "issues and retires draws and clears");

typedef struct {
    bool needs_flush;   /* before the command itself */
    uint64_t waits_for; /* the sequence number that must have retired */
    uint32_t cycles;
} command_needs;

static const shader_program *program_of(const command_processor *unit, resource_id id)
{
    return resource_find(unit->resources, id)->program;
}

/* Targets need no wait: every write reaches the ROPs in order, after older draws have sampled, and
 * early_z orders itself. Only colour images can be sampled. */
static command_needs draw_needs(const command_processor *unit, const draw_state *state)
{
    const shader_program *vertex = program_of(unit, state->vertex_shader);
    const shader_program *fragment = program_of(unit, state->fragment_shader);
    command_needs needs = {.cycles = unit->param.command_cycles};
    for (uint32_t used = vertex->samplers_used | fragment->samplers_used; used; used &= used - 1) {
        const resource *texture =
            resource_find(unit->resources, state->textures[__builtin_ctz(used)].image);
        needs.needs_flush |= texture->last_rendered > unit->last_flush;
        if (texture->last_rendered > unit->last_retired_flush)
            needs.waits_for = unit->last_flush;
    }
    if (needs.needs_flush)
        return (command_needs){.needs_flush = true, .cycles = unit->param.command_cycles};
    needs.cycles += divide_up(vertex->constant_count + fragment->constant_count,
                              unit->param.constants_per_cycle);
    return needs;
}

static command_needs needs_of(const command_processor *unit, const command *c)
{
    if (c->kind == COMMAND_DRAW)
        return draw_needs(unit, c->draw.state);
    return (command_needs){.cycles = unit->param.command_cycles};
}

static void issue(command_processor *unit, bool flush_first, cycle now)
{
    const command *c = unit->pending;
    work_item *work = command_processor_work(unit, ++unit->issued);
    work->sequence = unit->issued;
    work->statistics = (work_statistics){0};
    if (flush_first || c->kind == COMMAND_END_FRAME) {
        work->kind = WORK_FLUSH;
        unit->epoch++;
        unit->last_flush = work->sequence;
        unit->count.flushes++;
    } else if (c->kind == COMMAND_CLEAR) {
        work_prepare_clear(work, &c->clear, unit->resources);
        unit->count.clears++;
    } else {
        work_prepare_draw(work, &c->draw, unit->resources, unit->early_z_enabled);
        work->number = unit->draws_in_frame++;
        unit->count.draws++;
    }
    if (c->kind == COMMAND_END_FRAME)
        unit->draws_in_frame = 0;
    work->epoch = unit->epoch;
    push_marker(&unit->out, work->kind == WORK_DRAW ? MARKER_BEGIN : MARKER_END,
                (uint8_t)(work - unit->work), now);
    if (!flush_first) {
        unit->pending = NULL;
        unit->clock->pause = true;
    }
}

static stage_state decode(command_processor *unit, cycle now)
{
    if (!unit->pending)
        return STAGE_STARVED;
    const command_needs needs = needs_of(unit, unit->pending);
    if (unit->decoded_at == NEVER) {
        if (unit->issued - unit->retired == unit->param.draws_in_flight ||
            unit->retired < needs.waits_for)
            return STAGE_STALLED;
        unit->decoded_at = now + needs.cycles - 1;
    }
    if (now < unit->decoded_at)
        return stage_busy_until(&unit->stage, now, unit->decoded_at);
    issue(unit, needs.needs_flush, now);
    unit->decoded_at = NEVER;
    return STAGE_BUSY;
}

static void retire(command_processor *unit, cycle now)
{
    for (uint32_t i = 0; i < unit->rop_count; i++)
        if (!fifo_has_token(unit->finished[i], now))
            return;
    for (uint32_t i = 0; i < unit->rop_count; i++)
        fifo_pop(unit->finished[i], now);
    const work_item *work = command_processor_work(unit, ++unit->retired);
    if (work->kind == WORK_FLUSH)
        unit->last_retired_flush = work->sequence;
    push_marker(&unit->retirements, MARKER_END, (uint8_t)(work - unit->work), now);
    stage_wake_at(&unit->stage, now, now + 1);
    unit->clock->pause = true;
}

/* Retiring comes last, so that the host reads a slot's statistics before the slot is used again. */
static stage_state command_processor_step(void *self, cycle now)
{
    const stage_state state = decode(self, now);
    retire(self, now);
    return state;
}

command_processor *command_processor_create(board *b, resource_table *resources)
{
    BOARD_ADD_UNIT(b, command_processor, command_processor, SINGLE_UNIT);
    const uint32_t slots = unit->param.draws_in_flight;
    unit->work = b->work = clock_allocate(b->clock, slots, sizeof(work_item));
    unit->clock = b->clock;
    unit->resources = resources;
    unit->early_z_enabled = BOARD_PARAMS(b, early_z).enabled;
    unit->decoded_at = NEVER;
    clock_add_stage(b->clock, &unit->stage, "issue", command_processor_step, unit);
    clock_add_link(b->clock, &unit->out, &unit->stage, "work", token_tag_format(), 1, slots);
    clock_add_link(b->clock, &unit->retirements, &unit->stage, "retirements", token_tag_format(), 1,
                   1);
    return unit;
}

void command_processor_connect_rop(command_processor *unit, fifo *finished)
{
    unit->finished[unit->rop_count++] = fifo_connect(finished, &unit->stage);
}

void command_processor_offer(command_processor *unit, const command *c)
{
    unit->pending = c;
    alarm_set(&unit->stage.alarm, unit->clock->now);
}
