/* Each shape is one or more sheets: grids over (u, v) in 0..1, bent by a function. A sheet's front
 * is the side from which u runs right and v up. */
#include "sim/scene/shapes.h"

#include <string.h>

#include "sim/model/mesh.h"
#include "sim/scene/transform.h"

typedef struct {
    vec3s position, normal;
    vec2s uv;
} shape_vertex;

typedef shape_vertex (*sheet_function)(uint32_t sheet, float u, float v);

/* In the plane y = 0, from +z towards +x. A whole turn closes exactly. */
static vec3s around_y(float turns)
{
    const double angle = 2 * M_PI * (turns - floorf(turns));
    return (vec3s){{sin(angle), 0, cos(angle)}};
}

static vec3s mix(vec3s a, float a_weight, vec3s b, float b_weight)
{
    return glms_vec3_add(glms_vec3_scale(a, a_weight), glms_vec3_scale(b, b_weight));
}

static shape_vertex cube(uint32_t sheet, float u, float v)
{
    static const vec3s normal_and_up[6][2] = {
        {{{0, 0, 1}}, {{0, 1, 0}}},  {{{1, 0, 0}}, {{0, 1, 0}}},  {{{0, 0, -1}}, {{0, 1, 0}}},
        {{{-1, 0, 0}}, {{0, 1, 0}}}, {{{0, 1, 0}}, {{0, 0, -1}}}, {{{0, -1, 0}}, {{0, 0, 1}}},
    };
    const vec3s normal = normal_and_up[sheet][0], up = normal_and_up[sheet][1];
    const vec3s on_face = mix(glms_vec3_cross(up, normal), 2 * u - 1, up, 2 * v - 1);
    return (shape_vertex){glms_vec3_add(normal, on_face), normal, {{u, v}}};
}

static shape_vertex sphere(G_GNUC_UNUSED uint32_t sheet, float u, float v)
{
    const float radius = around_y(fminf(v, 1 - v) / 2).x;
    const vec3s p = mix(around_y(u + 0.5f), radius, GLMS_YUP, -around_y(v / 2).z);
    return (shape_vertex){p, p, {{u, v}}};
}

/* A point of a tube around a curve that `outward` and `up` are perpendicular to. */
static shape_vertex tube(vec3s centre, vec3s outward, vec3s up, float radius, vec2s uv)
{
    const vec3s ring = around_y(uv.y);
    const vec3s normal = mix(outward, ring.z, up, ring.x);
    return (shape_vertex){mix(centre, 1, normal, radius), normal, uv};
}

static shape_vertex torus(G_GNUC_UNUSED uint32_t sheet, float u, float v)
{
    const vec3s outward = around_y(u);
    return tube(glms_vec3_scale(outward, 0.7f), outward, GLMS_YUP, 0.3f, (vec2s){{u, v}});
}

/* A trefoil: twice around the y axis while three times around a torus's tube. */
static shape_vertex knot(G_GNUC_UNUSED uint32_t sheet, float u, float v)
{
    const float major = 0.56f, minor = 0.27f;
    const vec3s spoke = around_y(2 * u), ring = around_y(3 * u);
    const vec3s outward = mix(spoke, ring.z, GLMS_YUP, ring.x);
    const vec3s tangent = mix(glms_vec3_cross(GLMS_YUP, spoke), 2 * (major + minor * ring.z),
                              mix(spoke, -ring.x, GLMS_YUP, ring.z), 3 * minor);
    return tube(mix(spoke, major, outward, minor), outward,
                direction_of(glms_vec3_cross(outward, tangent)), 0.17f, (vec2s){{u, v}});
}

static shape_vertex plane(G_GNUC_UNUSED uint32_t sheet, float u, float v)
{
    return (shape_vertex){{{2 * u - 1, 0, 1 - 2 * v}}, GLMS_YUP, {{u, v}}};
}

