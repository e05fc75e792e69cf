#include "sim/diff/json_reader.h"

#include "sim/util/file.h"

#define CUT_SHORT "the file is cut short"

typedef struct {
    const char *path, *start, *next, *end;
    item_reader take;
    void *context;
    GError **error;
} reader;

static size_t line_at(const reader *r, const char *place)
{
    size_t line = 1;
    for (const char *c = r->start; c < place; c++)
        line += *c == '\n';
    return line;
}

static bool at_end(reader *r)
{
    while (r->next < r->end && g_ascii_isspace(*r->next))
        r->next++;
    return r->next == r->end;
}

static bool accept_mark(reader *r, char mark)
{
    const bool found = !at_end(r) && *r->next == mark;
    r->next += found;
    return found;
}

static bool expected(reader *r, const char *what)
{
    if (at_end(r))
        return input_error(r->error, r->path, line_at(r, r->end), CUT_SHORT);
    return input_error(r->error, r->path, line_at(r, r->next), "expected %s", what);
}

static json_t *read_value(reader *r)
{
    json_error_t outcome;
    json_t *value =
        json_loadb(r->next, r->end - r->next,
                   JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &outcome);
    r->next += outcome.position;
    if (!value)
        input_error(r->error, r->path, line_at(r, r->next), "%s",
                    r->next == r->end ? CUT_SHORT : outcome.text);
    return value;
}

static bool read_item(reader *r, const char *key)
{
    g_autoptr(json_t) item = read_value(r);
    if (!item)
        return false;
    const char *wanted = r->take(r->context, key, item);
    return !wanted ||
           input_error(r->error, r->path, line_at(r, r->next), "%s: expected %s", key, wanted);
}

static bool read_items(reader *r, const char *key)
{
    if (accept_mark(r, ']'))
        return true;
    do {
        if (!read_item(r, key))
            return false;
    } while (accept_mark(r, ','));
    return accept_mark(r, ']') || expected(r, "',' or ']'");
}

static bool read_member(reader *r, json_t *object)
{
    if (at_end(r) || *r->next != '"')
        return expected(r, "a key in double quotes");
    g_autoptr(json_t) name = read_value(r);
    if (!name)
        return false;
    const char *key = json_string_value(name);
    if (json_object_get(object, key))
        return input_error(r->error, r->path, line_at(r, r->next), "'%s' is given twice", key);
    if (!accept_mark(r, ':'))
        return expected(r, "':'");
    const bool is_list = accept_mark(r, '[');
    json_t *value = is_list ? json_array() : read_value(r);
    if (!value)
        return false;
    json_object_set_new(object, key, value);
    return !is_list || read_items(r, key);
}

static bool read_object(reader *r, json_t *object)
{
    if (!accept_mark(r, '{'))
        return expected(r, "a JSON object");
    if (!accept_mark(r, '}')) {
        do {
            if (!read_member(r, object))
                return false;
        } while (accept_mark(r, ','));
        if (!accept_mark(r, '}'))
            return expected(r, "',' or '}'");
    }
    return at_end(r) || expected(r, "the end of the file");
}

bool json_read_file(const char *path, json_t *object, item_reader take, void *context,
                    GError **error)
{
    g_autoptr(GBytes) file = file_read(path, error);
    if (!file)
        return false;
    size_t length;
    const char *text = file_text(file, &length);
    reader r = {path, text, text, text + length, take, context, error};
    return file_check_text(path, text, length, error) && read_object(&r, object);
}
