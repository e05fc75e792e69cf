/* Builds the tree from libyaml's events. Its own loader takes quadratic time on deep nesting and
 * on many anchors, and cannot be stopped early. */
#include "sim/util/yaml.h"

#include <string.h>
#include <yaml.h>

#include "sim/util/file.h"
#include "sim/util/out_of_memory.h"

/* Merges are the only thing that copies, so they are held in proportion to the file. */
enum { MAX_DEPTH = 32, MERGED_KEYS_PER_BYTE = 16 };

struct yaml_file {
    yaml_node root;
    GStringChunk *strings;
    GPtrArray *item_arrays;
};

typedef struct {
    yaml_file *file;
    const char *path, *source;
    yaml_parser_t parser;
    yaml_event_t event;
    GArray *open_items;  /* of every list and mapping not closed yet, the innermost last */
    GHashTable *anchors; /* name to finished yaml_node, so no alias can form a cycle */
    int64_t merges_left;
    bool no_lines; /* the source is not in the file */
    GError **error;
} loader;

static uint32_t line_of(const loader *l, yaml_mark_t mark)
{
    return l->no_lines ? 0 : mark.line + 1;
}

static size_t line_at(const loader *l, size_t offset)
{
    size_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += l->source[i] == '\n';
    return line;
}

/* For the causes that libyaml's words do not reveal. */
static char *syntax_hint(const loader *l)
{
    if (l->parser.buffer.pointer[0] == '\t')
        return g_strdup("; indent with spaces, not tabs");
    if (strstr(l->parser.problem, "escape") || strstr(l->parser.problem, "hexdecimal"))
        return g_strdup("; put a path with backslashes in single quotes");
    const char *no_break = strstr(l->source, "\xC2\xA0");
    return no_break ? g_strdup_printf("; line %zu has a no-break space",
                                      line_at(l, (size_t)(no_break - l->source)))
                    : g_strdup("");
}

static bool syntax_error(const loader *l)
{
    const yaml_parser_t *parser = &l->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        return input_error(l->error, l->path, 0, "%s", out_of_memory_text());
    if (parser->error == YAML_READER_ERROR)
        return input_error(l->error, l->path, line_at(l, parser->problem_offset),
                           "not UTF-8 text: %s", parser->problem);
    const size_t line = line_of(l, parser->problem_mark);
    g_autofree char *hint = syntax_hint(l);
    if (!parser->context || l->no_lines)
        return input_error(l->error, l->path, line, "invalid YAML: %s%s", parser->problem, hint);
    return input_error(l->error, l->path, line, "invalid YAML: %s %s from line %zu%s",
                       parser->problem, parser->context, parser->context_mark.line + 1, hint);
}

static bool advance(loader *l)
{
    yaml_event_delete(&l->event);
    return yaml_parser_parse(&l->parser, &l->event) || syntax_error(l);
}

static const char *keep_text(loader *l, const yaml_char_t *text)
{
    return text ? g_string_chunk_insert(l->file->strings, (const char *)text) : NULL;
}

static bool check_tag(loader *l, const yaml_node *node, const yaml_char_t *tag)
{
    return !tag || g_str_has_prefix((const char *)tag, "tag:yaml.org,2002:") ||
           yaml_error(l->error, node, "the tag '%s' is not supported", tag);
}

static bool load_scalar(loader *l, yaml_node *node)
{
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL", NULL};
    const yaml_scalar_style_t style = l->event.data.scalar.style;
    node->text = keep_text(l, l->event.data.scalar.value);
    node->literal = style == YAML_LITERAL_SCALAR_STYLE;
    const bool empty = style == YAML_PLAIN_SCALAR_STYLE && !g_ascii_isdigit(node->text[0]) &&
                       g_strv_contains(nulls, node->text);
    node->kind = empty ? NODE_EMPTY : NODE_SCALAR;
    if (strlen(node->text) != l->event.data.scalar.length)
        return yaml_error(l->error, node, "text cannot hold a NUL character");
    return check_tag(l, node, l->event.data.scalar.tag);
}

