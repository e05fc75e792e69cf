/* A unit's state in a waveform, and that of each of its stages if it has several. */
#pragma once

#include "pipeline/kernel/monitor.h"
#include "sim/wave/signals.h"

enum { MAX_UNIT_STAGES = 8 };

typedef struct {
    wave_signal state, state_code;
    uint32_t stage_count;
    uint32_t stages[MAX_UNIT_STAGES]; /* their indices */
    wave_signal stage_states[MAX_UNIT_STAGES];
} unit_signals;

void unit_signals_declare(unit_signals *s, signal_list *list, const gpu_clock *clock,
                          uint32_t unit);
void unit_signals_sample(unit_signals *s, changes *c, const monitor *wires);

/* GTKWave's translation of `state_code` into names on a colour. It cannot colour text signals. */
bool write_state_colors(FILE *file, void *unused);
