/* From a study to its points. Every fault in the study is found here, before any point runs. */
#pragma once

#include "sim/sweep/study.h"
#include "sim/sweep/sweep.h"

/* Adds each combination of the varied keys, for each input. */
bool plan_combinations(sweep *s, const study *asked, GError **error);
