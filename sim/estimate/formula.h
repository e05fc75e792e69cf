/* The formulas of a coefficients file. A term is factors joined by * and /, and a factor is a
 * number, a name or sqrt(NAME). A list of terms is their sum. */
#pragma once

#include "sim/util/yaml.h"

typedef struct formula_scope {
    GHashTable *values; /* name to double * */
    const struct formula_scope *outer;
} formula_scope;

formula_scope formula_scope_new(const formula_scope *outer);
void formula_scope_clear(formula_scope *scope);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(formula_scope, formula_scope_clear)

void formula_define(formula_scope *scope, const char *name, double value);

/* Adds the formula's value to *sum. A node that is NULL or empty adds nothing. Whether it fails
 * does not depend on the names' values, and a term that divides by 0 counts as 0. */
bool formula_add(const yaml_node *formula, const formula_scope *scope, double *sum, GError **error);
