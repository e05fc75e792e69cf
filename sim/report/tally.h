/* What a GPU has done in the frames that count. Work before the first and after the last of them
 * is left out. */
#pragma once

#include <glib.h>

#include "pipeline/activity.h"
#include "pipeline/gpu.h"

typedef struct tally tally;

/* Counts from now, which must lie between frames. The GPU must outlive it. */
tally *tally_new(const gpu *g);
void tally_free(tally *t);

/* Call at the end of each frame, whole or not. */
void tally_add_frame(tally *t, const work_statistics *frame);

cycle tally_first_cycle(const tally *t);
work_statistics tally_totals(const tally *t);
unit_statistics tally_unit(const tally *t, size_t index);
uint64_t tally_handshakes(const tally *t, uint32_t link);
