/* A warp's arithmetic is done a segment at a time, when the segment's first instruction is due. Its
 * instructions then issue in turns. One step covers every turn that no arrival could change. */
#include "pipeline/shader/core.h"

#include "pipeline/kernel/ahead.h"

DEFINE_UNIT_TYPE(shader, SHADER_PARAMS, SHADER_COUNTERS, "runs vertex and fragment shaders");

enum {
    MAX_OPEN_REQUESTS = 4, /* a warp with this many waits for all, so their link never fills */
    /* Towards max_instructions, so that an endless loop of cache misses also ends in seconds. */
    TEXTURE_INSTRUCTION_WEIGHT = 100,
};

typedef struct {
    cycle ready_at; /* when its last turn's results have landed */
    warp_job *job;
} resident_warp;

struct shader_core {
    stage stage;
    cycle free_at;
    cycle due_at; /* of its next step, or NEVER; 0 while it issues */
    cycle last_finish;
    core_port *port;
    fifo *texture_replies;
    warp_job *jobs;
    uint32_t current; /* the place of the warp that issued last; 0 once it has left */
    uint32_t resident_count;
    uint64_t runnable; /* a bit for each place whose warp does not wait for the texture unit */
    uint64_t had_turn; /* round robin: the places up to that of the warp that issued last */
    uint32_t open_requests;
    const warp_job *issuing; /* in the last turn */
    core_timing timing;
    board *board;
    shader_params param;
    shader_counters count;
    fifo texture_requests;
    resident_warp resident[MAX_RESIDENT_WARPS]; /* oldest first */
};

static void suspend_current(shader_core *unit)
{
    unit->runnable &= ~(1ULL << unit->current);
}

ALWAYS_INLINE void admit(shader_core *unit, cycle now)
{
    warp_job *job = job_at_head(unit->jobs, &unit->port->launches);
    fifo_remove(&unit->port->launches, now);
    warp_start(&job->warp);
    job->segment = (warp_segment){.first = 1, .last = 0};
    job->instructions = 0;
    unit->runnable |= 1ULL << unit->resident_count;
    unit->resident[unit->resident_count++] = (resident_warp){now, job};
    unit->count.warps++;
}

static void take_texture_reply(shader_core *unit, cycle now)
{
    warp_job *job = job_at_head(unit->jobs, unit->texture_replies);
    fifo_remove(unit->texture_replies, now);
    unit->open_requests--;
    if (--job->open_requests)
        return;
    uint64_t waiting = ~unit->runnable & UINT64_MAX >> (64 - unit->resident_count);
    while (waiting && unit->resident[__builtin_ctzll(waiting)].job != job)
        waiting &= waiting - 1;
    unit->runnable |= waiting & -waiting;
}

/* Warps leave one a cycle, each in the cycle before its last result is ready. */
static void finish(shader_core *unit, warp_job *job, cycle now)
{
    resident_warp *place = &unit->resident[unit->current];
    unit->last_finish = later(place->ready_at - 1, unit->last_finish + 1);
    const uint64_t older = (1ULL << unit->current) - 1;
    unit->runnable = (unit->runnable & older) | (unit->runnable >> 1 & ~older);
    unit->had_turn = older;
    if (--unit->resident_count > unit->current)
        memmove(place, place + 1, (unit->resident_count - unit->current) * sizeof *place);
    unit->current = 0;
    dispatcher_notify(unit->port, job, now, unit->last_finish);
}

static void request_texture_unit(shader_core *unit, warp_job *job, uint32_t pc, bool is_spill,
                                 cycle now, cycle when)
{
    *(texture_request *)fifo_push_delayed(&unit->texture_requests, now, when - now) =
        (texture_request){.tag = {.slot = job->slot},
                          .job = job->index,
                          .is_spill = is_spill,
                          .pc = pc,
                          .active = job->warp.active};
    job->open_requests++;
    unit->open_requests++;
    unit->count.spills += is_spill;
    unit->count.texture_requests += !is_spill;
    job->instructions += is_spill ? 0 : TEXTURE_INSTRUCTION_WEIGHT - 1;
    fifo_offer(&unit->texture_requests, now);
}

