/* A failure of lockstep, in words. */
#pragma once

#include "sim/cosim/lockstep_run.h"

/* One line, and a table of lines that is safe on a terminal. The caller frees each. */
char *failure_headline(const design *d, const lockstep_run *run);
char *failure_details(const design *d, const lockstep_run *run);
