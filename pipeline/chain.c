#include "pipeline/chain.h"

#include <assert.h>

#include "pipeline/command/work.h"
#include "pipeline/kernel/ahead.h"

static chain_segment *segment_fed_by(chain *c, const fifo *link)
{
    chain_segment *last = c->segment_count ? &c->segments[c->segment_count - 1] : NULL;
    if (last && link == &last->flows[last->count - 1]->out)
        return last;
    assert(c->segment_count < MAX_CHAIN_SEGMENTS);
    return &c->segments[c->segment_count++];
}

fifo *chain_append_untwinned(board *b, flow *f, run_function run)
{
    chain_segment *c = segment_fed_by(b->chain, f->in);
    assert(c->count < MAX_CHAIN_FLOWS);
    c->flows[c->count] = f;
    c->runs[c->count++] = run;
    f->stage.busy_by_slot = clock_allocate(b->clock, MAX_WORK_SLOTS + PASS_SLOTS, sizeof(uint64_t));
    return &f->out;
}

fifo *chain_append(board *b, flow *f, run_function run)
{
    assert(b->chain->count < MAX_CHAIN_FLOWS);
    b->chain->flows[b->chain->count++] = f;
    return chain_append_untwinned(b, f, run);
}

/* Sets whom the stages outside wake, by a token for the first flow or by room for the last. */
static void set_alarms(chain_segment *c, stage_alarm ends)
{
    c->flows[0]->in->on_arrival = ends;
    c->flows[c->count - 1]->out.on_room = ends;
}

/* Runs flows until none can go on. One that works can free only its neighbours. */
static bool run_flows(chain_segment *c, cycle horizon)
{
    const uint32_t all = (uint32_t)((1ULL << c->count) - 1);
    uint32_t due = c->unfinished | 1 | 1U << (c->count - 1);
    bool worked = false;
    c->unfinished = 0;
    do {
        /* Room travels upstream, so the last flow goes first. */
        const uint32_t i = 31 - (uint32_t)__builtin_clz(due);
        flow *f = c->flows[i];
        const uint32_t bit = 1U << i;
        const bool was_full = fifo_is_full(f->in), was_empty = fifo_is_empty(&f->out);
        due ^= bit;
        if (!fifo_is_empty(f->in) && !fifo_is_full(&f->out) && c->runs[i](f->stage.unit, horizon)) {
            due |= ((uint32_t)was_full * bit >> 1 | (uint32_t)was_empty * bit << 1) & all;
            worked = true;
        }
        const bool starved = fifo_is_empty(f->in);
        f->stage.state = starved ? STAGE_STARVED : STAGE_STALLED;
        f->stage.since = f->free_at;
        c->unfinished |= starved || fifo_is_full(&f->out) ? 0 : bit;
    } while (due);
    return worked;
}

/* run_flows, for the stages outside too. Returns whether tokens are on the move. */
static bool catch_up(chain_segment *c, cycle soonest_wake, cycle horizon)
{
    const fifo *source = c->flows[0]->in;
    const bool was_full = fifo_is_full(source);
    const bool active = run_flows(c, horizon) || c->unfinished;
    if (was_full && !fifo_is_full(source))
        alarm_set(&source->on_room, later(fifo_room_from(source), soonest_wake));
    return active;
}

static stage_state driver_step(void *self, cycle now)
{
    chain_segment *c = self;
    if (now < c->next_run)
        return STAGE_STARVED;
    const bool active = catch_up(c, now + 1, now + MOST_CYCLES_AHEAD);

    /* While tokens move it comes back by itself, so that they gather into batches. */
    set_alarms(c, (stage_alarm){c->driver.alarm.wheel, active ? 0 : c->driver.alarm.bit});
    const cycle period = fifo_is_empty(c->flows[0]->in) ? c->period_when_drained : c->period;
    if (active)
        stage_wake_at(&c->driver, now, c->next_run = now + period);
    fifo_offer(&c->flows[c->count - 1]->out, now);
    return STAGE_STARVED;
}

static void leave_flows_to_driver(chain_segment *c)
{
    for (uint32_t i = 1; i < c->count; i++)
        c->flows[i]->in->on_arrival.bit = c->flows[i]->in->on_room.bit = 0;
    set_alarms(c, c->driver.alarm);
}

static void close_segment(chain_segment *c, gpu_clock *clock)
{
    clock_add_stage(clock, &c->driver, "chain", driver_step, c);
    c->driver.unit_index = NO_UNIT;
    leave_flows_to_driver(c);

    /* What a run misses shows outside no sooner than this. A token must come down the last link, or
     * the source go round its own. If that still holds tokens, room need only travel up to it. */
    c->period_when_drained =
        earlier(c->flows[c->count - 1]->out.latency, c->flows[0]->in->capacity - 1);
    c->period = earlier(c->period_when_drained, c->count);
}

/* The flow has done all work that starts before `now`, and has counted its cycles to `free_at`. */
static void hand_to_clock(flow *f, cycle now)
{
    stage *s = &f->stage;
    const cycle fed = later(f->free_at, fifo_head_arrival(f->in));
    const cycle starved_until = earlier(fed, now);
    if (f->free_at < now) {
        s->cycles[STAGE_STARVED] += starved_until - f->free_at;
        s->cycles[STAGE_STALLED] += now - starved_until;
    }
    s->since = now;
    s->state = f->free_at > now ? STAGE_OCCUPIED : fed > now ? STAGE_STARVED : STAGE_STALLED;
    alarm_set(&s->alarm, now);

    fifo_connect_input(f->in, s);
    f->out.on_room = s->alarm;
    fifo_announce_tokens(f->in, now);
}

static void dissolve_segment(chain_segment *c, cycle now)
{
    if (now)
        catch_up(c, now, now - 1);
    c->next_run = NEVER;
    for (uint32_t i = 0; i < c->count; i++)
        hand_to_clock(c->flows[i], now);
}

static void form_segment(chain_segment *c, cycle now)
{
    for (uint32_t i = 0; i < c->count; i++) {
        flow *f = c->flows[i];
        f->stage.cycles[f->stage.state] += now - f->stage.since;
        f->stage.since = f->free_at = later(f->free_at, now);
        clock_cancel_alarms(&f->stage);
    }
    leave_flows_to_driver(c);
    c->unfinished = (uint32_t)((1ULL << c->count) - 1);
    c->next_run = now;
    alarm_set(&c->driver.alarm, now);
}

void chain_keep_for_pass(const chain_segment *c, uint32_t slot, uint64_t pass)
{
    for (uint32_t i = 0; i < c->count; i++) {
        uint64_t *busy = c->flows[i]->stage.busy_by_slot;
        busy[slot_of_pass(pass)] = busy[slot];
    }
}

void chain_close(chain *c, gpu_clock *clock)
{
    for (uint32_t i = 0; i < c->segment_count; i++)
        close_segment(&c->segments[i], clock);
}

void chain_dissolve(chain *c, cycle now)
{
    for (uint32_t i = 0; i < c->segment_count; i++)
        dissolve_segment(&c->segments[i], now);
}

void chain_form(chain *c, cycle now)
{
    for (uint32_t i = 0; i < c->segment_count; i++)
        form_segment(&c->segments[i], now);
}