/* Cores look ahead by different amounts, so the first to give up may not be the first in time. */
__attribute__((cold)) static void give_up(shader_core *unit, const warp_job *job, cycle when)
{
    board *b = unit->board;
    suspend_current(unit);
    if (!b->runaway || when < b->runaway_at || (when == b->runaway_at && job < b->runaway)) {
        b->runaway = job;
        b->runaway_at = when;
    }
    b->clock->pause = true;
}

static bool is_given_up(const shader_core *unit, const warp_job *job)
{
    return job->instructions > unit->param.max_instructions;
}

static bool start_segment(shader_core *unit, warp_job *job, cycle start)
{
    warp_run(&job->warp, &job->segment);
    const uint32_t length = job->segment.last - job->segment.first + 1;
    unit->count.instructions += length;
    job->instructions += length;
    if (LIKELY(!is_given_up(unit, job)))
        return true;
    give_up(unit, job, start);
    return false;
}

/* Acts on the instruction that ends a segment, which issues in cycle `when`. */
static void end_segment(shader_core *unit, warp_job *job, cycle now, cycle when)
{
    const stop_reason reason = job->segment.reason;
    if (reason == STOP_END)
        finish(unit, job, now);
    else if (reason == STOP_TEXTURE)
        request_texture_unit(unit, job, job->segment.last, false, now, when);
    if (job->open_requests >= (reason == STOP_WAIT ? 1 : MAX_OPEN_REQUESTS))
        suspend_current(unit);
}

/* Issues the current warp's turn from cycle `start` on. Returns the cycle after it. */
ALWAYS_INLINE cycle take_turn(shader_core *unit, cycle now, cycle start)
{
    resident_warp *place = &unit->resident[unit->current];
    warp_job *job = place->job;
    warp_segment *segment = &job->segment;
    const uint32_t one_issue = unit->timing.pipes[PIPE_ALU].issue;
    unit->issuing = job;
    if (segment->first > segment->last && !start_segment(unit, job, start))
        return start + one_issue;
    turn *next = &job->turns[segment->first];
    if (UNLIKELY(!next->instructions))
        *next = turn_plan(&unit->timing, job->warp.binding->program->issue, segment->first,
                          segment->last);
    if (UNLIKELY(next->spills) && (job->spill_requested = !job->spill_requested)) {
        request_texture_unit(unit, job, segment->first, true, now, start);
        suspend_current(unit);
        return place->ready_at = start + one_issue;
    }
    const cycle end = start + next->issue_cycles;
    place->ready_at = start + next->ready_cycles;
    segment->first += next->instructions;
    if (segment->first > segment->last)
        end_segment(unit, job, now, end - one_issue);
    return end;
}

/* Makes the oldest ready warp in these places the current one. Returns false if there is none. */
ALWAYS_INLINE bool choose_among(shader_core *unit, uint64_t places, cycle time)
{
    for (uint64_t left = unit->runnable & places; left; left &= left - 1) {
        if (unit->resident[__builtin_ctzll(left)].ready_at <= time) {
            unit->current = (uint32_t)__builtin_ctzll(left);
            return true;
        }
    }
    return false;
}

/* A new round cannot begin ahead of the clock, as a new warp would have its turn first. */
static bool choose_in_rotation(shader_core *unit, cycle now, cycle time)
{
    if (!choose_among(unit, ~unit->had_turn, time) &&
        !(time == now && choose_among(unit, unit->had_turn, time)))
        return false;
    unit->had_turn = (2ULL << unit->current) - 1;
    return true;
}

