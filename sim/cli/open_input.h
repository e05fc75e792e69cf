/* The input that a command line names. */
#pragma once

#include "sim/cli/options.h"

/* A trace, a scene or a model; without a name, the built-in scene. */
input *open_input(const options *given, GError **error);

/* For a command that plays every frame alike. */
bool refuse_frame_range(const options *given, GError **error);

/* The frame that begins with empty caches. */
static inline uint32_t cold_frame(const options *given)
{
    return given->first_frame - given->warmup;
}
