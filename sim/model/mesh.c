#include "sim/model/mesh.h"

#include <cglm/cglm.h>

#include "pipeline/geometry/vertex_format.h"

vertex_stream stream_of_floats(float *values, size_t count, uint8_t components)
{
    const uint32_t stride = components * (uint32_t)sizeof(float);
    return (vertex_stream){.buffer = g_bytes_new_take(values, count * stride),
                           .stride = stride,
                           .format = {.type = COMPONENT_F32, .components = components}};
}

void stream_read(const vertex_stream *stream, uint32_t i, vec4 out)
{
    const uint8_t *data = g_bytes_get_data(stream->buffer, NULL);
    float *const components[4] = {&out[0], &out[1], &out[2], &out[3]};
    vertex_decode(stream->format, data + stream->offset, stream->stride, &i, 1, components);
}

vertex_order mesh_order(const mesh *m)
{
    if (!m->indices)
        return (vertex_order){.count = m->vertex_count};
    const uint8_t *data = g_bytes_get_data(m->indices, NULL);
    return (vertex_order){data ? data + m->index_offset : NULL, m->index_bytes, m->index_count};
}

void mesh_set_indices(mesh *m, const GArray *indices, uint32_t bytes)
{
    const uint32_t usual_bytes = m->vertex_count <= 1 << 16 ? 2 : 4;
    m->index_bytes = bytes ? bytes : usual_bytes;
    m->index_count = indices->len;
    uint8_t *packed = g_malloc_n(m->index_count, m->index_bytes);
    for (size_t i = 0; i < m->index_count; i++) {
        const uint32_t little_endian = GUINT32_TO_LE(g_array_index(indices, uint32_t, i));
        memcpy(packed + i * m->index_bytes, &little_endian, m->index_bytes);
    }
    m->indices = g_bytes_new_take(packed, (size_t)m->index_count * m->index_bytes);
}

bool mesh_position(const mesh *m, uint32_t vertex, vec3 out)
{
    vec4 position;
    stream_read(&m->streams[ATTRIBUTE_POSITION], vertex, position);
    glm_vec3_divs(position, position[3], out);
    return isfinite(out[0]) && isfinite(out[1]) && isfinite(out[2]);
}

void box_include(vec3 box[2], vec3 point)
{
    glm_vec3_minv(box[0], point, box[0]);
    glm_vec3_maxv(box[1], point, box[1]);
}

/* Only drawn vertices count, since many meshes may share one large stream. */
void mesh_measure(mesh *m)
{
    const vertex_order order = mesh_order(m);
    g_autofree bool *seen = g_new0(bool, m->vertex_count);
    glm_aabb_invalidate(m->bounds);
    for (uint32_t i = 0; i < order.count; i++) {
        const uint32_t vertex = vertex_at(order, i);
        vec3 position;
        if (!seen[vertex] && mesh_position(m, vertex, position))
            box_include(m->bounds, position);
        seen[vertex] = true;
    }
    if (m->bounds[0][0] > m->bounds[1][0])
        memset(m->bounds, 0, sizeof m->bounds);
}

/* Adds the triangle's normal, twice its area long, to each of its vertices' sums. */
static void add_face_normal(const mesh *m, const uint32_t vertices[3], vec3 *sums)
{
    vec3 corners[3];
    for (int i = 0; i < 3; i++)
        if (!mesh_position(m, vertices[i], corners[i]))
            return;
    vec3 normal;
    glm_vec3_sub(corners[1], corners[0], corners[1]);
    glm_vec3_sub(corners[2], corners[0], corners[2]);
    glm_vec3_cross(corners[1], corners[2], normal);
    for (int i = 0; i < 3; i++)
        glm_vec3_add(sums[vertices[i]], normal, sums[vertices[i]]);
}

/* In doubles, because the square of an area soon leaves the range of floats. */
static void normalize_or_face_z(vec3 v)
{
    const double length = sqrt((double)v[0] * v[0] + (double)v[1] * v[1] + (double)v[2] * v[2]);
    for (int i = 0; i < 3; i++)
        v[i] = isnormal(length) ? (float)(v[i] / length) : GLM_ZUP[i];
}

void mesh_add_normals(mesh *m)
{
    if (m->streams[ATTRIBUTE_NORMAL].buffer || m->topology < TOPOLOGY_TRIANGLES)
        return;
    const vertex_order order = mesh_order(m);
    vec3 *normals = g_new0(vec3, m->vertex_count);
    for (uint32_t i = 0; i + 2 < order.count; i += m->topology == TOPOLOGY_TRIANGLES ? 3 : 1) {
        const uint32_t flipped = m->topology == TOPOLOGY_TRIANGLE_STRIP && i % 2;
        const uint32_t vertices[3] = {
            vertex_at(order, m->topology == TOPOLOGY_TRIANGLE_FAN ? 0 : i),
            vertex_at(order, i + 1 + flipped), vertex_at(order, i + 2 - flipped)};
        add_face_normal(m, vertices, normals);
    }
    for (uint32_t i = 0; i < m->vertex_count; i++)
        normalize_or_face_z(normals[i]);
    m->streams[ATTRIBUTE_NORMAL] = stream_of_floats((float *)normals, m->vertex_count, 3);
}

void mesh_clear(mesh *m)
{
    g_clear_pointer(&m->name, g_free);
    g_clear_pointer(&m->indices, g_bytes_unref);
    for (int i = 0; i < ATTRIBUTE_COUNT; i++)
        g_clear_pointer(&m->streams[i].buffer, g_bytes_unref);
}

material material_default(void)
{
    return (material){
        .color = {1, 1, 1, 1},
        .sampler = {.minify = FILTER_LINEAR, .magnify = FILTER_LINEAR, .mip = MIP_LINEAR},
        .uv_transform = {{1, 0, 0}, {0, 1, 0}},
        .alpha_cutoff = 0.5f,
    };
}

material material_with_v_up(void)
{
    material m = material_default();
    m.uv_transform[1][1] = -1;
    m.uv_transform[1][2] = 1;
    return m;
}
