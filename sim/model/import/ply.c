/* Checks a PLY file against its header, and rewrites its vertices and faces as 32-bit binary. */
#include <math.h>
#include <string.h>

#include "sim/model/import/importer.h"
#include "sim/model/import/ply_header.h"

typedef struct {
    text_reader text;
    ply_encoding encoding;
    const ply_element *element; /* where we are, for messages */
    uint32_t record;

    const ply_element *vertex, *face, *edge;
    const ply_property *corners, *corner_uvs; /* of a face */
    const ply_property *edge_ends[2];

    GArray *vertices; /* floats: each single value of each vertex */
    GArray *faces;    /* uint32s: a count, then that many indices */
    GArray *uvs;      /* floats: a pair for each corner */
    uint32_t face_count;
    size_t corner_count;
} ply_reader;

static G_GNUC_PRINTF(2, 3) bool record_error(const ply_reader *r, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return TEXT_FAIL(&r->text, "%.*s %u of %u: %s", SPAN_SHOWN(r->element->name), r->record + 1,
                     r->element->count, cause);
}

static double decode(const uint8_t *bytes, ply_type type, ply_encoding encoding)
{
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } value = {0};
    for (int i = 0; i < type.bytes; i++)
        value.bits = value.bits << 8 | bytes[encoding == PLY_BIG_ENDIAN ? i : type.bytes - 1 - i];
    if (type.kind == PLY_FLOAT)
        return type.bytes == 4 ? value.narrow : value.wide;
    const uint64_t sign = type.kind == PLY_SIGNED ? (UINT64_C(1) << 8 * type.bytes) / 2 : 0;
    return (double)(value.bits ^ sign) - (double)sign;
}

static bool read_value(ply_reader *r, ply_type type, double *out)
{
    span *rest = &r->text.rest;
    if (r->encoding == PLY_TEXT) {
        const span word = text_word(&r->text);
        if (!span_is_empty(word))
            return text_number(&r->text, word, out);
        if (!span_is_empty(*rest))
            return record_error(r, "it has fewer values than the header gives it");
    } else if (rest->end - rest->start >= type.bytes) {
        *out = decode((const uint8_t *)rest->start, type, r->encoding);
        rest->start += type.bytes;
        return true;
    }
    return record_error(r, "the file is cut short");
}

static bool is_whole_below(double value, double limit)
{
    return value >= 0 && value < limit && value == floor(value);
}

static bool is_color(const ply_property *property)
{
    static const char *const names[] = {
        "red", "green", "blue",        "alpha",         "r",
        "g",   "b",     "diffuse_red", "diffuse_green", "diffuse_blue"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (span_is(property->name, names[i]))
            return true;
    return false;
}

static void append_float(GArray *array, double value)
{
    const float narrow = (float)value;
    g_array_append_val(array, narrow);
}

static void start_face(ply_reader *r, uint32_t corners)
{
    g_array_append_val(r->faces, corners);
    r->face_count++;
    r->corner_count += corners;
}

static bool keep_value(ply_reader *r, const ply_property *property, double value)
{
    if (property == r->corners || property == r->edge_ends[0] || property == r->edge_ends[1]) {
        if (!is_whole_below(value, r->vertex->count))
            return record_error(r, "index %.10g is out of range: there are %u vertices", value,
                                r->vertex->count);
        const uint32_t index = (uint32_t)value;
        g_array_append_val(r->faces, index);
    } else if (property == r->corner_uvs) {
        append_float(r->uvs, value);
    } else if (r->element == r->vertex && !property->count_type.bytes) {
        const bool scaled = property->type.kind != PLY_FLOAT && is_color(property);
        append_float(r->vertices,
                     scaled ? value / (property->type.bytes == 2 ? 65535 : 255) : value);
    }
    return true;
}

static bool read_property(ply_reader *r, const ply_property *property)
{
    double count = 1;
    if (property->count_type.bytes && !read_value(r, property->count_type, &count))
        return false;
    if (!is_whole_below(count, UINT32_MAX))
        return record_error(r, "%g is not the length of a list", count);
    if (property == r->corners && count > MAX_POLYGON_CORNERS)
        return record_error(r, "it is past the limit of %d corners", MAX_POLYGON_CORNERS);
    if (property == r->corners && count > 0)
        start_face(r, (uint32_t)count);
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        double value = 0;
        if (!read_value(r, property->type, &value) || !keep_value(r, property, value))
            return false;
    }
    return true;
}

static bool read_record(ply_reader *r)
{
    const GArray *properties = r->element->properties;
    if (r->encoding == PLY_TEXT)
        text_next_line(&r->text);
    if (r->element == r->edge)
        start_face(r, 2);
    for (guint i = 0; i < properties->len; i++)
        if (!read_property(r, &g_array_index(properties, ply_property, i)))
            return false;
    if (r->encoding == PLY_TEXT && !span_is_empty(r->text.line))
        return record_error(r, "it has more values than the header gives it");
    if (r->corner_uvs && r->uvs->len != 2 * r->corner_count)
        return record_error(r, "texcoord needs two numbers for each corner");
    return true;
}

