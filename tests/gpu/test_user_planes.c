/* User clip planes and edge flags. */
#include <math.h>

#include "tests/gpu/rig.h"

enum { SIDE = 64 };

/* The rig's colours go to another output, and each fragment adds 1 to red. */
static rig *rig_with_output(const char *settings, const char *semantic)
{
    rig *r = rig_create(settings, SIDE, SIDE);
    g_autofree char *text =
        g_strdup_printf("VERT\nDCL IN[0..1]\nDCL OUT[0], POSITION\n"
                        "DCL OUT[1], %s\nMOV OUT[0], IN[0]\nMOV OUT[1], IN[1]\nEND\n",
                        semantic);
    r->state.vertex_shader = rig_shader(r, text);
    rig_fragment_shader(r, "MOV OUT[0], CONST[0]");
    r->constants[0][0] = 1.0F / 255;
    rig_blend_add(r);
    return r;
}

static void set_plane(rig *r, int number, float x, float y, float w)
{
    r->state.rasterizer.user_plane_mask |= 1 << number;
    memcpy(r->state.rasterizer.user_planes[number], (float[]){x, y, 0, w}, sizeof(float[4]));
}

/* In pixels, from the nearest plane that is on; negative outside. */
static double depth_inside(const rasterizer_state *r, uint32_t x, uint32_t y)
{
    const double ndc_x = (x + 0.5) * 2 / SIDE - 1, ndc_y = 1 - (y + 0.5) * 2 / SIDE;
    double least = INFINITY;
    for (int i = 0; i < MAX_USER_PLANES; i++) {
        const float *p = r->user_planes[i];
        if (r->user_plane_mask >> i & 1)
            least =
                fmin(least, (p[0] * ndc_x + p[1] * ndc_y + p[3]) / hypotf(p[0], p[1]) * SIDE / 2);
    }
    return least;
}

/* A jittered grid in perspective, which reaches past the view. */
static void draw_mesh(rig *r, GRand *random)
{
    enum { POINTS = 9 };
    rig_vertex vertices[POINTS * POINTS] = {0};
    uint32_t indices[6 * POINTS * POINTS], count = 0;
    for (uint32_t i = 0; i < POINTS * POINTS; i++) {
        const uint32_t place[] = {i % POINTS, i / POINTS};
        const double w = vertices[i].position[3] = (float)g_rand_double_range(random, 0.5, 4);
        for (int axis = 0; axis < 2; axis++)
            vertices[i].position[axis] =
                (float)(w * (place[axis] * 0.3 - 1.2 + g_rand_double_range(random, -0.06, 0.06)));
        const uint32_t cell[] = {i, i + 1, i + POINTS, i + POINTS + 1, i + POINTS, i + 1};
        for (int j = 0; j < 6 && MAX(place[0], place[1]) < POINTS - 1; j++)
            indices[count++] = cell[j];
    }
    rig_submit(r,
               rig_draw_command(r, TOPOLOGY_TRIANGLES, vertices, POINTS * POINTS, indices, count));
}

Test(user_planes, a_clipped_mesh_covers_each_pixel_inside_once_and_none_outside)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    g_autoptr(rig) r = rig_with_output("", "GENERIC[0]");
    uint32_t seen[2] = {0};
    for (int round = 0; round < 150; round++) {
        for (int i = 0; i < MAX_USER_PLANES; i++) {
            const double angle = g_rand_double_range(random, 0, 2 * G_PI);
            set_plane(r, i, (float)cos(angle), (float)sin(angle),
                      (float)g_rand_double_range(random, 0.1, 1));
        }
        r->state.rasterizer.user_plane_mask = round % 2 ? UINT8_MAX : (uint8_t)g_rand_int(random);
        rig_clear(r);
        draw_mesh(r, random);
        rig_end_frame(r);
        for (uint32_t i = 0; i < SIDE * SIDE; i++) {
            const double depth = depth_inside(&r->state.rasterizer, i % SIDE, i / SIDE);
            if (fabs(depth) > 0.01 && r->pixels[i] != (depth > 0))
                cr_assert_fail("round %d, pixel %u has %u layers", round, i, r->pixels[i]);
            seen[depth > 0]++;
        }
    }
    cr_expect(seen[0] > 100000 && seen[1] > 100000);
}

Test(user_planes, lines_are_cut_and_points_clip_by_their_centre)
{
    g_autoptr(rig) r = rig_with_output("", "GENERIC[0]");
    set_plane(r, 5, 1, 0, 0);
    r->state.rasterizer.point_size = 4;
    rig_draw(r, TOPOLOGY_LINES, (rig_vertex[]){rig_at(r, 10, 3.5F), rig_at(r, 40, 3.5F)}, 2);
    rig_draw(r, TOPOLOGY_POINTS, (rig_vertex[]){rig_at(r, 31, 10), rig_at(r, 33, 20)}, 2);
    rig_end_frame(r);
    for (uint32_t x = 0; x < SIDE; x++) {
        cr_expect_eq(rig_pixel(r, x, 3), x >= 32 && x < 40);
        cr_expect_eq(rig_pixel(r, x, 10), 0);
        cr_expect_eq(rig_pixel(r, x, 20), x >= 31 && x < 35);
    }
}

