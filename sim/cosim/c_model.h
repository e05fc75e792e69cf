/* The C side of a check: the whole GPU for commands, or the rasterizer's rig for a stimulus. */
#pragma once

#include "sim/cosim/raster_rig.h"
#include "sim/input/player.h"

/* One of the two is NULL. */
typedef struct {
    input *commands;
    const stimulus *stimulus;
} cosim_input;

typedef struct {
    cosim_input input;
    gpu *gpu;
    raster_rig *rig;
    const board *board;
} c_model;

c_model c_model_new(const gpu_config *config, cosim_input source);
void c_model_clear(c_model *c);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(c_model, c_model_clear)

/* Returns whether it got to the end. A probe, Ctrl-C or the cycle `until` stops it with a
 * SIMULATION_ERROR. `label` is for the line of progress. */
bool c_model_play(c_model *c, const char *label, cycle until, GError **stop);

/* That this thread has used. */
double cpu_seconds(void);
