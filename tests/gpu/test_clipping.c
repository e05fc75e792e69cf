/* The precision of cuts. */
#include <math.h>

#include "pipeline/raster/math/clip.h"
#include "tests/gpu/rig.h"

/* Cuts a line from `from` to `to`, which takes the steps that a triangle's edge does. */
static clip_polygon cut_edge(const float *from, const float *to)
{
    const clip_primitive line = {{.vertices = 2},
                                 {from[0], to[0]},
                                 {from[1], to[1]},
                                 {from[2], to[2]},
                                 .w = {from[3], to[3]}};
    clip_polygon polygon;
    clip_cut(&line, NULL, &(raster_state){.guard_x = 2, .guard_y = 3}, &polygon);
    return polygon;
}

/* A difference in the last bit would open a crack too seldom for a picture to show it. */
Test(clipping, neighbours_cut_their_shared_edge_at_the_same_bits)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    uint32_t cut = 0;
    for (int round = 0; round < 10000; round++) {
        float ends[2][4];
        for (int i = 0; i < 8; i++) /* few values, so that both ends are often as far away */
            ends[i / 4][i % 4] = 0.1F * (float)g_rand_int_range(random, -9, 10);
        const clip_polygon forth = cut_edge(ends[0], ends[1]);
        const clip_polygon back = cut_edge(ends[1], ends[0]);
        bool same = forth.count == back.count;
        for (uint32_t i = 0; i < 4 * forth.count; i++)
            same &= forth.vertices[i / 4][i % 4] == back.vertices[back.count - 1 - i / 4][i % 4];
        if (!same)
            cr_assert_fail("round %d", round);
        cut += forth.count && forth.cuts;
    }
    cr_assert_gt(cut, 1000);
}

enum { SIDE = 32 };

typedef struct {
    bool covered;
    double red; /* the weight of vertex 0 */
} exact_sample;

/* Rasterizes without clipping or division: Cramer's rule gives the mix of the vertices whose x, y
 * and w are those of the window position. */
static exact_sample sample_at(const rig_vertex corners[3], double x, double y)
{
    double mix[3];
    double determinant = 0;
    for (int i = 0; i < 3; i++) {
        const float *a = corners[(i + 1) % 3].position;
        const float *b = corners[(i + 2) % 3].position;
        const double w_minor = (double)a[0] * b[1] - (double)a[1] * b[0];
        mix[i] = ((double)a[1] * b[3] - (double)a[3] * b[1]) * (2 * x / SIDE - 1) +
                 ((double)a[3] * b[0] - (double)a[0] * b[3]) * (1 - 2 * y / SIDE) + w_minor;
        determinant += w_minor * corners[i].position[3];
    }
    bool inside = true;
    double z = 0;
    for (int i = 0; i < 3; i++) {
        inside &= mix[i] / determinant > 0;
        z += mix[i] / determinant * corners[i].position[2];
    }
    return (exact_sample){inside && fabs(z) <= 1, mix[0] / (mix[0] + mix[1] + mix[2])};
}

/* Snapping moves the picture a little, so a pixel on an edge may go either way. */
static bool is_right(const rig *r, const rig_vertex corners[3], uint32_t x, uint32_t y)
{
    const uint32_t pixel = rig_pixel(r, x, y);
    int covered = 0;
    double least = INFINITY;
    double most = -INFINITY;
    for (int i = -1; i <= 1; i++) {
        for (int j = -1; j <= 1; j++) {
            const exact_sample near = sample_at(corners, x + 0.5 + i / 64.0, y + 0.5 + j / 64.0);
            covered += near.covered;
            least = fmin(least, near.red);
            most = fmax(most, near.red);
        }
    }
    if (covered < 9)
        return covered || !pixel;
    return pixel && (pixel & 0xFF) + 1 >= 255 * least && (pixel & 0xFF) <= 255 * most + 1;
}

/* Each vertex is scaled by its own power of ten, which moves nothing on the screen. */
static void check_scales(double lowest, double highest)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    g_autoptr(rig) r = rig_create("", SIDE, SIDE);
    for (int round = 0; round < 300; round++) {
        rig_vertex corners[3];
        for (int i = 0; i < 3; i++) {
            const double scale = pow(10, g_rand_double_range(random, lowest, highest));
            corners[i] = (rig_vertex){.color = {i == 0, 0, 0, 1}};
            for (int k = 0; k < 4; k++)
                corners[i].position[k] =
                    (float)(scale * g_rand_double_range(random, -1, k == 3 ? 2 : 1));
        }
        rig_clear(r);
        rig_draw(r, TOPOLOGY_TRIANGLES, corners, 3);
        rig_end_frame(r);
        for (uint32_t i = 0; i < SIDE * SIDE; i++)
            if (!is_right(r, corners, i % SIDE, i / SIDE))
                cr_assert_fail("1e%g to 1e%g, round %d: pixel %u", lowest, highest, round, i);
    }
    cr_assert_gt(rig_counter(r, "clipper", "cut"), 150);
}

Test(clipping, vertices_of_any_scale_give_the_picture_of_a_homogeneous_rasterizer)
{
    check_scales(-2, 4);
    check_scales(-10, 10);
    check_scales(-26, -20);
    check_scales(25, 33);
}
