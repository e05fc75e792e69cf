/* Finds the fewest primitives of a stimulus that still fail. */
#pragma once

#include "sim/cosim/stimulus.h"

typedef struct {
    bool failed;
    cycle cycles; /* played: to the first failure, or else to the end or the limit */
} trial_result;

/* Plays a stimulus from reset, for at most `limit` cycles, which may be NEVER. */
typedef trial_result (*trial_function)(void *context, const stimulus *s, cycle limit);

/* Some ten seconds of lockstep. */
enum { USUAL_SHRINK_BUDGET = 1000000 };

typedef struct {
    stimulus *smallest; /* the caller's; NULL if the stimulus itself does not fail */
    bool is_minimal;    /* without any one primitive it passes; false if the budget ran out */
    uint32_t trials;
    cycle cycles;
} shrink_result;

/* `s` is listed. The trials take at most `budget` cycles, besides one of all of `s` if no
 * part of it fails soon. */
shrink_result shrink_stimulus(const stimulus *s, trial_function trial, void *context, cycle budget);