static bool read_records(ply_reader *r, const GArray *elements)
{
    if (r->encoding != PLY_TEXT)
        r->text.line_number = 0;
    for (guint i = 0; i < elements->len; i++) {
        r->element = &g_array_index(elements, ply_element, i);
        for (r->record = 0; r->record < r->element->count && r->element->properties->len;
             r->record++)
            if (!read_record(r))
                return false;
    }
    if (!text_next_line(&r->text))
        return true;
    return input_error(r->text.error, r->text.path,
                       r->encoding == PLY_TEXT ? r->text.line_number : 0,
                       "the file has more data than its header declares");
}

static bool is_single(const ply_property *property)
{
    return property && !property->count_type.bytes;
}

/* Edges are drawn only where there are no faces. */
static bool choose_properties(ply_reader *r, const ply_header *header)
{
    r->vertex = ply_find_element(header, "vertex");
    r->face = ply_find_element(header, "face");
    r->edge = r->face ? NULL : ply_find_element(header, "edge");
    r->corners = ply_find_property(r->face, "vertex_indices");
    if (!r->corners)
        r->corners = ply_find_property(r->face, "vertex_index");
    r->corner_uvs = ply_find_property(r->face, "texcoord");
    r->edge_ends[0] = ply_find_property(r->edge, "vertex1");
    r->edge_ends[1] = ply_find_property(r->edge, "vertex2");

    if (!is_single(ply_find_property(r->vertex, "x")) ||
        !is_single(ply_find_property(r->vertex, "y")))
        return TEXT_FAIL(&r->text, "the header declares no vertices with an x and a y");
    if (r->face && (!r->corners || is_single(r->corners)))
        return TEXT_FAIL(&r->text, "the header gives faces no list called vertex_indices");
    if (r->edge && !(is_single(r->edge_ends[0]) && is_single(r->edge_ends[1])))
        return TEXT_FAIL(&r->text, "the header gives edges no vertex1 and vertex2");
    if (ply_find_element(header, "tristrips"))
        return TEXT_FAIL(&r->text, "the element 'tristrips' is not read; export faces");
    return true;
}

static void write_header(const ply_reader *r, GString *out)
{
    g_string_printf(out, "ply\nformat binary_little_endian 1.0\nelement vertex %zu\n",
                    r->corner_uvs ? r->corner_count : r->vertex->count);
    for (guint i = 0; i < r->vertex->properties->len; i++) {
        const ply_property *property = &g_array_index(r->vertex->properties, ply_property, i);
        g_autofree char *name =
            g_ascii_strdown(property->name.start, property->name.end - property->name.start);
        const size_t prefix = is_color(property) && g_str_has_prefix(name, "diffuse_") ? 8 : 0;
        if (is_single(property))
            g_string_append_printf(out, "property float %.60s\n", name + prefix);
    }
    if (r->corner_uvs)
        g_string_append(out, "property float u\nproperty float v\n");
    if (r->face_count)
        g_string_append_printf(out, "element face %u\nproperty list uint uint vertex_indices\n",
                               r->face_count);
    /* assimp drops a line feed after this line, even one that is the first byte of the data. */
    g_string_append(out, "end_header\r\n");
}

/* assimp keeps one uv for each vertex, which tears seams. So each corner gets its own vertex. */
static void write_corner_vertices(ply_reader *r, GString *out)
{
    const size_t vertex_bytes = r->vertices->len / r->vertex->count * sizeof(float);
    uint32_t corner = 0;
    for (guint at = 0; at < r->faces->len;) {
        for (uint32_t left = g_array_index(r->faces, uint32_t, at++); left; left--) {
            uint32_t *index = &g_array_index(r->faces, uint32_t, at++);
            g_string_append_len(out, r->vertices->data + *index * vertex_bytes,
                                (gssize)vertex_bytes);
            g_string_append_len(out, r->uvs->data + corner * sizeof(float[2]), sizeof(float[2]));
            *index = corner++;
        }
    }
}

static void append_words(GString *out, const GArray *words)
{
    g_string_append_len(out, words->data, (gssize)words->len * 4);
}

bool rewrite_ply(importer *im, GBytes *file, plain_file *out)
{
    g_autoptr(GArray) vertices = g_array_new(false, false, sizeof(float));
    g_autoptr(GArray) faces = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) uvs = g_array_new(false, false, sizeof(float));
    ply_reader r = {text_open(im->path, file, im->error), .vertices = vertices, .faces = faces,
                    .uvs = uvs};
    g_auto(ply_header) header = {0};
    if (!ply_header_read(&r.text, &header) || !choose_properties(&r, &header))
        return false;
    r.encoding = header.encoding;
    if (!read_records(&r, header.elements))
        return false;
    if (r.face && !r.face_count)
        return true;

    write_header(&r, out->contents);
    if (r.corner_uvs)
        write_corner_vertices(&r, out->contents);
    else
        append_words(out->contents, vertices);
    append_words(out->contents, faces);
    out->recipe.join_vertices = r.corner_uvs != NULL;

    material *m = &out->recipe.material;
    if (!header.texture || !im->model->with_materials)
        return true;
    m->texture = import_texture(im, im->path, header.texture_line, header.texture);
    return m->texture != NULL;
}
