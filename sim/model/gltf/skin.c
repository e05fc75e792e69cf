/* Skins, and the checks and bounds that let the shader cores do the skinning. */
#include <cglm/cglm.h>

#include "sim/model/gltf/reader.h"
#include "sim/model/mesh.h"

static void read_matrix(const gltf_accessor *a, uint32_t i, mat4 out)
{
    vertex_stream column = a->stream;
    for (int c = 0; c < 4; c++) {
        stream_read(&column, i, out[c]);
        column.offset += 4 * component_bytes(column.format.type);
    }
}

static void read_skin(gltf_reader *r, const json_t *json)
{
    gltf_document *d = r->document;
    gltf_require(d, json, "joints");
    const json_t *nodes = gltf_array(d, json, "joints");
    const model_skin skin = {r->model->joints->len, (uint32_t)json_array_size(nodes)};
    g_array_append_val(r->model->skins, skin);
    const gltf_accessor *binds = gltf_read_accessor(r, json, "inverseBindMatrices", 16, 16);
    if (binds && binds->count < skin.joint_count)
        gltf_fail(d, json, "inverseBindMatrices", "has %u matrices for %u joints", binds->count,
                  skin.joint_count);
    for (uint32_t i = 0; i < skin.joint_count; i++) {
        const gltf_item node = gltf_link_at(d, nodes, i, "nodes");
        if (!node.json)
            return;
        model_joint joint = {GLM_MAT4_IDENTITY_INIT, r->node_slots[node.index]};
        if (binds)
            read_matrix(binds, i, joint.inverse_bind);
        g_array_append_val(r->model->joints, joint);
    }
}

void gltf_read_skins(gltf_reader *r)
{
    gltf_document *d = r->document;
    const json_t *skins = gltf_array(d, d->root, "skins");
    for (size_t i = 0; i < json_array_size(skins) && gltf_ok(d); i++)
        read_skin(r, gltf_item_at(d, skins, i).json);
}

/* Weights miss a sum of 1 where a writer was careless, or gave a vertex more than four joints.
 * Only then do rescaled floats replace the file's stream. False if a weight is out of range. */
static bool normalize_weights(mesh *m)
{
    vertex_stream *stream = &m->streams[ATTRIBUTE_WEIGHTS];
    g_autofree vec4 *weights = g_new(vec4, m->vertex_count);
    bool sound = true;
    for (uint32_t i = 0; i < m->vertex_count; i++) {
        stream_read(stream, i, weights[i]);
        const float sum = glm_vec4_hadd(weights[i]);
        if (!isfinite(sum) || glm_vec4_min(weights[i]) < 0)
            return false;
        sound &= fabsf(sum - 1) < 1e-4f;
        if (sum > 0)
            glm_vec4_divs(weights[i], sum, weights[i]);
        else
            weights[i][0] = 1;
    }
    if (!sound) {
        g_bytes_unref(stream->buffer);
        *stream = stream_of_floats((float *)g_steal_pointer(&weights), m->vertex_count, 4);
    }
    return true;
}

static GArray *measure_reaches(const mesh *m)
{
    GArray *reaches = g_array_new(false, false, sizeof(joint_reach));
    joint_reach empty;
    glm_aabb_invalidate(empty.box);
    for (uint32_t vertex = 0; vertex < m->vertex_count; vertex++) {
        vec4 joints, weights;
        vec3 position;
        stream_read(&m->streams[ATTRIBUTE_JOINTS], vertex, joints);
        stream_read(&m->streams[ATTRIBUTE_WEIGHTS], vertex, weights);
        const bool finite = mesh_position(m, vertex, position);
        while (reaches->len <= (guint)glm_vec4_max(joints))
            g_array_append_val(reaches, empty);
        for (int i = 0; i < 4; i++)
            if (finite && weights[i] > 0)
                box_include(g_array_index(reaches, joint_reach, (guint)joints[i]).box, position);
    }
    return reaches;
}

bool gltf_bind_mesh(gltf_reader *r, const json_t *node, model_skin skin, model_mesh *bound)
{
    mesh *m = &bound->mesh;
    const vertex_format format = m->streams[ATTRIBUTE_JOINTS].format;
    if (!m->streams[ATTRIBUTE_JOINTS].buffer)
        return false;
    if (format.normalized || (format.type != COMPONENT_U8 && format.type != COMPONENT_U16))
        return gltf_fail(r->document, node, "mesh", "JOINTS_0 must be unsigned bytes or shorts");
    if (!bound->reaches) {
        if (!normalize_weights(m))
            return gltf_fail(r->document, node, "mesh", "a weight is negative or not finite");
        bound->reaches = measure_reaches(m);
    }
    if (bound->reaches->len > skin.joint_count)
        return gltf_fail(r->document, node, "skin", "has %u joints, but '%s' uses joint %u",
                         skin.joint_count, m->name, bound->reaches->len - 1);
    return true;
}