static bool load_alias(loader *l, yaml_node *node)
{
    const char *name = (const char *)l->event.data.alias.anchor;
    const yaml_node *anchor = g_hash_table_lookup(l->anchors, name);
    if (!anchor)
        return yaml_error(l->error, node, "the alias *%s needs an anchor &%s that ends before it",
                          name, name);
    const char *key = node->key;
    *node = *anchor;
    node->key = key;
    return true;
}

/* Moves the open items from `first` on into the node. */
static void close_items(loader *l, yaml_node *node, guint first)
{
    node->count = l->open_items->len - first;
    yaml_node *items =
        g_memdup2(&g_array_index(l->open_items, yaml_node, first), node->count * sizeof *items);
    g_ptr_array_add(l->file->item_arrays, items);
    node->items = items;
    g_array_set_size(l->open_items, first);
}

static bool load_node(loader *l, const char *key, int depth, yaml_node *node);

static bool load_list(loader *l, int depth, yaml_node *list)
{
    const guint first = l->open_items->len;
    list->kind = NODE_LIST;
    while (advance(l)) {
        if (l->event.type == YAML_SEQUENCE_END_EVENT) {
            close_items(l, list, first);
            return true;
        }
        yaml_node item;
        if (!load_node(l, list->key, depth + 1, &item))
            return false;
        g_array_append_val(l->open_items, item);
    }
    return false;
}

static bool load_pair(loader *l, const yaml_node *mapping, int depth, yaml_node *value)
{
    yaml_node key;
    if (!load_node(l, mapping->key, depth + 1, &key))
        return false;
    if (key.kind == NODE_LIST || key.kind == NODE_MAPPING) {
        yaml_expected(l->error, &key, "a word as a key");
        return false;
    }
    if (!advance(l) || !load_node(l, key.text, depth + 1, value))
        return false;
    value->key_line = key.line;
    return true;
}

/* Adds the keys of one mapping, or of a list of them, that `keys` does not hold yet. */
static bool merge(loader *l, const yaml_node *sources, GHashTable *keys)
{
    const bool several = sources->kind == NODE_LIST;
    for (uint32_t s = 0; s < (several ? sources->count : 1); s++) {
        const yaml_node *source = several ? &sources->items[s] : sources;
        if (source->kind != NODE_MAPPING)
            return yaml_expected(l->error, source, "a mapping to merge");
        l->merges_left -= 1 + source->count;
        if (l->merges_left < 0)
            return input_error(l->error, l->path, sources->key_line,
                               "merges copy more than %d keys for each byte of the file",
                               MERGED_KEYS_PER_BYTE);
        for (uint32_t i = 0; i < source->count; i++)
            if (g_hash_table_add(keys, (char *)source->items[i].key))
                g_array_append_val(l->open_items, source->items[i]);
    }
    return true;
}

static bool load_mapping(loader *l, int depth, yaml_node *mapping)
{
    const guint first = l->open_items->len;
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    yaml_node merged = {.kind = NODE_LIST};
    mapping->kind = NODE_MAPPING;
    while (advance(l)) {
        if (l->event.type == YAML_MAPPING_END_EVENT) {
            if (!merge(l, &merged, keys))
                return false;
            close_items(l, mapping, first);
            return true;
        }
        yaml_node value;
        if (!load_pair(l, mapping, depth, &value))
            return false;
        if (!g_hash_table_add(keys, (char *)value.key))
            return input_error(l->error, l->path, value.key_line, "the key '%s' appears twice",
                               value.key);
        if (strcmp(value.key, "<<") == 0)
            merged = value;
        else
            g_array_append_val(l->open_items, value);
    }
    return false;
}

