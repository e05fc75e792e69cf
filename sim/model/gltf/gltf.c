#include "sim/model/gltf/gltf.h"

#include "sim/model/gltf/reader.h"
#include "sim/model/mesh.h"
#include "sim/util/file.h"

enum { GLB_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };

static bool is_glb(GBytes *file)
{
    return g_bytes_get_size(file) >= 4 && memcmp(g_bytes_get_data(file, NULL), "glTF", 4) == 0;
}

bool gltf_recognizes(const char *path, GBytes *file)
{
    g_autofree char *extension = file_extension(path);
    return is_glb(file) || g_str_equal(extension, "gltf") || g_str_equal(extension, "glb");
}

static bool split_glb(gltf_document *d, GBytes *file, GBytes **json, GBytes **binary)
{
    size_t size = 0;
    const uint8_t *data = g_bytes_get_data(file, &size);
    if (size < GLB_HEADER_BYTES)
        return gltf_fail(d, NULL, NULL, "the file is cut short in its header");
    const uint32_t version = packed_index(data, 4, 1);
    const size_t length = packed_index(data, 4, 2);
    if (version != 2)
        return gltf_fail(d, NULL, NULL, "this is GLB version %u; only version 2 is read", version);
    if (length > size)
        return gltf_fail(d, NULL, NULL, "the file is cut short: %zu of %zu bytes", size, length);

    for (size_t at = GLB_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= length;) {
        const size_t chunk_length = packed_index(data + at, 4, 0);
        const uint8_t *type = data + at + 4;
        at += CHUNK_HEADER_BYTES;
        if (chunk_length > length - at)
            return gltf_fail(d, NULL, NULL, "a chunk of %zu bytes runs past the end of the file",
                             chunk_length);
        if (!*json && memcmp(type, "JSON", 4) == 0)
            *json = g_bytes_new_from_bytes(file, at, chunk_length);
        if (!*binary && memcmp(type, "BIN", 4) == 0)
            *binary = g_bytes_new_from_bytes(file, at, chunk_length);
        at += chunk_length;
    }
    return *json || gltf_fail(d, NULL, NULL, "the file has no JSON chunk");
}

static bool parse_json(gltf_document *d, GBytes *json)
{
    size_t length = 0;
    const char *text = file_text(json, &length);
    while (length && !text[length - 1]) /* some writers pad a chunk with NULs, not spaces */
        length--;
    if (!file_check_text(d->path, text, length, &d->fault))
        return false;
    json_error_t cause;
    d->root = json_loadb(text, length, JSON_DECODE_INT_AS_REAL, &cause);
    if (d->root)
        return true;
    if (json_error_code(&cause) == json_error_stack_overflow)
        return input_error(&d->fault, d->path, (size_t)cause.line,
                           "the nesting is past the limit of %d levels", JSON_PARSER_MAX_DEPTH);
    const bool cut = json_error_code(&cause) == json_error_premature_end_of_input;
    return input_error(&d->fault, d->path, (size_t)MAX(cause.line, 0), "%s: %s",
                       cut ? "the file is cut short" : "bad JSON", cause.text);
}

static bool check_version_and_extensions(gltf_document *d)
{
    static const char *const supported[] = {"KHR_materials_pbrSpecularGlossiness",
                                            "KHR_materials_unlit", "KHR_mesh_quantization",
                                            "KHR_texture_transform", NULL};
    gltf_require(d, d->root, "asset");
    const json_t *asset = gltf_object(d, d->root, "asset");
    gltf_require(d, asset, "version");
    if (json_number_value(json_object_get(asset, "version")) == 1) /* as its first writers put it */
        gltf_fail(d, asset, "version", "this is glTF 1; only version 2 is read");
    const char *version = gltf_string(d, asset, "version");
    if (version && g_ascii_strtoull(version, NULL, 10) != 2)
        gltf_fail(d, asset, "version", "this is glTF %s; only version 2 is read", version);

    const json_t *required = gltf_array(d, d->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (!name)
            gltf_fail(d, required, NULL, "item %zu is not a string", i);
        else if (!g_strv_contains(supported, name))
            gltf_fail(d, required, NULL, "%s is not supported; export the model without it", name);
    }
    return gltf_ok(d);
}

static size_t list_size(gltf_document *d, const char *list)
{
    return json_array_size(gltf_array(d, d->root, list));
}

static void read_document(model *m, gltf_document *d, GBytes *binary_chunk)
{
    g_autoptr(GPtrArray) held = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autofree GBytes **buffers = g_new0(GBytes *, list_size(d, "buffers"));
    g_autofree gltf_accessor *accessors = g_new0(gltf_accessor, list_size(d, "accessors"));
    g_autofree const picture **images = g_new0(const picture *, list_size(d, "images"));
    g_autofree mesh_range *meshes = g_new0(mesh_range, list_size(d, "meshes"));
    g_autofree uint32_t *node_slots = g_new0(uint32_t, list_size(d, "nodes"));
    g_autofree const json_t **slot_nodes = g_new0(const json_t *, list_size(d, "nodes"));
    gltf_reader r = {.document = d,
                     .model = m,
                     .binary_chunk = binary_chunk,
                     .held_buffers = held,
                     .buffers = buffers,
                     .accessors = accessors,
                     .images = images,
                     .meshes = meshes,
                     .node_slots = node_slots,
                     .slot_nodes = slot_nodes};
    void (*const steps[])(gltf_reader *) = {gltf_read_nodes, gltf_read_skins, gltf_read_scene,
                                            gltf_read_animations};
    for (size_t i = 0; i < G_N_ELEMENTS(steps) && gltf_ok(d); i++)
        steps[i](&r);
}

bool gltf_read(model *m, const char *path, GBytes *file, GError **error)
{
    gltf_document d = {.path = path};
    g_autoptr(GBytes) json = NULL;
    g_autoptr(GBytes) binary_chunk = NULL;
    if (is_glb(file))
        split_glb(&d, file, &json, &binary_chunk);
    else
        json = g_bytes_ref(file);
    if (gltf_ok(&d) && parse_json(&d, json) && check_version_and_extensions(&d))
        read_document(m, &d, binary_chunk);
    json_decref(d.root);
    if (gltf_ok(&d))
        return true;
    g_propagate_error(error, d.fault);
    return false;
}
