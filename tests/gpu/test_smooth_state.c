/* Antialiasing together with the rest of the state, and with the units that remove hidden work. */
#include <math.h>

#include "tests/gpu/rig.h"

enum { SIDE = 32, ALL_MODES = 7 };

static rig *rig_of_size(const char *settings, uint32_t side)
{
    rig *r = rig_create(settings, side, side);
    r->state.rasterizer.smooth_modes = ALL_MODES;
    rig_fragment_shader(r, "MOV OUT[0], CONST[0]");
    r->constants[0][3] = 1;
    return r;
}

static rig_vertex at_distance(const rig *r, float x, float y, float w)
{
    rig_vertex v = rig_at(r, x, y);
    for (int i = 0; i < 4; i++)
        v.position[i] *= w;
    return v;
}

/* In pixels. Ends the frame. */
static double covered_area(rig *r)
{
    rig_end_frame(r);
    double area = 0;
    for (uint32_t i = 0; i < r->width * r->height; i++)
        area += (r->pixels[i] >> 24) / 255.0;
    return area;
}

/* The line runs from x = 4 to 28. The last two planes touch its ends, and so cut nothing. */
Test(smooth_state, a_user_plane_cuts_a_line_where_they_cross)
{
    static const float cuts[][3] = {{6, 1, 22},   {6, -1, 2}, {25, 1, 3},
                                    {25, -1, 21}, {4, 1, 24}, {28, -1, 24}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(cuts); i++) {
        const float place = cuts[i / 2][0], side = cuts[i / 2][1], length = cuts[i / 2][2];
        g_autoptr(rig) r = rig_of_size("", SIDE);
        rasterizer_state *s = &r->state.rasterizer;
        s->line_width = 10;
        s->user_plane_mask = 1 << 3;
        s->user_planes[3][0] = side;
        s->user_planes[3][3] = -side * rig_at(r, place, 0).position[0];
        rig_vertex ends[2];
        ends[i % 2] = at_distance(r, 4, 16, 1);
        ends[1 - i % 2] = at_distance(r, 28, 16, 2);
        rig_draw(r, TOPOLOGY_LINES, ends, 2);
        const double area = covered_area(r);
        cr_expect_float_eq(area, 10 * length, 0.1, "%zu: %g", i, area);
    }
}

/* Both cross it at x = 22, where its z is 0.4. */
Test(smooth_state, a_grown_triangle_meets_a_plane_and_a_depth_where_it_did)
{
    for (int by_depth = 0; by_depth < 2; by_depth++) {
        g_autoptr(rig) r = rig_of_size("", SIDE);
        r->state.depth_stencil = (depth_stencil_state){true, true, .depth_function = COMPARE_LESS};
        rig_clear(r);
        rig_vertex v[] = {rig_at(r, 4, 12), rig_at(r, 4, 16), rig_at(r, 28, 14)};
        v[0].position[2] = v[1].position[2] = -0.8F;
        v[2].position[2] = 0.8F;
        if (by_depth) {
            r->state.blend.write_mask = 0;
            rig_fill(r, 0.4F, 1);
            r->state.blend.write_mask = CHANNELS_ALL;
        }
        r->state.rasterizer.user_plane_mask = !by_depth;
        memcpy(r->state.rasterizer.user_planes[0], (float[]){-1, 0, 0, 6.0F / 16},
               sizeof(float[4]));
        rig_draw(r, TOPOLOGY_TRIANGLES, v, 3);
        rig_end_frame(r);
        cr_expect(rig_pixel(r, 21, 14) >> 24 && !(rig_pixel(r, 22, 14) >> 24), "%d", by_depth);
    }
}

/* A filled face has the triangle's area, and the other a disc at each corner. */
Test(smooth_state, each_face_is_smoothed_in_its_own_mode)
{
    for (int i = 0; i < 16; i++) {
        const bool is_ccw = i & 1, front_ccw = i & 2, fills_front = i & 4, has_discs = i & 8;
        g_autoptr(rig) r = rig_of_size("", SIDE);
        rasterizer_state *s = &r->state.rasterizer;
        s->front_ccw = front_ccw;
        s->fill_front = fills_front ? FILL_SOLID : FILL_POINTS;
        s->fill_back = fills_front ? FILL_POINTS : FILL_SOLID;
        s->smooth_modes = 1 << FILL_SOLID | has_discs << FILL_POINTS;
        s->point_size = 4;
        rig_vertex v[3] = {at_distance(r, 4.6F, 4.6F, 1)};
        v[2 - is_ccw] = at_distance(r, 4.6F, 24.6F, 2);
        v[1 + is_ccw] = at_distance(r, 27.6F, 4.6F, 3);
        rig_draw(r, TOPOLOGY_TRIANGLES, v, 3);
        const bool is_filled = (is_ccw == front_ccw) == fills_front;
        const double area = covered_area(r);
        cr_expect_float_eq(area, is_filled ? 20 * 23 / 2.0 : 3 * (has_discs ? G_PI * 2 * 2 : 4 * 4),
                           1, "%d: %g", i, area);
    }
}

Test(smooth_state, the_widest_point_and_line_are_whole)
{
    g_autoptr(rig) r = rig_of_size("", 400);
    r->state.rasterizer.point_size = 255;
    rig_draw(r, TOPOLOGY_POINTS, (rig_vertex[]){at_distance(r, 200.1F, 199.9F, 3)}, 1);
    cr_expect_float_eq(covered_area(r), G_PI * 127.5 * 127.5, 2);

    g_autoptr(rig) l = rig_of_size("", 400);
    l->state.rasterizer.line_width = MAX_SMOOTH_LINE_WIDTH;
    const rig_vertex diagonal[] = {rig_at(l, 150.2F, 150.4F), rig_at(l, 250.2F, 251.4F)};
    rig_draw(l, TOPOLOGY_LINES, diagonal, 2);
    cr_expect_float_eq(covered_area(l), MAX_SMOOTH_LINE_WIDTH * hypot(100, 101), 2);
}

