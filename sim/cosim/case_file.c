#include "sim/cosim/case_file.h"

#include <inttypes.h>
#include <math.h>

#include "pipeline/command/work.h"
#include "sim/cosim/case_values.h"
#include "sim/report/staged_file.h"

enum { CASE_VERSION = 1, LAST_CYCLE = 1000000000, STATE_INDENT = 6 };

/* A primitive's is its number of vertices. */
typedef enum { BEGIN, POINT, LINE, TRIANGLE, RELEASE, END, CLEAR } entry_kind;

static const char *const kind_words[] = {"begin",   "point", "line",  "triangle",
                                         "release", "end",   "clear", NULL};

static bool is_primitive(entry_kind kind)
{
    return kind >= POINT && kind <= TRIANGLE;
}

static bool takes_a_slot(entry_kind kind)
{
    return kind == BEGIN || kind == CLEAR;
}

/* The tag of the input before this one, if its draw is still open; otherwise NULL. */
static const token_tag *open_draw(const stimulus *s, size_t index)
{
    const token_tag *before = index ? &stimulus_input_at(s, index - 1)->token.tag : NULL;
    return before && before->kind != MARKER_END ? before : NULL;
}

static entry_kind kind_of(const stimulus *s, size_t index)
{
    const token_tag *tag = &stimulus_input_at(s, index)->token.tag;
    if (tag->kind == MARKER_END)
        return open_draw(s, index) ? END : CLEAR;
    return tag->kind == TOKEN_DATA ? tag->vertices : tag->kind == MARKER_BEGIN ? BEGIN : RELEASE;
}

static void print_distances(FILE *out, const assembled_primitive *p)
{
    uint32_t planes = MAX_USER_PLANES;
    while (planes && !i32x4_signs((i32x4)p->distances[planes - 1] != 0))
        planes--;
    if (planes)
        fputs("    distances: # of each vertex, from each user plane\n", out);
    for (uint32_t plane = 0; plane < planes; plane++) {
        fputs("      - ", out);
        case_print_floats(out, (const float *)&p->distances[plane], p->tag.vertices);
        fputc('\n', out);
    }
}

static void print_primitive(FILE *out, const assembled_primitive *p)
{
    fprintf(out, "    primitive_id: %u\n    attributes: %u\n", p->tag.primitive_id,
            p->tag.attributes);
    if (p->tag.edges != ALL_EDGES)
        fprintf(out, "    edges: %u\n", p->tag.edges);
    fputs("    point_size: ", out);
    case_print_floats(out, (const float *)&p->extras.point_size, p->tag.vertices);
    fputs("\n    vertices: # x, y, z, w in clip space\n", out);
    for (int i = 0; i < p->tag.vertices; i++) {
        fputs("      - ", out);
        case_print_floats(out, (const float[]){p->x[i], p->y[i], p->z[i], p->w[i]}, 4);
        fputc('\n', out);
    }
    print_distances(out, p);
}

static void print_input(FILE *out, entry_kind kind, const stimulus_input *input)
{
    fprintf(out, "  - kind: %s\n", kind_words[kind]);
    if (input->at)
        fprintf(out, "    at: %" PRIu64 "\n", input->at);
    if (takes_a_slot(kind))
        fprintf(out, "    slot: %u\n", input->token.tag.slot);
    if (is_primitive(kind))
        print_primitive(out, &input->token);
    if (kind == BEGIN) {
        fputs("    state:\n", out);
        case_print_state(out, STATE_INDENT, &input->state);
    }
}

static void print_comment(FILE *out, const char *comment)
{
    g_autofree char *text = printable_text(comment, true);
    /* YAML ends lines at more than \n. */
    g_auto(GStrv) lines = g_regex_split_simple("\\R", g_strchomp(text), 0, 0);
    for (char **line = lines; *line; line++)
        fprintf(out, "#%s%s\n", **line ? " " : "", *line);
}

typedef struct {
    const stimulus *stimulus;
    const char *comment;
} case_contents;