/* Loads the node that starts with the current event, and stops on its last event. */
static bool load_node(loader *l, const char *key, int depth, yaml_node *node)
{
    const yaml_event_t *event = &l->event;
    *node = (yaml_node){.key = key, .file = l->path, .line = line_of(l, event->start_mark)};
    if (depth > MAX_DEPTH)
        return yaml_error(l->error, node, "nested more than %d deep, which is the limit",
                          MAX_DEPTH);

    const char *anchor;
    bool loaded;
    switch (event->type) {
    case YAML_ALIAS_EVENT:
        return load_alias(l, node);
    case YAML_SEQUENCE_START_EVENT:
        anchor = keep_text(l, event->data.sequence_start.anchor);
        loaded = check_tag(l, node, event->data.sequence_start.tag) && load_list(l, depth, node);
        break;
    case YAML_MAPPING_START_EVENT:
        anchor = keep_text(l, event->data.mapping_start.anchor);
        loaded = check_tag(l, node, event->data.mapping_start.tag) && load_mapping(l, depth, node);
        break;
    default:
        anchor = keep_text(l, event->data.scalar.anchor);
        loaded = load_scalar(l, node);
    }
    if (loaded && anchor)
        g_hash_table_insert(l->anchors, (char *)anchor, g_memdup2(node, sizeof *node));
    return loaded;
}

/* Empty documents, as a stray `---` makes, do not count. */
static bool load_stream(loader *l, yaml_node *root)
{
    *root = (yaml_node){.text = "", .file = l->path, .line = line_of(l, (yaml_mark_t){0})};
    while (advance(l)) {
        if (l->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (l->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        const size_t line = l->event.start_mark.line + 1;
        yaml_node document;
        if (!advance(l) || !load_node(l, NULL, 0, &document))
            return false;
        if (document.kind == NODE_EMPTY)
            continue;
        if (root->kind != NODE_EMPTY)
            return input_error(l->error, l->path, line, "a second document; a file holds only one");
        *root = document;
    }
    return false;
}

static bool parse(loader l, size_t length, yaml_node *root)
{
    g_autoptr(GArray) open_items = g_array_sized_new(false, false, sizeof(yaml_node), 64);
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    l.path = g_string_chunk_insert_const(l.file->strings, l.path);
    l.open_items = open_items;
    l.anchors = anchors;
    l.merges_left = (int64_t)length * MERGED_KEYS_PER_BYTE;
    yaml_parser_initialize(&l.parser);
    yaml_parser_set_input_string(&l.parser, (const yaml_char_t *)(length ? l.source : ""), length);
    const bool loaded = load_stream(&l, root);
    yaml_event_delete(&l.event);
    yaml_parser_delete(&l.parser);
    return loaded;
}

yaml_file *yaml_load(const char *path, GError **error)
{
    g_autoptr(GBytes) source =
        file_check_exists(path, error) && file_check_size(path, MAX_FILE_BYTES, "file", error)
            ? file_read_unchecked(path, error)
            : NULL;
    if (!source)
        return NULL;
    g_autoptr(yaml_file) file = g_new0(yaml_file, 1);
    file->strings = g_string_chunk_new(1 << 16);
    file->item_arrays = g_ptr_array_new_with_free_func(g_free);
    const loader l = {
        .file = file, .path = path, .source = g_bytes_get_data(source, NULL), .error = error};
    return parse(l, g_bytes_get_size(source), &file->root) ? g_steal_pointer(&file) : NULL;
}

bool yaml_parse_into(yaml_file *file, const char *text, yaml_node *node, GError **error)
{
    const loader l = {
        .file = file, .path = file->root.file, .source = text, .no_lines = true, .error = error};
    return parse(l, strlen(text), node);
}

yaml_node *yaml_copy_items(yaml_file *file, yaml_node *node, const char *new_key)
{
    yaml_node *items = g_new(yaml_node, node->count + 1);
    g_ptr_array_add(file->item_arrays, items);
    for (uint32_t i = 0; i < node->count; i++)
        items[i] = node->items[i];
    if (new_key)
        items[node->count++] = (yaml_node){
            .text = "", .key = g_string_chunk_insert(file->strings, new_key), .file = node->file};
    node->items = items;
    return items;
}

void yaml_file_free(yaml_file *file)
{
    if (!file)
        return;
    g_string_chunk_free(file->strings);
    g_ptr_array_unref(file->item_arrays);
    g_free(file);
}

const yaml_node *yaml_root(const yaml_file *file)
{
    return &file->root;
}
