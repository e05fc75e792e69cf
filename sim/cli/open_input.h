/* The input that a command line names. */
#pragma once

#include "sim/cli/options.h"
#include "sim/cosim/stimulus.h"

/* A trace, a scene or a model; without a name, the built-in scene. */
input *open_input(const options *given, GError **error);

/* For a command that plays every frame alike. */
bool refuse_frame_range(const options *given, GError **error);

/* Each is the name of something that was given, or NULL. */
bool refuse_both(const char *one, const char *other, GError **error);

/* An option that only scenes and models take, or NULL. */
const char *scene_option_given(const options *given);

/* For a command that also takes --random and case files, which give `tokens` in place of `in`. The
 * caller frees the name. */
bool check_stimulus_options(const options *given, GError **error);
bool open_stimulus(const options *given, input **in, stimulus **tokens, GError **error);
char *name_of_stimulus(const options *given);

/* The frame that begins with empty caches. */
static inline uint32_t cold_frame(const options *given)
{
    return given->first_frame - given->warmup;
}
