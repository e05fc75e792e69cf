/* Tells one build of the simulator from another. */
#pragma once

#include "sim/util/error.h"

/* Adds the program and its pipeline library to the sum. Every variant of the library counts, so
 * that hosts which choose different ones agree. */
bool add_build_id(GChecksum *sum, GError **error);
