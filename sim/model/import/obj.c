/* Checks an OBJ file, and rewrites it as bare vertices and elements. Each run of elements with one
 * name, material and form becomes a group, named by the number of its label. */
#include <string.h>

#include "sim/model/import/mtl.h"

/* The first three are also the fields of a corner, in order. */
typedef enum {
    OBJ_POSITION,
    OBJ_UV,
    OBJ_NORMAL,
    OBJ_POINTS,
    OBJ_LINE,
    OBJ_FACE,
    OBJ_GROUP,
    OBJ_OBJECT,
    OBJ_USE_MATERIAL,
    OBJ_LIBRARY,
    OBJ_CURVE,
    OBJ_SURFACE,
} obj_statement;

enum { CORNER_FIELDS = 3, NO_FORM = -1 };

/* Those after "surf" do not change what is drawn. */
static const char *const KEYWORDS[] = {
    "v",      "vt",         "vn",        "p",     "l",     "f",        "g",        "o",
    "usemtl", "mtllib",     "curv",      "surf",  "s",     "vp",       "mg",       "cstype",
    "deg",    "bmat",       "step",      "lod",   "bevel", "c_interp", "d_interp", "usemap",
    "maplib", "shadow_obj", "trace_obj", "ctech", "stech", NULL};
static const char *const FIELD_NAMES[] = {"vertex", "texture coordinate", "normal"};

/* A `usemtl` is looked up at the end, as its `mtllib` may come later. */
typedef struct {
    const char *name;
    size_t line;
} material_use;

typedef struct {
    text_reader text;
    importer *importer;
    plain_file *out;
    mtl_library *library;
    GStringChunk *names;
    GArray *uses; /* one for each label */
    material_use use;
    const char *group;
    int form; /* of the current run: its statement, and the fields that its corners have */
    bool pad_colors;
    int64_t colored_count;
    struct {
        int64_t count, greatest_index;
        size_t greatest_index_line;
    } fields[CORNER_FIELDS];
} obj_reader;

/* A backslash at the end of a line continues it. */
static span next_value(text_reader *t)
{
    span word = text_word(t);
    while (!span_is_empty(word) && word.end == t->line.end && word.end[-1] == '\\') {
        word.end--;
        text_next_line(t);
        text_drop_comment(t);
        if (span_is_empty(word))
            word = text_word(t);
        else
            break;
    }
    return word;
}

/* assimp silently skips a vertex that has any other count of numbers than it expects. */
static bool copy_vertex_data(obj_reader *r, obj_statement kind)
{
    static const struct {
        unsigned counts; /* a bit for each that is allowed */
        int kept;
        const char *expected;
    } rules[] = {
        [OBJ_POSITION] = {1 << 3 | 1 << 4 | 1 << 6 | 1 << 7, 6, "x y z, and perhaps w or r g b"},
        [OBJ_UV] = {1 << 1 | 1 << 2 | 1 << 3, 2, "u v"},
        [OBJ_NORMAL] = {1 << 3, 3, "x y z"},
    };
    GString *out = r->out->contents;
    g_string_append(out, KEYWORDS[kind]);
    int count = 0;
    span last = {0};
    double value = 0;
    for (span word = next_value(&r->text); !span_is_empty(word); word = next_value(&r->text)) {
        if (count++ < rules[kind].kept ? !text_copy_number(&r->text, word, out)
                                       : !text_number(&r->text, word, &value))
            return false;
        last = word;
    }
    if (count > 7 || !(rules[kind].counts >> count & 1))
        return TEXT_FAIL(&r->text, "a %s takes %s, but this has %d number%s", FIELD_NAMES[kind],
                         rules[kind].expected, count, count == 1 ? "" : "s");
    if (count == 1)
        g_string_append(out, " 0");
    if (kind == OBJ_POSITION && count == 3 && r->pad_colors)
        g_string_append(out, " 1 1 1");
    if (count == 4 && span_number(last, &value) && value == 0)
        return TEXT_FAIL(&r->text, "a vertex cannot have a w of 0");
    if (count == 4 && r->pad_colors)
        return TEXT_FAIL(&r->text, "a vertex with w cannot go with vertices that have colours");
    g_string_append_c(out, '\n');
    r->colored_count += count >= 6;
    r->fields[kind].count++;
    return true;
}

