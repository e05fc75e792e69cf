#include "pipeline/shader/dispatcher.h"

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
    uint32_t oldest[2]; /* in each buffer: the next warp to hand on */
    uint32_t next_core;
    uint32_t group_core, group_left; /* of the fragment warps being launched */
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

static void collect_finished(dispatcher *unit, cycle now)
{
    for (uint32_t i = 0; i < unit->cores.cores; i++) {
        fifo *finished = &unit->ports[i].finished;
        if (!fifo_has_token(finished, now))
            continue;
        warp_job *job = job_at_head(unit->jobs, finished);
        fifo_pop(finished, now);
        job->finished = true;
        unit->loads[i].warps--;
        unit->loads[i].registers -= registers_taken(unit, job);
    }
}

ALWAYS_INLINE bool has_room(const dispatcher *unit, uint32_t core, uint32_t registers)
{
    const core_load *load = &unit->loads[core];
    return (load->warps < unit->cores.warps) & (load->registers + registers <= unit->register_file);
}

/* Ties go round in turn. Returns -1 if no core has room. */
static int emptiest_core(dispatcher *unit, uint32_t registers)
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
        job->finished = true;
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
    unit->count.fragment_warps += kind == SHADER_FRAGMENT;
    return true;
}

ALWAYS_INLINE void hand_on(dispatcher *unit, shader_stage kind, cycle now)
{
    warp_buffer *buffer = &unit->buffers[kind];
    uint32_t *oldest = &unit->oldest[kind];
    warp_job *job = &buffer->jobs[*oldest];
    if (!job->finished)
        return;
    job->finished = false;
    push_warp(&buffer->shaded, job, now, 0);
    *oldest = *oldest + 1 == buffer->size ? 0 : *oldest + 1;
    if (buffer->jobs[*oldest].finished)
        stage_wake_at(&unit->stage, now, now + 1);
}

static bool has_ready_warp(const dispatcher *unit, cycle now)
{
    return fifo_has_token(unit->buffers[SHADER_VERTEX].ready, now) ||
           fifo_has_token(unit->buffers[SHADER_FRAGMENT].ready, now);
}

static stage_state dispatcher_step(void *self, cycle now)
{
    dispatcher *unit = self;
    collect_finished(unit, now);
    const bool launched = launch(unit, SHADER_VERTEX, now) || launch(unit, SHADER_FRAGMENT, now);
    hand_on(unit, SHADER_VERTEX, now);
    hand_on(unit, SHADER_FRAGMENT, now);
    if (launched)
        return has_ready_warp(unit, now + 1) ? STAGE_BUSY : STAGE_BUSY_THEN_STARVED;
    return has_ready_warp(unit, now) ? STAGE_STALLED : STAGE_STARVED;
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
    clock_add_stage(b->clock, &unit->stage, "launch", dispatcher_step, unit);
    for (int kind = SHADER_VERTEX; kind <= SHADER_FRAGMENT; kind++) {
        fifo_connect(buffers[kind].ready, &unit->stage);
        clock_add_link(b->clock, &buffers[kind].shaded, &unit->stage, shaded_names[kind],
                       warp_token_format(), 1, buffers[kind].size);
    }
    for (uint32_t i = 0; i < unit->cores.cores; i++) {
        clock_add_link(b->clock, &unit->ports[i].launches, &unit->stage, "launches",
                       warp_token_format(), 1, 1);
        fifo_connect(&unit->ports[i].finished, &unit->stage);
    }
    return unit->ports;
}
