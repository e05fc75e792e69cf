/* A link: the bounded FIFO that joins two stages.
 *
 * A token pushed in cycle t can be popped from t + latency. A pop in cycle t frees its slot from
 * t + 1. So it makes no difference which end steps first. The link holds latency + depth tokens,
 * those in flight included, and at most one arrives and one leaves in a cycle. */
#pragma once

#include <stdbool.h>

#include "pipeline/kernel/stage.h"
#include "pipeline/kernel/token.h"

#define SLOT_FREE (1ULL << 63)

/* The slots form a ring. Each is followed by its token. */
typedef struct fifo_slot {
    cycle stamp; /* when its token arrives; or SLOT_FREE, plus the cycle from which it is free */
    struct fifo_slot *next;
} fifo_slot;

typedef struct {
    fifo_slot *head, *tail;
    cycle latency;
    uint64_t pops;
    stage_alarm on_arrival, on_room;
    const fifo_slot *first; /* in memory */
    uint32_t capacity;      /* tokens that the hardware holds */
    uint32_t slot_count;    /* that many, or more: see fifo_never_queues */
    bool is_offered;        /* see ahead.h */
    const char *name;
    const token_format *format;
    const stage *producer, *consumer;
} fifo;

static inline size_t fifo_slot_stride(const token_format *format)
{
    return sizeof(fifo_slot) * (1 + divide_up(format->size, sizeof(fifo_slot)));
}

/* The cycle in which the oldest token arrives; beyond all cycles if there is none. */
ALWAYS_INLINE cycle fifo_head_arrival(const fifo *f)
{
    return f->head->stamp;
}

ALWAYS_INLINE bool fifo_has_token(const fifo *f, cycle now)
{
    return fifo_head_arrival(f) <= now;
}

/* The first cycle with room; beyond all cycles until the pop that makes it. */
ALWAYS_INLINE cycle fifo_room_from(const fifo *f)
{
    return f->tail->stamp ^ SLOT_FREE;
}

ALWAYS_INLINE bool fifo_has_room(const fifo *f, cycle now)
{
    return fifo_room_from(f) <= now;
}

/* fifo_has_room, for a producer that will sleep without it. A consumer that works ahead of the
 * clock may have popped already, for a cycle still to come. */
ALWAYS_INLINE bool fifo_await_room(const fifo *f, cycle now)
{
    if (fifo_has_room(f, now))
        return true;
    if (f->tail->stamp & SLOT_FREE)
        alarm_set(&f->on_room, fifo_room_from(f));
    return false;
}

/* fifo_has_token, for a consumer that will sleep without one. It may have passed over an offer. */
ALWAYS_INLINE bool fifo_await_token(const fifo *f, cycle now)
{
    if (fifo_has_token(f, now))
        return true;
    if (!(f->head->stamp & SLOT_FREE))
        alarm_set(&f->consumer->alarm, fifo_head_arrival(f));
    return false;
}

/* These two count tokens in flight, and depend on which end has stepped. */
ALWAYS_INLINE bool fifo_is_empty(const fifo *f)
{
    return f->head->stamp & SLOT_FREE;
}

ALWAYS_INLINE bool fifo_is_full(const fifo *f)
{
    return !(f->tail->stamp & SLOT_FREE);
}

/* The slot before `slot` in the ring. */
static inline const fifo_slot *fifo_slot_before(const fifo *f, const fifo_slot *slot)
{
    const size_t stride = fifo_slot_stride(f->format);
    const char *before = (const char *)slot - stride;
    return (const fifo_slot *)(slot == f->first ? before + f->slot_count * stride : before);
}

/* The cycle from which the link is full with nothing in flight, unless it is popped; or NEVER. */
static inline cycle fifo_backed_up_from(const fifo *f)
{
    return fifo_is_full(f) ? fifo_slot_before(f, f->tail)->stamp : NEVER;
}

/* For probes: the token that left in this cycle, or NULL. */
static inline const void *fifo_popped(const fifo *f, cycle now)
{
    const fifo_slot *slot = fifo_slot_before(f, f->head);
    return slot->stamp == (SLOT_FREE | (now + 1)) ? slot + 1 : NULL;
}

/* The oldest token. It stays valid through the cycle that pops it. */
ALWAYS_INLINE const void *fifo_head(const fifo *f)
{
    return f->head + 1;
}

/* The token that the next push will return. */
ALWAYS_INLINE void *fifo_next_token(const fifo *f)
{
    return f->tail + 1;
}

/* Returns the token to fill in, which is `delay` cycles later than the link's latency. */
ALWAYS_INLINE void *fifo_push_delayed(fifo *f, cycle now, cycle delay)
{
    fifo_slot *slot = f->tail;
    const cycle arrival = now + delay + f->latency;
    f->tail = slot->next;
    slot->stamp = arrival;
    if (f->on_arrival.bit)
        alarm_set(&f->on_arrival, arrival);
    return slot + 1;
}

ALWAYS_INLINE void *fifo_push(fifo *f, cycle now)
{
    return fifo_push_delayed(f, now, 0);
}

/* A pop that wakes nobody. */
ALWAYS_INLINE const void *fifo_remove(fifo *f, cycle now)
{
    fifo_slot *slot = f->head;
    f->head = slot->next;
    slot->stamp = SLOT_FREE | (now + 1);
    f->pops++;
    return slot + 1;
}

ALWAYS_INLINE const void *fifo_pop(fifo *f, cycle now)
{
    if (f->head == f->tail)
        alarm_set(&f->on_room, now + 1);
    return fifo_remove(f, now);
}

/* Sets the alarm for each token that the link holds, after a change of whom arrivals wake. */
static inline void fifo_announce_tokens(const fifo *f, cycle now)
{
    const fifo_slot *slot = f->head;
    for (uint32_t i = 0; i < f->slot_count && !(slot->stamp & SLOT_FREE); i++, slot = slot->next)
        alarm_set(&f->on_arrival, later(slot->stamp, now));
}

/* Sets whether arrivals wake the consumer, from the tokens that the link holds on. */
static inline void fifo_wake_for_tokens(fifo *f, bool wakes, cycle now)
{
    f->on_arrival.bit = wakes ? f->consumer->alarm.bit : 0;
    fifo_announce_tokens(f, now);
}

/* How a stage between these links ends a busy cycle. A token or a pop that it cannot see yet will
 * wake it. */
ALWAYS_INLINE stage_state stage_busy_between(const fifo *in, const fifo *out, cycle now)
{
    if (!fifo_has_token(in, now + 1))
        return STAGE_BUSY_THEN_STARVED;
    return fifo_is_full(out) ? STAGE_BUSY_THEN_STALLED : STAGE_BUSY;
}
