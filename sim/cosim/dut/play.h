/* Plays a stimulus on a design from power-on, until its end or the first burst that fails.
 *
 * A cycle begins with a rising edge. The inputs then change, the clock falls, and the outputs are
 * read as the next edge will see them. */
#pragma once

#include "sim/cosim/dut/collector.h"
#include "sim/cosim/dut/feeder.h"

typedef enum {
    DUT_PASSED,
    DUT_UNFINISHED, /* interrupted, or at its limit of cycles */
    DUT_WRONG,      /* see the scoreboard */
    DUT_HUNG,
    DUT_FLOODED,
    DUT_HALTED, /* $finish, an assertion, logic that never settles */
} dut_verdict;

typedef struct dut_play dut_play;

typedef struct {
    void (*half_cycle)(void *context, dut_play *p, bool clock); /* once it has settled */
    void (*burst_passed)(void *context, const scoreboard *s);
    void *context;
} dut_observer;

typedef struct {
    const dut_design *design;
    const dut_map *map;
    const dut_stimulus *stimulus;
    power_on power_on;
    uint64_t max_cycles;   /* 0 for no limit */
    uint64_t longest_lull; /* if not 0, that of an earlier play: it then gives up waiting sooner */
    bool shows_progress;
    dut_observer observer; /* its functions may be NULL */
} dut_plan;

struct dut_play {
    dut_plan plan;
    dut_instance instance;
    scoreboard score; /* of the last burst */
    feeder feeder;
    collector collector;
    dut_pin clock;

    dut_verdict verdict;
    char *halt;                         /* why, in the user's names */
    uint64_t now;                       /* the cycle */
    uint64_t burst_start;               /* its first cycle */
    uint64_t last_progress, last_pixel; /* cycles */
    uint64_t pixel_cycles;              /* in which any came */
    uint64_t longest_lull;              /* cycles without progress, that then ended */
    uint64_t busy_cycles;               /* from each burst's start to its last sign of work */
    uint64_t passed,
        loaded;    /* triangles of the stimulus before the last burst, and up to its end */
    uint64_t sent; /* those that the design was to get */
    bool is_last_burst, is_in_endless_loop;
};

/* What the plan points to must outlive it. */
dut_play *dut_play_run(const dut_plan *plan);
void dut_play_free(dut_play *p);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dut_play, dut_play_free)

static inline bool dut_play_failed(const dut_play *p)
{
    return p->verdict >= DUT_WRONG;
}
