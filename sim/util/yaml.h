/* YAML files as trees, and strict readers for their nodes. Every error names a file and a line. */
#pragma once

#include <stdint.h>

#include "sim/util/error.h"

typedef enum { NODE_EMPTY, NODE_SCALAR, NODE_LIST, NODE_MAPPING } node_kind;

/* An alias shares `text` or `items` with its anchor, so nothing expands, and that pointer tells
 * a reader what it has seen before. Merges (`<<`) are already resolved. */
typedef struct yaml_node {
    node_kind kind;
    uint32_t count; /* of items */
    union {
        const char *text;              /* of a scalar or an empty node */
        const struct yaml_node *items; /* of a list or a mapping */
    };
    const char *key; /* its own in a mapping, else the nearest one above; NULL at the top */
    const char *file;
    uint32_t line, key_line;
    bool literal; /* a `|` block, whose text keeps its lines and starts below `line` */
} yaml_node;

typedef struct yaml_file yaml_file;

yaml_file *yaml_load(const char *path, GError **error);
void yaml_file_free(yaml_file *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(yaml_file, yaml_file_free)

/* NODE_EMPTY if the file holds nothing but comments. */
const yaml_node *yaml_root(const yaml_file *file);

/* A copy of `root` in which the YAML text after "KEY=" stands at KEY. That is a path such as
 * "camera.fovy" or "draws.0.scale", where `*` means every item of a list. The copy lasts as long as
 * the file, whose own tree stays as it is. */
bool yaml_edit(yaml_file *file, yaml_node *root, const char *setting, GError **error);

/* For edits: nodes that belong to the file, but to none of its lines. The copy of the items gets an
 * empty one more if there is a `new_key`. */
bool yaml_parse_into(yaml_file *file, const char *text, yaml_node *node, GError **error);
yaml_node *yaml_copy_items(yaml_file *file, yaml_node *node, const char *new_key);

/* Sets "FILE:LINE: KEY: cause". Returns false. */
bool yaml_error(GError **error, const yaml_node *node, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Sets "FILE:LINE: KEY: expected WHAT, found ...". Returns false. */
bool yaml_expected(GError **error, const yaml_node *node, const char *what);

/* The value of `key`, or NULL, also if `node` is NULL or no mapping. */
const yaml_node *yaml_get(const yaml_node *node, const char *key);

/* Whether the node is the scalar `word`. */
bool yaml_is(const yaml_node *node, const char *word);

/* Every reader accepts a NULL node, a key that was left out, and then keeps *value as it is. Lists
 * of words end in NULL. */

/* Checks for a mapping, or an empty node, that has no keys but these. */
bool yaml_mapping(const yaml_node *node, const char *const *keys, GError **error);
bool yaml_list(const yaml_node *node, uint32_t min_count, uint32_t max_count, GError **error);
bool yaml_text(const yaml_node *node, const char **value, GError **error);
bool yaml_boolean(const yaml_node *node, bool *value, GError **error);

/* The index of the word. */
bool yaml_choice(const yaml_node *node, const char *const *words, unsigned *value, GError **error);

/* Decimal, or hexadecimal after 0x. */
bool yaml_integer(const yaml_node *node, uint32_t min, uint32_t max, uint32_t *value,
                  GError **error);

/* Any number, .inf and .nan included. */
bool yaml_number(const yaml_node *node, double *value, GError **error);
