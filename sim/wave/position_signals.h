/* Where the run is, in a waveform: the cycle, the frame, and the oldest draw and triangle that have
 * not left the rasterizer. */
#pragma once

#include "pipeline/inspect.h"
#include "pipeline/kernel/monitor.h"
#include "sim/wave/signals.h"

typedef struct {
    wave_signal cycle, frame, draw, draw_name, triangle;
    token_path path;
} position_signals;

void position_signals_declare(position_signals *s, signal_list *list, const gpu *g);
void position_signals_sample(position_signals *s, changes *c, const gpu *g, const monitor *wires,
                             cycle now);
