/* Holds the RTL's float operators against the host's arithmetic. */
#pragma once

#include <stdio.h>

#include "sim/util/error.h"

typedef struct {
    uint64_t sets; /* of operands, for each operator */
    uint64_t seed;
    const char *rtl_folder; /* as in a model_recipe */
} operator_check;

/* Returns false if the RTL could not be run to the end. Otherwise `failure` is the first mismatch,
 * in words that the caller frees, or else it is NULL and `out` has a table of what was checked. */
bool check_operators(const operator_check *check, FILE *out, char **failure, GError **error);
