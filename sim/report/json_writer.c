#include "sim/report/json_writer.h"

#include <float.h>
#include <glib.h>
#include <math.h>

/* A timeline has millions of small values, on which fprintf would spend most of a run. */
static void put(const json_writer *w, const char *text)
{
    for (; *text; text++)
        putc_unlocked(*text, w->file);
}

static void put_quoted(const json_writer *w, const char *text)
{
    put(w, "\"");
    put(w, text);
    put(w, "\"");
}

static void start_line(const json_writer *w)
{
    put(w, "\n");
    for (int i = 0; i < w->depth; i++)
        put(w, "  ");
}

static void start_value(json_writer *w, const char *key)
{
    if (w->needs_comma)
        put(w, w->depth > w->line_depth ? ", " : ",");
    if (w->depth > 0 && w->depth <= w->line_depth)
        start_line(w);
    if (key) {
        put_quoted(w, key);
        put(w, ": ");
    }
    w->needs_comma = true;
}

void json_open(json_writer *w, const char *key, char bracket)
{
    start_value(w, key);
    putc_unlocked(bracket, w->file);
    w->depth++;
    w->needs_comma = false;
}

void json_close(json_writer *w, char bracket)
{
    if (w->depth-- <= w->line_depth && w->needs_comma)
        start_line(w);
    putc_unlocked(bracket, w->file);
    w->needs_comma = true;
}

void json_put_number(json_writer *w, const char *key, uint64_t value)
{
    json_put_decimal(w, key, value, 0);
}

void json_put_decimal(json_writer *w, const char *key, uint64_t value, int decimals)
{
    for (; decimals > 0 && value % 10 == 0; decimals--)
        value /= 10;
    char text[sizeof "18446744073709551615."] = "";
    char *first = &text[sizeof text - 1];
    for (int digit = 0; value || digit <= decimals; digit++, value /= 10) {
        if (digit && digit == decimals)
            *--first = '.';
        *--first = (char)('0' + value % 10);
    }
    start_value(w, key);
    put(w, first);
}

void json_put_real(json_writer *w, const char *key, double value)
{
    start_value(w, key);
    if (isnan(value))
        fputs("\"nan\"", w->file);
    else
        fprintf(w->file, isinf(value) ? "\"%g\"" : "%.9g", value);
}

void json_put_boolean(json_writer *w, const char *key, bool value)
{
    start_value(w, key);
    put(w, value ? "true" : "false");
}

static bool needs_no_escape(const char *text)
{
    while (g_ascii_isprint(*text) && *text != '"' && *text != '\\')
        text++;
    return !*text;
}

void json_put_text(json_writer *w, const char *key, const char *text)
{
    start_value(w, key);
    if (text && needs_no_escape(text)) {
        put_quoted(w, text);
        return;
    }
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    json_t *value = valid ? json_string(valid) : json_null();
    json_dumpf(value, w->file, JSON_ENCODE_ANY);
    json_decref(value);
}

void json_put_tree(json_writer *w, const char *key, const json_t *tree)
{
    start_value(w, key);
    json_dumpf(tree, w->file, JSON_COMPACT | JSON_REAL_PRECISION(DBL_DIG));
}

bool json_append(json_writer *w, const json_writer *other)
{
    if (fseek(other->file, 0, SEEK_SET) != 0)
        return false;
    char block[1 << 16];
    for (size_t size; (size = fread(block, 1, sizeof block, other->file)) > 0;)
        fwrite(block, 1, size, w->file);
    w->needs_comma = other->needs_comma;
    return !ferror(other->file);
}
