/* The shaders that a frame's draws use, as source and as the cores run them. */
#pragma once

#include <stdio.h>

#include "sim/input/input.h"

#define EVERY_DRAW UINT32_MAX

/* Simulates nothing. The input must not have played yet. Fails if the frame has no such draw. */
bool print_shaders(FILE *out, input *in, uint32_t frame, uint32_t draw, GError **error);
