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

/* The usual three floats skip the general decoder, which is most of the time to load a GLB. */
static inline bool position_in(const vertex_stream *stream, const uint8_t *first, uint32_t vertex,
                               vec3 out)
{
    if (stream->format.type == COMPONENT_F32 && stream->format.components == 3) {
        memcpy(out, first + (size_t)vertex * stream->stride, sizeof(vec3));
    } else {
        vec4 position;
        stream_read(stream, vertex, position);
        glm_vec3_divs(position, position[3], out);
    }
    return isfinite(out[0]) && isfinite(out[1]) && isfinite(out[2]);
}

static const uint8_t *first_position(const mesh *m)
{
    const vertex_stream *stream = &m->streams[ATTRIBUTE_POSITION];
    return (const uint8_t *)g_bytes_get_data(stream->buffer, NULL) + stream->offset;
}

bool mesh_position(const mesh *m, uint32_t vertex, vec3 out)
{
    return position_in(&m->streams[ATTRIBUTE_POSITION], first_position(m), vertex, out);
}

void box_include(vec3 box[2], vec3 point)
{
    glm_vec3_minv(box[0], point, box[0]);
    glm_vec3_maxv(box[1], point, box[1]);
}

/* The count of vertices from the least that is drawn to the greatest. */
static uint32_t drawn_range(vertex_order order, uint32_t *first)
{
    uint32_t least = order.count ? UINT32_MAX : 0, greatest = 0;
    for (uint32_t i = 0; i < order.count; i++) {
        least = MIN(least, vertex_at(order, i));
        greatest = MAX(greatest, vertex_at(order, i));
    }
    *first = least;
    return greatest - least + 1;
}

/* Only drawn vertices count, since many meshes may share one large stream. */
void mesh_measure(mesh *m)
{
    const vertex_order order = mesh_order(m);
    const uint8_t *positions = first_position(m);
    uint32_t first = 0;
    g_autofree bool *seen = g_malloc0(drawn_range(order, &first));
    vec3 box[2];
    glm_aabb_invalidate(box);
    for (uint32_t i = 0; i < order.count; i++) {
        const uint32_t vertex = vertex_at(order, i);
        vec3 position;
        if (!seen[vertex - first] &&
            position_in(&m->streams[ATTRIBUTE_POSITION], positions, vertex, position))
            box_include(box, position);
        seen[vertex - first] = true;
    }
    if (box[0][0] > box[1][0])
        memset(box, 0, sizeof box);
    memcpy(m->bounds, box, sizeof box);
}

/* Adds the triangle's normal, twice its area long, to each of its vertices' sums. */
static void add_face_normal(const mesh *m, const uint8_t *positions, const uint32_t vertices[3],
                            vec3 *sums)
{
    vec3 corners[3];
    for (int i = 0; i < 3; i++)
        if (!position_in(&m->streams[ATTRIBUTE_POSITION], positions, vertices[i], corners[i]))
            return;
    vec3 normal;
    glm_vec3_sub(corners[1], corners[0], corners[1]);
    glm_vec3_sub(corners[2], corners[0], corners[2]);
    glm_vec3_cross(corners[1], corners[2], normal);
    for (int i = 0; i < 3; i++) {
        float *sum = sums[vertices[i] - m->first_normal];
        glm_vec3_add(sum, normal, sum);
    }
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
    const uint8_t *positions = first_position(m);
    const uint32_t count = drawn_range(order, &m->first_normal);
    vec3 *normals = g_new0(vec3, count);
    for (uint32_t i = 0; i + 2 < order.count; i += m->topology == TOPOLOGY_TRIANGLES ? 3 : 1) {
        const uint32_t flipped = m->topology == TOPOLOGY_TRIANGLE_STRIP && i % 2;
        const uint32_t vertices[3] = {
            vertex_at(order, m->topology == TOPOLOGY_TRIANGLE_FAN ? 0 : i),
            vertex_at(order, i + 1 + flipped), vertex_at(order, i + 2 - flipped)};
        add_face_normal(m, positions, vertices, normals);
    }
    for (uint32_t i = 0; i < count; i++)
        normalize_or_face_z(normals[i]);
    m->streams[ATTRIBUTE_NORMAL] = stream_of_floats((float *)normals, count, 3);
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
