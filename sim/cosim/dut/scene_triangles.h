/* A scene's or a trace's own triangles, as our setup gets them. */
#pragma once

#include "sim/cosim/dut/triangles.h"
#include "sim/input/player.h"

typedef struct {
    uint64_t moved;    /* had a vertex brought onto the screen */
    uint64_t left_out; /* by the map's limits, or for lack of room */
} scene_changes;

/* A larger target is scaled down to the map's screen. The timing is random. The caller clears `s`
 * in any case. */
bool scene_triangles(input *in, const gpu_config *config, const dut_map *map, uint64_t seed,
                     dut_stimulus *s, scene_changes *changes, GError **error);
