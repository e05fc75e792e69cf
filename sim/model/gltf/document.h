/* Checked access to a glTF's JSON.
 *
 * The first fault is kept, with the JSON path that leads to it. A getter that fails returns a
 * harmless value, and takes a NULL object as an empty one. So a reader goes straight on, and asks
 * gltf_ok only before it relies on what it read. */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "sim/util/error.h"

typedef struct {
    const char *path;
    json_t *root;
    GError *fault;
} gltf_document;

static inline bool gltf_ok(const gltf_document *d)
{
    return !d->fault;
}

/* Reports "FILE: PATH.KEY: cause", where PATH leads to `object`. `key` may be NULL. Returns
 * false. */
bool gltf_fail(gltf_document *d, const json_t *object, const char *key, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Fails if the key is missing. */
bool gltf_require(gltf_document *d, const json_t *object, const char *key);

/* These give NULL, false or the fallback for a missing key. */
json_t *gltf_object(gltf_document *d, const json_t *object, const char *key);
json_t *gltf_array(gltf_document *d, const json_t *object, const char *key);
const char *gltf_string(gltf_document *d, const json_t *object, const char *key);
bool gltf_flag(gltf_document *d, const json_t *object, const char *key);
float gltf_number(gltf_document *d, const json_t *object, const char *key, float fallback);
uint32_t gltf_integer(gltf_document *d, const json_t *object, const char *key, uint32_t fallback);
json_t *gltf_extension(gltf_document *d, const json_t *object, const char *name);

/* Required, and at least 1. */
uint32_t gltf_count(gltf_document *d, const json_t *object, const char *key);

/* Leaves `out` alone, and returns false, if the key is missing. */
bool gltf_numbers(gltf_document *d, const json_t *object, const char *key, float *out,
                  size_t count);

/* The word's place among `words`, which end in NULL; 0 if the key is missing. */
int gltf_word(gltf_document *d, const json_t *object, const char *key, const char *const *words);

/* Likewise for OpenGL's numbers, which end in 0. */
int gltf_code(gltf_document *d, const json_t *object, const char *key, const uint32_t *codes);

/* An object in a list. `json` is NULL if there is none. */
typedef struct {
    json_t *json;
    uint32_t index;
} gltf_item;

gltf_item gltf_item_at(gltf_document *d, const json_t *list, size_t index);

/* The item of `owner`'s list that `object.key` numbers. */
gltf_item gltf_link_in(gltf_document *d, const json_t *object, const char *key, const json_t *owner,
                       const char *list);

/* The item of a top-level list that `object.key` numbers, or that `array[i]` does. */
gltf_item gltf_link(gltf_document *d, const json_t *object, const char *key, const char *list);
gltf_item gltf_link_at(gltf_document *d, const json_t *array, size_t i, const char *list);

/* Like gltf_link, but fails if the key is missing. */
gltf_item gltf_required_link(gltf_document *d, const json_t *object, const char *key,
                             const char *list);
