/* Asks `rastrum pixel` for JSON, and reads its lists. */
#pragma once

#include "tests/cli/harness.h"

/* The arguments follow `rastrum pixel --json`. */
#define ask_pixel(...) pixel_json(scratch_format(__VA_ARGS__))

static inline json_t *pixel_json(const char *arguments)
{
    succeed(scratch_format("rastrum pixel --json %s > answer.json", arguments));
    return read_json("answer.json");
}

static inline const char *text_at(const json_t *object, const char *path)
{
    const char *text = json_string_value(member(object, path));
    cr_assert(text, "%s is no text", path);
    return text;
}

static inline double element(const json_t *list, size_t index)
{
    cr_assert(json_is_number(json_array_get(list, index)));
    return json_number_value(json_array_get(list, index));
}

/* `expected` is JSON, with ' for ". */
static inline void expect_json(const json_t *object, const char *path, const char *expected)
{
    g_autofree char *wanted = g_strdelimit(g_strdup(expected), "'", '"');
    const char *found = scratch_keep(json_dumps(member(object, path), JSON_ENCODE_ANY), free);
    cr_expect_str_eq(found, wanted, "%s is %s, not %s", path, found, wanted);
}