static bool index_error(const obj_reader *r, size_t line, int field, int64_t index)
{
    return input_error(r->text.error, r->text.path, line,
                       "%s index %" G_GINT64_FORMAT
                       " is out of range: the file has %" G_GINT64_FORMAT "%s, counted from 1",
                       FIELD_NAMES[field], index, r->fields[field].count,
                       index > 0 ? "" : " so far");
}

/* A positive index may point ahead, so the greatest is checked at the end. */
static bool note_index(obj_reader *r, int field, int64_t index)
{
    if (index == 0 || -index > r->fields[field].count)
        return index_error(r, r->text.line_number, field, index);
    if (index > r->fields[field].greatest_index) {
        r->fields[field].greatest_index = index;
        r->fields[field].greatest_index_line = r->text.line_number;
    }
    return true;
}

/* Copies v, v/vt, v//vn or v/vt/vn. Returns a bit for each field that it has, or NO_FORM. */
static int copy_corner(obj_reader *r, span corner)
{
    int form = 0;
    span rest = corner;
    const char *end = corner.start;
    for (int field = 0; field < CORNER_FIELDS && !span_is_empty(rest); field++) {
        span digits = {rest.start, rest.start};
        while (digits.end < rest.end && *digits.end != '/')
            digits.end++;
        int64_t index = 0;
        if (span_integer(digits, &index)) {
            if (!note_index(r, field, index))
                return NO_FORM;
            form |= 1 << field;
            end = digits.end;
        } else if (field == OBJ_POSITION || !span_is_empty(digits)) {
            break;
        }
        rest.start = digits.end + (digits.end < rest.end);
    }
    if (!span_is_empty(rest)) {
        TEXT_FAIL(&r->text, "'%.*s' is not a corner such as 1, 1/2, 1//3 or 1/2/3",
                  SPAN_SHOWN(corner));
        return NO_FORM;
    }
    g_string_append_c(r->out->contents, ' ');
    g_string_append_len(r->out->contents, corner.start, end - corner.start);
    return form;
}

/* Puts a new group before the element that was copied to `position`. */
static void start_run(obj_reader *r, size_t position, int form)
{
    g_autofree char *line = g_strdup_printf("g %u\n", r->out->labels->len);
    g_string_insert(r->out->contents, (gssize)position, line);
    import_add_label(r->importer, r->out->labels, *r->group ? g_strdup(r->group) : NULL);
    g_array_append_val(r->uses, r->use);
    r->form = form;
}

static bool copy_element(obj_reader *r, obj_statement kind)
{
    GString *out = r->out->contents;
    const size_t position = out->len;
    g_string_append(out, KEYWORDS[kind]);
    int count = 0;
    int fields = NO_FORM;
    for (span word = next_value(&r->text); !span_is_empty(word); word = next_value(&r->text)) {
        const int corner_fields = copy_corner(r, word);
        if (corner_fields == NO_FORM)
            return false;
        if (count++ && corner_fields != fields)
            return TEXT_FAIL(&r->text, "corner '%.*s' has other fields than the one before it",
                             SPAN_SHOWN(word));
        fields = corner_fields;
    }
    const int least = (int)kind - OBJ_POINTS + 1;
    if (count < least)
        return TEXT_FAIL(&r->text, "'%s' needs at least %d corners, but has %d", KEYWORDS[kind],
                         least, count);
    if (kind == OBJ_FACE && count > MAX_POLYGON_CORNERS)
        return TEXT_FAIL(&r->text, "the face is past the limit of %d corners", MAX_POLYGON_CORNERS);
    g_string_append_c(out, '\n');
    const int form = (int)kind << CORNER_FIELDS | fields;
    if (form != r->form)
        start_run(r, position, form);
    return true;
}

