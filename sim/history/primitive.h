/* Builds the record of one primitive from the tokens and fragments that it gives rise to. */
#pragma once

#include "sim/history/lineage.h"

void primitive_add_token(primitive_record *p, const birth *b, const draw_record *draw,
                         const work_item *work);
void primitive_add_fragment(primitive_record *p, const fragment *f);

/* Gives the verdicts, once the frame is over. `pixel` may be NULL. */
void primitive_conclude(primitive_record *p, const pixel_position *pixel);

/* Whether a triangle that the culler or setup's first stage made faces back. */
bool faces_back(const birth *b, const raster_state *state);
