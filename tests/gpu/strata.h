/* A seeded workload of overlapping layers, which gives the bandwidth savers much to save, and every
 * reason not to: each depth function, stencil, discard, depth from shaders, polygon offset, clears
 * of some planes or some pixels, uploads, render to texture and snapshots. */
#pragma once

#include "tests/gpu/rig.h"

enum { STRATA_WIDTH = 77, STRATA_HEIGHT = 52 };

/* Runs two frames on a rig of that size, and sets its `unseen_hash`. */
void strata_play(rig *r, uint32_t seed);

/* The plane z = depth + slope . (x, y) in clip space, over the viewport, as cells x cells pairs of
 * triangles. */
void strata_draw_layer(rig *r, uint32_t cells, float depth, const float slope[2]);
