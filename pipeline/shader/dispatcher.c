#include "pipeline/shader/dispatcher.h"

#include "pipeline/kernel/ahead.h"
#include "pipeline/shader/core.h"

DEFINE_UNIT_TYPE(dispatcher, DISPATCHER_PARAMS, DISPATCHER_COUNTERS,
                 "launches warps on the cores and restores their order");

typedef struct {
    uint32_t warps, registers;
} core_load;

typedef struct {
    stage stage;
    warp_buffer *buffers;
    warp_job *jobs;
    core_port *ports;
    uint32_t oldest[2];         /* in each buffer: the next warp to hand on */
    cycle handed_at[2];         /* the cycle of the last */
    uint32_t *registers_of_job; /* the job itself may be in use again before they are freed */
    uint32_t next_core;
    uint32_t group_core, group_left; /* neighbours share texels, so they share a cache */
    uint32_t register_file;          /* registers that a core holds */
    shader_params cores;
    dispatcher_params param;
    dispatcher_counters count;
    core_load loads[MAX_CORES];
} dispatcher;

/* A shader too large for the file takes all of it, and spills the rest. */
static uint32_t registers_taken(const dispatcher *unit, const warp_job *job)
{
    return job->registers_needed < unit->register_file ? job->registers_needed
                                                       : unit->register_file;
}

/* Without a probe, notices wait on their links until the loads matter. */
static void collect_finished(dispatcher *unit, cycle now)
{
    for (uint32_t i = 0; i < unit->cores.cores; i++) {
        fifo *finished = &unit->ports[i].finished;
        while (fifo_has_token(finished, now)) {
            const warp_token *token = fifo_remove(finished, fifo_head_arrival(finished));
            unit->loads[i].warps--;
            unit->loads[i].registers -= unit->registers_of_job[token->job];
        }
    }
}

static void wake_for_a_core(dispatcher *unit, cycle now)
{
    cycle soonest = SLOT_FREE;
    for (uint32_t i = 0; i < unit->cores.cores; i++)
        soonest = earlier(soonest, fifo_head_arrival(&unit->ports[i].finished));
    if (soonest < SLOT_FREE)
        stage_wake_at(&unit->stage, now, soonest);
}

ALWAYS_INLINE bool has_room(const dispatcher *unit, uint32_t core, uint32_t registers)
{
    const core_load *load = &unit->loads[core];
    return (load->warps < unit->cores.warps) & (load->registers + registers <= unit->register_file);
}

/* Ties go round in turn. Returns -1 if no core has room. */
ALWAYS_INLINE int emptiest_core(dispatcher *unit, uint32_t registers)
{
    int best = -1;
    uint32_t fewest = UINT32_MAX;
    uint32_t core = unit->next_core;
    do {
        if (unit->loads[core].warps < fewest && has_room(unit, core, registers)) {
            best = (int)core;
            fewest = unit->loads[core].warps;
            if (!fewest)
                break;
        }
        core = core + 1 == unit->cores.cores ? 0 : core + 1;
    } while (core != unit->next_core);
    if (best >= 0)
        unit->next_core = (uint32_t)best + 1 == unit->cores.cores ? 0 : (uint32_t)best + 1;
    return best;
}

ALWAYS_INLINE int core_of_group(dispatcher *unit, uint32_t registers)
{
    if (unit->group_left && has_room(unit, unit->group_core, registers)) {
        unit->group_left--;
        return (int)unit->group_core;
    }
    const int core = emptiest_core(unit, registers);
    if (core >= 0) {
        unit->group_core = (uint32_t)core;
        unit->group_left = unit->param.group_size - 1;
    }
    return core;
}

ALWAYS_INLINE bool launch(dispatcher *unit, shader_stage kind, cycle now)
{
    fifo *ready = unit->buffers[kind].ready;
    if (!fifo_has_token(ready, now))
        return false;
    warp_job *job = job_at_head(unit->jobs, ready);
    if (job->warp.lane_count == 0) {
        job->finished_at = now;
        fifo_pop(ready, now);
        return true;
    }
    const uint32_t registers = registers_taken(unit, job);
    const int core = kind == SHADER_FRAGMENT && job->warp.binding->program->samplers_used
                         ? core_of_group(unit, registers)
                         : emptiest_core(unit, registers);
    if (core < 0)
        return false;
    fifo_pop(ready, now);
    push_warp(&unit->ports[core].launches, job, now, 0);
    unit->loads[core].warps++;
    unit->loads[core].registers += registers;
    unit->count.vertex_warps += kind == SHADER_VERTEX;
    unit->registers_of_job[job->index] = registers;
    unit->count.fragment_warps += kind == SHADER_FRAGMENT;
    fifo_offer(&unit->ports[core].launches, now);
    return true;
}

