/* URIs, buffers and buffer views. */
#include <string.h>

#include "sim/model/gltf/reader.h"
#include "sim/util/file.h"

static GBytes *decode_data_uri(const char *uri, GError **error)
{
    const char *comma = strchr(uri, ',');
    if (!comma) {
        input_error(error, NULL, 0, "a data URI needs a comma before its data");
        return NULL;
    }
    GBytes *payload = g_uri_unescape_bytes(comma + 1, -1, NULL, error);
    g_autofree char *media_type = g_ascii_strdown(uri, comma - uri);
    if (!payload || !g_str_has_suffix(media_type, ";base64"))
        return payload;

    size_t length = 0;
    const char *digits = g_bytes_get_data(payload, &length);
    uint8_t *data = g_malloc(length / 4 * 3 + 6);
    int state = 0;
    guint pending = 0;
    size_t size = length ? g_base64_decode_step(digits, length, data, &state, &pending) : 0;
    if (state) /* the padding was left out */
        size += g_base64_decode_step("===", 4 - abs(state), data + size, &state, &pending);
    g_bytes_unref(payload);
    return g_bytes_new_take(data, size);
}

GBytes *gltf_read_uri(gltf_reader *r, const json_t *object, const char *hint, char **name)
{
    gltf_document *d = r->document;
    gltf_require(d, object, "uri");
    const char *uri = gltf_string(d, object, "uri");
    if (!uri || !gltf_ok(d))
        return NULL;
    g_autoptr(GError) cause = NULL;
    GBytes *contents = NULL;
    if (g_strcmp0(g_uri_peek_scheme(uri), "data") == 0) {
        *name = g_strdup("the data URI");
        contents = decode_data_uri(uri, &cause);
    } else {
        /* Some writers do not escape, and leave a name such as "50%.png" as it is. */
        g_autofree char *unescaped = g_uri_unescape_string(uri, NULL);
        *name =
            file_search_exported(r->model->search, d->path, unescaped ? unescaped : uri, &cause);
        contents = *name ? file_read(*name, &cause) : NULL;
    }
    if (!contents)
        gltf_fail(d, object, "uri", "%s%s", cause->message, hint);
    return contents;
}

static GBytes *read_buffer(gltf_reader *r, gltf_item item)
{
    if (r->buffers[item.index])
        return r->buffers[item.index];
    const uint32_t length = gltf_count(r->document, item.json, "byteLength");
    const bool is_chunk = item.index == 0 && r->binary_chunk && !json_object_get(item.json, "uri");
    g_autofree char *name = is_chunk ? g_strdup("the binary chunk") : NULL;
    g_autoptr(GBytes) contents =
        is_chunk ? g_bytes_ref(r->binary_chunk) : gltf_read_uri(r, item.json, "", &name);
    if (!contents)
        return NULL;
    if (g_bytes_get_size(contents) < length) {
        gltf_fail(r->document, item.json, "byteLength", "%s is cut short: %zu of %u bytes", name,
                  g_bytes_get_size(contents), length);
        return NULL;
    }
    r->buffers[item.index] = g_bytes_new_from_bytes(contents, 0, length);
    g_ptr_array_add(r->held_buffers, r->buffers[item.index]);
    return r->buffers[item.index];
}

gltf_view gltf_read_view(gltf_reader *r, const json_t *object)
{
    gltf_document *d = r->document;
    const json_t *json = gltf_required_link(d, object, "bufferView", "bufferViews").json;
    const gltf_item buffer = gltf_required_link(d, json, "buffer", "buffers");
    gltf_view view = {.offset = gltf_integer(d, json, "byteOffset", 0)};
    view.length = gltf_count(d, json, "byteLength");
    view.stride = gltf_integer(d, json, "byteStride", 0);
    view.buffer = gltf_ok(d) ? read_buffer(r, buffer) : NULL;
    const uint64_t end = (uint64_t)view.offset + view.length;
    if (view.buffer && end > g_bytes_get_size(view.buffer))
        gltf_fail(d, json, "byteLength", "the view ends at byte %zu, past the %zu of its buffer",
                  (size_t)end, g_bytes_get_size(view.buffer));
    return gltf_ok(d) ? view : (gltf_view){0};
}