Test(smooth_state, a_back_face_keeps_its_flat_colour_out_to_its_fringe)
{
    g_autoptr(rig) r = rig_of_size("", SIDE);
    r->state.vertex_shader = rig_shader(
        r, "VERT\nDCL IN[0..1]\nDCL OUT[0], POSITION\nDCL OUT[1], COLOR\nDCL OUT[2], BCOLOR\n"
           "MOV OUT[0], IN[0]\nMOV OUT[1], IN[1].xxxw\nMOV OUT[2], IN[1].yyyw\nEND\n");
    r->state.fragment_shader =
        rig_shader(r, "FRAG\nDCL IN[0], COLOR, COLOR\nDCL OUT[0], COLOR\nMOV OUT[0], IN[0]\nEND\n");
    r->state.varyings = (varying_state){.flat_colors = true, .two_sided = true};
    rig_vertex v[] = {at_distance(r, 4.6F, 4.6F, 1), at_distance(r, 27.6F, 4.6F, 2),
                      at_distance(r, 4.6F, 24.6F, 3)};
    memcpy(v[2].color, (float[]){0.2F, 0.6F, 0, 1}, sizeof v[2].color);
    rig_draw(r, TOPOLOGY_TRIANGLES, v, 3);
    cr_expect_float_eq(covered_area(r), 20 * 23 / 2.0, 1);
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        cr_assert_eq(r->pixels[i] & 0xFFFFFF, r->pixels[i] >> 24 ? 0x999999 : 0);
}

/* The grown square holds whole tiles that the disc misses. What lies behind them is not hidden. */
Test(smooth_state, a_disc_hides_nothing_beside_it_in_any_mode)
{
    static const char *const modes[] = {"hiz.enabled=0", "", "render.mode=1", "render.mode=2"};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(modes); i++) {
        g_autoptr(rig) r = rig_of_size(modes[i / 2], 128);
        r->state.depth_stencil = (depth_stencil_state){true, true, .depth_function = COMPARE_LESS};
        r->state.rasterizer.point_size = 128;
        r->state.rasterizer.smooth_modes = 1 << FILL_POINTS;
        rig_clear(r);
        for (size_t turn = i; turn < i + 2; turn++) {
            r->constants[0][0] = (float)(turn % 2);
            if (turn % 2)
                rig_fill(r, 0.5F, 1);
            else
                rig_draw(r, TOPOLOGY_POINTS, (rig_vertex[]){rig_at(r, 64, 64)}, 1);
        }
        rig_end_frame(r);
        for (uint32_t y = 0; y < 128; y++)
            for (uint32_t x = 0; x < 128; x++) {
                const double outside = hypot(x - 63.5, y - 63.5) - 64;
                if (fabs(outside) > 0.71 && (rig_pixel(r, x, y) & 0xFF) != (outside > 0 ? 255 : 0))
                    cr_assert_fail("%s, order %zu: pixel %u, %u", modes[i / 2], i % 2, x, y);
            }
    }
}

Test(smooth_state, a_query_without_depth_writes_counts_only_the_disc)
{
    g_autoptr(rig) r = rig_of_size("", SIDE);
    r->state.depth_stencil = (depth_stencil_state){true, false, .depth_function = COMPARE_LESS};
    rig_clear(r);
    r->state.rasterizer.point_size = 20;
    r->state.query = rig_query(r);
    rig_draw(r, TOPOLOGY_POINTS, (rig_vertex[]){rig_at(r, 16, 16)}, 1);
    const uint64_t touched = rig_read_query(r, r->state.query);
    cr_expect(touched > G_PI * 10 * 10 && touched < G_PI * 10.71 * 10.71, "%lu", touched);
}

static uint32_t *draw_wild(const char *settings, topology shape, fill_mode back)
{
    rig_vertex vertices[600] = {0};
    rig_wild_positions(vertices, G_N_ELEMENTS(vertices));
    g_autoptr(rig) r = rig_of_size(settings, SIDE);
    for (int i = 0; i < 600; i += 2)
        vertices[i] = rig_at(r, (float)(i % 29), (float)(i % 31));
    for (int i = 0; i < 8; i++)
        vertices[10 * i + 1].position[i % 4] = i < 4 ? NAN : INFINITY;
    r->constants[0][3] = 8.0F / 255;
    rig_blend_add(r);
    r->state.rasterizer.fill_back = back;
    r->state.rasterizer.user_plane_mask = 1;
    memcpy(r->state.rasterizer.user_planes[0], (float[]){1, 0.5F, 0, 0.75F}, sizeof(float[4]));
    rig_draw(r, shape, vertices, G_N_ELEMENTS(vertices));
    cr_expect_gt(covered_area(r), 1);
    return g_steal_pointer(&r->pixels);
}

Test(smooth_state, wild_vertices_give_one_picture_in_immediate_and_deferred_mode)
{
    static const topology shapes[] = {TOPOLOGY_POINTS, TOPOLOGY_LINES, TOPOLOGY_TRIANGLES};
    for (int i = 0; i < 5; i++) {
        g_autofree uint32_t *immediate = draw_wild("", shapes[MIN(i, 2)], i % 3);
        g_autofree uint32_t *deferred = draw_wild("render.mode=2", shapes[MIN(i, 2)], i % 3);
        cr_expect_arr_eq(immediate, deferred, sizeof *deferred * SIDE * SIDE, "%d", i);
    }
}
