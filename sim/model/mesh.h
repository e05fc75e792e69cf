/* Reading a mesh's data on the host, to check and measure it. */
#pragma once

#include <string.h>

#include "sim/model/model.h"

/* Packed floats. The stream takes over `values`. */
vertex_stream stream_of_floats(float *values, size_t count, uint8_t components);

/* Element i as a shader would see it. */
void stream_read(const vertex_stream *stream, uint32_t i, vec4 out);

/* Element i of packed unsigned integers of 1, 2 or 4 bytes. */
static inline uint32_t packed_index(const uint8_t *data, uint32_t bytes, size_t i)
{
    uint16_t narrow;
    uint32_t wide;
    if (bytes == 1)
        return data[i];
    if (bytes == 2) {
        memcpy(&narrow, data + i * 2, 2);
        return narrow;
    }
    memcpy(&wide, data + i * 4, 4);
    return wide;
}

/* The vertices of a mesh in the order that they are drawn, with or without indices. */
typedef struct {
    const uint8_t *indices;
    uint32_t index_bytes, count;
} vertex_order;

vertex_order mesh_order(const mesh *m);

static inline uint32_t vertex_at(vertex_order order, uint32_t i)
{
    return order.indices ? packed_index(order.indices, order.index_bytes, i) : i;
}

/* Copies an array of uint32_t into indices of 1, 2 or 4 bytes; with 0, of 2 if those suffice. */
void mesh_set_indices(mesh *m, const GArray *indices, uint32_t bytes);

/* False if the vertex lies at no finite place. */
bool mesh_position(const mesh *m, uint32_t vertex, vec3 out);

/* Grows a box, which starts out as glm_aabb_invalidate leaves it. */
void box_include(vec3 box[2], vec3 point);

/* White, opaque and one-sided, with repeating trilinear sampling and v = 0 at the top. */
material material_default(void);

/* The same, but with v = 0 at the picture's bottom row. */
material material_with_v_up(void);
