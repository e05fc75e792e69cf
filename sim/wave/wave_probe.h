/* The probe that records a waveform. */
#pragma once

#include "pipeline/gpu.h"
#include "sim/wave/layout.h"
#include "sim/wave/unit_choice.h"
#include "sim/wave/wave_file.h"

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
recording wave_probe_finish(wave_probe *p);

/* The GPU must still exist. */
void wave_probe_free(wave_probe *p);
