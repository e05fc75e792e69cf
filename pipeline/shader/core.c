/* A warp's arithmetic is done a segment at a time, when the segment's first instruction is due.
 * The instructions then issue in time against the scoreboard. While one warp keeps the core,
 * nothing that arrives can change what issues next, so one step covers its whole turn. */
#include "pipeline/shader/core.h"

DEFINE_UNIT_TYPE(shader, SHADER_PARAMS, SHADER_COUNTERS, "runs vertex and fragment shaders");

enum {
    LONGEST_TURN = 1024,   /* cycles that one step looks ahead, to stay within the clock's wheel */
    MAX_OPEN_REQUESTS = 4, /* a warp with this many waits for all, so their link never fills */
};

typedef struct {
    uint32_t issue, result; /* cycles from an instruction's start */
} pipe_timing;

struct shader_core {
    stage stage;
    cycle free_at;
    core_port *port;
    fifo *texture_replies;
    warp_job *jobs;
    warp_job *current; /* the warp that issued last, if it is still here */
    uint32_t resident_count;
    uint32_t first_spilled; /* register */
    pipe_timing pipes[PIPE_TEXTURE + 1];
    board *board;
    shader_params param;
    shader_counters count;
    fifo texture_requests;
    warp_job *resident[MAX_RESIDENT_WARPS]; /* oldest first */
};

static void admit(shader_core *unit, cycle now)
{
    warp_job *job = job_at_head(unit->jobs, &unit->port->launches);
    fifo_pop(&unit->port->launches, now);
    warp_start(&job->warp);
    job->segment = (warp_segment){.first = 1, .last = 0};
    job->ready_at = job->last_result = now;
    job->instructions = 0;
    unit->resident[unit->resident_count++] = job;
    unit->count.warps++;
}

static void take_texture_reply(shader_core *unit, cycle now)
{
    warp_job *job = job_at_head(unit->jobs, unit->texture_replies);
    fifo_pop(unit->texture_replies, now);
    if (--job->open_requests == 0 && job->ready_at == NEVER)
        job->ready_at = now;
}

static void finish(shader_core *unit, warp_job *job, cycle now, cycle last_cycle)
{
    push_warp(&unit->port->finished, job, now, last_cycle - now);
    uint32_t i = 0;
    while (unit->resident[i] != job)
        i++;
    for (unit->resident_count--; i < unit->resident_count; i++)
        unit->resident[i] = unit->resident[i + 1];
    unit->current = NULL;
}

static void request_texture_unit(shader_core *unit, warp_job *job, bool is_spill, cycle now,
                                 cycle when)
{
    *(texture_request *)fifo_push_delayed(&unit->texture_requests, now, when - now) =
        (texture_request){.tag = {.slot = job->slot},
                          .job = job->index,
                          .is_spill = is_spill,
                          .pc = job->segment.first,
                          .active = job->warp.active};
    job->open_requests++;
    unit->count.spills += is_spill;
    unit->count.texture_requests += !is_spill;
}

ALWAYS_INLINE cycle later(cycle a, cycle b)
{
    return a > b ? a : b;
}

ALWAYS_INLINE cycle operands_ready(const cycle *scoreboard, const issue_info *info)
{
    return later(later(scoreboard[info->reads[0]], scoreboard[info->reads[1]]),
                 later(scoreboard[info->reads[2]], scoreboard[info->reads[3]]));
}

/* Issues up to, but not including, instruction `end`, while the operands are ready. */
ALWAYS_INLINE cycle issue_arithmetic(const shader_core *unit, warp_job *job,
                                     const issue_info *issue, uint32_t end, cycle time)
{
    cycle *scoreboard = job->scoreboard;
    cycle last_result = job->last_result;
    uint32_t pc = job->segment.first;
    for (; pc < end && operands_ready(scoreboard, &issue[pc]) <= time; pc++) {
        const pipe_timing timing = unit->pipes[issue[pc].pipe];
        scoreboard[issue[pc].writes] = time + timing.result;
        last_result = later(last_result, time + timing.result);
        time += timing.issue;
    }
    job->segment.first = pc;
    job->last_result = last_result;
    return time;
}

static bool touches_spilled(const shader_core *unit, const issue_info *info)
{
    bool touches = info->writes >= unit->first_spilled;
    for (int i = 0; i < 4; i++)
        touches |= info->reads[i] >= unit->first_spilled;
    return touches;
}

/* Returns true once the next instruction's spilled registers are at hand. */
static bool fetch_spilled(shader_core *unit, warp_job *job, const issue_info *info, cycle now,
                          cycle *time)
{
    if (job->spill_served || !touches_spilled(unit, info))
        return true;
    request_texture_unit(unit, job, true, now, *time);
    job->spill_served = true;
    job->ready_at = NEVER;
    *time += unit->pipes[PIPE_TEXTURE].issue;
    return false;
}

