#include "pipeline/kernel/monitor.h"

uint32_t clock_stage_index(const gpu_clock *clock, const stage *s)
{
    uint32_t index = 0;
    while (clock->stages[index] != s)
        index++;
    return index;
}

static void find_ends(monitor *m, const gpu_clock *clock)
{
    for (uint32_t i = 0; i < clock->link_count; i++) {
        m->cursors[i].producer = (uint16_t)clock_stage_index(clock, clock->links[i]->producer);
        m->cursors[i].consumer = (uint16_t)clock_stage_index(clock, clock->links[i]->consumer);
    }
}

/* Puts the cursor where it would be after the cycle before `now`. */
static void seek(struct link_cursor *cursor, const fifo *link, cycle now)
{
    const bool popped = fifo_popped(link, now);
    cursor->pops = link->pops - popped;
    cursor->waiting = popped;
    cursor->next_arrival = link->head;
    for (; cursor->waiting < link->capacity && cursor->next_arrival->stamp < now; cursor->waiting++)
        cursor->next_arrival = cursor->next_arrival->next;
}

/* At most one token arrives in a cycle, and one leaves. */
ALWAYS_INLINE link_wires read_link(struct link_cursor *cursor, const fifo *link, cycle now)
{
    const bool popped = link->pops != cursor->pops;
    if (cursor->next_arrival->stamp == now || popped > cursor->waiting) {
        cursor->next_arrival = cursor->next_arrival->next;
        cursor->waiting++;
    }
    const uint32_t fill = cursor->waiting;
    if (!popped)
        return (link_wires){fill ? fifo_head(link) : NULL, false, fill};
    cursor->pops++;
    cursor->waiting--;
    return (link_wires){fifo_popped(link, now), true, fill};
}

void monitor_read(monitor *m, const gpu_clock *clock, cycle now)
{
    const uint32_t link_count = clock->link_count;
    if (!m->resumes_at)
        find_ends(m, clock);
    if (!m->resumes_at || m->resumes_at != now)
        for (uint32_t i = 0; i < link_count; i++)
            seek(&m->cursors[i], clock->links[i], now);
    m->resumes_at = now + 1;

    bool would_take[MAX_STAGES] = {false};
    for (uint32_t i = 0; i < clock->stage_count; i++)
        would_take[i] = stage_state_in(clock->stages[i], now) == STAGE_STARVED;
    for (uint32_t i = 0; i < link_count; i++) {
        m->links[i] = read_link(&m->cursors[i], clock->links[i], now);
        would_take[m->cursors[i].producer] &= fifo_has_room(clock->links[i], now);
    }
    for (uint32_t i = 0; i < link_count; i++)
        m->links[i].ready |= !m->links[i].token & would_take[m->cursors[i].consumer];
}
