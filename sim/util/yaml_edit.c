/* Changes to a YAML tree. Only the nodes on the way to a change are copied. */
#include "sim/util/yaml.h"

typedef struct {
    yaml_file *file;
    yaml_node value;
    GError **error;
} edit;

static bool edit_node(const edit *e, yaml_node *node, char *const *path);

static bool edit_list(const edit *e, yaml_node *list, char *const *path)
{
    const bool every = g_str_equal(*path, "*");
    uint64_t first = 0;
    if (!list->count ||
        (!every && !g_ascii_string_to_unsigned(*path, 10, 0, list->count - 1, &first, NULL)))
        return yaml_error(e->error, list, "has no item '%s': its %u are numbered from 0", *path,
                          list->count);
    yaml_node *items = yaml_copy_items(e->file, list, NULL);
    for (uint64_t i = first; i < (every ? list->count : first + 1); i++)
        if (!edit_node(e, &items[i], path + 1))
            return false;
    return true;
}

static bool edit_mapping(const edit *e, yaml_node *mapping, char *const *path)
{
    const yaml_node *old = yaml_get(mapping, *path);
    const size_t index = old ? (size_t)(old - mapping->items) : mapping->count;
    mapping->kind = NODE_MAPPING;
    return edit_node(e, &yaml_copy_items(e->file, mapping, old ? NULL : *path)[index], path + 1);
}

static bool edit_node(const edit *e, yaml_node *node, char *const *path)
{
    if (!*path) {
        const char *key = node->key;
        *node = e->value;
        node->key = key;
        return true;
    }
    if (node->kind == NODE_SCALAR)
        return yaml_error(e->error, node, "is a single value, so it has no '%s'", *path);
    return node->kind == NODE_LIST ? edit_list(e, node, path) : edit_mapping(e, node, path);
}

bool yaml_edit(yaml_file *file, yaml_node *root, const char *setting, GError **error)
{
    g_auto(GStrv) sides = g_strsplit(setting, "=", 2);
    g_auto(GStrv) path = g_strsplit(g_strstrip(sides[0]), ".", 32);
    edit e = {.file = file, .error = error};
    return yaml_parse_into(file, sides[1], &e.value, error) && edit_node(&e, root, path);
}
