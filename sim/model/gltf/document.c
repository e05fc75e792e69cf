#include "sim/model/gltf/document.h"

#include <float.h>
#include <math.h>

/* Prepends the steps from `value` to `target`. Paths are found only after a fault, so that a sound
 * file pays nothing for them. jansson bounds the depth. */
static bool find_path(json_t *value, const json_t *target, GString *path)
{
    if (value == target)
        return true;
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (find_path(json_array_get(value, i), target, path)) {
            g_autofree char *step = g_strdup_printf("[%zu]", i);
            g_string_prepend(path, step);
            return true;
        }
    }
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        if (find_path(json_object_iter_value(at), target, path)) {
            g_string_prepend_c(g_string_prepend(path, json_object_iter_key(at)), '.');
            return true;
        }
    }
    return false;
}

/* "FILE: PATH.KEY" */
static char *describe_place(const gltf_document *d, const json_t *object, const char *key)
{
    g_autoptr(GString) path = g_string_new(NULL);
    find_path(d->root, object, path);
    if (key)
        g_string_append_printf(path, ".%s", key);
    return path->len ? g_strdup_printf("%s: %s", d->path, path->str + 1) : g_strdup(d->path);
}

bool gltf_fail(gltf_document *d, const json_t *object, const char *key, const char *format, ...)
{
    if (!gltf_ok(d))
        return false;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *place = describe_place(d, object, key);
    return input_error(&d->fault, place, 0, "%s", cause);
}

bool gltf_require(gltf_document *d, const json_t *object, const char *key)
{
    return json_object_get(object, key) || gltf_fail(d, object, key, "missing");
}

static json_t *member(gltf_document *d, const json_t *object, const char *key, json_type type,
                      const char *expected)
{
    json_t *value = json_object_get(object, key);
    if (!value || json_typeof(value) == type)
        return value;
    gltf_fail(d, object, key, "expected %s", expected);
    return NULL;
}

json_t *gltf_object(gltf_document *d, const json_t *object, const char *key)
{
    return member(d, object, key, JSON_OBJECT, "an object");
}

json_t *gltf_array(gltf_document *d, const json_t *object, const char *key)
{
    return member(d, object, key, JSON_ARRAY, "an array");
}

const char *gltf_string(gltf_document *d, const json_t *object, const char *key)
{
    return json_string_value(member(d, object, key, JSON_STRING, "a string"));
}

bool gltf_flag(gltf_document *d, const json_t *object, const char *key)
{
    return !json_is_false(json_object_get(object, key)) &&
           member(d, object, key, JSON_TRUE, "true or false");
}

json_t *gltf_extension(gltf_document *d, const json_t *object, const char *name)
{
    return gltf_object(d, gltf_object(d, object, "extensions"), name);
}

static bool is_float(const json_t *value)
{
    return json_is_number(value) && fabs(json_number_value(value)) <= FLT_MAX;
}

/* glTF lets an integer be written as 3.0 or 3e2. */
static bool is_whole(const json_t *value)
{
    const double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number <= UINT32_MAX && number == floor(number);
}

float gltf_number(gltf_document *d, const json_t *object, const char *key, float fallback)
{
    const json_t *value = json_object_get(object, key);
    if (is_float(value))
        return (float)json_number_value(value);
    if (value)
        gltf_fail(d, object, key, "expected a number that fits a float");
    return fallback;
}

uint32_t gltf_integer(gltf_document *d, const json_t *object, const char *key, uint32_t fallback)
{
    const json_t *value = json_object_get(object, key);
    if (is_whole(value))
        return (uint32_t)json_number_value(value);
    if (value)
        gltf_fail(d, object, key, "expected a whole number from 0 to %u", UINT32_MAX);
    return fallback;
}

uint32_t gltf_count(gltf_document *d, const json_t *object, const char *key)
{
    gltf_require(d, object, key);
    const uint32_t count = gltf_integer(d, object, key, 1);
    if (count == 0)
        gltf_fail(d, object, key, "must be at least 1");
    return MAX(count, 1);
}

bool gltf_numbers(gltf_document *d, const json_t *object, const char *key, float *out, size_t count)
{
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; array && i < count; i++) {
        if (json_array_size(array) != count || !is_float(json_array_get(array, i)))
            return gltf_fail(d, object, key, "expected an array of %zu numbers", count);
        out[i] = (float)json_number_value(json_array_get(array, i));
    }
    return array != NULL;
}

int gltf_word(gltf_document *d, const json_t *object, const char *key, const char *const *words)
{
    const char *word = gltf_string(d, object, key);
    if (!word || !gltf_ok(d))
        return 0;
    for (int i = 0; words[i]; i++)
        if (g_str_equal(word, words[i]))
            return i;
    g_autofree char *place = describe_place(d, object, NULL);
    unknown_word_error(&d->fault, place, 0, key, word, words);
    return 0;
}

int gltf_code(gltf_document *d, const json_t *object, const char *key, const uint32_t *codes)
{
    const uint32_t code = gltf_integer(d, object, key, codes[0]);
    for (int i = 0; codes[i]; i++)
        if (codes[i] == code)
            return i;
    g_autoptr(GString) valid = g_string_new(NULL);
    for (int i = 0; codes[i]; i++)
        g_string_append_printf(valid, i ? ", %u" : "%u", codes[i]);
    gltf_fail(d, object, key, "%u is not one of %s", code, valid->str);
    return 0;
}

gltf_item gltf_item_at(gltf_document *d, const json_t *list, size_t index)
{
    json_t *item = json_array_get(list, index);
    if (json_is_object(item))
        return (gltf_item){item, (uint32_t)index};
    gltf_fail(d, list, NULL, "item %zu is not an object", index);
    return (gltf_item){0};
}

/* A fault is put down to `holder` and `key`. */
static gltf_item follow(gltf_document *d, const json_t *number, const json_t *holder,
                        const char *key, const json_t *owner, const char *list_name)
{
    const json_t *list = gltf_array(d, owner, list_name);
    const double index = json_number_value(number);
    if (!is_whole(number))
        gltf_fail(d, holder, key, "expected an index into %s", list_name);
    else if (index >= (double)json_array_size(list))
        gltf_fail(d, holder, key, "index %.0f is out of range: %s has %zu", index, list_name,
                  json_array_size(list));
    return gltf_ok(d) ? gltf_item_at(d, list, (size_t)index) : (gltf_item){0};
}

gltf_item gltf_link_in(gltf_document *d, const json_t *object, const char *key, const json_t *owner,
                       const char *list)
{
    const json_t *number = json_object_get(object, key);
    return number ? follow(d, number, object, key, owner, list) : (gltf_item){0};
}

gltf_item gltf_link(gltf_document *d, const json_t *object, const char *key, const char *list)
{
    return gltf_link_in(d, object, key, d->root, list);
}

gltf_item gltf_link_at(gltf_document *d, const json_t *array, size_t i, const char *list)
{
    return follow(d, json_array_get(array, i), array, NULL, d->root, list);
}

gltf_item gltf_required_link(gltf_document *d, const json_t *object, const char *key,
                             const char *list)
{
    gltf_require(d, object, key);
    return gltf_link(d, object, key, list);
}
