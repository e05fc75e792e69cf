/* How far a sweep has come, and the time left. A terminal gets one line that rewrites itself; a log
 * gets lines at growing intervals. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t total, ended, failed; /* of the points to run; the caller counts */
    int64_t start, due;            /* in microseconds */
    bool on_terminal, shown;
} sweep_progress;

sweep_progress sweep_progress_start(uint32_t total);
void sweep_progress_show(sweep_progress *p);
void sweep_progress_end(sweep_progress *p);
