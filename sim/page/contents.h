/* What each kind of report takes from the files that a run or a sweep has left. */
#pragma once

#include "pipeline/gpu.h"
#include "sim/diff/comparison.h"
#include "sim/page/page.h"

/* The frame of most cycles among those that finished, or else the first. */
uint32_t slowest_frame(const saved_run *run);

/* Its statistics, frames and draws. */
void put_run(page *p, const saved_run *run);

/* The frame's picture, if the side has it. */
bool put_saved_picture(page *p, const char *key, diff_side *side, uint32_t frame, GError **error);

/* What the units, their parameters and their counters are. */
void put_glossary(page *p);

/* Which unit each link leads to. */
void put_wiring(page *p, const gpu *g);

/* The request's `take_picture` is not used. */
bool put_comparison(page *p, comparison_request request, GError **error);

bool put_sweep(page *p, const char *path, GError **error);
