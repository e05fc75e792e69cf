#include "sim/cli/settings.h"

#include <string.h>

#include "sim/cli/migration.h"
#include "sim/report/parameters.h"
#include "sim/scene/scene.h"
#include "sim/util/installed.h"
#include "sim/util/yaml.h"

static bool read_choice(const yaml_node *node, const param_info *param, uint32_t *value,
                        GError **error)
{
    g_autofree const char **words = g_new0(const char *, param->max + 2);
    memcpy((void *)words, param->choices, (param->max + 1) * sizeof *words);
    return yaml_choice(node, words, value, error);
}

bool read_parameter(const yaml_node *node, const param_info *param, uint32_t *value, GError **error)
{
    if (param->kind == PARAM_CHOICE)
        return read_choice(node, param, value, error);
    if (param->kind == PARAM_BOOLEAN) {
        bool on;
        if (!yaml_boolean(node, &on, error))
            return false;
        *value = on;
        return true;
    }
    if (param->kind == PARAM_INTEGER)
        return yaml_integer(node, param->min, param->max, value, error);
    g_autofree char *range = param_range_text(param);
    return (yaml_integer(node, param->min, param->max, value, NULL) &&
            param_accepts(param, *value)) ||
           yaml_expected(error, node, range);
}

/* Every "group.name" that contains `part`. */
static GStrv keys_containing(const char *part)
{
    g_autoptr(GStrvBuilder) keys = g_strv_builder_new();
    for (size_t g = 0; g < config_group_count(); g++) {
        const unit_type *group = config_group(g);
        for (size_t p = 0; p < group->param_count; p++) {
            g_autofree char *key = g_strconcat(group->name, ".", group->params[p].name, NULL);
            if (strstr(key, part))
                g_strv_builder_add(keys, key);
        }
    }
    return g_strv_builder_end(keys);
}

/* By spelling alone, a name without its group would be nearest to some short, unrelated key. */
static bool unknown_parameter(const yaml_node *node, GError **error)
{
    g_auto(GStrv) similar = keys_containing(node->key);
    g_auto(GStrv) all = keys_containing("");
    const char *const *keys = (const char *const *)(similar[0] ? similar : all);
    if (!similar[0] && !resembles(node->key, nearest_word(node->key, keys)))
        return input_error(error, node->file, node->key_line,
                           "unknown parameter '%s'; 'rastrum config' lists them", node->key);
    return unknown_word_error(error, node->file, node->key_line, "parameter", node->key, keys);
}

bool apply_parameter(gpu_config *config, const yaml_node *node, GError **error)
{
    const param_info *param;
    uint32_t *value = config_find(config, node->key, &param);
    return value ? read_parameter(node, param, value, error) : unknown_parameter(node, error);
}

bool apply_setting(gpu_config *config, const char *setting, GError **error)
{
    g_autofree char *valid = g_utf8_make_valid(setting, -1);
    g_auto(GStrv) parts = g_strsplit(valid, "=", 2);
    if (g_strv_length(parts) != 2)
        return input_error(error, "--set", 0, "expected KEY=VALUE, found '%s'", setting);
    yaml_node node = {.kind = NODE_SCALAR,
                      .key = g_strstrip(parts[0]),
                      .text = g_strstrip(parts[1]),
                      .file = "--set"};
    return migrate_parameter(&node, error) && apply_parameter(config, &node, error);
}

static bool is_group(const char *name)
{
    for (size_t g = 0; g < config_group_count(); g++)
        if (g_str_equal(config_group(g)->name, name))
            return true;
    return false;
}

/* `viewport` is both a unit and a scene's list, which has only numbers under it. */
bool is_scene_setting(const char *setting)
{
    const size_t length = strcspn(setting, ".=");
    g_autofree char *first = g_strstrip(g_strndup(setting, length));
    return strchr(setting, '=') && is_scene_key(first) &&
           !(is_group(first) && setting[length] == '.' && !g_ascii_isdigit(setting[length + 1]));
}

/* A file or a group whose every line is commented out is fine. */
static bool require_empty(const yaml_node *node, GError **error)
{
    return node->kind == NODE_EMPTY || yaml_expected(error, node, "lines of `name: value`");
}

/* YAML itself would let a file give one parameter both nested and dotted. */
static bool apply_once(gpu_config *config, yaml_node node, GHashTable *seen, GError **error)
{
    if (!migrate_parameter(&node, error))
        return false;
    if (!g_hash_table_add(seen, g_strdup(node.key)))
        return input_error(error, node.file, node.key_line, "'%s' is set twice", node.key);
    return apply_parameter(config, &node, error);
}

static bool apply_entry(gpu_config *config, const yaml_node *entry, GHashTable *seen,
                        GError **error)
{
    if (entry->kind != NODE_MAPPING)
        return is_group(entry->key) ? require_empty(entry, error)
                                    : apply_once(config, *entry, seen, error);
    for (uint32_t i = 0; i < entry->count; i++) {
        yaml_node item = entry->items[i];
        g_autofree char *key = g_strconcat(entry->key, ".", item.key, NULL);
        item.key = key;
        if (!apply_once(config, item, seen, error))
            return false;
    }
    return true;
}

static const char *const presets[] = {"fpga", "mobile-tiler", "desktop", NULL};

bool is_preset(const char *name)
{
    return g_strv_contains(presets, name);
}

/* A preset's name always means the preset, as `-o fpga -c fpga` would otherwise work only once. */
static char *config_path(const char *name, GError **error)
{
    g_autofree char *preset = g_strconcat("share/presets/", name, ".yaml", NULL);
    if (is_preset(name))
        return installed_path(preset, error);
    if (strpbrk(name, "./") || g_file_test(name, G_FILE_TEST_EXISTS))
        return g_strdup(name);
    unknown_word_error(error, NULL, 0, "file or preset", name, presets);
    return NULL;
}

bool apply_config_file(gpu_config *config, const char *name, GError **error)
{
    g_autofree char *path = config_path(name, error);
    g_autoptr(yaml_file) file = path ? yaml_load(path, error) : NULL;
    if (!file)
        return false;
    const yaml_node *root = yaml_root(file);
    if (yaml_get(root, "format_version") && yaml_get(root, "config")) /* a run's stats.json */
        root = yaml_get(root, "config");
    if (root->kind != NODE_MAPPING)
        return require_empty(root, error);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; i < root->count; i++)
        if (!apply_entry(config, &root->items[i], seen, error))
            return false;
    return true;
}
