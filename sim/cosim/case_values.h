/* What case files are made of: exact floats, and a draw's state. */
#pragma once

#include "pipeline/raster/state.h"
#include "sim/util/text.h"
#include "sim/util/yaml.h"

/* With no more digits than case_read_floats needs to give the same bits. */
void case_print_floats(FILE *out, const float *values, uint32_t count);

/* A list of exactly `count`, each from `min` to `max`. Infinite limits let NaN in too. */
bool case_read_floats(const yaml_node *node, uint32_t count, float min, float max, float *values,
                      GError **error);

/* The value of a key that the mapping must have, or NULL. */
const yaml_node *case_require(const yaml_node *mapping, const char *key, GError **error);

/* A line for each field. */
void case_print_state(FILE *out, int indent, const raster_state *state);
bool case_read_state(const yaml_node *node, raster_state *state, GError **error);
