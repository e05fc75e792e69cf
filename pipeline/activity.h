/* How the units spent their cycles, and which one limited them. */
#pragma once

#include "pipeline/kernel/clock.h"
#include "pipeline/statistics.h"

/* From cycle 0 to before `end`, the next cycle to run. */
activity stage_activity(const stage *s, cycle end);

/* The index of the unit's stage with most `busy` cycles; of equals, the last. */
uint32_t busiest_stage(const gpu_clock *clock, uint32_t unit, const uint64_t *busy);

/* That of the unit's busiest stage, from cycle 0. */
activity unit_activity(const gpu_clock *clock, uint32_t unit);

typedef struct {
    uint64_t busy, stalled;
    uint64_t waiting; /* of those stalled: on memory, with a full queue */
} stage_cycles;

/* The start of a stretch of cycles. Zeroed, it is cycle 0. */
typedef struct {
    cycle start;
    stage_cycles stages[MAX_STAGES];
} activity_mark;

enum { NO_SLOT = -1 };

/* Sets `cycles` and `bottleneck` for the stretch from `mark` to now, and moves the mark to now. If
 * the stretch ends with the work in `slot`, the rasterizer's part of it ends where that work left.
 *
 * A unit's load is the busy cycles of its busiest stage. The wait for memory is the longest that
 * any stage waited with a full queue. If nothing reaches half of the stretch, the cycles in which
 * all of a core's warps waited count as well: as a wait for memory if a texture unit waited on it
 * for over half as long, and otherwise for that core. The wait is a load of the busiest unit from
 * the crossbar on, if that was busy for over half as long, and otherwise of the L2. The bottleneck
 * is the first unit in pipeline order whose load is within 2% of the highest: those after it only
 * keep its pace. */
void activity_close(const gpu_clock *clock, activity_mark *mark, int slot,
                    work_statistics *statistics);

/* Adds counters and traffic. */
void statistics_add(work_statistics *sum, const work_statistics *part);
