/* What would help: the measured gain of each doubling, ranked. */
#pragma once

#include "sim/sweep/sweep.h"

/* For the points of plan_doublings. Sets the members "gains", "mean_gains" and "unhelped" from the
 * results, and prints the best gains. */
void rank_gains(const sweep *s, json_t *members);