/* Hands on the oldest warps whose cycles are known, one a cycle. */
ALWAYS_INLINE void hand_on(dispatcher *unit, shader_stage kind, cycle now)
{
    warp_buffer *buffer = &unit->buffers[kind];
    uint32_t *oldest = &unit->oldest[kind];
    for (warp_job *job; (job = &buffer->jobs[*oldest])->finished_at;) {
        const cycle when = later(job->finished_at, unit->handed_at[kind] + 1);
        const bool is_too_soon = when - now >= unit->stage.longest_streak;
        if (is_too_soon || job->ends_work) /* so that no notice outlasts its draw */
            stage_wake_at(&unit->stage, now, later(when, now + 1));
        if (is_too_soon)
            return;
        job->finished_at = 0;
        unit->handed_at[kind] = when;
        *oldest = *oldest + 1 == buffer->size ? 0 : *oldest + 1;
        push_warp(&buffer->shaded, job, when, 0);
        if (kind == SHADER_FRAGMENT)
            fifo_offer(&buffer->shaded, now);
    }
}

void dispatcher_notify(core_port *port, warp_job *job, cycle now, cycle when)
{
    dispatcher *unit = port->finished.consumer->unit;
    push_warp(&port->finished, job, when, 0);
    job->finished_at = when + 1;
    if (unit->stage.state == STAGE_STALLED)
        stage_wake_at(&unit->stage, now, job->finished_at);
    if (job->index < unit->buffers[SHADER_VERTEX].size) /* the board lists those first */
        hand_on(unit, SHADER_VERTEX, now);
    else
        hand_on(unit, SHADER_FRAGMENT, now);
}

static bool has_ready_warp(const dispatcher *unit, cycle now)
{
    return fifo_has_token(unit->buffers[SHADER_VERTEX].ready, now) ||
           fifo_has_token(unit->buffers[SHADER_FRAGMENT].ready, now);
}

static bool is_empty_warp_next(const dispatcher *unit, shader_stage kind)
{
    const fifo *ready = unit->buffers[kind].ready;
    return !fifo_is_empty(ready) && !job_at_head(unit->jobs, ready)->warp.lane_count;
}

/* If not, nothing can launch before a core's next notice. */
static bool may_launch(const dispatcher *unit)
{
    for (uint32_t i = 0; i < unit->cores.cores; i++)
        if (unit->loads[i].warps < unit->cores.warps)
            return true;
    return is_empty_warp_next(unit, SHADER_VERTEX) || is_empty_warp_next(unit, SHADER_FRAGMENT);
}

static stage_state dispatcher_step(void *self, cycle now)
{
    dispatcher *unit = self;
    collect_finished(unit, now);
    const bool launched = launch(unit, SHADER_VERTEX, now) || launch(unit, SHADER_FRAGMENT, now);
    hand_on(unit, SHADER_VERTEX, now);
    hand_on(unit, SHADER_FRAGMENT, now);
    if (!has_ready_warp(unit, now + launched))
        return launched ? STAGE_BUSY_THEN_STARVED : STAGE_STARVED;
    if (launched && may_launch(unit))
        return STAGE_BUSY;
    wake_for_a_core(unit, now);
    return launched ? STAGE_BUSY_THEN_STALLED : STAGE_STALLED;
}

core_port *dispatcher_create(board *b, warp_buffer *buffers)
{
    static const char *const shaded_names[] = {"shaded_vertices", "shaded_fragments"};
    BOARD_ADD_UNIT(b, dispatcher, dispatcher, SINGLE_UNIT);
    unit->buffers = buffers;
    unit->jobs = b->jobs;
    unit->cores = BOARD_PARAMS(b, shader);
    unit->register_file = register_file_size(&unit->cores);
    unit->ports = clock_allocate(b->clock, unit->cores.cores, sizeof(core_port));
    unit->registers_of_job = clock_allocate(
        b->clock, buffers[SHADER_VERTEX].size + buffers[SHADER_FRAGMENT].size, sizeof(uint32_t));
    clock_add_stage(b->clock, &unit->stage, "launch", dispatcher_step, unit);
    for (int kind = SHADER_VERTEX; kind <= SHADER_FRAGMENT; kind++) {
        fifo_connect(buffers[kind].ready, &unit->stage);
        clock_add_link(b->clock, &buffers[kind].shaded, &unit->stage, shaded_names[kind],
                       warp_token_format(), 1, buffers[kind].size);
    }
    for (uint32_t i = 0; i < unit->cores.cores; i++) {
        clock_add_link(b->clock, &unit->ports[i].launches, &unit->stage, "launches",
                       warp_token_format(), 1, unit->cores.warps);
        fifo_never_queues(&unit->ports[i].launches);
        fifo_connect(&unit->ports[i].finished, &unit->stage);
        fifo_mute_arrivals(&unit->ports[i].finished); /* see dispatcher_notify */
    }
    return unit->ports;
}
