/* A probe that finds where on each target a frame's work falls: the fragments and quads that leave
 * the scan converter, and the cycles in which cores issue for them. */
#pragma once

#include "sim/input/player.h"
#include "sim/page/page.h"

typedef struct heat heat;

/* Both are called between frames. */
heat *heat_start(gpu *g);
void heat_finish(heat *h, const frame_picture *shown);

/* The maps of the picture's target, and of the few others with most fragments. */
void heat_put(const heat *h, page *p, const char *key);

/* The GPU must still exist. */
void heat_free(heat *h);