/* Makes a ready warp the current one. Returns false if there is none. */
ALWAYS_INLINE bool choose_warp(shader_core *unit, cycle now, cycle time)
{
    if (UNLIKELY(unit->param.scheduler != SCHEDULE_GREEDY))
        return unit->param.scheduler == SCHEDULE_OLDEST ? choose_among(unit, UINT64_MAX, time)
                                                        : choose_in_rotation(unit, now, time);
    if (unit->runnable >> unit->current & 1 && unit->resident[unit->current].ready_at <= time)
        return true;
    return choose_among(unit, UINT64_MAX, time);
}

/* Takes what arrives by cycle `time`, each in its own cycle. */
ALWAYS_INLINE void take_arrivals(shader_core *unit, cycle time)
{
    while (fifo_has_token(&unit->port->launches, time))
        admit(unit, fifo_head_arrival(&unit->port->launches));
    while (fifo_has_token(unit->texture_replies, time))
        take_texture_reply(unit, fifo_head_arrival(unit->texture_replies));
}

/* Whether the choice of a warp in cycle `time` can be made now. A new warp is the youngest, so it
 * changes no choice; but a texture reply that is not yet on its way may. */
ALWAYS_INLINE bool can_foresee(shader_core *unit, cycle now, cycle time)
{
    if (time - now >= unit->stage.longest_streak)
        return false;
    take_arrivals(unit, time);
    const fifo *replies = unit->texture_replies;
    return !unit->open_requests || time - now < replies->latency || !fifo_is_empty(replies);
}

ALWAYS_INLINE cycle next_arrival(const shader_core *unit)
{
    const cycle next =
        earlier(fifo_head_arrival(&unit->port->launches), fifo_head_arrival(unit->texture_replies));
    return next & SLOT_FREE ? NEVER : next;
}

ALWAYS_INLINE void sleep_until(shader_core *unit, cycle now, cycle when)
{
    unit->due_at = when;
    if (when != NEVER)
        stage_wake_at(&unit->stage, now, when);
}

/* A warp that has issued its end still holds its place until it leaves. */
ALWAYS_INLINE stage_state wait_for_a_warp(shader_core *unit, cycle now, cycle time)
{
    const bool one_is_leaving = time < unit->last_finish;
    cycle soonest = one_is_leaving && !unit->resident_count ? unit->last_finish : NEVER;
    for (uint64_t left = unit->runnable; left; left &= left - 1)
        soonest = earlier(soonest, unit->resident[__builtin_ctzll(left)].ready_at);
    sleep_until(unit, now, later(time, earlier(soonest, next_arrival(unit))));
    return unit->resident_count || one_is_leaving ? STAGE_STALLED : STAGE_STARVED;
}

/* Takes every turn that is certain from cycle `time` on. Returns its state from `free_at`. */
static stage_state issue(shader_core *unit, cycle now, cycle time)
{
    unit->due_at = 0;
    bool is_certain = true;
    while (is_certain && choose_warp(unit, now, time)) {
        time = take_turn(unit, now, time);
        is_certain = can_foresee(unit, now, time);
    }
    unit->free_at = time;
    if (is_certain)
        return wait_for_a_warp(unit, now, time);
    sleep_until(unit, now, time);
    return STAGE_OCCUPIED;
}

static stage_state core_step(void *self, cycle now)
{
    shader_core *unit = self;
    take_arrivals(unit, now);
    if (now < unit->free_at)
        return STAGE_OCCUPIED;
    unit->stage.state = issue(unit, now, now);
    unit->stage.since = stage_is_in_step(&unit->stage) ? now : unit->free_at;
    return stage_as_booked(&unit->stage, now);
}

/* Takes the turns that an offered warp or reply allows. It cannot pass an idle cycle after this
 * one, in which a new warp might come. */
static void issue_ahead(void *self, cycle now)
{
    shader_core *unit = self;
    stage *s = &unit->stage;
    const cycle start = later(next_arrival(unit), unit->free_at);
    if (start >= unit->due_at)
        return;
    if (unit->due_at != NEVER)
        stage_cancel_wake(s, unit->due_at);
    if (start > later(unit->free_at, now + 1) || !can_foresee(unit, now, start)) {
        sleep_until(unit, now, start);
        return;
    }
    s->cycles[s->state] += start - s->since;
    s->state = issue(unit, now, start);
    s->since = unit->free_at;
}

