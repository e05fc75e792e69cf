/* Follows chosen fragments from early_z to the ROPs. Past the packer, tokens do not name their
 * primitives; but quads keep their order, so a fragment is known by its quad's number. */
#pragma once

#include "pipeline/gpu.h"
#include "sim/history/lineage.h"

typedef struct tracker tracker;

typedef struct {
    void *context;
    /* Bit 4 * quad + lane: follow this fragment, if the bundle covers it. */
    uint32_t (*choose)(void *context, const fragment_bundle *bundle);
    void (*finished)(void *context, const fragment *f);
} tracker_client;

/* No work may be in flight. */
tracker *tracker_new(const gpu *g, const tracker_client *client);
void tracker_free(tracker *t);

/* Takes every data token that early_z makes, before tracker_observe in the same cycle. */
void tracker_admit(tracker *t, const birth *b, const draw_record *draw);

/* Deferred fragments that still wait to be shaded never will be. Call it after the last cycle. */
void tracker_end_run(tracker *t);

/* Call it in every cycle. */
void tracker_observe(tracker *t, cycle now);

/* The input of the ROP that owns the pixel. */
const fifo *tracker_rop_input(const tracker *t, pixel_position pixel);
