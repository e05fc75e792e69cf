/* What checking costs, beside running the Verilated design alone on the same inputs. */
#pragma once

#include <stdio.h>

#include "sim/cosim/dut/play.h"

/* The plan must pass. */
void dut_print_benchmark(dut_plan plan, FILE *out);
