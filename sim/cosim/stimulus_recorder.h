/* A probe that keeps the rasterizer's latest inputs and its output's stalls, in bounded memory. */
#pragma once

#include "pipeline/board.h"
#include "sim/cosim/stimulus.h"

typedef struct stimulus_recorder stimulus_recorder;

/* Adds its probe to the whole GPU's board or the rig's, with no work in flight. It may be read and
 * freed after the board has gone, but the board must not run once it is freed. */
stimulus_recorder *stimulus_recorder_watch(const board *b);
void stimulus_recorder_free(stimulus_recorder *recorder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(stimulus_recorder, stimulus_recorder_free)

/* What it has kept, with the draws at either end made whole. If that is all since cycle 0, the rig
 * plays it with the same cycles on every link. */
stimulus *stimulus_recorded(const stimulus_recorder *recorder);
