/* What the parts of the glTF reader share. Each object is read once, when first used. */
#pragma once

#include "sim/model/gltf/document.h"
#include "sim/model/graph.h"

/* Checked to lie within its buffer, which the reader owns. No accessor has a count of 0. */
typedef struct {
    const json_t *json;
    vertex_stream stream;
    uint32_t count;
    uint32_t components; /* 16 for a MAT4, whose stream reads the first column */
} gltf_accessor;

/* The model's meshes that one glTF mesh became. */
typedef struct {
    bool read;
    uint32_t first, count;
} mesh_range;

typedef struct {
    gltf_document *document;
    model *model;
    GBytes *binary_chunk;
    GPtrArray *held_buffers;
    uint64_t expanded_bytes;

    /* By their index in the file. */
    GBytes **buffers;
    gltf_accessor *accessors;
    const picture **images;
    mesh_range *meshes;
    uint32_t *node_slots; /* places in the model's nodes */

    const json_t **slot_nodes; /* by their place in the model */
} gltf_reader;

/* buffer.c */

typedef struct {
    GBytes *buffer;
    uint32_t offset, length, stride;
} gltf_view;

/* The contents of `object.uri`, or NULL; `name` is set to what messages should call them. `hint`
 * ends the message if it cannot be read. */
GBytes *gltf_read_uri(gltf_reader *r, const json_t *object, const char *hint, char **name);

/* The view that `object.bufferView` numbers. Its buffer is NULL after a fault. */
gltf_view gltf_read_view(gltf_reader *r, const json_t *object);

/* accessor.c */

/* The accessor that `object.key` numbers, with `least` to `most` components. NULL if the key is
 * missing, or after a fault. */
const gltf_accessor *gltf_read_accessor(gltf_reader *r, const json_t *object, const char *key,
                                        uint32_t least, uint32_t most);

/* Fails unless the accessor holds packed unsigned integers below `limit`. */
bool gltf_check_indices(gltf_reader *r, const gltf_accessor *indices, uint32_t limit);

/* material.c. Sets `uv_set` to the number of the TEXCOORD that the texture reads. */
material gltf_read_material(gltf_reader *r, const json_t *primitive, uint32_t *uv_set);

/* primitive.c */
mesh_range gltf_read_mesh(gltf_reader *r, gltf_item item);

/* skin.c */
void gltf_read_skins(gltf_reader *r);

/* Readies a mesh for the skin of `node`. False if it has no joints, or after a fault. */
bool gltf_bind_mesh(gltf_reader *r, const json_t *node, model_skin skin, model_mesh *bound);

/* nodes.c */
void gltf_read_nodes(gltf_reader *r);

/* scene.c */
void gltf_read_scene(gltf_reader *r);

/* animations.c */
void gltf_read_animations(gltf_reader *r);
