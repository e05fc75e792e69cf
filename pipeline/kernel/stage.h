/* A stage is the piece of a unit that the clock steps: one pipeline or one iterator.
 *
 * A step may come in any cycle, needed or not, and stages step in any order. So a step reads only
 * its own state and its links. */
#pragma once

#include <stdbool.h>

#include "pipeline/kernel/simd.h"

typedef uint64_t cycle;
#define NEVER UINT64_MAX

ALWAYS_INLINE cycle earlier(cycle a, cycle b)
{
    return a < b ? a : b;
}

ALWAYS_INLINE cycle later(cycle a, cycle b)
{
    return a > b ? a : b;
}

typedef enum {
    /* The stage is in this state from this cycle until something wakes it. In the odd ones, more
     * tokens at its input are no news. */
    STAGE_STARVED = 0,  /* nothing to do */
    STAGE_STALLED = 1,  /* no room downstream, or a result is not ready */
    STAGE_FETCHING = 2, /* stalled on memory, while its queue hides the wait */
    STAGE_OCCUPIED = 3, /* busy with work that takes several cycles */
    STAGE_WAITING = 5,  /* stalled on memory, with its queue full */
    STAGE_STATES = 8,
    /* It is busy in this cycle, and can tell what the next holds. That saves a step. */
    STAGE_BUSY_THEN_STARVED = STAGE_STATES | STAGE_STARVED,
    STAGE_BUSY_THEN_STALLED = STAGE_STATES | STAGE_STALLED,
    /* It is busy in this cycle, and steps again in the next. */
    STAGE_BUSY = STAGE_STATES | STAGE_OCCUPIED,
} stage_state;

/* Wake-ups lie on a wheel with a slot for each coming cycle and a bit for each stage. */
enum { WHEEL_CYCLES = 4096 };

typedef struct {
    uint64_t *wheel;
    uint64_t bit;
} stage_alarm;

#define NO_UNIT UINT32_MAX /* of a stage that only serves the host */

typedef stage_state (*step_function)(void *unit, cycle now);

/* See ahead.h. */
typedef void (*ahead_function)(void *unit, cycle now);

typedef struct {
    cycle from, until;
} stage_gap;

enum { MOST_GAPS = 16 };

typedef struct {
    step_function step;
    void *unit;
    cycle since; /* `state` holds from here on; the stage was busy just before */
    uint32_t state;
    uint32_t longest_streak; /* cycles of certain work that one step may do; 1 under a probe */
    uint32_t unit_index, next_gap;
    uint64_t cycles[STAGE_STATES]; /* before `since`; busy cycles are the rest */
    stage_alarm alarm;
    ahead_function work_ahead;
    const char *name;
    uint64_t *busy_by_slot;    /* if not NULL: its busy cycles before each piece of work's end */
    stage_gap gaps[MOST_GAPS]; /* the last stretches that it has counted as starved in advance */
} stage;

ALWAYS_INLINE bool stage_is_in_step(const stage *s)
{
    return s->longest_streak == 1;
}

/* `when` is less than WHEEL_CYCLES ahead. */
ALWAYS_INLINE void alarm_set(const stage_alarm *alarm, cycle when)
{
    alarm->wheel[when % WHEEL_CYCLES] |= alarm->bit;
}

/* A wake-up beyond the wheel comes early, and the stage then asks again. */
ALWAYS_INLINE void stage_wake_at(stage *s, cycle now, cycle when)
{
    alarm_set(&s->alarm, earlier(when, now + WHEEL_CYCLES - 1));
}

ALWAYS_INLINE stage_state stage_busy_until(stage *s, cycle now, cycle free_at)
{
    stage_wake_at(s, now, free_at);
    return STAGE_OCCUPIED;
}

/* For probes: the state in the cycle just stepped. Every busy cycle reads STAGE_OCCUPIED. */
static inline stage_state stage_state_in(const stage *s, cycle now)
{
    return s->since > now ? STAGE_OCCUPIED : (stage_state)s->state;
}

static inline uint64_t stage_gap_cycles_from(const stage *s, cycle start)
{
    uint64_t cycles = 0;
    for (uint32_t back = 1; back < MOST_GAPS; back++) {
        const stage_gap *gap = &s->gaps[(s->next_gap - back) % MOST_GAPS];
        if (gap->until <= start)
            break;
        cycles += gap->until - later(gap->from, start);
    }
    return cycles;
}

/* How many of the cycles before `end` the stage spent in a state that is not busy. */
static inline uint64_t stage_idle_cycles(const stage *s, stage_state state, cycle end)
{
    return s->cycles[state] + (s->state == state && end > s->since ? end - s->since : 0) -
           (state == STAGE_STARVED ? stage_gap_cycles_from(s, end) : 0);
}

static inline uint32_t divide_up(uint32_t amount, uint32_t step)
{
    return (amount + step - 1) / step;
}