static bool print_case(FILE *out, void *context)
{
    const case_contents *contents = context;
    const stimulus *s = contents->stimulus;
    if (contents->comment)
        print_comment(out, contents->comment);
    fprintf(out, "version: %d\ninputs:%s\n", CASE_VERSION, s->inputs->len ? "" : " []");
    for (size_t i = 0; i < s->inputs->len; i++)
        print_input(out, kind_of(s, i), stimulus_input_at(s, i));
    if (s->stalls->len)
        fputs("stalls:\n", out);
    for (size_t i = 0; i < s->stalls->len; i++)
        fprintf(out, "  - {from: %" PRIu64 ", until: %" PRIu64 "}\n", stimulus_stall_at(s, i)->from,
                stimulus_stall_at(s, i)->until);
    return !ferror(out);
}

bool case_file_write(const stimulus *s, const char *path, const char *comment, GError **error)
{
    g_autoptr(staged_file) file = staged_file_open(path, error);
    return file && staged_file_write(file, print_case, &(case_contents){s, comment}, error) &&
           staged_file_commit(file, error);
}

static bool read_distances(const yaml_node *list, assembled_primitive *p, GError **error)
{
    if (!yaml_list(list, 0, MAX_USER_PLANES, error))
        return false;
    for (uint32_t plane = 0; list && plane < list->count; plane++) {
        float values[3];
        if (!case_read_floats(&list->items[plane], p->tag.vertices, -INFINITY, INFINITY, values,
                              error))
            return false;
        p->distances[plane] = spread_over_lanes(values, p->tag.vertices);
    }
    return true;
}

static bool read_primitive(const yaml_node *node, token_tag tag, assembled_primitive *p,
                           GError **error)
{
    const yaml_node *vertices = case_require(node, "vertices", error);
    if (!vertices || !yaml_list(vertices, tag.vertices, tag.vertices, error))
        return false;
    f32x4 positions[3];
    for (int i = 0; i < tag.vertices; i++)
        if (!case_read_floats(&vertices->items[i], 4, -INFINITY, INFINITY, (float *)&positions[i],
                              error))
            return false;
    float sizes[3] = {1, 1, 1};
    uint32_t edges = ALL_EDGES;
    if (!case_read_floats(yaml_get(node, "point_size"), tag.vertices, 1, MAX_POINT_SIZE, sizes,
                          error) ||
        !yaml_integer(yaml_get(node, "primitive_id"), 0, UINT32_MAX, &tag.primitive_id, error) ||
        !yaml_integer(yaml_get(node, "edges"), 0, ALL_EDGES, &edges, error) ||
        !yaml_integer(yaml_get(node, "attributes"), 0, LAST_ATTRIBUTES, &tag.attributes, error))
        return false;
    tag.edges = (uint8_t)edges;
    *p = assemble_primitive(tag, positions, sizes);
    return read_distances(yaml_get(node, "distances"), p, error);
}

static const char *const *keys_of(entry_kind kind)
{
    static const char *const begin[] = {"kind", "at", "slot", "state", NULL};
    static const char *const clear[] = {"kind", "at", "slot", NULL};
    static const char *const marker[] = {"kind", "at", NULL};
    static const char *const primitive[] = {"kind",       "at",         "primitive_id",
                                            "attributes", "point_size", "vertices",
                                            "edges",      "distances",  NULL};
    return kind == BEGIN ? begin : kind == CLEAR ? clear : is_primitive(kind) ? primitive : marker;
}

static bool read_kind(const yaml_node *node, bool in_draw, unsigned *kind, GError **error)
{
    if (node->kind != NODE_MAPPING)
        return yaml_expected(error, node, "a mapping such as {kind: ...}");
    const yaml_node *word = case_require(node, "kind", error);
    if (!word || !yaml_choice(word, kind_words, kind, error))
        return false;
    if (in_draw && takes_a_slot(*kind))
        return yaml_error(error, word, "'%s' needs an 'end' for the draw before it", word->text);
    if (!in_draw && !takes_a_slot(*kind))
        return yaml_error(error, word, "'%s' needs a 'begin' before it", word->text);
    return yaml_mapping(node, keys_of(*kind), error);
}

