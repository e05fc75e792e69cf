/* Accessors, which stay in their buffers unless they are sparse or have no view. */
#include "sim/model/gltf/reader.h"
#include "sim/model/mesh.h"

/* Such accessors take memory that the file's size does not bound. */
enum { MAX_EXPANDED_MEGABYTES = 256 };

static component_type read_component_type(gltf_document *d, const json_t *object)
{
    static const uint32_t codes[] = {
        [COMPONENT_F32] = 5126, [COMPONENT_U8] = 5121,  [COMPONENT_I8] = 5120,
        [COMPONENT_U16] = 5123, [COMPONENT_I16] = 5122, [COMPONENT_U32] = 5125,
        [COMPONENT_I32] = 0,
    };
    gltf_require(d, object, "componentType");
    return (component_type)gltf_code(d, object, "componentType", codes);
}

static uint32_t element_bytes(const gltf_accessor *a)
{
    return a->components * component_bytes(a->stream.format.type);
}

static const uint8_t *first_element(const gltf_accessor *a)
{
    return (const uint8_t *)g_bytes_get_data(a->stream.buffer, NULL) + a->stream.offset;
}

/* Points the accessor's stream into the view that its JSON names. */
static bool locate(gltf_reader *r, gltf_accessor *a)
{
    gltf_document *d = r->document;
    const gltf_view view = gltf_read_view(r, a->json);
    const uint32_t offset = gltf_integer(d, a->json, "byteOffset", 0);
    const uint32_t stride = view.stride ? view.stride : element_bytes(a);
    const uint64_t end = offset + (uint64_t)(a->count - 1) * stride + element_bytes(a);
    if (stride < element_bytes(a))
        return gltf_fail(d, a->json, "bufferView",
                         "a stride of %u is less than an element's %u bytes", stride,
                         element_bytes(a));
    if (end > view.length)
        return gltf_fail(d, a->json, "count",
                         "%u elements end at byte %zu, past the %u of their buffer view", a->count,
                         (size_t)end, view.length);
    a->stream.buffer = view.buffer;
    a->stream.offset = view.offset + offset;
    a->stream.stride = stride;
    return gltf_ok(d);
}

bool gltf_check_indices(gltf_reader *r, const gltf_accessor *indices, uint32_t limit)
{
    const component_type type = indices->stream.format.type;
    if (type != COMPONENT_U8 && type != COMPONENT_U16 && type != COMPONENT_U32)
        return gltf_fail(r->document, indices->json, "componentType",
                         "indices must be unsigned integers");
    if (indices->stream.stride != component_bytes(type))
        return gltf_fail(r->document, indices->json, "bufferView", "indices cannot have a stride");
    const uint8_t *data = first_element(indices);
    for (uint32_t i = 0; i < indices->count; i++) {
        const uint32_t index = packed_index(data, indices->stream.stride, i);
        if (index >= limit)
            return gltf_fail(r->document, indices->json, NULL,
                             "index %u, at position %u, is out of range: there are %u elements",
                             index, i, limit);
    }
    return true;
}

/* Moves the elements, or zeros if there are none, to a packed buffer of their own. */
static uint8_t *expand(gltf_reader *r, gltf_accessor *a)
{
    const size_t bytes = element_bytes(a);
    r->expanded_bytes += a->count * bytes;
    if (r->expanded_bytes > (uint64_t)MAX_EXPANDED_MEGABYTES << 20) {
        gltf_fail(r->document, a->json, "count",
                  "accessors that are sparse or have no view are past the limit of %d MB",
                  MAX_EXPANDED_MEGABYTES);
        return NULL;
    }
    uint8_t *data = g_malloc0(a->count * bytes);
    for (size_t i = 0; a->stream.buffer && i < a->count; i++)
        memcpy(data + i * bytes, first_element(a) + i * a->stream.stride, bytes);
    a->stream.buffer = g_bytes_new_take(data, a->count * bytes);
    a->stream.offset = 0;
    a->stream.stride = (uint32_t)bytes;
    g_ptr_array_add(r->held_buffers, a->stream.buffer);
    return data;
}

static void apply_sparse(gltf_reader *r, const json_t *sparse, const gltf_accessor *a,
                         uint8_t *data)
{
    gltf_document *d = r->document;
    gltf_require(d, sparse, "indices");
    gltf_require(d, sparse, "values");
    gltf_accessor values = *a;
    values.json = gltf_object(d, sparse, "values");
    values.count = gltf_count(d, sparse, "count");
    gltf_accessor indices = {gltf_object(d, sparse, "indices"), .count = values.count,
                             .components = 1};
    indices.stream.format.type = read_component_type(d, indices.json);
    if (!locate(r, &values) || !locate(r, &indices) || !gltf_check_indices(r, &indices, a->count))
        return;
    for (size_t i = 0; i < values.count; i++) {
        const size_t index = packed_index(first_element(&indices), indices.stream.stride, i);
        memcpy(data + index * a->stream.stride, first_element(&values) + i * values.stream.stride,
               element_bytes(a));
    }
}

static gltf_accessor parse_accessor(gltf_reader *r, const json_t *json)
{
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", NULL};
    static const uint32_t components[] = {1, 2, 3, 4, 16};
    gltf_document *d = r->document;
    gltf_require(d, json, "type");
    gltf_accessor a = {json, .count = gltf_count(d, json, "count")};
    a.components = components[gltf_word(d, json, "type", types)];
    a.stream.format.type = read_component_type(d, json);
    a.stream.format.components = MIN(a.components, 4);
    a.stream.format.normalized = gltf_flag(d, json, "normalized");

    const json_t *sparse = gltf_object(d, json, "sparse");
    if (json_object_get(json, "bufferView"))
        locate(r, &a);
    uint8_t *data = gltf_ok(d) && (sparse || !a.stream.buffer) ? expand(r, &a) : NULL;
    if (data && sparse)
        apply_sparse(r, sparse, &a, data);
    return a;
}

const gltf_accessor *gltf_read_accessor(gltf_reader *r, const json_t *object, const char *key,
                                        uint32_t least, uint32_t most)
{
    const gltf_item item = gltf_link(r->document, object, key, "accessors");
    if (!item.json)
        return NULL;
    gltf_accessor *a = &r->accessors[item.index];
    if (!a->json)
        *a = parse_accessor(r, item.json);
    if (a->components < least || a->components > most)
        gltf_fail(r->document, object, key, "accessors[%u] has %u components, not %u", item.index,
                  a->components, CLAMP(a->components, least, most));
    return gltf_ok(r->document) ? a : NULL;
}
