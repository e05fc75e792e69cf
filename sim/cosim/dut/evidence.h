/* What a failed check of a user's design prints, and leaves in the output folder. */
#pragma once

#include "sim/cli/options.h"
#include "sim/cosim/dut/play.h"
#include "sim/report/output.h"

/* Sets a CHECK_ERROR, and returns false. Files that cannot be written do not change that. */
bool dut_report_failure(const options *given, const dut_play *failed, output *o, FILE *out,
                        GError **error);
