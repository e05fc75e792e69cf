/* Working ahead: a stage does at once what it is certain to do in a cycle still to come.
 *
 * A producer offers its tokens, and their consumer takes them within the producer's step, for as
 * long as none would have to wait. That gives the same cycles, and the host goes through the stages
 * in an order that it can predict. Whatever has to wait is left to the clock, and so is everything
 * under a probe. */
#pragma once

#include "pipeline/kernel/fifo.h"

/* Whether the stage may now do its work of cycle `start`, and be starved until then. */
ALWAYS_INLINE bool stage_may_book(const stage *s, cycle now, cycle start)
{
    return start - now < s->longest_streak && s->gaps[(s->next_gap + 1) % MOST_GAPS].until <= now;
}

ALWAYS_INLINE void stage_book_gap(stage *s, cycle from, cycle until)
{
    s->gaps[s->next_gap] = (stage_gap){from, until};
    s->next_gap = (s->next_gap + (from != until)) % MOST_GAPS;
    s->cycles[STAGE_STARVED] += until - from;
}

/* A starved stage stays so until `from`, and is then busy until `until`. */
ALWAYS_INLINE void stage_book(stage *s, cycle from, cycle until)
{
    stage_book_gap(s, s->since, from);
    s->since = until;
}

/* A starved stage stays so until `from`, and is then held up. If it is woken for an earlier cycle,
 * it steps in `from`, so a wait that turns out to be none costs no cycle. */
ALWAYS_INLINE void stage_book_wait(stage *s, cycle from, stage_state wait)
{
    stage_book(s, from, from);
    s->state = wait;
}

/* Spares the host a step that the stage has asked for, and no longer needs. */
ALWAYS_INLINE void stage_cancel_wake(stage *s, cycle when)
{
    s->alarm.wheel[when % WHEEL_CYCLES] &= ~s->alarm.bit;
}

/* The tokens that a stage takes one a cycle, straight after those that it has booked. A copy of the
 * link's head stays in registers. */
typedef struct {
    fifo in;
    cycle time, end;
} streak;

ALWAYS_INLINE streak streak_begin(const stage *s, const fifo *in, cycle now)
{
    return (streak){{.head = in->head}, s->since, now + s->longest_streak};
}

ALWAYS_INLINE bool streak_has_token(const streak *k)
{
    return k->time < k->end && fifo_has_token(&k->in, k->time);
}

ALWAYS_INLINE void streak_pop(streak *k)
{
    fifo_remove(&k->in, k->time++);
}

/* Returns how many it took. A pop before them has told the producer of the room. */
ALWAYS_INLINE uint64_t streak_end(const streak *k, stage *s, fifo *in)
{
    const uint64_t count = k->time - s->since;
    in->head = k->in.head;
    in->pops += count;
    s->since = k->time;
    return count;
}

/* What a step returns if it has set `state` and `since` itself. */
ALWAYS_INLINE stage_state stage_as_booked(const stage *s, cycle now)
{
    return (stage_state)(s->state + STAGE_STATES * (s->since - now));
}

/* Ends a step whose work lasts until `free_at`, and goes on from there. */
ALWAYS_INLINE stage_state stage_go_ahead(stage *s, cycle now, cycle free_at, ahead_function ahead)
{
    if (UNLIKELY(stage_is_in_step(s)))
        return stage_busy_until(s, now, free_at);
    s->state = STAGE_STARVED;
    s->since = free_at;
    ahead(s->unit, now);
    return stage_as_booked(s, now);
}

/* The link's consumer takes each token in the cycle in which it arrives, so hardware needs no
 * queue. The depth that the link was given only lets the host push ahead of the clock, and pop
 * behind it. */
static inline void fifo_never_queues(fifo *f)
{
    f->capacity = (uint32_t)f->latency + 1;
}

/* Arrivals wake nobody but under a probe: the producer tells the consumer in some other way. */
static inline void fifo_mute_arrivals(fifo *f)
{
    f->is_offered = true;
    f->on_arrival.bit = 0;
}

/* That way is fifo_offer. */
static inline void fifo_expect_offers(fifo *f, stage *consumer, ahead_function ahead)
{
    fifo_mute_arrivals(f);
    consumer->work_ahead = ahead;
}

/* Call after pushing. `now` is the clock's cycle, whichever the token's is. */
ALWAYS_INLINE void fifo_offer(const fifo *f, cycle now)
{
    if (LIKELY(f->is_offered && !f->on_arrival.bit))
        f->consumer->work_ahead(f->consumer->unit, now);
}
