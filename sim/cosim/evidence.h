/* What a failure leaves in the output folder: the smallest input that fails, the command that
 * replays it, and its waveform. */
#pragma once

#include "sim/cli/options.h"
#include "sim/cosim/lockstep_run.h"
#include "sim/report/output.h"

/* Shrinks the input of the run that failed, and tells in `report` what it has left where. */
bool leave_evidence(output *o, const options *given, const run_plan *plan, const lockstep_run *run,
                    GString *report, GError **error);

/* Removes an earlier failure's files, but not a case that is the input now. */
bool clear_evidence(output *o, const options *given, GError **error);
