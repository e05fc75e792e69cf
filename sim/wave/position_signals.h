/* Where the run is, in a waveform: the cycle, the frame, and the oldest draw and triangle that have
 * not left the rasterizer. */
#pragma once

#include "pipeline/inspect.h"
#include "pipeline/kernel/monitor.h"
#include "sim/wave/signals.h"

enum { MAX_PATH_LINKS = 48 };

typedef struct {
    wave_signal cycle, frame, draw, draw_name, triangle;
    uint32_t path_length;
    uint32_t
        path[MAX_PATH_LINKS]; /* the links from the command processor to the rasterizer's end */
} position_signals;

void position_signals_declare(position_signals *s, signal_list *list, const gpu_clock *clock);
void position_signals_sample(position_signals *s, changes *c, const gpu *g, const monitor *wires,
                             cycle now);
