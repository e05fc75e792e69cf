#include "sim/estimate/formula.h"

#include <math.h>
#include <string.h>

formula_scope formula_scope_new(const formula_scope *outer)
{
    return (formula_scope){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free), outer};
}

void formula_scope_clear(formula_scope *scope)
{
    g_clear_pointer(&scope->values, g_hash_table_unref);
}

void formula_define(formula_scope *scope, const char *name, double value)
{
    g_hash_table_insert(scope->values, g_strdup(name), g_memdup2(&value, sizeof value));
}

static bool unknown_name(const yaml_node *term, const formula_scope *scope, const char *name,
                         GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; scope; scope = scope->outer) {
        g_autofree gpointer *names = g_hash_table_get_keys_as_array(scope->values, NULL);
        g_strv_builder_addv(builder, (const char **)names);
    }
    g_auto(GStrv) known = g_strv_builder_end(builder);
    return unknown_word_error(error, term->file, term->line, "name", name,
                              (const char *const *)known);
}

static bool read_plain_factor(const yaml_node *term, const formula_scope *scope, const char *text,
                              double *value, GError **error)
{
    const double *found = NULL;
    for (const formula_scope *s = scope; s; s = s->outer) {
        const double *here = g_hash_table_lookup(s->values, text);
        if (found && here)
            return yaml_error(error, term,
                              "'%s' is both a coefficient and a name that the unit has; rename "
                              "the coefficient",
                              text);
        found = found ? found : here;
    }
    if (found) {
        *value = *found;
        return true;
    }
    if (g_ascii_isalpha(*text) && !strpbrk(text, "+-() "))
        return unknown_name(term, scope, text, error);
    const yaml_node number = {.kind = NODE_SCALAR, .text = text};
    return (yaml_number(&number, value, NULL) && isfinite(*value) && *value >= 0) ||
           yaml_error(error, term,
                      "'%s' is no name, sqrt(NAME) or number from 0 up. Join factors with * and /, "
                      "and give terms to be added as a list",
                      text);
}

static bool read_factor(const yaml_node *term, const formula_scope *scope, char *text,
                        double *value, GError **error)
{
    if (!g_str_has_prefix(text, "sqrt(") || !g_str_has_suffix(text, ")"))
        return read_plain_factor(term, scope, text, value, error);
    text[strlen(text) - 1] = '\0';
    const bool known = read_plain_factor(term, scope, g_strstrip(text + 5), value, error);
    *value = sqrt(*value);
    return known;
}

static bool add_term(const yaml_node *term, const formula_scope *scope, double *sum, GError **error)
{
    const char *text;
    if (!yaml_text(term, &text, error))
        return false;
    double product = 1;
    for (char joint = '*'; joint; joint = *text++) {
        const size_t length = strcspn(text, "*/");
        g_autofree char *factor = g_strndup(text, length);
        double value = 0;
        if (!read_factor(term, scope, g_strstrip(factor), &value, error))
            return false;
        product = joint == '*' ? product * value : value ? product / value : 0;
        text += length;
    }
    *sum += product;
    return true;
}

bool formula_add(const yaml_node *formula, const formula_scope *scope, double *sum, GError **error)
{
    if (!formula || formula->kind == NODE_EMPTY)
        return true;
    if (formula->kind != NODE_LIST)
        return add_term(formula, scope, sum, error);
    for (uint32_t i = 0; i < formula->count; i++)
        if (!add_term(&formula->items[i], scope, sum, error))
            return false;
    return true;
}
