/* The probe that records a waveform. */
#pragma once

#include "pipeline/gpu.h"
#include "pipeline/kernel/clock.h"
#include "sim/wave/layout.h"
#include "sim/wave/wave_file.h"

typedef struct {
    bool chosen[MAX_STAGES]; /* by the clock's index */
} unit_choice;

/* `names` are units, such as "rop1", or kinds of unit, such as "rop". NULL chooses all. */
bool choose_units(const gpu_clock *clock, char **names, unit_choice *choice, GError **error);

typedef struct wave_probe wave_probe;

/* Call before the GPU's first command. It records the cycles from `from` to before `until`, and
 * interrupts the GPU if the file fails or has no more room. It adds its signals to the layout. */
wave_probe *wave_probe_new(gpu *g, const unit_choice *units, cycle from, cycle until,
                           wave_file *file, layout *l);

typedef struct {
    cycle from, until;
    uint64_t bytes;
    bool out_of_room;
} recording;

/* Writes what is left. The run must have reached `from`. */
recording wave_probe_finish(wave_probe *r);

/* The GPU must still exist. */
void wave_probe_free(wave_probe *r);
