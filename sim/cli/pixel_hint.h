/* The `pixel` command that simulates a saved run again. */
#pragma once

#include "sim/diff/diff_report.h"

/* The caller frees both strings. */
pixel_hint pixel_hint_for(const saved_run *run, uint32_t frame, pixel_place place);
