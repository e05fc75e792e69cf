/* What went wrong in a play, in words. The caller frees each text. */
#pragma once

#include "sim/cosim/dut/play.h"

/* One line. */
char *dut_failure_headline(const dut_play *p);

/* The first pixels at fault, a line each. */
char *dut_failure_pixels(const dut_play *p);

/* Each triangle of a listed stimulus, with its timing and what the design's ports were given. */
char *dut_case_text(const dut_map *map, const dut_stimulus *s);

/* The triangle of the last burst that is most to blame. NULL if it failed before any. */
const account *dut_failed_account(const dut_play *p);
