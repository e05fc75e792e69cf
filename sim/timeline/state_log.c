#include "sim/timeline/state_log.h"

void state_log_init(state_log *log, const gpu_clock *clock)
{
    log->clock = clock;
    log->slices = g_new(state_slice, MAX_STATE_SLICES);
}

void state_log_clear(state_log *log)
{
    g_clear_pointer(&log->slices, g_free);
}

static void enter_state(state_log *log, uint32_t index, shown_state state, cycle now)
{
    state_slice ended = log->open[index];
    ended.end = now;
    log->open[index] = (state_slice){.start = now, .stage = index, .state = state};
    if (ended.state == SHOWN_STARVED || !log->slices)
        return;
    if (log->count < MAX_STATE_SLICES) {
        log->slices[log->count++] = ended;
        return;
    }
    state_log_clear(log);
    log->dropped_at = now;
}

void state_log_observe(state_log *log, cycle now)
{
    for (uint32_t i = 0; i < log->clock->stage_count; i++) {
        const shown_state state = shown_state_of(stage_state_in(log->clock->stages[i], now));
        if (state != log->open[i].state)
            enter_state(log, i, state, now);
    }
}

void state_log_finish(state_log *log, cycle end)
{
    for (uint32_t i = 0; i < log->clock->stage_count; i++)
        enter_state(log, i, SHOWN_STARVED, end);
}

void state_log_write(const state_log *log, trace_writer *w)
{
    uint32_t tracks[MAX_STAGES];
    for (uint32_t i = 0; i < log->clock->stage_count; i++) {
        const stage *s = log->clock->stages[i];
        if (s->unit_index != NO_UNIT)
            tracks[i] = trace_add_track(w, "%s.%s", log->clock->units[s->unit_index].name, s->name);
    }
    for (const state_slice *s = log->slices; s < log->slices + log->count; s++)
        trace_put_slice(w, (trace_slice){tracks[s->stage], "state", SHOWN_STATE_NAMES[s->state],
                                         s->start, s->end});
}
