#include "pipeline/kernel/clock.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "pipeline/kernel/allocate.h"

enum { LONGEST_STREAK = 512 };

struct allocation {
    struct allocation *next;
    _Alignas(64) char memory[];
};

gpu_clock *clock_create(void)
{
    return allocate(1, sizeof(gpu_clock));
}

void clock_destroy(gpu_clock *clock)
{
    while (clock->allocations) {
        struct allocation *first = clock->allocations;
        clock->allocations = first->next;
        free(first);
    }
    free(clock);
}

void *clock_allocate(gpu_clock *clock, size_t count, size_t size)
{
    struct allocation *block = allocate(1, sizeof *block + count * size);
    block->next = clock->allocations;
    clock->allocations = block;
    return block->memory;
}

void clock_add_unit(gpu_clock *clock, const unit_type *type, int copy, const void *counters)
{
    clock_unit *unit = &clock->units[clock->unit_count++];
    unit->type = type;
    unit->counters = counters;
    if (copy == SINGLE_UNIT)
        snprintf(unit->name, sizeof unit->name, "%s", type->name);
    else
        snprintf(unit->name, sizeof unit->name, "%s%d", type->name, copy);
}

void clock_add_stage(gpu_clock *clock, stage *s, const char *name, step_function step, void *unit)
{
    const uint32_t index = clock->stage_count++;
    assert(index < MAX_STAGES);
    clock->stages[index] = s;
    *s = (stage){
        .step = step,
        .unit = unit,
        .state = STAGE_STARVED,
        .longest_streak = LONGEST_STREAK,
        .unit_index = clock->unit_count - 1,
        .alarm = {clock->wheels[index / STAGES_PER_WHEEL].alarms, 1ULL << index % STAGES_PER_WHEEL},
        .name = name,
    };
}

void clock_add_link(gpu_clock *clock, fifo *f, const stage *producer, const char *name,
                    const token_format *format, uint32_t latency, uint32_t depth)
{
    assert(clock->link_count < MAX_LINKS && latency >= 1 && latency < WHEEL_CYCLES);
    clock->links[clock->link_count++] = f;
    f->name = name;
    f->format = format;
    f->producer = producer;
    f->on_room = producer->alarm;
    f->latency = latency;
    f->capacity = f->slot_count = latency + depth;
    const size_t stride = fifo_slot_stride(format);
    char *slots = clock_allocate(clock, f->slot_count, stride);
    for (size_t i = 0; i < f->slot_count; i++)
        *(fifo_slot *)(slots + i * stride) =
            (fifo_slot){SLOT_FREE, (fifo_slot *)(slots + (i + 1) % f->slot_count * stride)};
    f->first = f->head = f->tail = (fifo_slot *)slots;
}

fifo *fifo_connect(fifo *f, const stage *consumer)
{
    f->consumer = consumer;
    f->on_arrival = consumer->alarm;
    return f;
}

static stage_wheel *wheel_of(const stage *s)
{
    return (stage_wheel *)s->alarm.wheel; /* `alarms` comes first */
}

fifo *fifo_connect_input(fifo *f, const stage *consumer)
{
    fifo_connect(f, consumer)->on_arrival.wheel = wheel_of(consumer)->inputs;
    return f;
}

fifo *fifo_connect_credits(fifo *f, const stage *consumer)
{
    fifo_connect(f, consumer)->on_arrival.bit = 0;
    return f;
}

const fifo *clock_find_link(const gpu_clock *clock, const char *unit, const char *name)
{
    for (uint32_t i = 0; i < clock->link_count; i++) {
        const fifo *link = clock->links[i];
        if (!strcmp(link->name, name) &&
            !strcmp(clock->units[link->producer->unit_index].name, unit))
            return link;
    }
    return NULL;
}

uint32_t clock_find_links(const gpu_clock *clock, const char *name, const fifo **links)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < clock->link_count; i++)
        if (!strcmp(clock->links[i]->name, name))
            links[count++] = clock->links[i];
    return count;
}

uint32_t clock_stage_index(const gpu_clock *clock, const stage *s)
{
    uint32_t index = 0;
    while (clock->stages[index] != s)
        index++;
    return index;
}

void clock_add_probe_between(gpu_clock *clock, probe *p, cycle from, cycle until)
{
    p->from = from;
    p->until = until;
    p->next = clock->probes;
    clock->probes = p;
}