/* A new name ends the run. */
static void change_name(obj_reader *r, const char **current)
{
    g_autofree char *name = text_name(&r->text);
    if (!g_str_equal(name, *current))
        r->form = NO_FORM;
    *current = g_string_chunk_insert_const(r->names, name);
}

static bool read_statement(obj_reader *r)
{
    if (*r->text.line.start == '#')
        return true;
    const int kind = text_keyword(&r->text, text_word(&r->text), "statement", KEYWORDS);
    if (kind < 0)
        return false;
    if (kind <= OBJ_FACE) {
        text_drop_comment(&r->text);
        return kind <= OBJ_NORMAL ? copy_vertex_data(r, kind) : copy_element(r, kind);
    }
    if (kind == OBJ_LIBRARY)
        return !r->importer->model->with_materials || mtl_read_files(r->library, &r->text);
    if (kind == OBJ_CURVE || kind == OBJ_SURFACE)
        return TEXT_FAIL(&r->text, "free-form curves and surfaces are not read; export polygons");
    if (kind == OBJ_GROUP || kind == OBJ_OBJECT)
        change_name(r, &r->group);
    if (kind == OBJ_USE_MATERIAL) {
        change_name(r, &r->use.name);
        r->use.line = r->text.line_number;
    }
    return true;
}

/* Vertices alone are a point cloud, unless they come with what only faces could use. */
static bool finish_point_cloud(obj_reader *r)
{
    const int64_t normals = r->fields[OBJ_NORMAL].count;
    if (r->fields[OBJ_UV].count || (normals && normals != r->fields[OBJ_POSITION].count))
        return TEXT_FAIL(&r->text, "the file ends before any face; is it cut short?");
    if (r->fields[OBJ_POSITION].count == 0)
        return true;
    if (!strchr("\r\n", r->text.rest.end[-1]))
        return TEXT_FAIL(&r->text, "the file ends in mid-line before any face; is it cut short? "
                                   "If it is a point cloud, end it with a line break");
    import_add_label(r->importer, r->out->labels, NULL);
    return true;
}

static bool read_statements(obj_reader *r)
{
    while (text_next_line(&r->text))
        if (!read_statement(r))
            return false;
    for (int field = 0; field < CORNER_FIELDS; field++)
        if (r->fields[field].greatest_index > r->fields[field].count)
            return index_error(r, r->fields[field].greatest_index_line, field,
                               r->fields[field].greatest_index);
    for (guint i = 0; i < r->uses->len; i++) {
        const material_use use = g_array_index(r->uses, material_use, i);
        mesh_label *label = &g_array_index(r->out->labels, mesh_label, i);
        if (!mtl_use(r->library, r->importer, use.name, use.line, &label->material))
            return false;
    }
    return r->uses->len || finish_point_cloud(r);
}

bool rewrite_obj(importer *im, GBytes *file, plain_file *out)
{
    g_auto(mtl_library) library = mtl_library_new();
    g_autoptr(GStringChunk) names = g_string_chunk_new(1024);
    g_autoptr(GArray) uses = g_array_new(false, false, sizeof(material_use));
    out->shares_corners = true;
    /* assimp needs a colour on every vertex or on none. If only some have one, we go again. */
    for (bool pad_colors = false;; pad_colors = true) {
        g_string_assign(out->contents, "# assimp refuses a shorter file\n");
        g_array_set_size(out->labels, 0);
        g_array_set_size(uses, 0);
        obj_reader r = {text_open(im->path, file, im->error),
                        im,
                        out,
                        &library,
                        names,
                        uses,
                        .use = {.name = ""},
                        .group = "",
                        .form = NO_FORM,
                        .pad_colors = pad_colors};
        if (!text_check(&r.text) || !read_statements(&r))
            return false;
        if (pad_colors || r.colored_count == 0 || r.colored_count == r.fields[OBJ_POSITION].count)
            return true;
    }
}
