/* Copies of the RTL with a fault in the divider, which builds in seconds. The fault is in a
 * wrapper, so it does not depend on how the divider is written. */
#pragma once

#include <stdint.h>

#include "tests/cli/harness.h"

#define COSIM_SUITE(name) \
    TestSuite(name, .init = enter_cosim_scratch, .fini = scratch_leave, .timeout = 300)

/* enter_cli_scratch, with the cache in the build folder unless RASTRUM_CACHE names one. */
void enter_cosim_scratch(void);

/* Copies the RTL to the folder `rtl`, with these statements in its faulty.sv. They may read `live`
 * and `cycle_q`. The combinational ones may set `hold`, which keeps a token back; `flip`, which is
 * xored into out_data_o.x; and `take` and `offer`, which raise the input's and the output's valid.
 * The clocked ones start on FAULT_LINE. */
enum { FAULT_LINE = 20 };
void plant(const char *combinational, const char *clocked);

#define COSIM_PLANTED "rastrum cosim --unit divider --rtl rtl"

#define FLIP_A_BIT "if (live) flip[32] = 1;", ""
#define DELAY_A_CYCLE "hold = live && !held_q;", ""

/* Returns its stdout, after asserting the status. */
const char *exits_with(int status, const char *command);

/* What follows the first `label` in the text, up to the end of its line. */
const char *line_after(const char *text, const char *label);
uint64_t number_after(const char *text, const char *label);

bool exists(const char *path);
