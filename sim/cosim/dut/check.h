/* rastrum cosim --dut. */
#pragma once

#include "sim/cli/options.h"
#include "sim/report/output.h"

enum { DEFAULT_DUT_TRIANGLES = 2000 };

/* Prints its report to `out`. A design that fails is a CHECK_ERROR. */
bool check_dut(const options *given, output *o, FILE *out, GError **error);
