/* Plays a scene on a GPU, and records the frames and statistics in the output. */
#pragma once

#include "sim/cli/options.h"
#include "sim/report/output.h"
#include "sim/report/run_record.h"
#include "sim/scene/player.h"

typedef struct {
    const options *given;
    scene *scene;
    gpu *gpu;
    output *output;
    scout *scout; /* may be NULL */
} simulation_setup;

/* If the simulation cannot finish, that is no error: `stop` says why, and the statistics are
 * partial. */
bool simulate(simulation_setup setup, run_record *record, GError **stop, GError **error);

/* Plays the scene on a new GPU and records nothing. Returns whether it got to the end. */
bool play_for_probes(scene *s, gpu *g, const char *label, cycle until, GError **stop);

/* Plays the scene again on a new GPU, for its probes alone. Returns false if Ctrl-C ended that
 * before the cycle `until`. */
bool replay(scene *s, gpu *g, cycle until);