Test(user_planes, a_clip_vertex_stands_in_for_the_position)
{
    g_autoptr(rig) r = rig_with_output("", "CLIPVERTEX");
    set_plane(r, 0, 0, -1, 0.25F); /* rig_fill's second colour runs from 0 to 1 down the rows */
    rig_fill(r, 0, 1);
    rig_end_frame(r);
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        cr_assert_eq(r->pixels[i], i / SIDE < SIDE / 4);
}

Test(user_planes, a_distance_that_is_not_finite_drops_the_primitive)
{
    g_autoptr(rig) r = rig_with_output("", "GENERIC[0]");
    set_plane(r, 7, NAN, 0, 1);
    rig_fill(r, 0, 3);
    rig_end_frame(r);
    cr_expect_eq(rig_counter(r, "clipper", "non_finite"), 3);
    cr_expect_eq(r->draw.pipeline.fragments, 0);
}

/* Each triangle has three new vertices, and lies outside the view. */
static uint64_t cycles_for(const char *settings, uint8_t planes, uint32_t triangles)
{
    g_autoptr(rig) r = rig_with_output(settings, "GENERIC[0]");
    g_autofree rig_vertex *vertices = g_new0(rig_vertex, (size_t)3 * triangles);
    r->state.rasterizer.user_plane_mask = planes;
    rig_draw(r, TOPOLOGY_TRIANGLES, vertices, 3 * triangles);
    rig_end_frame(r);
    cr_expect_eq(rig_counter(r, "primitive_assembly", "distances"),
                 3 * triangles * __builtin_popcount(planes));
    return r->draw.cycles;
}

Test(user_planes, distances_cost_what_the_formula_says)
{
    static const struct {
        const char *settings;
        uint8_t planes;
        uint64_t cycles;
    } cases[] = {{"memory.ideal=1", 0xFF, 6},
                 {"memory.ideal=1", 0x1F, 4},
                 {"memory.ideal=1 primitive_assembly.distances_per_cycle=1", 0x83, 9}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        cr_expect_eq(cycles_for(cases[i].settings, cases[i].planes, 2000) -
                         cycles_for(cases[i].settings, cases[i].planes, 1000),
                     1000 * cases[i].cycles);
}

/* The left side, the slope and the top, in that order. */
static void draw_flagged(rig *r, uint32_t flags)
{
    rig_vertex corners[] = {rig_at(r, 8.5F, 8.5F), rig_at(r, 8.5F, 56.5F), rig_at(r, 56.5F, 8.5F)};
    for (int i = 0; i < 3; i++)
        corners[i].color[0] = (float)(flags >> i & 1);
    rig_clear(r);
    rig_draw(r, TOPOLOGY_TRIANGLES, corners, 3);
    rig_end_frame(r);
}

Test(user_planes, edge_flags_choose_the_edges_and_corners_but_not_the_fill)
{
    g_autoptr(rig) r = rig_with_output("", "EDGEFLAG");
    for (uint32_t flags = 0; flags < 8; flags++) {
        r->state.rasterizer.fill_front = FILL_WIREFRAME;
        draw_flagged(r, flags);
        cr_expect_eq(rig_pixel(r, 8, 30) | rig_pixel(r, 30, 34) << 1 | rig_pixel(r, 30, 8) << 2,
                     flags);
        r->state.rasterizer.fill_front = FILL_POINTS;
        draw_flagged(r, flags);
        cr_expect_eq(rig_pixel(r, 8, 8) | rig_pixel(r, 8, 56) << 1 | rig_pixel(r, 56, 8) << 2,
                     flags);
        r->state.rasterizer.fill_front = FILL_SOLID;
        draw_flagged(r, flags);
        cr_expect_eq(rig_pixel(r, 20, 20), 1);
    }
}

Test(user_planes, strips_and_fans_ignore_edge_flags)
{
    g_autoptr(rig) r = rig_with_output("", "EDGEFLAG");
    r->state.rasterizer.fill_front = r->state.rasterizer.fill_back = FILL_POINTS;
    rig_vertex v[] = {rig_at(r, 8, 8), rig_at(r, 8, 56), rig_at(r, 56, 56), rig_at(r, 56, 8)};
    for (int i = 0; i < 4; i++)
        v[i].color[0] = 0;
    for (topology shape = TOPOLOGY_TRIANGLES; shape <= TOPOLOGY_POLYGON; shape++) {
        rig_draw(r, shape, v, 4);
        rig_end_frame(r);
        const bool ignores = shape == TOPOLOGY_TRIANGLE_STRIP || shape == TOPOLOGY_TRIANGLE_FAN ||
                             shape == TOPOLOGY_QUAD_STRIP;
        cr_expect_eq(r->draw.pipeline.fragments > 0, ignores, "%d", shape);
    }
}

Test(user_planes, cut_edges_keep_their_flags_and_the_new_edge_shows)
{
    g_autoptr(rig) r = rig_with_output("", "EDGEFLAG");
    r->state.rasterizer.fill_front = FILL_WIREFRAME;
    set_plane(r, 0, -1, 0, 1.0F / SIDE); /* keeps x <= 32.5 */
    for (uint32_t flags = 0; flags < 8; flags++) {
        draw_flagged(r, flags);
        cr_expect_eq(rig_pixel(r, 8, 30) | rig_pixel(r, 20, 44) << 1 | rig_pixel(r, 20, 8) << 2,
                     flags);
        cr_expect_eq(rig_pixel(r, 32, 20), 1);
        cr_expect_eq(r->draw.pipeline.fragments,
                     24 + 48 * (flags & 1) + 24 * __builtin_popcount(flags >> 1));
    }
}
