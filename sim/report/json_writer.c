#include "sim/report/json_writer.h"

#include <glib.h>
#include <inttypes.h>
#include <jansson.h>

static void start_line(const json_writer *w)
{
    fprintf(w->file, "\n%*s", 2 * w->depth, "");
}

static void start_value(json_writer *w, const char *key)
{
    if (w->needs_comma)
        fputs(w->depth > w->line_depth ? ", " : ",", w->file);
    if (w->depth > 0 && w->depth <= w->line_depth)
        start_line(w);
    if (key)
        fprintf(w->file, "\"%s\": ", key);
    w->needs_comma = true;
}

void json_open(json_writer *w, const char *key, char bracket)
{
    start_value(w, key);
    fputc(bracket, w->file);
    w->depth++;
    w->needs_comma = false;
}

void json_close(json_writer *w, char bracket)
{
    if (w->depth-- <= w->line_depth && w->needs_comma)
        start_line(w);
    fputc(bracket, w->file);
    w->needs_comma = true;
}

void json_put_number(json_writer *w, const char *key, uint64_t value)
{
    start_value(w, key);
    fprintf(w->file, "%" PRIu64, value);
}

void json_put_boolean(json_writer *w, const char *key, bool value)
{
    start_value(w, key);
    fputs(value ? "true" : "false", w->file);
}

void json_put_text(json_writer *w, const char *key, const char *text)
{
    start_value(w, key);
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    json_t *value = valid ? json_string(valid) : json_null();
    json_dumpf(value, w->file, JSON_ENCODE_ANY);
    json_decref(value);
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
