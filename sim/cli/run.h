/* A run from its first check to its last file, for every command that simulates and reports. */
#pragma once

#include "sim/cli/options.h"
#include "sim/input/player.h"

typedef struct gpu_run gpu_run;

/* Checks the paths and options before any time is spent. Without a `folder` there are no pictures
 * or statistics, only the summary. `plays_once` is for an input that cannot rewind, and refuses the
 * options that need that. */
gpu_run *gpu_run_open(const options *given, const char *folder, bool plays_once, GError **error);
void gpu_run_free(gpu_run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gpu_run, gpu_run_free)

/* Plays the input to its end, prints the summary and commits the results. Commands after the last
 * frame count in nothing. If there is no frame to count, nothing is printed or written. */
bool gpu_run_play(gpu_run *run, input *in, command_tap tap, FILE *summary, GError **error);
