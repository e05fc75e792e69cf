/* Reads YAML nodes strictly: a value is understood whole, or refused. */
#include "sim/util/yaml.h"

#include <math.h>
#include <string.h>

enum { LONGEST_QUOTED_TEXT = 40 };

bool yaml_error(GError **error, const yaml_node *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!node->key)
        return input_error(error, node->file, node->line, "%s", cause);
    return input_error(error, node->file, node->line, "%s: %s", node->key, cause);
}

bool yaml_expected(GError **error, const yaml_node *node, const char *what)
{
    switch (node->kind) {
    case NODE_EMPTY:
        return yaml_error(error, node, "expected %s, found nothing", what);
    case NODE_LIST:
        return yaml_error(error, node, "expected %s, found a list of %u", what, node->count);
    case NODE_MAPPING:
        return yaml_error(error, node, "expected %s, found a mapping", what);
    default:
        break;
    }
    const glong length = g_utf8_strlen(node->text, -1);
    g_autofree char *start = g_utf8_substring(node->text, 0, MIN(length, LONGEST_QUOTED_TEXT));
    return yaml_error(error, node, "expected %s, found '%s%s'", what,
                      g_strdelimit(start, "\n", ' '), length > LONGEST_QUOTED_TEXT ? "..." : "");
}

const yaml_node *yaml_get(const yaml_node *node, const char *key)
{
    if (node && node->kind == NODE_MAPPING)
        for (uint32_t i = 0; i < node->count; i++)
            if (strcmp(node->items[i].key, key) == 0)
                return &node->items[i];
    return NULL;
}

bool yaml_is(const yaml_node *node, const char *word)
{
    return node && node->kind == NODE_SCALAR && strcmp(node->text, word) == 0;
}

bool yaml_mapping(const yaml_node *node, const char *const *keys, GError **error)
{
    if (!node || node->kind == NODE_EMPTY)
        return true;
    if (node->kind != NODE_MAPPING) {
        g_autofree char *what = g_strdup_printf("a mapping such as {%s: ...}", keys[0]);
        return yaml_expected(error, node, what);
    }
    for (uint32_t i = 0; i < node->count; i++) {
        const yaml_node *item = &node->items[i];
        if (!g_strv_contains(keys, item->key))
            return unknown_word_error(error, item->file, item->key_line, "key", item->key, keys);
    }
    return true;
}

bool yaml_list(const yaml_node *node, uint32_t min_count, uint32_t max_count, GError **error)
{
    if (!node || (node->kind == NODE_LIST && node->count >= min_count && node->count <= max_count))
        return true;
    g_autoptr(GString) what = g_string_new("a list");
    if (min_count == max_count)
        g_string_append_printf(what, " of %u", min_count);
    else if (max_count < UINT32_MAX)
        g_string_append_printf(what, " of %u to %u", min_count, max_count);
    else if (min_count)
        g_string_append_printf(what, " of %u or more", min_count);
    return yaml_expected(error, node, what->str);
}

bool yaml_text(const yaml_node *node, const char **value, GError **error)
{
    if (!node)
        return true;
    if (node->kind != NODE_SCALAR)
        return yaml_expected(error, node, "text");
    *value = node->text;
    return true;
}

bool yaml_boolean(const yaml_node *node, bool *value, GError **error)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    if (!node)
        return true;
    for (size_t i = 0; node->kind == NODE_SCALAR && i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strcasecmp(node->text, words[i]) == 0) {
            *value = i % 2;
            return true;
        }
    return yaml_expected(error, node, "true or false");
}

bool yaml_choice(const yaml_node *node, const char *const *words, unsigned *value, GError **error)
{
    if (!node)
        return true;
    if (node->kind != NODE_SCALAR) {
        g_autofree char *list = g_strjoinv(", ", (char **)words);
        g_autofree char *what = g_strconcat("one of ", list, NULL);
        return yaml_expected(error, node, what);
    }
    for (unsigned i = 0; words[i]; i++)
        if (strcmp(node->text, words[i]) == 0) {
            *value = i;
            return true;
        }
    return unknown_word_error(error, node->file, node->line, node->key ? node->key : "word",
                              node->text, words);
}

bool yaml_integer(const yaml_node *node, uint32_t min, uint32_t max, uint32_t *value,
                  GError **error)
{
    if (!node)
        return true;
    if (node->kind == NODE_SCALAR) {
        const bool hexadecimal = node->text[0] == '0' && node->text[1] == 'x';
        const char *digits = node->text + (hexadecimal ? 2 : node->text[0] == '+');
        guint64 number;
        if (g_ascii_string_to_unsigned(digits, hexadecimal ? 16 : 10, min, max, &number, NULL)) {
            *value = (uint32_t)number;
            return true;
        }
    }
    g_autofree char *what = g_strdup_printf("a whole number from %u to %u", min, max);
    return yaml_expected(error, node, what);
}

static bool parse_number(const char *text, double *value)
{
    const char *magnitude = text + (text[0] == '-' || text[0] == '+');
    if (g_ascii_isdigit(magnitude[magnitude[0] == '.'])) {
        char *end;
        *value = g_ascii_strtod(text, &end);
        return !*end && isfinite(*value);
    }
    if (g_ascii_strcasecmp(magnitude, ".inf") == 0) {
        *value = text[0] == '-' ? -INFINITY : INFINITY;
        return true;
    }
    *value = NAN;
    return g_ascii_strcasecmp(text, ".nan") == 0;
}

bool yaml_number(const yaml_node *node, double *value, GError **error)
{
    return !node || (node->kind == NODE_SCALAR && parse_number(node->text, value)) ||
           yaml_expected(error, node, "a number");
}
