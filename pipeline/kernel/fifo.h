/* A link: the bounded FIFO that joins two stages.
 *
 * A token pushed in cycle t can be popped from t + latency. A pop in cycle t frees its slot from
 * t + 1. So it makes no difference which end steps first. The link holds latency + depth tokens,
 * those in flight included, and at most one arrives and one leaves in a cycle. */
#pragma once

#include <stdbool.h>

#include "pipeline/kernel/stage.h"
#include "pipeline/kernel/token.h"

typedef struct {
    cycle head_arrival; /* NEVER while empty */
    cycle last_pop;
    char *tokens;
    cycle *arrivals; /* NEVER in free slots, of which there is always one */
    uint32_t head, tail, slots;
    uint32_t count, capacity, latency;
    size_t token_size;
    stage_alarm on_arrival, on_room;
    const char *name;
    const token_format *format;
    const stage *producer, *consumer;
} fifo;

ALWAYS_INLINE bool fifo_has_token(const fifo *f, cycle now)
{
    return f->head_arrival <= now;
}

ALWAYS_INLINE bool fifo_has_room(const fifo *f, cycle now)
{
    return f->count + (f->last_pop == now) < f->capacity;
}

/* For the producer, after a push: unless a pop wakes it, there is no room in the next cycle. */
ALWAYS_INLINE bool fifo_is_full(const fifo *f)
{
    return f->count == f->capacity;
}

/* For the consumer: the link is full, and nothing in it is still in flight. */
static inline bool fifo_is_backed_up(const fifo *f, cycle now)
{
    return fifo_is_full(f) && f->arrivals[(f->tail ? f->tail : f->slots) - 1] <= now;
}

/* The oldest token. It stays valid through the cycle that pops it. */
ALWAYS_INLINE const void *fifo_head(const fifo *f)
{
    return f->tokens + f->head * f->token_size;
}

/* For probes: the token that left in the cycle `last_pop`. */
static inline const void *fifo_last_popped(const fifo *f)
{
    return f->tokens + ((f->head ? f->head : f->slots) - 1) * f->token_size;
}

/* Returns the slot to fill, for a token that is `delay` cycles later than the link's latency. */
ALWAYS_INLINE void *fifo_push_delayed(fifo *f, cycle now, cycle delay)
{
    const cycle arrival = now + delay + f->latency;
    const uint32_t slot = f->tail;
    f->tail = slot + 1 == f->slots ? 0 : slot + 1;
    f->count++;
    f->head_arrival = arrival < f->head_arrival ? arrival : f->head_arrival;
    f->arrivals[slot] = arrival;
    alarm_set(&f->on_arrival, arrival);
    return f->tokens + slot * f->token_size;
}

ALWAYS_INLINE void *fifo_push(fifo *f, cycle now)
{
    return fifo_push_delayed(f, now, 0);
}

ALWAYS_INLINE const void *fifo_pop(fifo *f, cycle now)
{
    const void *token = fifo_head(f);
    if (fifo_is_full(f))
        alarm_set(&f->on_room, now + 1);
    f->arrivals[f->head] = NEVER;
    f->head = f->head + 1 == f->slots ? 0 : f->head + 1;
    f->count--;
    f->head_arrival = f->arrivals[f->head];
    f->last_pop = now;
    return token;
}

/* How a stage between these links ends a busy cycle. */
ALWAYS_INLINE stage_state stage_busy_between(const fifo *in, const fifo *out, cycle now)
{
    if (!fifo_has_token(in, now + 1))
        return STAGE_BUSY_THEN_STARVED;
    return fifo_is_full(out) ? STAGE_BUSY_THEN_STALLED : STAGE_BUSY;
}
