/* Runs points as one Slurm job array, on a folder that the nodes share. */
#pragma once

#include "sim/sweep/study.h"
#include "sim/sweep/sweep.h"

/* Submits the job, and returns when each point has its files or its error. Ctrl-C cancels it. */
bool run_on_slurm(const sweep *s, const GPtrArray *points, const study *asked, GError **error);
