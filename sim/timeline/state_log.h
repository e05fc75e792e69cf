/* Each stage's busy and stalled cycles, exactly. If there are too many slices, all are dropped. */
#pragma once

#include "pipeline/kernel/clock.h"
#include "sim/report/states.h"
#include "sim/timeline/trace_writer.h"

enum { MAX_STATE_SLICES = 1 << 16 };

typedef struct {
    cycle start, end;
    uint32_t stage;
    shown_state state;
} state_slice;

typedef struct {
    const gpu_clock *clock;
    state_slice *slices; /* NULL once they have been dropped */
    uint32_t count;
    cycle dropped_at;
    state_slice open[MAX_STAGES];
} state_log;

void state_log_init(state_log *log, const gpu_clock *clock);
void state_log_clear(state_log *log);

/* For the first cycle, and each that may have changed a state, while there are slices. */
void state_log_observe(state_log *log, cycle now);
void state_log_finish(state_log *log, cycle end);

void state_log_write(const state_log *log, trace_writer *w);
