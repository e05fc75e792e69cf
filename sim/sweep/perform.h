/* A sweep from its study to its tables. */
#pragma once

#include "sim/sweep/study.h"

/* `line` is the command that asked for it. A point that fails makes this a CHECK_ERROR, after
 * the rest have run and the tables are written. */
bool perform_sweep(const study *asked, const char *line, GError **error);