/* `draw` is as open_draw gives it. */
static bool read_input(const yaml_node *node, const token_tag *draw, stimulus_input *input,
                       GError **error)
{
    unsigned kind = BEGIN;
    uint32_t at = 0, slot = draw ? draw->slot : 0;
    if (!read_kind(node, draw, &kind, error) ||
        !yaml_integer(yaml_get(node, "at"), 0, LAST_CYCLE, &at, error) ||
        !yaml_integer(yaml_get(node, "slot"), 0, MAX_WORK_SLOTS - 1, &slot, error))
        return false;
    *input = (stimulus_input){.token.tag.slot = slot, .at = at};
    if (is_primitive(kind))
        return read_primitive(node, (token_tag){.slot = slot, .vertices = kind}, &input->token,
                              error);
    input->token.tag.kind = kind == BEGIN     ? MARKER_BEGIN
                            : kind == RELEASE ? MARKER_RELEASE
                                              : MARKER_END;
    if (kind != BEGIN)
        return true;
    const yaml_node *state = case_require(node, "state", error);
    return state && case_read_state(state, &input->state, error);
}

static bool read_inputs(const yaml_node *list, stimulus *s, GError **error)
{
    if (!list || !yaml_list(list, 0, UINT32_MAX, error))
        return false;
    g_array_set_size(s->inputs, list->count);
    for (uint32_t i = 0; i < list->count; i++)
        if (!read_input(&list->items[i], open_draw(s, i), stimulus_input_at(s, i), error))
            return false;
    return !open_draw(s, list->count) ||
           yaml_error(error, &list->items[list->count - 1], "the last draw has no 'end'");
}

static bool read_cycle(const yaml_node *mapping, const char *key, uint32_t first, uint32_t *value,
                       GError **error)
{
    const yaml_node *node = case_require(mapping, key, error);
    if (!node || !yaml_integer(node, 0, LAST_CYCLE, value, error))
        return false;
    return *value >= first ||
           yaml_error(error, node, "expected %u or more, as stalls go in order; found %u", first,
                      *value);
}

static bool read_stalls(const yaml_node *list, stimulus *s, GError **error)
{
    static const char *const keys[] = {"from", "until", NULL};
    if (!list || list->kind == NODE_EMPTY)
        return true;
    if (!yaml_list(list, 0, UINT32_MAX, error))
        return false;
    uint32_t from = 0, until = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const yaml_node *node = &list->items[i];
        if (!yaml_mapping(node, keys, error) || !read_cycle(node, "from", until, &from, error) ||
            !read_cycle(node, "until", from + 1, &until, error))
            return false;
        g_array_append_vals(s->stalls, &(output_stall){from, until}, 1);
    }
    return true;
}

/* First, as another version may have other keys. */
static bool check_version(const yaml_node *root, GError **error)
{
    const yaml_node *node = yaml_get(root, "version");
    uint32_t version = 0;
    if (!node)
        return yaml_error(error, root, "not a case file: 'version: %d' is missing", CASE_VERSION);
    if (!yaml_integer(node, 1, UINT32_MAX, &version, error))
        return false;
    return version == CASE_VERSION ||
           yaml_error(error, node, "this rastrum reads version %d, not %u", CASE_VERSION, version);
}

stimulus *case_file_read(const char *path, GError **error)
{
    static const char *const keys[] = {"version", "inputs", "stalls", NULL};
    g_autoptr(yaml_file) file = yaml_load(path, error);
    if (!file)
        return NULL;
    const yaml_node *root = yaml_root(file);
    g_autoptr(stimulus) s = stimulus_listed();
    if (!check_version(root, error) || !yaml_mapping(root, keys, error) ||
        !read_inputs(case_require(root, "inputs", error), s, error) ||
        !read_stalls(yaml_get(root, "stalls"), s, error))
        return NULL;
    return g_steal_pointer(&s);
}
