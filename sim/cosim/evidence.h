/* What a failure leaves in the output folder: the smallest input that fails, the command that
 * replays it, and its waveform. */
#pragma once

#include "sim/cosim/evidence_files.h"
#include "sim/cosim/lockstep_run.h"

/* Shrinks the input of the run that failed, and tells in `report` what it has left where. */
bool leave_evidence(output *o, const options *given, const run_plan *plan, const lockstep_run *run,
                    GString *report, GError **error);