void clock_remove_probe(gpu_clock *clock, const probe *p)
{
    probe **place = &clock->probes;
    while (*place && *place != p)
        place = &(*place)->next;
    if (*place)
        *place = p->next;
}

watch_span clock_next_watch(const gpu_clock *clock)
{
    watch_span next = {NEVER, NEVER};
    for (const probe *p = clock->probes; p; p = p->next)
        if (p->until > clock->now)
            next = (watch_span){earlier(next.from, p->from), earlier(next.until, p->until)};
    return next;
}

void clock_allow_streaks(gpu_clock *clock, bool allowed)
{
    for (uint32_t i = 0; i < clock->stage_count; i++)
        clock->stages[i]->longest_streak = allowed ? LONGEST_STREAK : 1;
    for (uint32_t i = 0; i < clock->link_count; i++)
        if (clock->links[i]->is_offered)
            fifo_wake_for_tokens(clock->links[i], !allowed, clock->now);
}

void clock_cancel_alarms(const stage *s)
{
    stage_wheel *wheel = wheel_of(s);
    for (size_t slot = 0; slot < WHEEL_CYCLES; slot++) {
        wheel->alarms[slot] &= ~s->alarm.bit;
        wheel->inputs[slot] &= ~s->alarm.bit;
    }
}

ALWAYS_INLINE void step_stages(stage_wheel *wheel, stage *const *stages, uint64_t awake, cycle now)
{
    wheel->engaged &= ~awake;
    do {
        stage *s = stages[__builtin_ctzll(awake)];
        if (UNLIKELY(now < s->since)) { /* it has worked ahead through this cycle */
            stage_wake_at(s, now, s->since);
            continue;
        }
        s->cycles[s->state] += now - s->since;
        const stage_state state = s->step(s->unit, now);
        s->state = state % STAGE_STATES;
        s->since = now + state / STAGE_STATES;
        wheel->engaged |= s->alarm.bit * (state & 1);
        if (state == STAGE_BUSY)
            wheel->alarms[(now + 1) % WHEEL_CYCLES] |= s->alarm.bit;
    } while (awake &= awake - 1);
}

/* Returns whether anything happened. */
ALWAYS_INLINE bool run_cycle(gpu_clock *clock, size_t wheel_count, bool watched, cycle now)
{
    bool eventful = false;
    for (size_t w = 0; w < wheel_count; w++) {
        stage_wheel *wheel = &clock->wheels[w];
        const size_t slot = now % WHEEL_CYCLES;
        const uint64_t alarms = wheel->alarms[slot];
        const uint64_t inputs = wheel->inputs[slot];
        const uint64_t awake = alarms | (inputs & ~wheel->engaged);
        if (watched)
            wheel->stepped = awake;
        wheel->inputs[slot] = 0;
        if (!awake)
            continue;
        wheel->alarms[slot] = 0;
        step_stages(wheel, &clock->stages[w * STAGES_PER_WHEEL], awake, now);
        eventful = true;
    }
    return eventful;
}

static void call_probes(gpu_clock *clock, cycle now)
{
    for (probe *p = clock->probes; p; p = p->next)
        if (p->from <= now && now < p->until)
            p->observe(p->context, clock, now);
}

ALWAYS_INLINE clock_result run(gpu_clock *clock, size_t wheel_count, bool watched, cycle end)
{
    for (cycle now = clock->now; now < end; now++) {
        const bool eventful = run_cycle(clock, wheel_count, watched, now);
        if (eventful) {
            clock->last_stepped = now;
        } else if (UNLIKELY(now - clock->last_stepped >= WHEEL_CYCLES)) {
            clock->now = now;
            return CLOCK_DEADLOCKED;
        }
        if (watched)
            call_probes(clock, now);
        if ((eventful || watched) && UNLIKELY(clock->pause)) {
            clock->now = now + 1;
            return CLOCK_PAUSED;
        }
    }
    clock->now = later(end, clock->now);
    return CLOCK_REACHED_END;
}

/* Most GPUs fit one wheel, which gets a loop of its own while no probe watches. */
clock_result clock_run(gpu_clock *clock, cycle end)
{
    const uint32_t wheel_count = divide_up(clock->stage_count, STAGES_PER_WHEEL);
    const bool watched = clock_next_watch(clock).from < end;
    clock->pause = false;
    return wheel_count == 1 && !watched ? run(clock, 1, false, end)
                                        : run(clock, wheel_count, watched, end);
}
