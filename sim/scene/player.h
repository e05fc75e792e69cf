/* Plays a scene's frames on a GPU. */
#pragma once

#include "pipeline/gpu.h"
#include "sim/scene/scene.h"

/* The simulation could not finish: exit status 3. The code is a gpu_status, and the message
 * may have several lines. */
#define SIMULATION_ERROR g_quark_from_static_string("rastrum-simulation-error")

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gpu, gpu_destroy)

/* Reads the picture into `pixels`, as RGBA from the top row down. They and `culled_draws` may be
 * NULL. */
bool play_frame_on(gpu *g, scene *s, uint32_t frame, uint8_t *pixels, uint32_t *culled_draws,
                   GError **error);
