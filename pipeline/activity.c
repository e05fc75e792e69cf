#include "pipeline/activity.h"

#include "pipeline/units.h"

enum { TIE_PERCENT = 2 };

activity stage_activity(const stage *s, cycle end)
{
    activity spent = {
        .stalled = stage_idle_cycles(s, STAGE_STALLED, end) +
                   stage_idle_cycles(s, STAGE_FETCHING, end) +
                   stage_idle_cycles(s, STAGE_WAITING, end),
        .starved = stage_idle_cycles(s, STAGE_STARVED, end),
    };
    spent.busy = end - spent.stalled - spent.starved;
    return spent;
}

uint32_t busiest_stage(const gpu_clock *clock, uint32_t unit, const uint64_t *busy)
{
    uint32_t busiest = 0;
    uint64_t most = 0;
    for (uint32_t i = 0; i < clock->stage_count; i++)
        if (clock->stages[i]->unit_index == unit && busy[i] >= most) {
            busiest = i;
            most = busy[i];
        }
    return busiest;
}

activity unit_activity(const gpu_clock *clock, uint32_t unit)
{
    uint64_t busy[MAX_STAGES] = {0};
    for (uint32_t i = 0; i < clock->stage_count; i++)
        busy[i] = stage_activity(clock->stages[i], clock->now).busy;
    return stage_activity(clock->stages[busiest_stage(clock, unit, busy)], clock->now);
}

static void raise_to(uint64_t *value, uint64_t least)
{
    *value = later(*value, least);
}

/* The most cycles that any of a unit's stages spent in each way. */
static void measure_units(const gpu_clock *clock, activity_mark *mark, int slot,
                          stage_cycles *units)
{
    memset(units, 0, clock->unit_count * sizeof *units);
    for (uint32_t i = 0; i < clock->stage_count; i++) {
        const stage *s = clock->stages[i];
        if (s->unit_index == NO_UNIT)
            continue;
        activity spent = stage_activity(s, clock->now);
        if (s->busy_by_slot && slot != NO_SLOT)
            spent.busy = s->busy_by_slot[slot];
        const stage_cycles before = mark->stages[i];
        const stage_cycles after = {spent.busy, spent.stalled,
                                    stage_idle_cycles(s, STAGE_WAITING, clock->now)};
        stage_cycles *unit = &units[s->unit_index];
        raise_to(&unit->busy, after.busy - before.busy);
        raise_to(&unit->stalled, after.stalled - before.stalled);
        raise_to(&unit->waiting, after.waiting - before.waiting);
        mark->stages[i] = after;
    }
}

static uint64_t highest_of(const uint64_t *loads, uint32_t count)
{
    uint64_t highest = 0;
    for (uint32_t i = 0; i < count; i++)
        raise_to(&highest, loads[i]);
    return highest;
}

/* A core stalls only while all its warps wait, and a texture unit only on memory. */
static void add_bare_latency(const gpu_clock *clock, const stage_cycles *units, uint64_t *loads,
                             uint64_t *memory_wait)
{
    uint64_t cores = 0;
    uint64_t textures = 0;
    for (uint32_t i = 0; i < clock->unit_count; i++) {
        if (clock->units[i].type == &shader_type)
            raise_to(&cores, units[i].stalled);
        else if (clock->units[i].type == &texture_type)
            raise_to(&textures, units[i].stalled);
    }
    if (2 * textures > cores) {
        raise_to(memory_wait, cores);
        return;
    }
    for (uint32_t i = 0; i < clock->unit_count; i++)
        if (clock->units[i].type == &shader_type)
            raise_to(&loads[i], units[i].stalled);
}

static uint32_t first_near_highest(const uint64_t *loads, uint32_t count)
{
    const uint64_t highest = highest_of(loads, count);
    uint32_t first = 0;
    while (first + 1 < count && loads[first] * 100 < highest * (100 - TIE_PERCENT))
        first++;
    return first;
}

/* The crossbar, the L2 and the channels are the last units, in that order. */
static void blame_memory(const gpu_clock *clock, uint64_t *loads, uint64_t wait)
{
    uint32_t l2 = 0;
    while (clock->units[l2].type != &l2_type)
        l2++;
    const uint32_t first = l2 - 1;
    const uint32_t busiest = first + first_near_highest(loads + first, clock->unit_count - first);
    raise_to(&loads[2 * loads[busiest] > wait ? busiest : l2], wait);
}

static const char *find_bottleneck(const gpu_clock *clock, const stage_cycles *units, cycle length)
{
    const uint32_t count = clock->unit_count;
    uint64_t loads[MAX_STAGES] = {0};
    uint64_t wait = 0;
    for (uint32_t i = 0; i < count; i++) {
        loads[i] = units[i].busy;
        raise_to(&wait, units[i].waiting);
    }
    if (2 * later(highest_of(loads, count), wait) < length)
        add_bare_latency(clock, units, loads, &wait);
    blame_memory(clock, loads, wait);
    return clock->units[first_near_highest(loads, count)].name;
}

void activity_close(const gpu_clock *clock, activity_mark *mark, int slot,
                    work_statistics *statistics)
{
    stage_cycles units[MAX_STAGES];
    measure_units(clock, mark, slot, units);
    statistics->cycles = clock->now - mark->start;
    statistics->bottleneck = find_bottleneck(clock, units, statistics->cycles);
    mark->start = clock->now;
}

void statistics_add(work_statistics *sum, const work_statistics *part)
{
#define ADD_COUNTER(name, meaning) sum->pipeline.name += part->pipeline.name;
    PIPELINE_COUNTERS(ADD_COUNTER)
#define ADD_TRAFFIC(name, meaning) sum->memory[client].name += part->memory[client].name;
    for (int client = 0; client < CLIENT_COUNT; client++) {
        TRAFFIC_COUNTERS(ADD_TRAFFIC)
    }
}
