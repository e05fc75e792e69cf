/* Runs points on this host, each in a process of its own, forked after everything is loaded. */
#pragma once

#include "sim/sweep/sweep.h"

/* As many as this process may use: by its affinity, and by its control group's quota. */
uint32_t usable_cores(void);

/* Returns when each point has its files or its error, or soon after Ctrl-C. */
void run_locally(const sweep *s, const GPtrArray *points, uint32_t jobs, bool with_progress);
