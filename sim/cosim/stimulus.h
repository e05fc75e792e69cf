/* Stimulus for the rasterizer without the rest of the GPU: its input tokens, their draws' state,
 * and when its output is held up. */
#pragma once

#include <glib.h>

/* Never changed once made, so each can be played again and again, with the same cycles. */
typedef struct stimulus stimulus;

void stimulus_free(stimulus *s);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(stimulus, stimulus_free)

/* `triangles` of them, with some lines and points between. It is made as it plays. */
stimulus *stimulus_random(uint64_t triangles, uint64_t seed);

/* Of a stimulus that was recorded, shrunk or read. */
uint64_t stimulus_primitives(const stimulus *s);
