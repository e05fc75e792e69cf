/* Each primitive of a glTF mesh becomes one of our meshes. */
#include "sim/model/gltf/reader.h"
#include "sim/model/mesh.h"

static void read_attributes(gltf_reader *r, const json_t *attributes, uint32_t uv_set, mesh *m)
{
    g_autofree char *uv_key = g_strdup_printf("TEXCOORD_%u", uv_set);
    const struct {
        const char *key;
        uint32_t least, most;
    } wanted[ATTRIBUTE_COUNT] = {
        [ATTRIBUTE_POSITION] = {"POSITION", 3, 3}, [ATTRIBUTE_COLOR] = {"COLOR_0", 3, 4},
        [ATTRIBUTE_UV] = {uv_key, 2, 2},           [ATTRIBUTE_NORMAL] = {"NORMAL", 3, 3},
        [ATTRIBUTE_JOINTS] = {"JOINTS_0", 4, 4},   [ATTRIBUTE_WEIGHTS] = {"WEIGHTS_0", 4, 4},
    };
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
        const gltf_accessor *a =
            gltf_read_accessor(r, attributes, wanted[i].key, wanted[i].least, wanted[i].most);
        if (!a)
            continue;
        if (i == ATTRIBUTE_POSITION)
            m->vertex_count = a->count;
        if (a->count != m->vertex_count)
            gltf_fail(r->document, attributes, wanted[i].key,
                      "has %u vertices, but POSITION has %u", a->count, m->vertex_count);
        m->streams[i] = a->stream;
        g_bytes_ref(a->stream.buffer);
    }
    if (m->material.texture && !m->streams[ATTRIBUTE_UV].buffer)
        gltf_fail(r->document, attributes, uv_key, "missing, but the material's texture needs it");
    if (m->streams[ATTRIBUTE_JOINTS].buffer)
        gltf_require(r->document, attributes, "WEIGHTS_0");
}

static void read_indices(gltf_reader *r, const json_t *primitive, mesh *m)
{
    const gltf_accessor *a = gltf_read_accessor(r, primitive, "indices", 1, 1);
    if (!a || !gltf_check_indices(r, a, m->vertex_count))
        return;
    m->indices = g_bytes_ref(a->stream.buffer);
    m->index_offset = a->stream.offset;
    m->index_bytes = a->stream.stride;
    m->index_count = a->count;
}

static void read_topology(gltf_document *d, const json_t *primitive, mesh *m)
{
    /* glTF numbers its modes as `topology` does. */
    const uint32_t mode = gltf_integer(d, primitive, "mode", TOPOLOGY_TRIANGLES);
    if (mode > TOPOLOGY_TRIANGLE_FAN)
        gltf_fail(d, primitive, "mode", "%u is not a mode from 0 to %d", mode,
                  TOPOLOGY_TRIANGLE_FAN);
    m->topology = (topology)mode;
    const uint32_t count = mesh_order(m).count;
    if ((mode == TOPOLOGY_TRIANGLES && count % 3) || (mode == TOPOLOGY_LINES && count % 2))
        gltf_fail(d, primitive, NULL, "%u vertices do not make whole %s", count,
                  mode == TOPOLOGY_LINES ? "lines" : "triangles");
}

static void read_primitive(gltf_reader *r, const json_t *primitive, const char *name)
{
    gltf_document *d = r->document;
    gltf_require(d, primitive, "attributes");
    const json_t *attributes = gltf_object(d, primitive, "attributes");
    if (!json_object_get(attributes, "POSITION")) /* glTF says to skip it */
        return;
    uint32_t uv_set = 0;
    mesh m = {.name = g_strdup(name), .material = gltf_read_material(r, primitive, &uv_set)};
    read_attributes(r, attributes, uv_set, &m);
    read_indices(r, primitive, &m);
    read_topology(d, primitive, &m);
    if (gltf_ok(d))
        model_add_mesh(r->model, &m);
    mesh_clear(&m);
}

mesh_range gltf_read_mesh(gltf_reader *r, gltf_item item)
{
    gltf_document *d = r->document;
    if (r->meshes[item.index].read)
        return r->meshes[item.index];
    const char *given = gltf_string(d, item.json, "name");
    g_autofree char *name =
        given && *given ? g_strdup(given) : g_strdup_printf("mesh %u", item.index);
    gltf_require(d, item.json, "primitives");
    const json_t *primitives = gltf_array(d, item.json, "primitives");
    const uint32_t first = r->model->meshes->len;
    for (size_t i = 0; i < json_array_size(primitives) && gltf_ok(d); i++)
        read_primitive(r, gltf_item_at(d, primitives, i).json, name);
    r->meshes[item.index] = (mesh_range){true, first, r->model->meshes->len - first};
    return r->meshes[item.index];
}
