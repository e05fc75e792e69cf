/* The options that would repeat a saved run. */
#pragma once

#include "sim/cli/options.h"
#include "sim/diff/saved_run.h"

/* `path` is where its input is now. Returns false if this version refuses a parameter, which then
 * keeps its default. The options point into the run. */
bool saved_options(const saved_run *run, const char *path, options *same);
