/* The fragments that a tile would have given, had hiz not rejected it. No token ever holds them, so
 * they are worked out with the interpolator's own arithmetic. */
#pragma once

#include "sim/history/tracker.h"

/* `b` is a dead token of hiz. The client chooses among its fragments and gets them. */
void report_hidden_fragments(const birth *b, const draw_record *draw, const tracker_client *client);
