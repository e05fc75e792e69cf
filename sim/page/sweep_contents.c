#include "sim/page/contents.h"
#include "sim/sweep/folder.h"
#include "sim/util/file.h"

static bool is_point(const json_t *entry)
{
    return json_is_object(json_object_get(entry, "values")) &&
           (json_is_object(json_object_get(entry, "results")) ||
            json_is_string(json_object_get(entry, "error")));
}

static bool is_text(const json_t *value)
{
    return json_is_string(value);
}

static bool is_list_of(const json_t *list, bool (*is_item)(const json_t *))
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!is_item(json_array_get(list, i)))
            return false;
    return json_is_array(list);
}

static bool check_sweep(const json_t *root, const char *path, GError **error)
{
    if (g_strcmp0(json_string_value(json_object_get(root, "format")), SWEEP_FORMAT) != 0)
        return input_error(error, path, 0, "not a sweep's file: its 'format' says otherwise");
    if (json_integer_value(json_object_get(root, "version")) != SWEEP_FORMAT_VERSION)
        return input_error(error, path, 0, "this Rastrum reads version %d; repeat the sweep",
                           SWEEP_FORMAT_VERSION);
    return (is_list_of(json_object_get(root, "keys"), is_text) &&
            is_list_of(json_object_get(root, "points"), is_point)) ||
           input_error(error, path, 0,
                       "'keys' or 'points' is missing, or not as a sweep writes it");
}

bool put_sweep(page *p, const char *path, GError **error)
{
    g_autoptr(GBytes) file = file_read(path, error);
    if (!file)
        return false;
    size_t length;
    const char *text = file_text(file, &length);
    json_error_t cause;
    g_autoptr(json_t) root = json_loadb(text, length, 0, &cause);
    if (!root)
        return input_error(error, path, MAX(cause.line, 0), "%s", cause.text);
    if (!check_sweep(root, path, error))
        return false;
    json_put_tree(page_data(p), "sweep", root);
    return true;
}
