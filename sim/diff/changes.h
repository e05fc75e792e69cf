/* How the settings and counters of two runs differ. It all points into those runs. */
#pragma once

#include "sim/diff/side.h"

#define EVERY_FRAME UINT32_MAX

typedef struct {
    char *name;                  /* such as "units.rop0.busy" */
    const json_t *values[SIDES]; /* NULL where a run has none */
} value_change;

typedef struct {
    const saved_work *work[SIDES]; /* NULL where a run has none */
} work_change;

typedef struct {
    GArray *changes; /* work_change, in the order of drawing */
    uint32_t count;  /* changed or not; a pair is one */
} work_changes;

typedef struct {
    GArray *settings, *totals, *units, *links; /* value_change */
    GPtrArray *lone_units[SIDES];              /* the names of those that the other run lacks */
    work_changes frames, draws;
} run_changes;

/* `frame` picks among the frames and draws; the rest is always of the whole runs. Draws pair up by
 * name, since culling or sorting one moves the numbers of others. */
run_changes *compare_runs(const saved_run *a, const saved_run *b, uint32_t frame);
void run_changes_free(run_changes *changes);

/* A's, or B's if A has none. */
const saved_work *changed_work(const work_change *change);

int64_t work_counter(const work_change *change, int side, saved_counter counter);

/* Whether it is more than a change of timing and traffic. */
bool does_other_work(const work_change *change);
