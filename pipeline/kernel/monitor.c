#include "pipeline/kernel/monitor.h"

static void find_ends(monitor *m, const gpu_clock *clock)
{
    for (uint32_t i = 0; i < clock->link_count; i++) {
        struct link_cursor *cursor = &m->cursors[i];
        cursor->producer = (uint16_t)clock_stage_index(clock, clock->links[i]->producer);
        cursor->consumer = (uint16_t)clock_stage_index(clock, clock->links[i]->consumer);
        index_set_add_if(&m->ends[cursor->producer].links, i, true);
        index_set_add_if(&m->ends[cursor->consumer].links, i, true);
        index_set_add_if(&m->ends[cursor->consumer].inputs, i, true);
    }
}

/* Puts the cursor where it would be after the cycle before `now`. */
static void seek(struct link_cursor *cursor, const fifo *link, cycle now)
{
    const bool popped = fifo_popped(link, now);
    cursor->pops = link->pops - popped;
    cursor->waiting = popped;
    cursor->next_arrival = link->head;
    for (; cursor->waiting < link->slot_count && cursor->next_arrival->stamp < now;
         cursor->waiting++)
        cursor->next_arrival = cursor->next_arrival->next;
}

/* Makes this cycle's reading look at everything, and call it changed. */
static void resume(monitor *m, const gpu_clock *clock, cycle now)
{
    if (!m->resumes_at)
        find_ends(m, clock);
    for (uint32_t i = 0; i < clock->link_count; i++) {
        seek(&m->cursors[i], clock->links[i], now);
        index_set_add_if(&m->just_popped, i, true);
    }
    for (uint32_t i = 0; i < clock->stage_count; i++) {
        m->states[i] = STAGE_STATES;
        index_set_add_if(&m->unsettled_stages, i, true);
    }
}

/* A stage shows its new state, and a link its next token and its room, a cycle after the step. */
ALWAYS_INLINE void note_steps(monitor *m, const gpu_clock *clock, uint32_t link_words,
                              index_set *stages, index_set *links)
{
    for (uint32_t w = 0; w < link_words; w++) {
        m->changed_links.words[w] = m->just_popped.words[w];
        links->words[w] = m->in_flight.words[w];
        m->just_popped.words[w] = 0;
    }
    for (uint32_t w = 0; w * STAGES_PER_WHEEL < clock->stage_count; w++) {
        const uint64_t stepped = clock->wheels[w].stepped;
        stages->words[w] = stepped | m->unsettled_stages.words[w];
        m->unsettled_stages.words[w] = stepped;
        m->changed_stages.words[w] = 0;
    }
    FOR_EACH_INDEX (s, &m->unsettled_stages, clock->stage_count)
        for (uint32_t w = 0; w < link_words; w++)
            links->words[w] |= m->ends[s].links.words[w];
}

/* Most links of a stage that has stepped are as they were. */
ALWAYS_INLINE void keep_eventful(const monitor *m, const gpu_clock *clock, index_set *links,
                                 cycle now)
{
    for (uint32_t w = 0; w * 64 < clock->link_count; w++) {
        uint64_t eventful = m->changed_links.words[w];
        for (uint64_t left = links->words[w] & ~eventful; left; left &= left - 1) {
            const size_t i = w * 64 + (uint32_t)__builtin_ctzll(left);
            const struct link_cursor *cursor = &m->cursors[i];
            const fifo *link = clock->links[i];
            const bool moved = (link->pops != cursor->pops) | (link->tail != cursor->tail) |
                               (cursor->next_arrival->stamp == now) |
                               (link->slot_count == 1); /* whose tail never moves */
            eventful |= moved ? left & -left : 0;
        }
        links->words[w] = eventful;
    }
}

/* At most one token arrives in a cycle, and one leaves. */
ALWAYS_INLINE void follow_tokens(monitor *m, uint32_t i, const fifo *link, cycle now)
{
    struct link_cursor *cursor = &m->cursors[i];
    cursor->tail = link->tail;
    const bool popped = link->pops != cursor->pops;
    const bool arrived = cursor->next_arrival->stamp == now || popped > cursor->waiting;
    if (arrived) {
        cursor->next_arrival = cursor->next_arrival->next;
        cursor->waiting++;
    }
    index_set_add_if(&m->changed_links, i, arrived | popped);
    index_set_add_if(&m->just_popped, i, popped);
    const cycle next = cursor->next_arrival->stamp;
    m->in_flight.words[i / 64] &= ~(1ULL << i % 64);
    index_set_add_if(&m->in_flight, i, next > now && next < SLOT_FREE);
}

ALWAYS_INLINE void follow_room(monitor *m, uint32_t i, const fifo *link, cycle now,
                               index_set *stages)
{
    struct link_cursor *cursor = &m->cursors[i];
    if (cursor->is_full != fifo_has_room(link, now))
        return;
    cursor->is_full = !cursor->is_full;
    m->ends[cursor->producer].full_outputs += cursor->is_full ? 1 : -1;
    index_set_add_if(stages, cursor->producer, true);
}

ALWAYS_INLINE void read_stage(monitor *m, uint32_t i, const stage *s, uint32_t link_words,
                              cycle now)
{
    struct stage_ends *ends = &m->ends[i];
    const stage_state state = stage_state_in(s, now);
    const bool would_take = state == STAGE_STARVED && !ends->full_outputs;
    index_set_add_if(&m->changed_stages, i, state != m->states[i]);
    m->states[i] = (uint8_t)state;
    if (would_take == ends->would_take)
        return;
    ends->would_take = would_take;
    for (uint32_t w = 0; w < link_words; w++)
        m->changed_links.words[w] |= ends->inputs.words[w];
}

ALWAYS_INLINE void read_wires(monitor *m, uint32_t i, const fifo *link, cycle now)
{
    struct link_cursor *cursor = &m->cursors[i];
    const uint32_t fill = cursor->waiting;
    if (link->pops != cursor->pops) {
        cursor->pops++;
        cursor->waiting--;
        m->links[i] = (link_wires){fifo_popped(link, now), true, fill};
    } else {
        m->links[i] = fill ? (link_wires){fifo_head(link), false, fill}
                           : (link_wires){NULL, m->ends[cursor->consumer].would_take, 0};
    }
}

void monitor_read(monitor *m, const gpu_clock *clock, cycle now)
{
    if (UNLIKELY(!m->resumes_at || m->resumes_at != now))
        resume(m, clock, now);
    m->resumes_at = now + 1;

    const uint32_t link_count = clock->link_count;
    const uint32_t link_words = divide_up(link_count, 64);
    index_set stages = {0}, links = {0};
    note_steps(m, clock, link_words, &stages, &links);
    keep_eventful(m, clock, &links, now);
    FOR_EACH_INDEX (i, &links, link_count) {
        follow_tokens(m, i, clock->links[i], now);
        follow_room(m, i, clock->links[i], now, &stages);
    }
    FOR_EACH_INDEX (i, &stages, clock->stage_count)
        read_stage(m, i, clock->stages[i], link_words, now);
    FOR_EACH_INDEX (i, &m->changed_links, link_count)
        read_wires(m, i, clock->links[i], now);
}
