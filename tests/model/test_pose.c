/* Node trees, cameras, animation and skins. */
#include <math.h>

#include "tests/model/harness.h"

MODEL_SUITE(pose);

#define QUARTER_TURN_Z "[0, 0, 0.70710678, 0.70710678]"

/* Accessor 0 and mesh 0 are the point (1, 0, 0). */
static const char *point_with(const char *members)
{
    return gltf_with(scratch_format(
        "'meshes': [{'primitives': [{'mode': 0, 'attributes': {'POSITION': 0}}]}], %s", members));
}

static void add_point(void)
{
    add_floats("VEC3", 3, 1, 0, 0);
}

static const float *point_at(model *m, double seconds)
{
    return model_pose_at(m, 0, seconds).instances[0].bounds[0];
}

Test(pose, children_move_with_their_parents)
{
    add_point();
    const char *json =
        point_with("'nodes': [{'mesh': 0, 'scale': [2, 1, 1], 'rotation': " QUARTER_TURN_Z
                   ", 'translation': [1, 0, 0]},"
                   "{'children': [0], 'matrix': [3, 0, 0, 0, 0, 3, 0, 0, 0, 0, 3, 0, 0, 0, 5, 1]}, "
                   "{'mesh': 0}],"
                   "'scenes': [{'nodes': [2]}, {'nodes': [1]}], 'scene': 1");
    const model_pose pose = load_pose(write_gltf(json));
    cr_assert(pose.instance_count == 1 && !pose.camera && !pose.instances[0].joints);
    expect_floats(pose.instances[0].bounds[0], 3, 6, 5);
    expect_floats(pose.instances[0].transform[3], 3, 0, 5, 1);

    static const fault faults[] = {
        {"{'mesh': 0, ", "{'children': [1], ", "nodes[0]: its ancestors form a cycle"},
        {"{'mesh': 0}", "{'children': [2]}", "nodes[2]: its ancestors form a cycle"},
        {"{'mesh': 0}", "{'children': [0]}",
         "nodes[2].children: node 0 is already a child of node 1"},
        {"'children': [0]", "'children': [3]", "nodes[1].children: index 3 is out of range"},
        {"'children': [0]", "'scale': [1, 1, 1]", "nodes[1].matrix: cannot go with"},
        {"{'nodes': [1]}", "{'nodes': [0]}", "scenes[1].nodes: node 0 is a child"},
        {"{'nodes': [1]}", "{'nodes': [1, 1]}", "node 1 is listed twice"},
    };
    expect_gltf_faults(json, faults, G_N_ELEMENTS(faults));
}

Test(pose, a_deep_tree_needs_no_deep_stack)
{
    enum { DEPTH = 100000 };
    g_autoptr(GString) nodes = g_string_new("'nodes': [{'mesh': 0}");
    for (int i = 0; i < DEPTH; i++)
        g_string_append_printf(nodes, ", {'children': [%d], 'translation': [0, 1, 0]}", i);
    add_point();
    const model_pose pose = load_pose(write_gltf(point_with(g_string_append_c(nodes, ']')->str)));
    expect_floats(pose.instances[0].bounds[0], 1, DEPTH, 0);
}

Test(pose, the_camera_is_the_first_in_the_scene)
{
    add_point();
    const char *json = point_with(
        "'nodes': [{'mesh': 0}, {'camera': 1, 'translation': [0, 0, 4], 'scale': [9, 9, 9]}, "
        "{'camera': 0}],"
        "'cameras': [{'type': 'orthographic', 'orthographic': {'ymag': 2, 'znear': 0, 'zfar': 8}},"
        "{'type': 'perspective', 'perspective': {'yfov': 0.5, 'aspectRatio': 2, 'znear': 0.25}}]");
    const model_camera *c = load_pose(write_gltf(json)).camera;
    cr_expect(!c->orthographic && c->fovy == 0.5f && c->near == 0.25f && isinf(c->far));
    expect_floats((const float *)c->transform, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 4, 1);
    c = load_pose(write_gltf(replaced(json, "'camera': 1, ", ""))).camera;
    cr_expect(c->orthographic && c->half_height == 2 && c->near == 0 && c->far == 8);

    static const fault faults[] = {
        {"'yfov': 0.5", "'yfov': 60", "cameras[1].perspective.yfov: must be an angle in radians"},
        {"'znear': 0.25", "'znear': 0", "znear: must be above 0"},
        {"'znear': 0.25", "'znear': 2, 'zfar': 1", "zfar: must be above znear"},
    };
    expect_gltf_faults(json, faults, G_N_ELEMENTS(faults));
}

