/* Plays a scene on a GPU, and records the frames and statistics in the output. */
#pragma once

#include "sim/cli/options.h"
#include "sim/report/output.h"
#include "sim/report/run_record.h"
#include "sim/scene/player.h"

/* If the simulation cannot finish, that is no error: `stop` says why, and the statistics are
 * partial. */
bool simulate(const options *given, scene *s, gpu *g, output *o, run_record *record, GError **stop,
              GError **error);
