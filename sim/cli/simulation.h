/* Plays an input on a GPU, and records the frames and statistics in the output. */
#pragma once

#include "sim/cli/options.h"
#include "sim/input/player.h"
#include "sim/report/output.h"
#include "sim/report/run_record.h"

typedef struct {
    const options *given;
    player *player;
    output *output; /* NULL to write nothing */
    scout *scout;   /* may be NULL */
    const coefficients *coefficients;
} simulation_setup;

/* Plays the frames that are left. If the simulation cannot finish, that is no error: `stop` says
 * why, and the statistics are partial. The caller clears the record in any case. */
bool simulate(simulation_setup setup, run_record *record, GError **stop, GError **error);

/* Plays up to the start of `frame`, and records nothing. `label` is for the line of progress. */
bool play_unrecorded(player *p, uint32_t frame, const char *label, GError **error);

/* Plays the input from its start on a new GPU, and records nothing. Returns whether it got to the
 * end. */
bool play_for_probes(input *in, gpu *g, const char *label, cycle until, GError **stop);

/* Plays the input again on a new GPU, for its probes alone. Returns false if Ctrl-C or a file that
 * has changed ended that before the cycle `until`. */
bool replay(player p, cycle until);
