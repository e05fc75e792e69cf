/* Says why a design fails, by finding a port map under which it does not. */
#pragma once

#include "sim/cosim/dut/play.h"

/* `shrunk` may be NULL. Returns lines to free, the likeliest cause first, or NULL. */
char *dut_diagnose(const dut_play *failed, const dut_play *shrunk);
