/* A study file. Each key stands for an option, and is taken as that option is. */
#include <jansson.h>
#include <string.h>

#include "sim/cli/settings.h"
#include "sim/sweep/keys.h"
#include "sim/sweep/study.h"
#include "sim/util/yaml.h"

/* Aliases can make a small file's value endlessly long. */
enum { MAX_VALUE_BYTES = 1 << 16 };

typedef enum { TAKES_TEXT, TAKES_PATH, TAKES_CONFIG, TAKES_BOOLEAN } key_kind;

typedef struct {
    const char *name;
    int option;
    key_kind kind;
    bool repeats;
} study_key;

static const study_key plain_keys[] = {
    {"inputs", ARGP_KEY_ARG, TAKES_PATH, true},
    {"config", OPTION_CONFIG, TAKES_CONFIG, true},
    {"coefficients", OPTION_COEFFICIENTS, TAKES_PATH, false},
    {"size", OPTION_SIZE, TAKES_TEXT, false},
    {"frames", OPTION_FRAMES, TAKES_TEXT, false},
    {"warmup", OPTION_WARMUP, TAKES_TEXT, false},
    {"max_cycles", OPTION_MAX_CYCLES, TAKES_TEXT, false},
    {"sample", OPTION_SAMPLE, TAKES_TEXT, false},
    {"seed", OPTION_SEED, TAKES_TEXT, false},
    {"images", OPTION_IMAGES, TAKES_BOOLEAN, false},
    {"no_materials", OPTION_NO_MATERIALS, TAKES_BOOLEAN, false},
    {"skip_impossible", OPTION_SKIP_IMPOSSIBLE, TAKES_BOOLEAN, false},
    {"what_would_help", OPTION_WHAT_WOULD_HELP, TAKES_BOOLEAN, false},
};

static bool blame(const yaml_node *node, GError **error)
{
    g_prefix_error(error, "%s:%u: ", node->file, node->line);
    return false;
}

/* A file's name is relative to the study's. A bare word that is no file there meant a preset. */
static char *resolved(const yaml_node *node, key_kind kind, const char *text)
{
    g_autofree char *folder = g_path_get_dirname(node->file);
    if (kind == TAKES_TEXT || !*text || g_path_is_absolute(text) || g_str_equal(folder, "."))
        return g_strdup(text);
    g_autofree char *path = g_build_filename(folder, text, NULL);
    const bool is_word = !strpbrk(text, "./") && !g_file_test(path, G_FILE_TEST_EXISTS);
    return g_strdup(kind == TAKES_CONFIG && (is_preset(text) || is_word) ? text : path);
}

static bool take_text(study *s, int option, const char *text, const yaml_node *node, GError **error)
{
    return study_take(s, (argument){option, g_string_chunk_insert(s->strings, text)}, error) ||
           blame(node, error);
}

static bool take_plain(study *s, const study_key *key, const yaml_node *node, GError **error)
{
    if (key->kind == TAKES_BOOLEAN) {
        bool on = false;
        return yaml_boolean(node, &on, error) &&
               (!on || take_text(s, key->option, "", node, error));
    }
    const char *text = "";
    if (!yaml_text(node, &text, error))
        return false;
    g_autofree char *value = resolved(node, key->kind, text);
    return take_text(s, key->option, value, node, error);
}

/* A lone value counts as a list of one. */
static const yaml_node *items_of(const yaml_node *node, uint32_t *count)
{
    const bool is_list = node && node->kind == NODE_LIST;
    *count = is_list ? node->count : node != NULL;
    return is_list ? node->items : node;
}

static bool take_key(study *s, const study_key *key, const yaml_node *node, GError **error)
{
    uint32_t count = node != NULL;
    const yaml_node *items = key->repeats ? items_of(node, &count) : node;
    for (uint32_t i = 0; i < count; i++)
        if (!take_plain(s, key, &items[i], error))
            return false;
    return true;
}

static void append_scalar(GString *flow, const char *text)
{
    if (!strpbrk(text, ",:[]{}#&*!|>'\"%@`\n")) {
        g_string_append(flow, text);
        return;
    }
    json_t *string = json_string(text);
    g_autofree char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    g_string_append(flow, quoted);
    json_decref(string);
}