/* Accessor 1 has the times and accessor 2 the values. */
static const char *animated_point(const char *path, const char *interpolation)
{
    return point_with(
        scratch_format("'nodes': [{'mesh': 0}], 'animations': [{"
                       "'channels': [{'sampler': 0, 'target': {'node': 0, 'path': '%s'}}],"
                       "'samplers': [{'input': 1, 'output': 2, 'interpolation': '%s'}]},"
                       "{'name': 'Walk'}]",
                       path, interpolation));
}

Test(pose, keys_are_held_or_blended_and_loop)
{
    add_point();
    add_floats("SCALAR", 1, 1, 2, 4);
    add_floats("VEC3", 3, 0, 10, 0, 0, 20, 0, 0, 60, 0);
    model *linear = load(write_gltf(animated_point("translation", "LINEAR")));
    model *step = load(write_gltf(animated_point("translation", "STEP")));
    static const float rows[][3] = {/* seconds, linear, step */
                                    {0, 10, 10},    {1.5f, 15, 10}, {2, 20, 20},
                                    {3.5f, 50, 20}, {7, 40, 20},    {-1, 40, 20}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        expect_floats(point_at(linear, rows[i][0]), 1, rows[i][1], 0);
        expect_floats(point_at(step, rows[i][0]), 1, rows[i][2], 0);
    }
    expect_floats(model_pose_at(linear, -1, 3).instances[0].bounds[0], 1, 0, 0);
    cr_expect(g_strv_equal(model_animation_names(linear), (const char *[]){"0", "Walk", NULL}));

    static const fault faults[] = {
        {"LINEAR", "CUBIC_SPLINE", "did you mean 'CUBICSPLINE'?"},
        {"LINEAR", "CUBICSPLINE", "samplers[0].output: has 3 values, but its keys need 9"},
        {"'translation'", "'translate'", "did you mean 'translation'?"},
        {"'bufferView': 1", "'bufferView': 2", "accessors[1]: key times must rise, but key 2"},
        {"'sampler': 0", "'sampler': 1", "channels[0].sampler: index 1 is out of range"},
        {"{'mesh': 0}", "{'mesh': 0, 'matrix': [2,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]}",
         "node 0 has a matrix, so it cannot be animated"},
    };
    expect_gltf_faults(animated_point("translation", "LINEAR"), faults, G_N_ELEMENTS(faults));
}

Test(pose, rotations_turn_evenly_the_short_way)
{
    /* 0, 120 and again 120 degrees about z, with the signs of the quaternions alternating. */
    const float s = sinf((float)G_PI / 3);
    add_point();
    add_floats("SCALAR", 1, 0, 120, 240);
    add_floats("VEC4", 4, 0, 0, 0, 1, 0, 0, -s, -0.5f, 0, 0, s * 0.9999999f, 0.5f);
    model *m = load(write_gltf(animated_point("rotation", "LINEAR")));
    for (int seconds = 0; seconds < 240; seconds += 15) {
        const float angle = (float)(MIN(seconds, 120) * G_PI / 180);
        expect_floats(point_at(m, seconds), cosf(angle), sinf(angle), 0);
    }
}

Test(pose, a_spline_reproduces_a_cubic)
{
    /* t^3 from 1 to 3 has slopes of 3 and 27. The outer tangents are never used. */
    add_point();
    add_floats("SCALAR", 1, 1, 3);
    add_floats("VEC3", 3, 99, 0, 0, 1, 1, 1, 3, 0, 0, 27, 0, 0, 27, 1, 1, 99, 0, 0);
    model *m = load(write_gltf(animated_point("scale", "CUBICSPLINE")));
    for (int quarter = 4; quarter < 12; quarter++)
        expect_floats(point_at(m, quarter / 4.0), powf(quarter / 4.0f, 3), 0, 0);
}

