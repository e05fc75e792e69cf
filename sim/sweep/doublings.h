/* The points of "what would help": each resource doubled in turn. */
#pragma once

#include "sim/sweep/study.h"
#include "sim/sweep/sweep.h"

/* Adds, for each input, the GPU as it is and then a point for each resource. Sets the members
 * "keys", "doubled" and "not_doubled". */
bool plan_doublings(sweep *s, const study *asked, json_t *members, GError **error);

/* Names those of "not_doubled". */
void print_not_doubled(const json_t *members);
