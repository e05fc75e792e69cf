/* Tells a history, to people and as JSON. */
#pragma once

#include <stdio.h>

#include "sim/history/record.h"

typedef struct {
    cycle first, last;
    bool whole; /* it holds every cycle of the story */
} cycle_window;

typedef struct {
    const history *history;
    uint32_t frame, culled_draws;
    uint32_t color; /* of the pixel, in the picture */
    cycle_window window;
    const char *wave_command, *viewer_command;
} history_report;

/* The cycles most worth a waveform, and few enough for one. */
cycle_window history_window(const history *h);

void print_pixel_history(FILE *out, const history_report *report);
void print_primitive_course(FILE *out, const history_report *report);
void print_wave_commands(FILE *out, const history_report *report);
void write_history_json(FILE *out, const history_report *report);
