#include <math.h>

#include "tests/model/harness.h"

MODEL_SUITE(mesh);

static mesh mesh_of(topology kind, const float *positions, size_t size, uint8_t components)
{
    mesh m = {.topology = kind, .vertex_count = size / sizeof(float) / components};
    m.streams[ATTRIBUTE_POSITION] =
        stream_of_floats(g_memdup2(positions, size), m.vertex_count, components);
    return m;
}

static void set_indices(mesh *m, const char *indices, uint32_t count)
{
    m->indices = g_bytes_new(indices, count);
    m->index_bytes = 1;
    m->index_count = count;
}

Test(mesh, bounds_hold_the_finite_vertices_that_are_drawn)
{
    const float positions[] = {2, 4, -6, 2, NAN, 9, 9, 1, 9, 9, 9, 0, -1, 0, 0, 1, 50, 0, 0, 1};
    mesh m = mesh_of(TOPOLOGY_POINTS, positions, sizeof positions, 4);
    set_indices(&m, "\0\1\2\3", 4);
    mesh_measure(&m);
    expect_floats((float *)m.bounds, -1, 0, -3, 1, 2, 0);
    m.index_offset = 1;
    m.index_count = 2;
    mesh_measure(&m);
    expect_floats((float *)m.bounds, 0, 0, 0, 0, 0, 0);
    mesh_clear(&m);
}

Test(mesh, normals_are_weighted_by_area)
{
    /* Faces towards +z and +y, with areas of 3 and 4, and one that is nowhere. */
    const float positions[] = {0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 4, NAN, 0, 0};
    mesh m = mesh_of(TOPOLOGY_TRIANGLES, positions, sizeof positions, 3);
    set_indices(&m, "\0\1\2\0\3\1\0\1\4", 9);
    mesh_add_normals(&m);
    expect_floats(drawn(&m, ATTRIBUTE_NORMAL, 0), 0, 0.8f, 0.6f);
    expect_floats(drawn(&m, ATTRIBUTE_NORMAL, 2), 0, 0, 1);
    expect_floats(drawn(&m, ATTRIBUTE_NORMAL, 4), 0, 1, 0);
    expect_floats(drawn(&m, ATTRIBUTE_NORMAL, 8), 0, 0, 1);
    mesh_clear(&m);
}

Test(mesh, strips_and_fans_keep_their_winding_at_any_scale)
{
    static const float scales[] = {1e-15f, 1, 1e15f};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(scales); i++) {
        const float s = scales[i / 2];
        const float positions[] = {0, 0, 0, 0, s, 0, 0, 0, s, 0, s, s};
        mesh m = mesh_of(i % 2 ? TOPOLOGY_TRIANGLE_FAN : TOPOLOGY_TRIANGLE_STRIP, positions,
                         sizeof positions, 3);
        set_indices(&m, i % 2 ? "\0\1\3\2" : "\0\1\2\3", 4);
        mesh_add_normals(&m);
        for (uint32_t vertex = 0; vertex < 4; vertex++)
            expect_floats(drawn(&m, ATTRIBUTE_NORMAL, vertex), 1, 0, 0);
        mesh_clear(&m);
    }
}

Test(mesh, lines_get_no_normals)
{
    const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    mesh m = mesh_of(TOPOLOGY_LINE_STRIP, positions, sizeof positions, 3);
    mesh_add_normals(&m);
    cr_expect_null(m.streams[ATTRIBUTE_NORMAL].buffer);
    mesh_clear(&m);
}

Test(mesh, computed_normals_cover_only_the_vertices_that_are_drawn)
{
    vec3 *positions = g_new0(vec3, 1000);
    positions[501][1] = positions[502][2] = 1;
    mesh m = {.topology = TOPOLOGY_TRIANGLES, .vertex_count = 1000};
    m.streams[ATTRIBUTE_POSITION] = stream_of_floats((float *)positions, 1000, 3);
    g_autoptr(GArray) indices = g_array_new(false, false, sizeof(uint32_t));
    mesh_set_indices(&m, g_array_append_vals(indices, ((uint32_t[]){501, 502, 500}), 3), 0);
    mesh_add_normals(&m);
    GBytes *normals = m.streams[ATTRIBUTE_NORMAL].buffer;
    cr_assert(m.first_normal == 500 && g_bytes_get_size(normals) == 3 * sizeof(vec3));
    expect_floats(g_bytes_get_data(normals, NULL), 1, 0, 0, 1, 0, 0, 1, 0, 0);
    mesh_clear(&m);
}
