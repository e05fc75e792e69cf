/* Where a model's meshes, joints and camera are at one moment. */
#include <cglm/cglm.h>

#include "sim/model/graph.h"

static void animate(model_node *nodes, const animation *a, double seconds)
{
    const double looped = a->duration > 0 ? fmod(seconds, a->duration) : 0;
    const double time = looped < 0 ? looped + a->duration : looped;
    for (guint i = 0; i < a->channels->len; i++) {
        const animation_channel *channel = &g_array_index(a->channels, animation_channel, i);
        animation_sample(channel, time, nodes[channel->node].properties[channel->property]);
    }
}

static void local_transform(model_node *node, mat4 out)
{
    if (node->has_matrix) {
        glm_mat4_copy(node->matrix, out);
        return;
    }
    versor rotation;
    glm_quat_normalize_to(node->properties[NODE_ROTATION], rotation);
    glm_quat_mat4(rotation, out);
    glm_scale(out, node->properties[NODE_SCALE]);
    glm_vec3_copy(node->properties[NODE_TRANSLATION], out[3]);
}

static void place_nodes(model *m, model_node *nodes)
{
    for (guint i = 0; i < m->nodes->len; i++) {
        mat4 local;
        local_transform(&nodes[i], local);
        if (nodes[i].parent == NO_NODE)
            glm_mat4_copy(local, m->node_transforms[i]);
        else
            glm_mat4_mul(m->node_transforms[nodes[i].parent], local, m->node_transforms[i]);
    }
    for (guint i = 0; i < m->joints->len; i++) {
        model_joint *joint = &g_array_index(m->joints, model_joint, i);
        glm_mat4_mul(m->node_transforms[joint->node], joint->inverse_bind, m->joint_transforms[i]);
    }
}

/* A skinned vertex is a weighted mean of points in its joints' moved boxes, so it lies within the
 * box around them all. */
static void skinned_bounds(GArray *reaches, mat4 *joints, vec3 bounds[2])
{
    glm_aabb_invalidate(bounds);
    for (guint i = 0; i < reaches->len; i++) {
        joint_reach *reach = &g_array_index(reaches, joint_reach, i);
        if (!glm_aabb_isvalid(reach->box))
            continue;
        vec3 moved[2];
        glm_aabb_transform(reach->box, joints[i], moved);
        glm_aabb_merge(bounds, moved, bounds);
    }
    if (!glm_aabb_isvalid(bounds))
        memset(bounds, 0, sizeof(vec3[2]));
}

static mesh_instance place_mesh(const model *m, placement p)
{
    model_mesh *placed = &g_array_index(m->meshes, model_mesh, p.mesh);
    mesh_instance instance = {.mesh = &placed->mesh, .transform = GLM_MAT4_IDENTITY_INIT};
    if (p.skin == NO_SKIN) {
        glm_mat4_copy(m->node_transforms[p.node], instance.transform);
        glm_aabb_transform(placed->mesh.bounds, instance.transform, instance.bounds);
        return instance;
    }
    const model_skin skin = g_array_index(m->skins, model_skin, p.skin);
    mat4 *joints = m->joint_transforms + skin.first_joint;
    instance.joints = (const mat4 *)joints;
    instance.joint_count = skin.joint_count;
    skinned_bounds(placed->reaches, joints, instance.bounds);
    return instance;
}

/* glTF cameras ignore the scale of their nodes. */
static const model_camera *place_camera(model *m)
{
    if (m->camera_node == NO_NODE)
        return NULL;
    glm_mat4_copy(m->node_transforms[m->camera_node], m->camera.transform);
    for (int axis = 0; axis < 3; axis++)
        glm_vec3_normalize(m->camera.transform[axis]);
    return &m->camera;
}

model_pose model_pose_at(model *m, int animation_index, double seconds)
{
    g_autofree model_node *nodes = g_memdup2(m->nodes->data, m->nodes->len * sizeof *nodes);
    if (animation_index >= 0 && (guint)animation_index < m->animations->len)
        animate(nodes, &g_array_index(m->animations, animation, animation_index), seconds);
    place_nodes(m, nodes);
    for (guint i = 0; i < m->placements->len; i++)
        m->instances[i] = place_mesh(m, g_array_index(m->placements, placement, i));
    return (model_pose){m->instances, m->placements->len, place_camera(m)};
}
