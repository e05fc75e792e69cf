/* What a varied key means: an option of `run`, a key of the scene, or a parameter of the GPU. */
#pragma once

#include <jansson.h>

#include "sim/cli/options.h"
#include "sim/sweep/space.h"

#define PRESET_KEY "preset"

/* Gives a key its value, as the matching option of `run` would. `settings` owns what it is given,
 * and finish_options has yet to apply that. */
bool key_apply(const char *key, char *value, options *given, GPtrArray *settings, GError **error);

/* Refuses a key or a value that is wrong whatever the other keys are. */
bool axis_check(const axis *a, const options *base, GError **error);

/* A number, a boolean or else a string. */
json_t *key_value_json(const char *key, const char *value);
