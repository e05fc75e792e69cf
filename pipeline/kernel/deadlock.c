/* The report of a deadlock: who waits on whom. */
#include <stdio.h>

#include "pipeline/kernel/clock.h"

/* Nobody waits for a token on a link of credits. */
static bool takes_tokens(const stage *s, const fifo *link)
{
    return link->consumer == s && link->on_arrival.bit;
}

static bool holds_input(const gpu_clock *clock, const stage *s)
{
    for (uint32_t i = 0; i < clock->link_count; i++)
        if (takes_tokens(s, clock->links[i]) && !fifo_is_empty(clock->links[i]))
            return true;
    return false;
}

static bool has_full_output(const gpu_clock *clock, const stage *s)
{
    for (uint32_t i = 0; i < clock->link_count; i++)
        if (clock->links[i]->producer == s && fifo_is_full(clock->links[i]))
            return true;
    return false;
}

/* The stage at the other end of `link`, if that is what holds `s` up. */
static const stage *awaited_through(const gpu_clock *clock, const stage *s, const fifo *link)
{
    if (s->state == STAGE_STALLED && has_full_output(clock, s))
        return link->producer == s && fifo_is_full(link) ? link->consumer : NULL;
    return takes_tokens(s, link) && fifo_is_empty(link) ? link->producer : NULL;
}

void clock_describe_waits(const gpu_clock *clock, char *text, size_t size)
{
    size_t used = 0;
    text[0] = '\0';
    for (uint32_t i = 0; i < clock->stage_count; i++) {
        const stage *s = clock->stages[i];
        if (s->state == STAGE_STARVED && !holds_input(clock, s))
            continue;
        for (uint32_t j = 0; j < clock->link_count && used < size; j++) {
            const fifo *link = clock->links[j];
            const stage *other = awaited_through(clock, s, link);
            if (other)
                used += (size_t)snprintf(
                    text + used, size - used, "\n  %s.%s waits on %s.%s: link '%s' is %s",
                    clock->units[s->unit_index].name, s->name, clock->units[other->unit_index].name,
                    other->name, link->name, fifo_is_empty(link) ? "empty" : "full");
        }
    }
}

cycle clock_still_since(const gpu_clock *clock)
{
    cycle since = 0;
    for (uint32_t i = 0; i < clock->link_count; i++) {
        const fifo_slot *slot = clock->links[i]->first;
        for (uint32_t n = 0; n < clock->links[i]->slot_count; n++, slot = slot->next)
            since =
                later(since, slot->stamp & SLOT_FREE ? slot->stamp ^ SLOT_FREE : slot->stamp + 1);
    }
    return since;
}