static shape_vertex disc(G_GNUC_UNUSED uint32_t sheet, float u, float v)
{
    const vec3s p = glms_vec3_scale(around_y(u), 1 - v);
    return (shape_vertex){p, GLMS_YUP, {{(1 + p.x) / 2, (1 - p.z) / 2}}};
}

static const struct {
    sheet_function function;
    uint32_t sheets, default_detail;
    float columns, rows; /* for each step of detail */
} shapes[] = {
    [SHAPE_CUBE] = {cube, 6, 1, 1, 1},       [SHAPE_SPHERE] = {sphere, 1, 48, 1, 0.5f},
    [SHAPE_TORUS] = {torus, 1, 48, 1, 0.5f}, [SHAPE_KNOT] = {knot, 1, 48, 4, 0.5f},
    [SHAPE_PLANE] = {plane, 1, 1, 1, 1},     [SHAPE_DISC] = {disc, 1, 48, 1, 0},
};

/* Leaves out the triangles that collapse at a pole. */
static void add_triangle(GArray *indices, const shape_vertex *vertices, const uint32_t corners[3])
{
    for (int i = 0; i < 3; i++)
        if (glms_vec3_eqv(vertices[corners[i]].position, vertices[corners[(i + 1) % 3]].position))
            return;
    g_array_append_vals(indices, corners, 3);
}

static void add_sheet(GArray *vertices, GArray *indices, sheet_function function, uint32_t sheet,
                      uint32_t columns, uint32_t rows)
{
    const uint32_t first = vertices->len;
    for (uint32_t row = 0; row <= rows; row++)
        for (uint32_t column = 0; column <= columns; column++) {
            const shape_vertex v = function(sheet, (float)column / columns, (float)row / rows);
            g_array_append_val(vertices, v);
        }
    const shape_vertex *all = &g_array_index(vertices, shape_vertex, 0);
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t column = 0; column < columns; column++) {
            const uint32_t low = first + row * (columns + 1) + column, high = low + columns + 1;
            add_triangle(indices, all, (uint32_t[]){low, low + 1, high});
            add_triangle(indices, all, (uint32_t[]){high, low + 1, high + 1});
        }
}

static vertex_stream interleaved(GBytes *buffer, uint32_t offset, uint8_t components)
{
    return (vertex_stream){g_bytes_ref(buffer), offset, sizeof(shape_vertex),
                           .format = {.type = COMPONENT_F32, .components = components}};
}

mesh shape_build(shape_kind kind, uint32_t detail)
{
    const float steps = detail ? detail : shapes[kind].default_detail;
    const uint32_t columns = shapes[kind].columns * steps;
    const uint32_t rows = fmaxf(1, ceilf(shapes[kind].rows * steps));
    g_autoptr(GArray) vertices = g_array_new(false, false, sizeof(shape_vertex));
    g_autoptr(GArray) indices = g_array_sized_new(false, false, sizeof(uint32_t), 6);
    for (uint32_t sheet = 0; sheet < shapes[kind].sheets; sheet++)
        add_sheet(vertices, indices, shapes[kind].function, sheet, columns, rows);

    g_autoptr(GBytes) buffer = g_bytes_new(vertices->data, vertices->len * sizeof(shape_vertex));
    mesh m = plain_mesh();
    m.vertex_count = vertices->len;
    m.streams[ATTRIBUTE_POSITION] = interleaved(buffer, offsetof(shape_vertex, position), 3);
    m.streams[ATTRIBUTE_NORMAL] = interleaved(buffer, offsetof(shape_vertex, normal), 3);
    m.streams[ATTRIBUTE_UV] = interleaved(buffer, offsetof(shape_vertex, uv), 2);
    mesh_set_indices(&m, indices, 0);
    mesh_measure(&m);
    return m;
}

mesh plain_mesh(void)
{
    return (mesh){.topology = TOPOLOGY_TRIANGLES, .material = material_with_v_up()};
}
