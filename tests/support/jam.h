/* Breaks a GPU by hand, as no parameters deadlock one. */
#pragma once

#include <glib.h>

#include "pipeline/kernel/clock.h"

static inline stage_state never_work(void *unit G_GNUC_UNUSED, cycle now G_GNUC_UNUSED)
{
    return STAGE_STALLED;
}

/* The stage that fills the unit's link never works again, in its own steps or on offers. */
static inline void jam_stage(gpu_clock *clock, const char *unit, const char *link)
{
    const stage *producer = clock_find_link(clock, unit, link)->producer;
    clock->stages[clock_stage_index(clock, producer)]->step = never_work;
    for (uint32_t i = 0; i < clock->link_count; i++)
        if (clock->links[i]->consumer == producer) {
            clock->links[i]->is_offered = false;
            fifo_wake_for_tokens(clock->links[i], true, clock->now);
        }
}
