/* A point's figures, from the stats.json in its folder. */
#pragma once

#include "sim/sweep/sweep.h"

/* Whether the folder holds the whole statistics of a finished run. If so, sets the results. */
bool point_read_results(const sweep *s, point *p);
