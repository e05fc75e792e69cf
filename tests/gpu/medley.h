/* A seeded workload that uses everything the GPU can do. */
#pragma once

#include "tests/gpu/rig.h"

enum { MEDLEY_WIDTH = 150, MEDLEY_HEIGHT = 100 };

/* Runs one frame on a rig of that size. */
void medley_play(rig *r, uint32_t seed);

/* Hundreds of small draws, mostly textured, of which many retire at once. */
void medley_play_crowd(rig *r, uint32_t seed);

/* For tilers: long passes of mostly opaque draws, cut by clears, transfers and ends of frames. */
void medley_play_passes(rig *r, uint32_t seed);
