/* Estimates of area and energy, for comparing designs. A coefficients file gives each unit's as
 * formulas of its parameters, its counters and its links; docs/estimates.md describes it. */
#pragma once

#include "sim/report/tally.h"
#include "sim/util/error.h"

typedef struct coefficients coefficients;

/* NULL is the file that comes with the program. Every formula is checked here, so that no run fails
 * at its end. */
coefficients *coefficients_load(const char *path, GError **error);
void coefficients_free(coefficients *c);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(coefficients, coefficients_free)

const char *coefficients_name(const coefficients *c);

typedef struct {
    double area_mm2, energy_mj;
} estimate;

/* Returns the sum over the GPU's units. `units`, unless it is NULL, gets one for each. */
estimate estimate_run(const coefficients *c, const gpu *g, const gpu_config *config, const tally *t,
                      estimate *units);
