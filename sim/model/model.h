/* A model in memory: meshes in their file's own vertex formats, materials, and a pose over time. */
#pragma once

#include <cglm/types.h>

#include "pipeline/command/state.h"
#include "sim/model/picture.h"

typedef enum {
    ATTRIBUTE_POSITION,
    ATTRIBUTE_COLOR,
    ATTRIBUTE_UV,
    ATTRIBUTE_NORMAL,
    ATTRIBUTE_JOINTS,
    ATTRIBUTE_WEIGHTS,
    ATTRIBUTE_COUNT,
} attribute_name;

typedef struct {
    GBytes *buffer; /* NULL if the mesh lacks it; streams may share one */
    uint32_t offset, stride;
    vertex_format format;
} vertex_stream;

typedef enum { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND } alpha_mode;

typedef struct {
    float color[4];
    const picture *texture; /* may be NULL; materials may share one */
    sampler_state sampler;
    /* (u, v, 1) times these rows gives texture coordinates with v = 0 at the picture's top row. */
    float uv_transform[2][3];
    alpha_mode alpha_mode;
    float alpha_cutoff;
    bool double_sided, unlit;
} material;

/* Every index is below vertex_count, and every stream from the file holds that many. */
typedef struct {
    char *name;
    topology topology;
    uint32_t vertex_count;
    vertex_stream streams[ATTRIBUTE_COUNT];
    GBytes *indices; /* NULL: the vertices in order */
    uint32_t index_offset, index_bytes, index_count;
    uint32_t first_normal; /* the vertex with which computed normals begin */
    material material;
    vec3 bounds[2]; /* the least and greatest finite position, before skinning */
} mesh;

/* One mesh as a pose places it. */
typedef struct {
    const mesh *mesh;
    mat4 transform;     /* to model space; the identity for a skinned mesh */
    const mat4 *joints; /* bind pose to model space; NULL without a skin */
    uint32_t joint_count;
    vec3 bounds[2]; /* hold the posed mesh, in model space */
} mesh_instance;

typedef struct {
    mat4 transform; /* to model space; the camera looks along its -z */
    bool orthographic;
    float fovy;        /* radians */
    float half_height; /* orthographic */
    float near, far;   /* far may be infinite */
} model_camera;

/* Valid until the model is posed again. */
typedef struct {
    const mesh_instance *instances;
    size_t instance_count;
    const model_camera *camera; /* the file's first, or NULL */
} model_pose;

/* In one frame of a model or a scene. */
enum { MAX_DRAWS = 1000000 };

typedef struct model model;

/* Reads glTF, GLB and OBJ itself, and other formats through assimp. Without materials, every mesh
 * is white, and neither material libraries nor images are opened. Textures are left for
 * picture_fill. */
model *model_load(const char *path, bool with_materials, GError **error);
void model_free(model *m);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(model, model_free)

/* The instances in each of its poses. */
size_t model_draw_count(const model *m);

/* Names of the animations, ending in NULL. One without a name is called by its number. */
const char *const *model_animation_names(const model *m);

/* The pose `seconds` into an animation, which loops. A negative index gives the rest pose. */
model_pose model_pose_at(model *m, int animation_index, double seconds);

/* Sets `bounds` from the vertices that are drawn, each divided by its w; to zeros if none is
 * finite. */
void mesh_measure(mesh *m);

/* Gives a triangle mesh that has no normals smooth, area-weighted ones. They cover only the range
 * of vertices that it draws, since thousands of meshes may share one stream of positions. */
void mesh_add_normals(mesh *m);

/* Releases the name and the buffers. */
void mesh_clear(mesh *m);