/* Issues the instruction that ends a segment. Returns whether the warp can go on. */
static bool issue_stop(shader_core *unit, warp_job *job, cycle now, cycle *time)
{
    const stop_reason reason = job->segment.reason;
    if (reason == STOP_END && job->last_result > *time) {
        job->ready_at = job->last_result;
        return false;
    }
    if (reason == STOP_TEXTURE)
        request_texture_unit(unit, job, false, now, *time);
    job->segment.first++;
    job->spill_served = false;
    *time += unit->pipes[PIPE_ALU].issue;
    if (reason == STOP_END) {
        finish(unit, job, now, *time - 1);
        return false;
    }
    const bool waits = job->open_requests >= (reason == STOP_WAIT ? 1 : MAX_OPEN_REQUESTS);
    job->ready_at = waits ? NEVER : *time;
    return !waits;
}

static bool start_segment(shader_core *unit, warp_job *job)
{
    job->segment = warp_run(&job->warp);
    const uint32_t length = job->segment.last - job->segment.first + 1;
    unit->count.instructions += length;
    job->instructions += length;
    if (LIKELY(job->instructions <= unit->param.max_instructions))
        return true;
    job->ready_at = NEVER;
    unit->board->runaway = job;
    unit->board->clock->pause = true;
    return false;
}

/* Issues from one warp until it must wait. Returns the cycle after its last instruction. */
static cycle take_turn(shader_core *unit, warp_job *job, cycle now)
{
    const shader_program *program = job->warp.binding->program;
    const bool spills = program->register_count > unit->first_spilled;
    warp_segment *segment = &job->segment;
    cycle time = now;
    for (;;) {
        if (segment->first > segment->last && !start_segment(unit, job))
            return time;
        const uint32_t first = segment->first;
        if (UNLIKELY(spills) && !fetch_spilled(unit, job, &program->issue[first], now, &time))
            return time;
        const uint32_t end = UNLIKELY(spills) && first < segment->last ? first + 1 : segment->last;
        time = issue_arithmetic(unit, job, program->issue, end, time);
        job->spill_served &= segment->first == first;
        job->ready_at =
            later(time, operands_ready(job->scoreboard, &program->issue[segment->first]));
        if (job->ready_at > time || time - now > LONGEST_TURN)
            return time;
        if ((!spills || segment->first == first) && !issue_stop(unit, job, now, &time))
            return time;
    }
}

/* The warp to issue from. With none, it sets the alarm for the first that will be ready. */
ALWAYS_INLINE warp_job *choose_warp(shader_core *unit, cycle now)
{
    if (unit->current && unit->current->ready_at <= now)
        return unit->current;
    cycle soonest = NEVER;
    for (uint32_t i = 0; i < unit->resident_count; i++) {
        warp_job *job = unit->resident[i];
        if (job->ready_at <= now)
            return job;
        soonest = job->ready_at < soonest ? job->ready_at : soonest;
    }
    if (soonest != NEVER)
        stage_wake_at(&unit->stage, now, soonest);
    return NULL;
}

static stage_state core_step(void *self, cycle now)
{
    shader_core *unit = self;
    if (fifo_has_token(&unit->port->launches, now))
        admit(unit, now);
    if (fifo_has_token(unit->texture_replies, now))
        take_texture_reply(unit, now);
    while (now >= unit->free_at) {
        warp_job *job = choose_warp(unit, now);
        if (!job)
            return unit->resident_count ? STAGE_STALLED : STAGE_STARVED;
        unit->current = job;
        unit->free_at = take_turn(unit, job, now);
    }
    return stage_busy_until(&unit->stage, now, unit->free_at);
}

shader_core *core_create(board *b, int number, core_port *port)
{
    BOARD_ADD_UNIT(b, shader_core, shader, number);
    const shader_params *param = &unit->param;
    const uint32_t issue = divide_up(param->warp_size, param->lanes);
    const uint32_t special_issue = divide_up(param->warp_size, param->special_lanes);
    unit->pipes[PIPE_ALU] = unit->pipes[PIPE_TEXTURE] = (pipe_timing){issue, param->latency};
    unit->pipes[PIPE_SPECIAL] =
        (pipe_timing){special_issue, special_issue + param->special_latency};
    unit->first_spilled = FIRST_REGISTER + register_file_size(param);
    unit->board = b;
    unit->jobs = b->jobs;
    unit->port = port;
    clock_add_stage(b->clock, &unit->stage, "issue", core_step, unit);
    fifo_connect(&port->launches, &unit->stage);
    clock_add_link(b->clock, &port->finished, &unit->stage, "finished_warps", warp_token_format(),
                   1, param->warps);
    clock_add_link(b->clock, &unit->texture_requests, &unit->stage, "texture_requests",
                   texture_request_format(), 1, MAX_OPEN_REQUESTS * param->warps);
    return unit;
}

fifo *core_texture_requests(shader_core *unit)
{
    return &unit->texture_requests;
}

void core_connect_texture_replies(shader_core *unit, fifo *replies)
{
    unit->texture_replies = fifo_connect(replies, &unit->stage);
}
