/* Plays a scene on a GPU, and records the frames and statistics in the output. */
#pragma once

#include "sim/cli/options.h"
#include "sim/report/output.h"
#include "sim/report/run_record.h"

/* The simulation could not finish: exit status 3. The code is a gpu_status. */
#define SIMULATION_ERROR g_quark_from_static_string("rastrum-simulation-error")

bool simulate(const options *given, scene *s, gpu *g, output *o, run_record *record,
              GError **error);
