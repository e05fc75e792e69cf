/* A model as the readers build it: a tree of nodes, with meshes and skins placed on them. */
#pragma once

#include "sim/model/animation.h"
#include "sim/util/file_search.h"

enum { NO_NODE = -1, NO_SKIN = -1 };

/* To its parent's space: the matrix if it has one, else translation * rotation * scale. */
typedef struct {
    int32_t parent; /* an earlier node, or NO_NODE */
    bool has_matrix;
    mat4 matrix;
    vec4 properties[NODE_PROPERTIES];
} model_node;

typedef struct {
    mat4 inverse_bind;
    uint32_t node;
} model_joint;

/* A range of the model's joints. */
typedef struct {
    uint32_t first_joint, joint_count;
} model_skin;

/* The box, in the bind pose, around the vertices that one joint moves. */
typedef struct {
    vec3 box[2];
} joint_reach;

typedef struct {
    mesh mesh;
    GArray *reaches; /* a joint_reach up to the last joint that it names; NULL unless skinned */
} model_mesh;

typedef struct {
    uint32_t mesh, node;
    int32_t skin; /* or NO_SKIN */
} placement;

/* Ends the message about a material library or a texture that cannot be read. */
#define NO_MATERIALS_HINT " (--no-materials draws the model in white)"

struct model {
    bool with_materials;
    file_search *search; /* only while it loads */
    GPtrArray *pictures;
    GArray *meshes, *nodes, *joints, *skins, *placements, *animations;
    GPtrArray *animation_names;
    int32_t camera_node; /* or NO_NODE */
    model_camera camera;

    /* The current pose: an entry for each node, joint and placement. */
    mat4 *node_transforms, *joint_transforms;
    mesh_instance *instances;
};

/* Measures the mesh and takes it over. */
model_mesh *model_add_mesh(model *m, mesh *added);
