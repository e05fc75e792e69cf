/* Whatever is valid counts under `allow`, so no pixel shows that a design ignores it. */
#pragma once

#include "sim/cosim/dut/play.h"

/* Fails if the stalls of a play that passed made no difference to its timing. They must have been
 * random. */
bool dut_heeds_allow(const dut_play *stalled, GError **error);
