/* Replays a saved run for its report. */
#pragma once

#include "sim/cli/options.h"
#include "sim/diff/saved_run.h"
#include "sim/page/page.h"

/* Adds what the probes saw to the page. It refuses unless the input gives the commands that the
 * run had, and every frame takes the run's cycles. `moved_input` may be NULL. */
bool replay_for_report(page *p, const saved_run *run, uint32_t frame, const char *moved_input,
                       GError **refusal);