static core_stall stall_of(const shader_core *unit, cycle now)
{
    if (unit->runnable)
        return STALL_scoreboard;
    for (uint32_t i = 0; i < unit->resident_count; i++)
        if (is_given_up(unit, unit->resident[i].job) && !unit->resident[i].job->open_requests)
            return STALL_endless;
    if (unit->resident_count)
        return unit->resident[0].job->spill_requested ? STALL_spill : STALL_texture;
    return now < unit->last_finish ? STALL_finishing : STALL_no_warp;
}

static uint32_t issue_cycles(const shader_core *unit, uint32_t pc)
{
    return unit->timing.pipes[unit->issuing->warp.binding->program->issue[pc].pipe].issue;
}

/* Counts back from the end of the turn, which is where the job's segment now starts. */
static core_view view_of_turn(const shader_core *unit, cycle now)
{
    const warp_job *job = unit->issuing;
    core_view view = {.job = job, .pc = job->segment.first, .active = job->segment.active};
    view.issue_ends = view.turn_ends = unit->free_at;
    if (job->spill_requested || is_given_up(unit, job))
        return view;
    for (view.pc--; view.issue_ends - issue_cycles(unit, view.pc) > now; view.pc--)
        view.issue_ends -= issue_cycles(unit, view.pc);
    return view;
}

bool core_inspect(const stage *issue, cycle now, core_view *view)
{
    const shader_core *unit = issue->unit;
    if (now < view->issue_ends && view->resident == unit->resident_count)
        return false;
    if (now >= unit->free_at)
        *view = (core_view){.stall = stall_of(unit, now)};
    else if (view->turn_ends != unit->free_at)
        *view = view_of_turn(unit, now);
    while (view->job && view->issue_ends <= now)
        view->issue_ends += issue_cycles(unit, ++view->pc);
    view->resident = unit->resident_count;
    return true;
}

const warp_job *core_resident_warp(const stage *issue, uint32_t place)
{
    const shader_core *unit = issue->unit;
    return place < unit->resident_count ? unit->resident[place].job : NULL;
}

static core_timing timing_of(const shader_params *param)
{
    const pipe_timing plain = {divide_up(param->warp_size, param->lanes), param->latency};
    const uint32_t special = divide_up(param->warp_size, param->special_lanes);
    return (core_timing){
        .pipes = {[PIPE_ALU] = plain,
                  [PIPE_SPECIAL] = {special, special + param->special_latency},
                  [PIPE_TEXTURE] = plain},
        .first_spilled = first_spilled_register(param),
    };
}

shader_core *core_create(board *b, int number, core_port *port)
{
    BOARD_ADD_UNIT(b, shader_core, shader, number);
    unit->timing = timing_of(&unit->param);
    unit->board = b;
    unit->jobs = b->jobs;
    unit->port = port;
    clock_add_stage(b->clock, &unit->stage, "issue", core_step, unit);
    fifo_expect_offers(fifo_connect(&port->launches, &unit->stage), &unit->stage, issue_ahead);
    unit->due_at = NEVER;
    clock_add_link(b->clock, &port->finished, &unit->stage, "finished_warps", warp_token_format(),
                   1, unit->param.warps);
    clock_add_link(b->clock, &unit->texture_requests, &unit->stage, "requests",
                   texture_request_format(), 1, MAX_OPEN_REQUESTS * unit->param.warps);
    return unit;
}

fifo *core_texture_requests(shader_core *unit)
{
    return &unit->texture_requests;
}

void core_connect_texture_replies(shader_core *unit, fifo *replies)
{
    unit->texture_replies = fifo_connect(replies, &unit->stage);
    fifo_expect_offers(replies, &unit->stage, issue_ahead);
}
