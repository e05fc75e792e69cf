/* A design's every signal, with a layout of the ports that its map names. */
#pragma once

#include "sim/cosim/dut/play.h"
#include "sim/wave/waveform.h"

typedef struct {
    uint64_t from, until, marker; /* cycles */
    bool of_failure, ran_out_of_room;
} wave_window;

/* Plays the plan again, up to the window's end, and commits the files. `window->until` becomes the
 * end of what was recorded. */
bool dut_record_wave(dut_plan plan, waveform *wave, wave_window *window, GError **error);

/* The cycles around a failure. For a missing pixel that is when its nearest neighbour came. */
wave_window dut_failure_window(const dut_play *failed);
