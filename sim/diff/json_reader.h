/* A JSON object read piece by piece, since a tree of every draw takes ten times its file's size. */
#pragma once

#include <jansson.h>

#include "sim/util/error.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Takes one item of the list called `key`. Returns NULL, or what it expected instead. */
typedef const char *(*item_reader)(void *context, const char *key, const json_t *item);

/* Adds the file's members to `object`, as far as it gets. One that is a list is left empty: its
 * items go to `take`. */
bool json_read_file(const char *path, json_t *object, item_reader take, void *context,
                    GError **error);
