#include "sim/cosim/raster_rig.h"

#include "pipeline/chain.h"
#include "pipeline/command/work.h"
#include "pipeline/raster/rasterizer.h"
#include "pipeline/units.h"
#include "sim/cosim/random/generator.h"

/* The sink looks for the end of a jam this often. It lets go later than it could first have seen
 * the last link fill, so the cycle does not depend on how far the chain is off the clock. */
enum { JAM_POLL_CYCLES = 8, JAM_LINGER_CYCLES = JAM_POLL_CYCLES + MAX_CHAIN_FLOWS };

static const unit_type source_type = {.name = "source"};
static const unit_type sink_type = {.name = "sink"};

struct raster_rig {
    gpu_config config;
    board board;
    chain chain;
    stage source, sink;
    fifo input, *output;

    const stimulus *stimulus;
    generator *random; /* NULL for a listed stimulus */
    size_t inputs_read, stalls_read;
    stimulus_input next;
    bool has_next, in_draw;
    output_stall stall, jam; /* each the present one or the next */

    uint32_t slot_count;
    uint64_t busy_slots;
};

static bool is_within(output_stall stall, cycle now)
{
    return stall.from <= now && now < stall.until;
}

static void read_input(raster_rig *rig, cycle now)
{
    if (!rig->stimulus->inputs) {
        const source_view view = {
            .now = now,
            .free_slots = ~rig->busy_slots & ~0ULL >> (64 - rig->slot_count),
            .is_jammed = is_within(rig->jam, now),
        };
        rig->has_next = generator_input(rig->random, &view, &rig->next);
    } else if ((rig->has_next = rig->inputs_read < rig->stimulus->inputs->len)) {
        rig->next = *stimulus_input_at(rig->stimulus, rig->inputs_read++);
        rig->next.token.tag.slot %= rig->slot_count;
    }
}

static output_stall read_stall(raster_rig *rig)
{
    if (!rig->stimulus->inputs)
        return generator_stall(rig->random);
    if (rig->stalls_read < rig->stimulus->stalls->len)
        return *stimulus_stall_at(rig->stimulus, rig->stalls_read++);
    return (output_stall){NEVER, NEVER};
}

static void send_input(raster_rig *rig, cycle now)
{
    const token_tag *tag = &rig->next.token.tag;
    if (tag->kind == MARKER_BEGIN)
        rig->board.work[tag->slot].raster = rig->next.state;
    rig->busy_slots |= 1ULL << tag->slot;
    rig->in_draw = tag->kind != MARKER_END;
    *(assembled_primitive *)fifo_push(&rig->input, now) = rig->next.token;
    if (rig->next.starts_jam) {
        rig->jam = (output_stall){now + 1, NEVER};
        alarm_set(&rig->sink.alarm, now + 1);
    }
}

static stage_state source_step(void *self, cycle now)
{
    raster_rig *rig = self;
    if (!rig->has_next)
        return STAGE_STARVED;
    if (now < rig->next.at)
        return stage_busy_until(&rig->source, now, rig->next.at);
    const bool needs_slot = !rig->in_draw && rig->busy_slots >> rig->next.token.tag.slot & 1;
    if (needs_slot || !fifo_await_room(&rig->input, now))
        return STAGE_STALLED;

    send_input(rig, now);
    read_input(rig, now + 1);
    if (!rig->has_next && is_within(rig->jam, now + 1)) {
        rig->jam.until = now + 1;
        alarm_set(&rig->sink.alarm, now + 1);
    }
    return STAGE_BUSY;
}

/* When the jam can end, or NEVER while a link has room. */
static cycle end_of_jam(const raster_rig *rig)
{
    const gpu_clock *clock = rig->board.clock;
    cycle last_arrival = rig->jam.from;
    for (uint32_t i = 0; i < clock->link_count; i++) {
        const fifo *link = clock->links[i];
        if (!fifo_is_full(link))
            return NEVER;
        last_arrival = later(last_arrival, fifo_slot_before(link, link->tail)->stamp);
    }
    return last_arrival + JAM_LINGER_CYCLES;
}

