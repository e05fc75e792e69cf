#include "tests/model/harness.h"

#include <math.h>
#include <png.h>

#include "sim/model/graph.h"

/* The glTF being built. */
static GString *buffer, *views, *accessors;
static unsigned accessor_count;

void enter_model_scratch(void)
{
    scratch_enter();
    buffer = g_string_new(NULL);
    views = g_string_new(NULL);
    accessors = g_string_new(NULL);
}

static void *kept(void *block)
{
    return scratch_keep(block, g_free);
}

const char *replaced(const char *text, const char *from, const char *to)
{
    GString *result = g_string_new(text);
    cr_assert(g_string_replace(result, from, to, 0), "no '%s' in %s", from, text);
    return kept(g_string_free(result, false));
}

GBytes *small_png(uint8_t red)
{
    const uint8_t pixels[] = {red, 255, 255, 255, 255, 255, 255, 255};
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = 2, .height = 1, .format = PNG_FORMAT_RGBA};
    uint8_t file[256];
    png_alloc_size_t size = sizeof file;
    cr_assert(png_image_write_to_memory(&image, file, &size, false, pixels, 0, NULL));
    return scratch_keep(g_bytes_new(file, size), (GDestroyNotify)g_bytes_unref);
}

const char *write_png(const char *path, uint8_t red)
{
    GBytes *png = small_png(red);
    return scratch_write(path, g_bytes_get_data(png, NULL), g_bytes_get_size(png));
}

static model *load_and_fill(const char *path, GError **error)
{
    g_autoptr(model) m = model_load(path, true, error);
    for (guint i = 0; m && i < m->pictures->len; i++)
        if (!picture_fill(m->pictures->pdata[i], error))
            return NULL;
    return g_steal_pointer(&m);
}

model *load(const char *path)
{
    GError *error = NULL;
    model *m = load_and_fill(path, &error);
    cr_assert(m, "%s", error->message);
    return scratch_keep(m, (GDestroyNotify)model_free);
}

model_pose load_pose(const char *path)
{
    return model_pose_at(load(path), -1, 0);
}

const mesh *load_mesh(const char *path)
{
    const model_pose pose = load_pose(path);
    cr_assert_eq(pose.instance_count, 1);
    return pose.instances[0].mesh;
}

const char *load_error(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(model) m = load_and_fill(path, &error);
    cr_assert(m ? !error : error && error->domain == INPUT_ERROR);
    return m ? NULL : scratch_format("%s", error->message);
}

void expect_refusal(const char *path, const char *part)
{
    const char *message = load_error(path);
    cr_expect(message && strstr(message, part), "expected \"%s\", got \"%s\"", part,
              message ? message : "no error");
}

void expect_floats_at(int line, const float *actual, const float *expected, size_t count)
{
    for (size_t i = 0; i < count; i++)
        cr_expect(fabsf(actual[i] - expected[i]) < 1e-5f, "line %d: value %zu is %g, not %g", line,
                  i, actual[i], expected[i]);
}

const float *drawn(const mesh *m, attribute_name attribute, uint32_t i)
{
    cr_assert(m->streams[attribute].buffer && i < mesh_order(m).count);
    float *value = kept(g_new(vec4, 1));
    stream_read(&m->streams[attribute], vertex_at(mesh_order(m), i), value);
    return value;
}

void expect_same_drawing(const mesh *a, const mesh *b, const char *what)
{
    cr_assert(a->topology == b->topology && mesh_order(a).count == mesh_order(b).count, "%s", what);
    for (int attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        cr_assert_eq(!a->streams[attribute].buffer, !b->streams[attribute].buffer, "%s", what);
        for (uint32_t i = 0; a->streams[attribute].buffer && i < mesh_order(a).count; i++)
            expect_floats_at(__LINE__, drawn(a, attribute, i), drawn(b, attribute, i), 4);
    }
}

void add_accessor(const char *type, int code, size_t count, const void *data, size_t size)
{
    const char *comma = accessor_count ? ", " : "";
    g_string_append_printf(views, "%s{'buffer': 0, 'byteOffset': %zu, 'byteLength': %zu}", comma,
                           buffer->len, size);
    g_string_append_printf(accessors,
                           "%s{'bufferView': %u, 'type': '%s', 'componentType': %d, 'count': %zu}",
                           comma, accessor_count++, type, code, count);
    g_string_append_len(buffer, data, (gssize)size);
    while (buffer->len % 4)
        g_string_append_c(buffer, 0);
}

const char *gltf_with(const char *members)
{
    return scratch_format("{'asset': {'version': '2.0'},\n"
                          "'buffers': [{'uri': 'data.bin', 'byteLength': %zu}],\n"
                          "'bufferViews': [%s],\n'accessors': [%s],\n%s}",
                          buffer->len, views->str, accessors->str, members);
}

static const char *double_quoted(const char *json)
{
    return g_strdelimit(kept(g_strdup(json)), "'", '"');
}

const char *write_gltf(const char *json)
{
    scratch_write("data.bin", buffer->str, buffer->len);
    return scratch_write_text("model.gltf", double_quoted(json));
}

const char *write_glb(const char *json)
{
    const char *text = double_quoted(replaced(json, "'uri': 'data.bin', ", ""));
    const uint32_t text_length = ((uint32_t)strlen(text) + 3) & ~3U;
    const uint32_t header[] = {0x46546C67, 2, 28 + text_length + buffer->len, text_length,
                               0x4E4F534A};
    const uint32_t chunk_header[] = {buffer->len, 0x004E4942};
    g_autoptr(GString) file = g_string_new_len((const char *)header, sizeof header);
    g_string_append_printf(file, "%-*s", text_length, text);
    g_string_append_len(file, (const char *)chunk_header, sizeof chunk_header);
    g_string_append_len(file, buffer->str, (gssize)buffer->len);
    return scratch_write("model.glb", file->str, file->len);
}

void expect_gltf_faults(const char *json, const fault *faults, size_t count)
{
    load(write_gltf(json));
    for (const fault *f = faults; f < faults + count; f++)
        expect_refusal(write_gltf(replaced(json, f->from, f->to)), f->message);
}

void expect_text_faults(const char *path, const char *text, const fault *faults, size_t count)
{
    load(scratch_write_text(path, text));
    for (const fault *f = faults; f < faults + count; f++)
        expect_refusal(scratch_write_text(path, replaced(text, f->from, f->to)), f->message);
}
