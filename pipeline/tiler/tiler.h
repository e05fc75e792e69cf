/* The units that a tiled mode puts between setup and the tile walker, and what they share.
 *
 * Input       setup_triangle, in the order of the draws
 * Output      setup_triangle, in the order of the screen tiles
 */
#pragma once

#include "pipeline/command/command_processor.h"
#include "pipeline/tiler/binner.h"
#include "pipeline/tiler/owners.h"
#include "pipeline/tiler/replayer.h"

typedef struct tiler {
    render_pass passes[PASSES_IN_FLIGHT];
    archive kept;
    attribute_buffer attributes; /* of the triangles being replayed */
    owner_map owners;
    replayer_output replayed;
} tiler;

/* `binned` holds the varyings of the triangles that come in. Also sets the board's `tiler`. */
tiler *tiler_create(board *b, fifo *in, attribute_buffer *binned, command_processor *commands);
void tiler_free(tiler *t);