/* An arm along x, which bends at x = 1 from straight to a right angle in one second. */
static const char *arm(const void *positions, const void *weights, size_t count)
{
    g_autofree uint8_t *joints = g_malloc0(count * 4);
    for (size_t i = 0; i < count; i++)
        joints[4 * i + 1] = 1;
    add_accessor("VEC3", 5126, count, positions, count * sizeof(vec3));
    add_accessor("VEC4", 5121, count, joints, count * 4);
    add_accessor("VEC4", 5126, count, weights, count * sizeof(vec4));
    add_floats("MAT4", 16, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, /* the elbow: */
               1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1);
    add_floats("SCALAR", 1, 0, 1, 2);
    add_floats("VEC4", 4, 0, 0, 0, 1, 0, 0, 0.70710678f, 0.70710678f, 0, 0, 0, 1);
    return gltf_with(
        "'meshes': [{'name': 'arm', 'primitives': [{'mode': 0,"
        "  'attributes': {'POSITION': 0, 'JOINTS_0': 1, 'WEIGHTS_0': 2}}]}],"
        "'nodes': [{'mesh': 0, 'skin': 0, 'translation': [50, 0, 0]}, {'translation': [1, 0, 0]},"
        "  {'children': [1]}], 'skins': [{'joints': [2, 1], 'inverseBindMatrices': 3}],"
        "'animations': [{'samplers': [{'input': 4, 'output': 5}],"
        "  'channels': [{'sampler': 0, 'target': {'node': 1, 'path': 'rotation'}}]}]");
}

Test(pose, a_skin_gives_joint_matrices_and_leaves_vertices_alone)
{
    const char *json = arm((float[]){0, 0, 0, 3, 0, 0}, (float[]){0, 0, 0, 0, 0, 0.5f, 0, 0}, 2);
    const mesh_instance bent = model_pose_at(load(write_gltf(json)), 0, 1).instances[0];
    cr_assert_eq(bent.joint_count, 2);
    expect_floats(bent.transform[3], 0, 0, 0, 1);
    expect_floats((const float *)bent.joints[1], 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 1, -1, 0, 1);
    expect_floats((const float *)bent.bounds, 0, 0, 0, 1, 2, 0);
    expect_floats(drawn(bent.mesh, ATTRIBUTE_POSITION, 1), 3, 0, 0);
    expect_floats(drawn(bent.mesh, ATTRIBUTE_WEIGHTS, 0), 1, 0, 0, 0);
    expect_floats(drawn(bent.mesh, ATTRIBUTE_WEIGHTS, 1), 0, 1, 0, 0);

    static const fault faults[] = {
        {"[2, 1]", "[2]", "nodes[0].skin: has 1 joints, but 'arm' uses joint 1"},
        {"[2, 1]", "[2, 1, 0]", "skins[0].inverseBindMatrices: has 2 matrices for 3 joints"},
        {", 'WEIGHTS_0': 2", "", "attributes.WEIGHTS_0: missing"},
        {"'JOINTS_0': 1", "'JOINTS_0': 2", "JOINTS_0 must be unsigned"},
        {"'bufferView': 2,", "'bufferView': 3, 'byteOffset': 96,", "a weight is negative"},
    };
    expect_gltf_faults(json, faults, G_N_ELEMENTS(faults));
}

Test(pose, bounds_hold_every_skinned_vertex)
{
    enum { COUNT = 200 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    vec3 positions[COUNT];
    vec4 weights[COUNT] = {0};
    for (int i = 0; i < COUNT; i++) {
        for (int axis = 0; axis < 3; axis++)
            positions[i][axis] = (float)g_rand_double_range(random, -1, 3);
        weights[i][1] = CLAMP(positions[i][0] - 0.5f, 0, 1);
        weights[i][0] = 1 - weights[i][1];
    }
    model *m = load(write_gltf(arm(positions, weights, COUNT)));
    for (int tenth = 0; tenth <= 10; tenth++) {
        const mesh_instance posed = model_pose_at(m, 0, tenth / 10.0).instances[0];
        const double c = cos(tenth * G_PI / 20), s = sin(tenth * G_PI / 20);
        for (int i = 0; i < COUNT; i++) {
            const float *p = positions[i];
            const double turned[] = {1 + c * (p[0] - 1) - s * p[1], s * (p[0] - 1) + c * p[1],
                                     p[2]};
            for (int axis = 0; axis < 3; axis++) {
                const double x = weights[i][0] * p[axis] + weights[i][1] * turned[axis];
                cr_assert(x > posed.bounds[0][axis] - 1e-5 && x < posed.bounds[1][axis] + 1e-5);
            }
        }
    }
}
