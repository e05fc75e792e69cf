/* What an input's commands do, frame by frame or draw by draw. Nothing is simulated, and the input
 * must be at its start. */
#pragma once

#include <stdio.h>

#include "sim/input/input.h"

bool list_frames(FILE *out, input *in, GError **error);
bool list_draws(FILE *out, input *in, uint32_t frame, GError **error);
