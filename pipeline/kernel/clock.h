/* The clock. It owns the stages and links, steps those that are awake, and skips cycles in which
 * all sleep. */
#pragma once

#include "pipeline/kernel/fifo.h"
#include "pipeline/kernel/table.h"

enum { MAX_STAGES = 320, MAX_LINKS = 1024, STAGES_PER_WHEEL = 64, SINGLE_UNIT = -1 };

/* No step does the work of a cycle further off than this. */
enum { MOST_CYCLES_AHEAD = 1024 };

typedef struct {
    char name[32];
    const unit_type *type;
    const uint64_t *counters;
} clock_unit;

/* A bit for each of 64 stages. */
typedef struct {
    uint64_t alarms[WHEEL_CYCLES];
    uint64_t inputs[WHEEL_CYCLES]; /* arrivals, which wake no engaged stage */
    uint64_t engaged;              /* the stages in an odd state */
    uint64_t stepped;              /* in this cycle; kept only while a probe watches */
} stage_wheel;

typedef struct gpu_clock gpu_clock;

/* A probe is called at the end of each cycle from `from` to before `until`, and may read every
 * stage and link. It can end its own watch by setting `until`. */
typedef struct probe {
    void (*observe)(void *context, gpu_clock *clock, cycle now);
    void *context;
    cycle from, until;
    struct probe *next;
} probe;

struct gpu_clock {
    cycle now;  /* the next cycle to run */
    bool pause; /* a stage or probe sets it to end clock_run after this cycle */
    probe *probes;
    uint32_t unit_count, stage_count, link_count;
    stage *stages[MAX_STAGES];
    fifo *links[MAX_LINKS];
    clock_unit units[MAX_STAGES];
    struct allocation *allocations;
    cycle last_stepped;
    stage_wheel wheels[MAX_STAGES / STAGES_PER_WHEEL];
};

typedef enum { CLOCK_PAUSED, CLOCK_REACHED_END, CLOCK_DEADLOCKED } clock_result;

gpu_clock *clock_create(void);
void clock_destroy(gpu_clock *clock);

/* Zeroed memory that lives as long as the clock. */
void *clock_allocate(gpu_clock *clock, size_t count, size_t size);

/* `copy` numbers one of several units of a type; otherwise it is SINGLE_UNIT. */
void clock_add_unit(gpu_clock *clock, const unit_type *type, int copy, const void *counters);

/* The stage belongs to the unit added last. */
void clock_add_stage(gpu_clock *clock, stage *s, const char *name, step_function step, void *unit);

/* A link's two ends are set up in either order. No other between the same units has its name. */
void clock_add_link(gpu_clock *clock, fifo *f, const stage *producer, const char *name,
                    const token_format *format, uint32_t latency, uint32_t depth);
fifo *fifo_connect(fifo *f, const stage *consumer);

/* For a stage that needs no news of further tokens while it is held up or at work. */
fifo *fifo_connect_input(fifo *f, const stage *consumer);

/* For a link that only counts reserved space: arrivals do not wake its consumer. */
fifo *fifo_connect_credits(fifo *f, const stage *consumer);

/* The link of this name that leaves the unit of this name, or NULL. */
const fifo *clock_find_link(const gpu_clock *clock, const char *unit, const char *name);

/* Every link of this name, in the order of their cores or ROPs. Returns how many. */
uint32_t clock_find_links(const gpu_clock *clock, const char *name, const fifo **links);

uint32_t clock_stage_index(const gpu_clock *clock, const stage *s);

/* Stages may work ahead of the clock, so while work is in flight, `from` must be at least
 * MOST_CYCLES_AHEAD away. */
void clock_add_probe_between(gpu_clock *clock, probe *p, cycle from, cycle until);

/* From now on. No work may be in flight. */
static inline void clock_add_probe(gpu_clock *clock, probe *p)
{
    clock_add_probe_between(clock, p, clock->now, NEVER);
}

/* It need not be on the clock. */
void clock_remove_probe(gpu_clock *clock, const probe *p);

/* The earliest `from` and the earliest `until` among the probes whose watch is not over. */
typedef struct {
    cycle from, until;
} watch_span;

watch_span clock_next_watch(const gpu_clock *clock);

/* Whether a step may do the work of a streak of cycles, as it may at first. */
void clock_allow_streaks(gpu_clock *clock, bool allowed);

/* Drops the stage's wake-ups. */
void clock_cancel_alarms(const stage *s);

/* Runs until a pause, until `now` reaches `end`, or until a whole turn of the wheel has woken
 * nothing since `last_stepped`. */
clock_result clock_run(gpu_clock *clock, cycle end);

/* Writes a line for each stage that cannot go on: who it waits on, and through which link. */
void clock_describe_waits(const gpu_clock *clock, char *text, size_t size);

/* The cycle after the last in which a token arrived or left. Unlike `last_stepped`, it does not
 * depend on who has worked ahead. */
cycle clock_still_since(const gpu_clock *clock);
