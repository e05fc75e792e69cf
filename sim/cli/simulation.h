/* Plays a scene on a GPU, and records the frames and statistics in the output. */
#pragma once

#include "sim/cli/options.h"
#include "sim/report/output.h"
#include "sim/report/run_record.h"
#include "sim/scene/player.h"

bool simulate(const options *given, scene *s, gpu *g, output *o, run_record *record,
              GError **error);
