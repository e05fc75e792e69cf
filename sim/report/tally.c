#include "sim/report/tally.h"

typedef struct {
    activity stages[MAX_STAGES];
    uint64_t handshakes[MAX_LINKS];
    uint64_t *counters[MAX_STAGES]; /* by unit */
} reading;

struct tally {
    const gpu_clock *clock;
    activity_mark mark;
    reading start, since;
    work_statistics totals;
};

static void read_since(const gpu_clock *clock, const reading *start, reading *r)
{
    for (uint32_t i = 0; i < clock->stage_count; i++) {
        const activity now = stage_activity(clock->stages[i], clock->now), then = start->stages[i];
        r->stages[i] = (activity){now.busy - then.busy, now.stalled - then.stalled,
                                  now.starved - then.starved};
    }
    for (uint32_t i = 0; i < clock->link_count; i++)
        r->handshakes[i] = clock->links[i]->pops - start->handshakes[i];
    for (uint32_t i = 0; i < clock->unit_count; i++)
        for (size_t c = 0; c < clock->units[i].type->counter_count; c++)
            r->counters[i][c] = clock->units[i].counters[c] - start->counters[i][c];
}

tally *tally_new(const gpu *g)
{
    tally *t = g_new0(tally, 1);
    t->clock = gpu_get_clock(g);
    for (uint32_t i = 0; i < t->clock->unit_count; i++) {
        t->start.counters[i] = g_new0(uint64_t, t->clock->units[i].type->counter_count);
        t->since.counters[i] = g_new0(uint64_t, t->clock->units[i].type->counter_count);
    }
    read_since(t->clock, &t->since, &t->start);
    activity_close(t->clock, &t->mark, NO_SLOT, &(work_statistics){0});
    return t;
}

void tally_free(tally *t)
{
    for (size_t i = 0; t && i < MAX_STAGES; i++) {
        g_free(t->start.counters[i]);
        g_free(t->since.counters[i]);
    }
    g_free(t);
}

void tally_add_frame(tally *t, const work_statistics *frame)
{
    activity_mark mark = t->mark;
    activity_close(t->clock, &mark, NO_SLOT, &t->totals);
    statistics_add(&t->totals, frame);
    read_since(t->clock, &t->start, &t->since);
}

cycle tally_first_cycle(const tally *t)
{
    return t->mark.start;
}

work_statistics tally_totals(const tally *t)
{
    return t->totals;
}

unit_statistics tally_unit(const tally *t, size_t index)
{
    const clock_unit *unit = &t->clock->units[index];
    activity busiest = {0};
    for (uint32_t i = 0; i < t->clock->stage_count; i++)
        if (t->clock->stages[i]->unit_index == index && t->since.stages[i].busy >= busiest.busy)
            busiest = t->since.stages[i];
    return (unit_statistics){unit->name, unit->type, busiest, t->since.counters[index]};
}

uint64_t tally_handshakes(const tally *t, uint32_t link)
{
    return t->since.handshakes[link];
}
