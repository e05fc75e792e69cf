/* What would help: each resource doubled in turn, and the measured gains ranked. */
#pragma once

#include "sim/sweep/study.h"
#include "sim/sweep/sweep.h"

/* Adds, for each input, the GPU as it is and then a point for each resource. Sets the members
 * "keys", "doubled" and "not_doubled". */
bool plan_doublings(sweep *s, const study *asked, json_t *members, GError **error);

/* Sets the member "gains" from the results, and prints the best of them. */
void rank_gains(const sweep *s, json_t *members);
