/* A lockstep check, from the user's options to its verdict. */
#pragma once

#include "sim/cli/options.h"
#include "sim/cosim/c_model.h"
#include "sim/report/output.h"

/* Fails with a CHECK_ERROR if the RTL does not match, or if no primitive was compared. Tells `out`
 * what it found. */
bool check_in_lockstep(const options *given, cosim_input source, output *o, FILE *out,
                       GError **error);
