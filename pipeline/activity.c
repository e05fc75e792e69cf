#include "pipeline/activity.h"

#include "pipeline/memory/memory.h"

enum { TIE_PERCENT = 2 };

static activity stage_activity(const stage *s, cycle end)
{
    activity spent = {
        .stalled =
            stage_idle_cycles(s, STAGE_STALLED, end) + stage_idle_cycles(s, STAGE_WAITING, end),
        .starved = stage_idle_cycles(s, STAGE_STARVED, end),
    };
    spent.busy = end - spent.stalled - spent.starved;
    return spent;
}

activity unit_activity(const gpu_clock *clock, uint32_t unit)
{
    activity busiest = {0};
    for (uint32_t i = 0; i < clock->stage_count; i++) {
        const activity spent = stage_activity(clock->stages[i], clock->now);
        if (clock->stages[i]->unit_index == unit && spent.busy >= busiest.busy)
            busiest = spent;
    }
    return busiest;
}

static void raise_to(uint64_t *value, uint64_t least)
{
    *value = least > *value ? least : *value;
}

void activity_close(const gpu_clock *clock, activity_mark *mark, work_statistics *statistics)
{
    uint64_t loads[MAX_STAGES];
    uint64_t longest_wait = 0;
    uint64_t highest = 0;
    memset(loads, 0, clock->unit_count * sizeof loads[0]);
    for (uint32_t i = 0; i < clock->stage_count; i++) {
        const stage *s = clock->stages[i];
        const uint64_t busy = stage_activity(s, clock->now).busy;
        const uint64_t waiting = stage_idle_cycles(s, STAGE_WAITING, clock->now);
        raise_to(&loads[s->unit_index], busy - mark->busy[i]);
        raise_to(&longest_wait, waiting - mark->waiting[i]);
        mark->busy[i] = busy;
        mark->waiting[i] = waiting;
    }
    for (uint32_t i = 0; i < clock->unit_count; i++) {
        if (clock->units[i].type == &memory_type)
            raise_to(&loads[i], longest_wait);
        raise_to(&highest, loads[i]);
    }
    for (uint32_t i = clock->unit_count; i-- > 0;)
        if (loads[i] * 100 >= highest * (100 - TIE_PERCENT))
            statistics->bottleneck = clock->units[i].name;
    statistics->cycles = clock->now - mark->start;
    mark->start = clock->now;
}

void statistics_add(work_statistics *sum, const work_statistics *part)
{
#define ADD_COUNTER(name, meaning) sum->pipeline.name += part->pipeline.name;
    PIPELINE_COUNTERS(ADD_COUNTER)
    for (int client = 0; client < CLIENT_COUNT; client++) {
        sum->memory[client].read_bytes += part->memory[client].read_bytes;
        sum->memory[client].write_bytes += part->memory[client].write_bytes;
    }
}
