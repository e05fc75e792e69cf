/* Which units a waveform shows. */
#pragma once

#include "pipeline/kernel/clock.h"
#include "sim/util/error.h"

typedef struct {
    bool chosen[MAX_STAGES]; /* by the clock's index */
} unit_choice;

/* `list` has commas between units, such as "rop1", or kinds of unit, such as "rop". NULL chooses
 * all. */
bool choose_units(const gpu_clock *clock, const char *list, unit_choice *choice, GError **error);
