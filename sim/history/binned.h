/* In a tiled mode, carries what a triangle inherits from the binner to each of its replays. */
#pragma once

#include "pipeline/gpu.h"
#include "pipeline/tiler/list_walk.h"
#include "sim/history/record.h"

typedef struct {
    const render_pass *passes;      /* NULL in immediate mode */
    const fifo *items;              /* the replayer's input */
    uint32_t replayed;              /* of the item at its head */
    GArray *kept[PASSES_IN_FLIGHT]; /* a heritage for each triangle */
} binned_triangles;

void binned_start(binned_triangles *t, const gpu *g);
void binned_clear(binned_triangles *t);

/* Call it in every cycle. If the binner has just written a triangle, returns the place for its
 * heritage. */
heritage *binned_newest(binned_triangles *t);

/* Of the triangle that the replayer has just sent. Call it for each. */
heritage binned_recall(binned_triangles *t, cycle now);

/* The pass whose screen tile under the pixel the replayer has begun in this cycle, or NULL. */
const render_pass *binned_pass_at(const binned_triangles *t, pixel_position pixel, cycle now);
