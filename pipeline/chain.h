/* A chain: consecutive flows that depend on nothing but their own two links, as the rasterizer's
 * do.
 *
 * Such a flow works in the first cycle in which it is free, its input has arrived and its output
 * has room, and the links' stamps give all three. So the host need not visit it in that very cycle:
 * it runs each flow over all the tokens whose cycles are known, which is much faster and gives the
 * same cycles. Between a frame's start and its end, the flows may be some cycles off the clock.
 * Probes need to see each cycle as it happens, so while they watch, the chain is dissolved into
 * ordinary stages.
 *
 * A unit that needs more than its two links can sit between two flows. It parts the chain into
 * segments, and each of those runs by itself. */
#pragma once

#include "pipeline/flow.h"

enum { MAX_CHAIN_FLOWS = 32, MAX_CHAIN_SEGMENTS = 3 };

/* Does all work that can start by cycle `horizon`, and returns whether there was any. */
typedef bool (*run_function)(void *unit, cycle horizon);

typedef struct {
    stage driver;
    /* The most cycles between two runs that the stages outside never notice. */
    cycle period, period_when_drained;
    uint32_t unfinished; /* a bit for each flow that the horizon stopped */
    cycle next_run;      /* NEVER while dissolved */
    uint32_t count;
    flow *flows[MAX_CHAIN_FLOWS];
    run_function runs[MAX_CHAIN_FLOWS];
} chain_segment;

typedef struct chain {
    /* The flows that have a twin in the RTL, from upstream. Where one's input is not the output of
     * the one before, the RTL is cut, and a unit that only the C has sits in the cut. */
    uint32_t count;
    flow *flows[MAX_CHAIN_FLOWS];
    uint32_t segment_count;
    chain_segment segments[MAX_CHAIN_SEGMENTS];
} chain;

/* Each returns the flow's output link. The second is for a flow that the RTL lacks. */
fifo *chain_append(board *b, flow *f, run_function run);
fifo *chain_append_untwinned(board *b, flow *f, run_function run);

static inline bool chain_is_cut_before(const chain *c, uint32_t index)
{
    return index && c->flows[index]->in != &c->flows[index - 1]->out;
}

/* Call once the links at both ends are connected. */
void chain_close(chain *c, gpu_clock *clock);

/* In a tiled mode a pass outlives the slots of its work. This keeps the segment's busy cycles up to
 * the end of the work in `slot` under slot_of_pass. */
void chain_keep_for_pass(const chain_segment *c, uint32_t slot, uint64_t pass);

/* These two take turns, between cycles. What was done ahead of the clock stays done. */
void chain_dissolve(chain *c, cycle now);
void chain_form(chain *c, cycle now);

static inline bool chain_is_dissolved(const chain *c)
{
    return c->segments[0].next_run == NEVER;
}

ALWAYS_INLINE bool flow_run(flow *f, void *unit, cycle horizon, flow_function work)
{
    fifo in = {.head = f->in->head}; /* a copy stays in registers */
    const cycle entered = f->free_at;
    for (;;) {
        const cycle fed = later(f->free_at, fifo_head_arrival(&in));
        const cycle start = later(fed, fifo_room_from(&f->out));
        if (start > horizon)
            break;
        f->stage.cycles[STAGE_STARVED] += fed - f->free_at;
        f->stage.cycles[STAGE_STALLED] += start - fed;
        if (flow_take(f, unit, fifo_head(&in), start, work))
            fifo_remove(&in, start);
    }
    f->in->head = in.head;
    f->in->pops += in.pops;
    return f->free_at != entered;
}

/* Defines both ways to drive the flow NAME in a unit of `type`, from the flow_function NAME. */
#define DEFINE_CHAINED_FLOW(type, name)                              \
    static stage_state name##_step(void *self, cycle now)            \
    {                                                                \
        return flow_step(&((type *)self)->name, self, now, name);    \
    }                                                                \
    static bool name##_run(void *self, cycle horizon)                \
    {                                                                \
        return flow_run(&((type *)self)->name, self, horizon, name); \
    }

/* ADD_FLOW, for the next flow of the board's chain. */
#define ADD_CHAINED_FLOW(b, name, in, output, timing) \
    (ADD_FLOW(b, name, in, output, timing), chain_append(b, &unit->name, name##_run))
