/* early_z and a ROP work on several quads in one cycle, so what a fragment met is gone by the time
 * that a probe looks. This repeats their arithmetic quad by quad, on a copy of the tile taken in
 * the cycle before, and checks the result against the real tile. */
#pragma once

#include "pipeline/rop/early_z.h"
#include "pipeline/rop/exporter.h"
#include "sim/history/record.h"

typedef struct {
    _Alignas(32) uint32_t depth[TILE_PIXELS];
    uint32_t color[TILE_PIXELS];
} tile_copy;

/* The fragments of a token, by 4 * quad + lane. Those that nobody follows are NULL. */
typedef struct {
    fragment *lanes[4 * MAX_RUN_QUADS];
} token_fragments;

void tile_copy_take(tile_copy *copy, const work_item *work, uint32_t tile_x, uint32_t tile_y);

/* Each fills in the fragments' tests, outcomes and colours, as far as its unit decides them. */
void replay_early_z(tile_copy *copy, const work_item *work, const fragment_bundle *bundle,
                    const token_fragments *followed);
void replay_rop(tile_copy *copy, const work_item *work, const quad_run *run,
                const token_fragments *followed);
