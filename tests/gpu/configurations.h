/* Random GPUs, and the medley played on them. */
#pragma once

#include "pipeline/kernel/clock.h"
#include "pipeline/tiler/render.h"
#include "tests/gpu/medley.h"

enum { MODES = RENDER_TILED_DEFERRED + 1 };

/* Its render mode is `seed % MODES`. A tame one keeps its numbers small. */
gpu_config random_config(uint32_t seed, bool tame);

/* `watcher` may be NULL. */
rig *play_medley(const gpu_config *config, uint32_t seed, probe *watcher);

bool same_picture(const rig *a, const rig *b);
