/* Flows that work ahead: see kernel/ahead.h. */
#pragma once

#include "pipeline/flow.h"

/* The cycle of the next token, if that is data and finds room. Otherwise it is NEVER, and the flow
 * will be woken. */
ALWAYS_INLINE cycle flow_next_start(flow *f, cycle now)
{
    stage *s = &f->stage;
    const token_tag *tag = fifo_head(f->in);
    const cycle start = later(s->since, fifo_head_arrival(f->in));
    if (UNLIKELY(!stage_may_book(s, now, start) || tag->kind != TOKEN_DATA)) {
        if (!fifo_is_empty(f->in))
            stage_wake_at(s, now, start);
        return NEVER;
    }
    if (LIKELY(fifo_await_room(&f->out, start)))
        return start;
    stage_book_wait(s, start, STAGE_STALLED);
    return NEVER;
}

ALWAYS_INLINE void flow_take_at(flow *f, void *unit, cycle start, flow_function work)
{
    f->free_at = start + f->interval;
    if (work(unit, fifo_head(f->in), start))
        fifo_pop(f->in, start);
    stage_book(&f->stage, start, f->free_at);
}

/* Takes the data tokens that need not wait. If one does for `is_clear`, returns its cycle. */
ALWAYS_INLINE cycle flow_take_ahead(flow *f, void *unit, cycle now, flow_function work,
                                    flow_condition is_clear)
{
    cycle start;
    while ((start = flow_next_start(f, now)) != NEVER && is_clear(unit, fifo_head(f->in), start))
        flow_take_at(f, unit, start, work);
    fifo_offer(&f->out, now);
    return start;
}

/* flow_worked, for such a flow. */
ALWAYS_INLINE stage_state flow_go_ahead(flow *f, bool input_used, cycle now)
{
    if (UNLIKELY(stage_is_in_step(&f->stage)))
        return flow_worked(f, input_used, now);
    if (input_used)
        fifo_pop(f->in, now);
    return stage_go_ahead(&f->stage, now, later(f->free_at, now + 1), f->stage.work_ahead);
}

/* The ahead_function of a flow whose stage is woken for each wait that it has begun. */
ALWAYS_INLINE void flow_work_ahead(flow *f, void *unit, cycle now, flow_function work,
                                   flow_condition is_clear)
{
    if (f->stage.state != STAGE_STARVED)
        return;
    const cycle unclear = flow_take_ahead(f, unit, now, work, is_clear);
    if (unclear != NEVER)
        stage_wake_at(&f->stage, now, unclear);
}
