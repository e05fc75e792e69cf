/* Lockstep: a probe that steps the RTL with the C model, and compares valid, ready and data on
 * every link in every cycle. The C feeds the RTL only at the bench's two ends and
 * in its cuts. */
#pragma once

#include "pipeline/inspect.h"
#include "rtl_model/difference.h"
#include "rtl_model/verilated_model.h"

/* The cycles that it keeps; and those that it goes on for after a failure, or the run's end. */
enum { HISTORY_CYCLES = 2048, TAIL_CYCLES = 32 };

typedef struct lockstep lockstep;

typedef struct {
    const bench *bench;
    verilated_model *model; /* of that bench, and not stepped yet; the probe closes it */
    const board *board;     /* in cycle 0 */
    gpu *gpu;               /* that has the board, or NULL */
    uint64_t most_outputs;  /* it stops once this many live tokens have come out */
} lockstep_setup;

/* After a failure and its tail, the probe pauses the clock and interrupts the GPU. It may be read
 * and freed after the board has gone, but the board must not run once it is freed. */
lockstep *lockstep_watch(lockstep_setup setup);
void lockstep_free(lockstep *l);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lockstep, lockstep_free)

/* Gives the edge that ends the last cycle, where an assertion may yet fail. After a whole run,
 * so may one in a `final` block. */
void lockstep_finish(lockstep *l, bool is_whole);

typedef struct {
    cycle at;
    const char *halt;    /* why the RTL stopped, at the edge that ends the cycle; or NULL */
    GArray *differences; /* if it did not stop */
    char *owner;         /* whose token the C has on the first link that differs; may be NULL */
} lockstep_failure;

/* The first, or NULL. */
const lockstep_failure *lockstep_failed(const lockstep *l);

typedef struct {
    uint64_t tokens, live; /* compared on a link; and those that are not markers, nor dead */
} link_traffic;

link_traffic lockstep_traffic(const lockstep *l, uint32_t link);

/* The cycles watched so far, of which the last HISTORY_CYCLES are kept. */
cycle lockstep_cycles(const lockstep *l);

typedef enum { SIDE_C, SIDE_RTL, SIDES } lockstep_side;

/* Of a cycle that is kept. NULL once the RTL has stopped. */
const cycle_wires *lockstep_wires(const lockstep *l, lockstep_side side, cycle when);