static void append_flow(GString *flow, const yaml_node *node)
{
    if (node->kind != NODE_LIST && node->kind != NODE_MAPPING) {
        append_scalar(flow, node->text);
        return;
    }
    g_string_append_c(flow, node->kind == NODE_LIST ? '[' : '{');
    for (uint32_t i = 0; i < node->count && flow->len <= MAX_VALUE_BYTES; i++) {
        g_string_append(flow, i ? ", " : "");
        if (node->kind == NODE_MAPPING)
            g_string_append_printf(flow, "%s: ", node->items[i].key);
        append_flow(flow, &node->items[i]);
    }
    g_string_append_c(flow, node->kind == NODE_LIST ? ']' : '}');
}

/* The value as a command line would give it. */
static char *value_text(const char *key, const yaml_node *node, GError **error)
{
    if (node->kind == NODE_SCALAR && !is_scene_key(key))
        return resolved(node, g_str_equal(key, PRESET_KEY) ? TAKES_CONFIG : TAKES_TEXT, node->text);
    if (node->kind == NODE_SCALAR && !strchr(node->text, '\n') && !strpbrk(node->text, " ,[{"))
        return g_strdup(node->text);
    g_autoptr(GString) flow = g_string_new(NULL);
    append_flow(flow, node);
    if (flow->len <= MAX_VALUE_BYTES)
        return g_strdup(flow->str);
    yaml_error(error, node, "a value is longer than %d bytes", MAX_VALUE_BYTES);
    return NULL;
}

static bool require_mapping(const yaml_node *node, GError **error)
{
    return !node || node->kind == NODE_MAPPING || node->kind == NODE_EMPTY ||
           yaml_expected(error, node, "lines of `KEY: ...`");
}

static bool take_settings(study *s, const yaml_node *mapping, GError **error)
{
    if (!require_mapping(mapping, error))
        return false;
    for (uint32_t i = 0; mapping && i < mapping->count; i++) {
        const yaml_node *node = &mapping->items[i];
        g_autofree char *value = value_text(node->key, node, error);
        if (!value)
            return false;
        g_autofree char *setting = g_strconcat(node->key, "=", value, NULL);
        gpu_config trial = config_default();
        if (!is_scene_setting(setting) && !apply_parameter(&trial, node, error))
            return false;
        take_text(s, OPTION_SET, setting, node, error);
    }
    return true;
}

static bool take_axis(study *s, const yaml_node *node, bool follows, GError **error)
{
    axis *a = study_add_axis(s, node->key, follows);
    uint32_t count;
    const yaml_node *items = items_of(node, &count);
    if (!count)
        return yaml_expected(error, node, "at least one value");
    for (uint32_t i = 0; i < count; i++) {
        g_autofree char *value = value_text(node->key, &items[i], error);
        if (!value)
            return false;
        if (!axis_add(a, value, error))
            return blame(&items[i], error);
    }
    return axis_check(a, &s->base, error) || blame(node, error);
}

/* The keys of a mapping vary apart. In a list of mappings, the keys of each vary together. */
static bool take_axes(study *s, const yaml_node *node, GError **error)
{
    uint32_t count;
    const yaml_node *groups = items_of(node, &count);
    for (uint32_t g = 0; g < count; g++) {
        if (!require_mapping(&groups[g], error))
            return false;
        for (uint32_t i = 0; i < groups[g].count; i++)
            if (!take_axis(s, &groups[g].items[i], i && node->kind == NODE_LIST, error))
                return false;
    }
    return true;
}

bool study_take_file(study *s, const char *path, GError **error)
{
    g_autoptr(yaml_file) file = yaml_load(path, error);
    if (!file)
        return false;
    const yaml_node *root = yaml_root(file);
    const char *names[G_N_ELEMENTS(plain_keys) + 3] = {"vary", "set"};
    for (size_t i = 0; i < G_N_ELEMENTS(plain_keys); i++)
        names[i + 2] = plain_keys[i].name;
    if (root->kind != NODE_MAPPING)
        return yaml_expected(error, root, "a study, with keys such as 'inputs' and 'vary'");
    if (!yaml_mapping(root, names, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(plain_keys); i++)
        if (!take_key(s, &plain_keys[i], yaml_get(root, plain_keys[i].name), error))
            return false;
    return take_settings(s, yaml_get(root, "set"), error) &&
           take_axes(s, yaml_get(root, "vary"), error);
}
