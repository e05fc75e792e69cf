/* Reads an OBJ file. Each run of elements with one name, material and form becomes a mesh. */
#include <string.h>

#include "sim/model/import/mtl.h"
#include "sim/model/import/polygon.h"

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

static const size_t FIELD_FLOATS[] = {3, 2, 3};

/* Runs become meshes at the end, as their vertices and their `mtllib` may come later. */
typedef struct {
    const char *group, *material;
    size_t material_line;
    obj_statement kind;
    int fields; /* a bit for each that its corners have */
    guint first_corners[CORNER_FIELDS], first_element;
} obj_run;

/* A list of vertex data, and the corners' indices into it. */
typedef struct {
    GArray *values; /* an element of FIELD_FLOATS floats for each line */
    GArray *rows;   /* uint32_t, from 0, for each corner that has the field */
    int64_t greatest_index;
    size_t greatest_index_line;
} obj_field;

typedef struct {
    text_reader text;
    importer *importer;
    mtl_library library;
    GStringChunk *names;
    obj_field fields[CORNER_FIELDS];
    GArray *colors; /* vec4, up to the last vertex that has one */
    GArray *sizes;  /* uint32_t: the corners of each element */
    GArray *runs;
    obj_run run; /* the current one; its fields are NO_FORM until it has an element */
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

/* Once one vertex has a colour, the rest are white. */
static void pad_colors(obj_reader *r)
{
    while (r->colors->len < r->fields[OBJ_POSITION].values->len)
        g_array_append_vals(r->colors, (vec4){1, 1, 1, 1}, 1);
}

static bool read_vertex_data(obj_reader *r, obj_statement kind)
{
    enum { MOST_NUMBERS = 7 };
    static const struct {
        unsigned counts; /* a bit for each that is allowed */
        const char *expected;
    } rules[] = {
        [OBJ_POSITION] = {1 << 3 | 1 << 4 | 1 << 6 | 1 << 7, "x y z, and perhaps w or r g b"},
        [OBJ_UV] = {1 << 1 | 1 << 2 | 1 << 3, "u v"},
        [OBJ_NORMAL] = {1 << 3, "x y z"},
    };
    float numbers[MOST_NUMBERS] = {0};
    int count = 0;
    for (span word = next_value(&r->text); !span_is_empty(word); word = next_value(&r->text)) {
        double value = 0;
        if (!text_number(&r->text, word, &value))
            return false;
        numbers[count++ % MOST_NUMBERS] = (float)value;
    }
    if (count > MOST_NUMBERS || !(rules[kind].counts >> count & 1))
        return TEXT_FAIL(&r->text, "a %s takes %s, but this has %d number%s", FIELD_NAMES[kind],
                         rules[kind].expected, count, count == 1 ? "" : "s");
    if (count == 4 && numbers[3] == 0)
        return TEXT_FAIL(&r->text, "a vertex cannot have a w of 0");
    for (int i = 0; count == 4 && i < 3; i++)
        numbers[i] /= numbers[3];
    if (count >= 6) {
        pad_colors(r);
        g_array_append_vals(r->colors, (vec4){numbers[3], numbers[4], numbers[5], 1}, 1);
    }
    g_array_append_vals(r->fields[kind].values, numbers, 1);
    return true;
}

static bool index_error(const obj_reader *r, size_t line, int field, int64_t index)
{
    return input_error(
        r->text.error, r->text.path, line,
        "%s index %" G_GINT64_FORMAT " is out of range: the file has %u%s, counted from 1",
        FIELD_NAMES[field], index, r->fields[field].values->len, index > 0 ? "" : " so far");
}

/* A positive index may point ahead, so the greatest is checked at the end. */
static bool add_index(obj_reader *r, int field, int64_t index)
{
    obj_field *f = &r->fields[field];
    if (index == 0 || -index > f->values->len)
        return index_error(r, r->text.line_number, field, index);
    if (index > f->greatest_index) {
        f->greatest_index = index;
        f->greatest_index_line = r->text.line_number;
    }
    const uint32_t row = (uint32_t)(index < 0 ? f->values->len + index : index - 1);
    g_array_append_val(f->rows, row);
    return true;
}

/* Reads v, v/vt, v//vn or v/vt/vn. Returns a bit for each field that it has, or NO_FORM. */
static int read_corner(obj_reader *r, span corner)
{
    int form = 0;
    span rest = corner;
    for (int field = 0; field < CORNER_FIELDS && !span_is_empty(rest); field++) {
        span digits = {rest.start, rest.start};
        while (digits.end < rest.end && *digits.end != '/')
            digits.end++;
        int64_t index = 0;
        if (span_integer(digits, &index)) {
            if (!add_index(r, field, index))
                return NO_FORM;
            form |= 1 << field;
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
    return form;
}

/* Starts a run with the element whose corners were just read. */
static void start_run(obj_reader *r, obj_statement kind, int fields, uint32_t corners)
{
    r->run.kind = kind;
    r->run.fields = fields;
    r->run.first_element = r->sizes->len;
    for (int field = 0; field < CORNER_FIELDS; field++)
        r->run.first_corners[field] = r->fields[field].rows->len - (fields >> field & 1) * corners;
    g_array_append_val(r->runs, r->run);
}

static bool read_element(obj_reader *r, obj_statement kind)
{
    int count = 0;
    int fields = NO_FORM;
    for (span word = next_value(&r->text); !span_is_empty(word); word = next_value(&r->text)) {
        const int corner_fields = read_corner(r, word);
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
    if (kind != r->run.kind || fields != r->run.fields)
        start_run(r, kind, fields, count);
    g_array_append_val(r->sizes, count);
    return true;
}

/* A new name ends the run. */
static void change_name(obj_reader *r, const char **current)
{
    g_autofree char *name = text_name(&r->text);
    if (!g_str_equal(name, *current))
        r->run.fields = NO_FORM;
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
        return kind <= OBJ_NORMAL ? read_vertex_data(r, kind) : read_element(r, kind);
    }
    if (kind == OBJ_LIBRARY)
        return !r->importer->model->with_materials || mtl_read_files(&r->library, &r->text);
    if (kind == OBJ_CURVE || kind == OBJ_SURFACE)
        return TEXT_FAIL(&r->text, "free-form curves and surfaces are not read; export polygons");
    if (kind == OBJ_GROUP || kind == OBJ_OBJECT)
        change_name(r, &r->run.group);
    if (kind == OBJ_USE_MATERIAL) {
        change_name(r, &r->run.material);
        r->run.material_line = r->text.line_number;
    }
    return true;
}

static vertex_column column_of(const obj_reader *r, const obj_run *run, int field)
{
    const obj_field *f = &r->fields[field];
    if (field != OBJ_POSITION && !(run->fields >> field & 1))
        return (vertex_column){0};
    return (vertex_column){
        (const float *)f->values->data,
        f->rows->len ? &g_array_index(f->rows, uint32_t, run->first_corners[field]) : NULL,
        FIELD_FLOATS[field], FIELD_FLOATS[field]};
}

/* Has a vertex for each corner of the run, but no count yet. */
static vertex_table table_of(const obj_reader *r, const obj_run *run)
{
    const vertex_column positions = column_of(r, run, OBJ_POSITION);
    return (vertex_table){
        .columns = {[ATTRIBUTE_POSITION] = positions,
                    [ATTRIBUTE_COLOR] = {r->colors->len ? (const float *)r->colors->data : NULL,
                                         positions.rows, 4, 4},
                    [ATTRIBUTE_UV] = column_of(r, run, OBJ_UV),
                    [ATTRIBUTE_NORMAL] = column_of(r, run, OBJ_NORMAL)}};
}

/* Turns the `size` corners from `first` on into points, lines or triangles. */
static void add_primitives(const vertex_column *positions, obj_statement kind, uint32_t first,
                           uint32_t size, GArray *indices)
{
    if (kind == OBJ_FACE && size > 3) {
        g_autofree vec3 *corners = g_new(vec3, size);
        for (uint32_t i = 0; i < size; i++)
            memcpy(corners[i], column_cell(positions, first + i), sizeof(vec3));
        polygon_triangulate(corners, size, first, indices);
        return;
    }
    const uint32_t corners = kind - OBJ_POINTS + 1;
    for (uint32_t i = first; i + corners <= first + size; i++)
        g_array_append_vals(indices, (uint32_t[]){i, i + 1, i + 2}, corners);
}

static bool import_run(obj_reader *r, const obj_run *run, guint end_element)
{
    static const topology topologies[] = {[OBJ_POINTS] = TOPOLOGY_POINTS,
                                          [OBJ_LINE] = TOPOLOGY_LINES,
                                          [OBJ_FACE] = TOPOLOGY_TRIANGLES};
    mesh_recipe recipe = {*run->group ? run->group : NULL, material_with_v_up(),
                          .join_vertices = true};
    if (!mtl_use(&r->library, r->importer, run->material, run->material_line, &recipe.material))
        return false;
    vertex_table table = table_of(r, run);
    g_autoptr(GArray) indices = g_array_new(false, false, sizeof(uint32_t));
    for (guint i = run->first_element; i < end_element; i++) {
        const uint32_t size = g_array_index(r->sizes, uint32_t, i);
        add_primitives(&table.columns[ATTRIBUTE_POSITION], run->kind, table.count, size, indices);
        table.count += size;
    }
    import_vertices(r->importer, table, &recipe, topologies[run->kind], indices);
    return true;
}

static bool import_runs(obj_reader *r)
{
    const obj_run *runs = (const obj_run *)r->runs->data;
    for (guint i = 0; i < r->runs->len; i++)
        if (!import_run(r, &runs[i],
                        i + 1 < r->runs->len ? runs[i + 1].first_element : r->sizes->len))
            return false;
    return true;
}

/* Vertices alone are a point cloud, unless they come with what only faces could use. */
static bool import_point_cloud(obj_reader *r)
{
    const guint count = r->fields[OBJ_POSITION].values->len,
                normals = r->fields[OBJ_NORMAL].values->len;
    if (r->fields[OBJ_UV].values->len || (normals && normals != count))
        return TEXT_FAIL(&r->text, "the file ends before any face; is it cut short?");
    if (count == 0)
        return true;
    if (!strchr("\r\n", r->text.rest.end[-1]))
        return TEXT_FAIL(&r->text, "the file ends in mid-line before any face; is it cut short? "
                                   "If it is a point cloud, end it with a line break");
    vertex_table table =
        table_of(r, &(obj_run){.fields = 1 << OBJ_POSITION | (normals > 0) << OBJ_NORMAL});
    table.count = count;
    g_autoptr(GArray) no_indices = g_array_new(false, false, sizeof(uint32_t));
    import_vertices(r->importer, table, &(mesh_recipe){.material = material_with_v_up()},
                    TOPOLOGY_POINTS, no_indices);
    return true;
}

static bool read_statements(obj_reader *r)
{
    while (text_next_line(&r->text))
        if (!read_statement(r))
            return false;
    for (int field = 0; field < CORNER_FIELDS; field++) {
        const obj_field *f = &r->fields[field];
        if (f->greatest_index > f->values->len)
            return index_error(r, f->greatest_index_line, field, f->greatest_index);
    }
    if (r->colors->len)
        pad_colors(r);
    return r->runs->len || import_point_cloud(r);
}

static void obj_reader_clear(obj_reader *r)
{
    mtl_library_clear(&r->library);
    g_string_chunk_free(r->names);
    for (int field = 0; field < CORNER_FIELDS; field++) {
        g_array_unref(r->fields[field].values);
        g_array_unref(r->fields[field].rows);
    }
    g_array_unref(r->colors);
    g_array_unref(r->sizes);
    g_array_unref(r->runs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(obj_reader, obj_reader_clear)

bool read_obj(importer *im, GBytes *file)
{
    g_auto(obj_reader) r = {.text = text_open(im->path, file, im->error),
                            .importer = im,
                            .library = mtl_library_new(im->model->search),
                            .names = g_string_chunk_new(1024),
                            .colors = g_array_new(false, false, sizeof(vec4)),
                            .sizes = g_array_new(false, false, sizeof(uint32_t)),
                            .runs = g_array_new(false, false, sizeof(obj_run)),
                            .run = {.group = "", .material = "", .fields = NO_FORM}};
    for (int field = 0; field < CORNER_FIELDS; field++) {
        r.fields[field].values = g_array_new(false, false, FIELD_FLOATS[field] * sizeof(float));
        r.fields[field].rows = g_array_new(false, false, sizeof(uint32_t));
    }
    const bool read = text_check(&r.text) && read_statements(&r);
    g_bytes_unref(file);
    return read && import_runs(&r);
}