/* The cycle in which to ask again, or `now` if the output is ready. */
static cycle held_until(raster_rig *rig, cycle now)
{
    if (is_within(rig->jam, now)) {
        if (rig->jam.until == NEVER)
            rig->jam.until = end_of_jam(rig);
        return earlier(rig->jam.until, now + JAM_POLL_CYCLES);
    }
    while (rig->stall.until <= now)
        rig->stall = read_stall(rig);
    return is_within(rig->stall, now) ? rig->stall.until : now;
}

static bool is_finished(const raster_rig *rig)
{
    return !rig->has_next && !rig->busy_slots;
}

static stage_state sink_step(void *self, cycle now)
{
    raster_rig *rig = self;
    const cycle ready_at = held_until(rig, now);
    if (ready_at > now) {
        stage_wake_at(&rig->sink, now, ready_at);
        return STAGE_STALLED;
    }
    if (!fifo_has_token(rig->output, now)) {
        stage_wake_at(&rig->sink, now, rig->stall.from);
        return STAGE_STARVED;
    }
    const token_tag *tag = fifo_pop(rig->output, now);
    if (tag->kind == MARKER_END) {
        rig->busy_slots &= ~(1ULL << tag->slot);
        alarm_set(&rig->source.alarm, now + 1);
        rig->board.clock->pause |= is_finished(rig);
    }
    return STAGE_BUSY;
}

static void wire(raster_rig *rig, board *b)
{
    const primitive_assembly_params *assembly = &BOARD_PARAMS(b, primitive_assembly);
    clock_add_unit(b->clock, &source_type, SINGLE_UNIT, NULL);
    clock_add_stage(b->clock, &rig->source, "assemble", source_step, rig);
    clock_add_link(b->clock, &rig->input, &rig->source, "assemble", assembled_primitive_format(),
                   assembly->latency, assembly->fifo_depth);
    rig->output = rasterizer_create(b, &rig->input);
    clock_add_unit(b->clock, &sink_type, SINGLE_UNIT, NULL);
    clock_add_stage(b->clock, &rig->sink, "take", sink_step, rig);
    fifo_connect_input(rig->output, &rig->sink);
    chain_close(b->chain, b->clock);
    alarm_set(&rig->source.alarm, 0);
    alarm_set(&rig->sink.alarm, 0);
}

raster_rig *raster_rig_new(const gpu_config *config, const stimulus *s)
{
    gpu_clock *clock = clock_create();
    raster_rig *rig = clock_allocate(clock, 1, sizeof *rig);
    rig->config = *config;
    rig->board = (board){.clock = clock, .config = &rig->config, .chain = &rig->chain};
    rig->slot_count = BOARD_PARAMS(&rig->board, command_processor).draws_in_flight;
    rig->board.work = clock_allocate(clock, rig->slot_count, sizeof(work_item));
    wire(rig, &rig->board);

    rig->stimulus = s;
    rig->random = s->inputs ? NULL : generator_new(s->triangles, s->seed, rig->slot_count);
    read_input(rig, 0);
    return rig;
}

void raster_rig_free(raster_rig *rig)
{
    if (!rig)
        return;
    g_free(rig->random);
    clock_destroy(rig->board.clock);
}

const board *raster_rig_board(const raster_rig *rig)
{
    return &rig->board;
}

bool raster_rig_run(raster_rig *rig, cycle cycles)
{
    gpu_clock *clock = rig->board.clock;
    if (clock->probes && !chain_is_dissolved(&rig->chain))
        chain_dissolve(&rig->chain, clock->now);
    if (!is_finished(rig))
        clock_run(clock, clock->now + earlier(cycles, NEVER - clock->now));
    return is_finished(rig);
}
