/* A point's figures, from the stats.json in its folder. */
#pragma once

#include "sim/sweep/sweep.h"

/* Whether the folder holds the whole statistics of a finished run. If so, sets the results. */
bool point_read_results(const sweep *s, point *p);

/* "rop" for "rop1", but "l2" for "l2". */
const char *kind_of_unit(const char *unit);
