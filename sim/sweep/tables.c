#include "sim/sweep/tables.h"

#include <string.h>

#include "sim/cli/command_line.h"
#include "sim/sweep/folder.h"

enum { DIGITS = 15 };

json_t *json_any_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

static int append_bytes(const char *bytes, size_t size, void *text)
{
    g_string_append_len(text, bytes, (gssize)size);
    return 0;
}

static void append_json(GString *text, const json_t *value)
{
    json_dump_callback(value, append_bytes, text, JSON_ENCODE_ANY | JSON_REAL_PRECISION(DIGITS));
}

/* A spreadsheet takes a cell for a formula by its first character, unless a ' comes before it. */
static void append_text_cell(GString *csv, const char *text)
{
    const char *start = text + strspn(text, " \n");
    g_autoptr(GString) cell = g_string_new(*start && strchr("=+-@\t\r", *start) ? "'" : "");
    g_string_append(cell, text);
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(csv, strpbrk(text, ",;\"\t\r\n") ? "\"%s\"" : "%s", cell->str);
}

static void append_cell(GString *csv, const json_t *value)
{
    if (json_is_string(value))
        append_text_cell(csv, json_string_value(value));
    else if (value && !json_is_null(value))
        append_json(csv, value);
}

static json_t *entry_of(const point *p)
{
    g_autoptr(GString) run = command_line_of("run", p->path, p->words);
    json_t *entry = json_pack("{so sO ss+ so}", "input", json_any_text(point_input_name(p)),
                              "values", p->values, "folder", POINTS_FOLDER "/", p->id, "command",
                              json_any_text(run->str));
    if (p->first->results)
        json_object_set(entry, "results", p->first->results);
    else
        json_object_set_new(entry, "error", json_any_text(p->first->error));
    return entry;
}

/* An object whose keys are the columns. Points differ in their units, and so in their rates. */
static json_t *columns_of(const json_t *entries)
{
    static const char *const last[] = {"area_mm2", "energy_mj", "folder", "error"};
    json_t *columns = json_pack("{sn}", "input");
    json_object_update(columns, json_object_get(json_array_get(entries, 0), "values"));
    json_object_update_missing_new(
        columns, json_pack("{sn sn sn sn}", "cycles", "frames", "fps", "bottleneck"));
    for (size_t i = 0; i < json_array_size(entries); i++)
        json_object_update_missing(columns, json_object_get(json_array_get(entries, i), "results"));
    for (size_t i = 0; i < G_N_ELEMENTS(last); i++) {
        json_object_del(columns, last[i]);
        json_object_set_new(columns, last[i], json_null());
    }
    return columns;
}

static const json_t *cell_of(const json_t *entry, const char *column)
{
    const json_t *value = json_object_get(json_object_get(entry, "values"), column);
    value = value ? value : json_object_get(json_object_get(entry, "results"), column);
    return value ? value : json_object_get(entry, column);
}

/* Without an entry, the heading. */
static void append_row(GString *csv, json_t *columns, const json_t *entry)
{
    const char *column;
    const json_t *unused;
    json_object_foreach (columns, column, unused) {
        if (entry)
            append_cell(csv, cell_of(entry, column));
        else
            append_text_cell(csv, column);
        g_string_append_c(csv, ',');
    }
    csv->str[csv->len - 1] = '\n';
}

static GString *csv_of(const json_t *entries)
{
    g_autoptr(json_t) columns = columns_of(entries);
    GString *csv = g_string_new(NULL);
    append_row(csv, columns, NULL);
    for (size_t i = 0; i < json_array_size(entries); i++)
        append_row(csv, columns, json_array_get(entries, i));
    return csv;
}

/* A line for each member, and for each object in a list. */
static GString *lines_of(json_t *file)
{
    GString *text = g_string_new("{");
    const char *key;
    const json_t *value;
    json_object_foreach (file, key, value) {
        g_string_append_printf(text, "%s\n  \"%s\": ", text->len > 1 ? "," : "", key);
        if (!json_is_object(json_array_get(value, 0))) {
            append_json(text, value);
            continue;
        }
        for (size_t i = 0; i < json_array_size(value); i++) {
            g_string_append(text, i ? ",\n    " : "[\n    ");
            append_json(text, json_array_get(value, i));
        }
        g_string_append(text, "\n  ]");
    }
    return g_string_append(text, "\n}\n");
}

bool save_tables(const sweep *s, json_t *members, GError **error)
{
    g_autoptr(json_t) entries = json_array();
    for (guint i = 0; i < s->points->len; i++)
        json_array_append_new(entries, entry_of(s->points->pdata[i]));
    g_autoptr(GString) csv = csv_of(entries);
    g_autofree char *digest = csv_digest(csv->str, csv->len);
    g_autoptr(json_t) file = json_pack("{ss si ss}", "format", SWEEP_FORMAT, "version",
                                       SWEEP_FORMAT_VERSION, "csv_sha1", digest);
    json_object_update(file, members);
    json_object_set(file, "points", entries);
    g_autoptr(GString) json = lines_of(file);
    return folder_save(s, json->str, csv->str, error);
}
