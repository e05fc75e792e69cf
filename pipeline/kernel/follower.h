/* A follower is a stage whose work is done in another's step, to spare the host steps of its own.
 * That work books the cycles that it keeps the follower busy; in all others it is starved.
 *
 * Under a probe it is woken wherever its state changes. Otherwise its cycles are right only after
 * follower_settle. */
#pragma once

#include "pipeline/kernel/stage.h"

typedef struct {
    stage stage;
    cycle from, until; /* the last stretch booked */
    cycle gap_from;    /* the end of the one before */
    uint64_t busy;     /* in all the stretches */
} follower;

/* `from` is no earlier than the last `until`. Only a stretch that ends by the next cycle can be
 * followed by a gap. */
ALWAYS_INLINE void follower_book(follower *f, cycle from, cycle until)
{
    f->gap_from = from > f->until ? f->until : f->gap_from;
    f->from = from > f->until ? from : f->from;
    f->until = until;
    f->busy += until - from;
}

static inline stage_state follower_settle(follower *f, cycle now)
{
    const bool is_before_gap = now < f->gap_from;
    const uint64_t busy_later = is_before_gap + f->until - earlier(later(now, f->from), f->until);
    f->stage.cycles[STAGE_STARVED] = now - (f->busy - busy_later);
    f->stage.since = now;
    f->stage.state =
        is_before_gap || (f->from <= now && now < f->until) ? STAGE_OCCUPIED : STAGE_STARVED;
    return (stage_state)f->stage.state;
}

/* Ends a step, once everything that begins in this cycle has been booked. */
static inline stage_state follower_step(follower *f, cycle now)
{
    if (stage_is_in_step(&f->stage) && f->until > now)
        stage_wake_at(&f->stage, now,
                      f->gap_from > now ? f->gap_from
                      : f->from > now   ? f->from
                                        : f->until);
    return follower_settle(f, now);
}
