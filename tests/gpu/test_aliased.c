/* OpenGL 2.1's aliased points and lines, stipple, and polygon offset by mode. */
#include <math.h>

#include "tests/gpu/rig.h"

enum { SIDE = 64 };

/* Under the bottom rule OpenGL's y runs up the picture, as in a window, and otherwise down it. */
static rig *opengl_rig(bool bottom_rule)
{
    rig *r = rig_create("", SIDE, SIDE);
    r->state.rasterizer.half_open_lines = r->state.rasterizer.whole_points = true;
    r->state.rasterizer.bottom_edge_rule = bottom_rule;
    rig_blend_add(r);
    return r;
}

static rig_vertex gl_at(const rig *r, double x, double y)
{
    return rig_at(r, (float)x, (float)(r->state.rasterizer.bottom_edge_rule ? SIDE - y : y));
}

static void expect_layers(rig *r, uint8_t expected[SIDE][SIDE], int round)
{
    rig_end_frame(r);
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < SIDE; x++) {
            const uint32_t row = r->state.rasterizer.bottom_edge_rule ? SIDE - 1 - y : y;
            if (rig_pixel(r, x, row) != expected[y][x])
                cr_assert_fail("round %d: pixel %u, %u is not %u", round, x, y, expected[y][x]);
        }
    rig_clear(r);
}

static double quarters(GRand *random, int low, int high)
{
    return g_rand_int_range(random, 4 * low, 4 * high) / 4.0;
}

/* Section 3.3.1 of the specification. */
Test(aliased, points_have_whole_sizes_and_centres)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 200; round++) {
        g_autoptr(rig) r = opengl_rig(round % 2);
        const double at[] = {quarters(random, 10, 50), quarters(random, 10, 50)};
        r->state.rasterizer.point_size = (float)quarters(random, 0, 12);
        const int size = MAX(1, (int)floor(r->state.rasterizer.point_size + 0.5));
        const int left = (int)floor(at[0] + (size % 2 ? 0 : 0.5)) - size / 2;
        const int bottom = (int)floor(at[1] + (size % 2 ? 0 : 0.5)) - size / 2;
        uint8_t expected[SIDE][SIDE] = {0};
        for (int y = bottom; y < bottom + size; y++)
            memset(&expected[y][left], 1, size);
        rig_draw(r, TOPOLOGY_POINTS, (rig_vertex[]){gl_at(r, at[0], at[1])}, 1);
        expect_layers(r, expected, round);
    }
}

/* Between pixel centres, the diamond rule is Bresenham's without the last pixel. An odd length
 * keeps the line off the diamonds' corners. Returns the stipple counter. */
static uint32_t walk_line(uint8_t layers[SIDE][SIDE], const int from[2], const int to[2],
                          const draw_state *state, uint32_t counter)
{
    const int major = abs(to[0] - from[0]) < abs(to[1] - from[1]), minor = !major;
    const int length = abs(to[major] - from[major]), width = (int)state->rasterizer.line_width;
    const stipple_state *stipple = &state->stipple;
    for (int i = 0; i < length; i++, counter++) {
        int at[2];
        for (int axis = 0; axis < 2; axis++)
            at[axis] = (int)lround(from[axis] + (double)(to[axis] - from[axis]) * i / length);
        at[minor] -= width / 2;
        for (int j = 0; j < width; j++, at[minor]++)
            layers[at[1]][at[0]] +=
                !stipple->lines || stipple->line_pattern >> counter / stipple->line_repeat % 16 & 1;
    }
    return counter;
}

static void step_oddly(GRand *random, const int from[2], int to[2])
{
    do {
        to[0] = g_rand_int_range(random, 4, SIDE - 4);
        to[1] = g_rand_int_range(random, 4, SIDE - 4);
    } while (MAX(abs(to[0] - from[0]), abs(to[1] - from[1])) % 2 == 0);
}

Test(aliased, lines_follow_the_diamond_rule_and_their_stipple_runs_on_along_strips)
{
    enum { COUNT = 8 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 120; round++) {
        g_autoptr(rig) r = opengl_rig(round % 2);
        const bool is_strip = round / 2 % 2;
        r->state.rasterizer.line_width = (float)(1 + 2 * g_rand_int_range(random, 0, 3));
        r->state.stipple = (stipple_state){.lines = round % 5, .line_pattern = g_rand_int(random)};
        r->state.stipple.line_repeat = g_rand_int_range(random, 1, round % 7 ? 6 : 257);
        uint8_t expected[SIDE][SIDE] = {0};
        for (int draw = 0; draw < 2; draw++) {
            int at[COUNT][2] = {{30, 30}};
            rig_vertex vertices[COUNT] = {gl_at(r, 30.5, 30.5)};
            for (uint32_t i = 1, counter = 0; i < COUNT; i++) {
                step_oddly(random, at[i - 1], at[i]);
                vertices[i] = gl_at(r, at[i][0] + 0.5, at[i][1] + 0.5);
                if (is_strip || i % 2)
                    counter =
                        walk_line(expected, at[i - 1], at[i], &r->state, is_strip ? counter : 0);
            }
            rig_draw(r, is_strip ? TOPOLOGY_LINE_STRIP : TOPOLOGY_LINES, vertices, COUNT);
        }
        expect_layers(r, expected, round);
    }
}

Test(aliased, a_wireframes_stipple_starts_again_with_each_triangle_and_ignores_the_scissor)
{
    static const int corners[][2] = {{5, 5}, {40, 9}, {23, 40}, {50, 50}, {9, 58}, {21, 29}};
    g_autoptr(rig) r = opengl_rig(false);
    r->state.rasterizer.fill_front = r->state.rasterizer.fill_back = FILL_WIREFRAME;
    r->state.rasterizer.scissor_enabled = true;
    r->state.rasterizer.scissor = (rectangle){0, 10, SIDE, SIDE};
    r->state.stipple = (stipple_state){.polygons = true, .lines = true, 0x1C47, 3};
    uint8_t expected[SIDE][SIDE] = {0};
    rig_vertex vertices[6];
    for (uint32_t i = 0, counter = 0; i < 6; i++) {
        vertices[i] = gl_at(r, corners[i][0] + 0.5, corners[i][1] + 0.5);
        counter = walk_line(expected, corners[i], corners[i / 3 * 3 + (i + 1) % 3], &r->state,
                            i % 3 ? counter : 0);
    }
    memset(expected, 0, 10 * sizeof *expected);
    rig_draw(r, TOPOLOGY_TRIANGLES, vertices, 6);
    expect_layers(r, expected, 0);
}

Test(aliased, polygon_stipple_keeps_pixels_from_the_depth_buffer_and_the_shader)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(rig) r = rig_create("", SIDE, SIDE);
    stipple_state *stipple = &r->state.stipple;
    for (int y = 0; y < STIPPLE_SIZE / 2; y++)
        stipple->rows[y] = g_rand_int(random) | 0x55555555;
    r->state.depth_stencil = (depth_stencil_state){true, true, .depth_function = COMPARE_LESS};
    rig_fragment_shader(r, "MOV OUT[0], CONST[0]");
    rig_clear(r);
    for (int layer = 1; layer <= 2; layer++) {
        stipple->polygons = layer == 1;
        r->constants[0][0] = (float)layer / 255;
        rig_fill(r, 0.1F * (float)layer, 1);
    }
    rig_end_frame(r);
    uint32_t behind = 0;
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < SIDE; x++) {
            cr_assert_eq(rig_pixel(r, x, y), stipple->rows[y % 32] & 0x80000000U >> x % 32 ? 1 : 2);
            behind += rig_pixel(r, x, y) == 2;
        }
    cr_expect_eq(rig_counter(r, "early_z", "stippled"), behind);
    cr_expect_eq(r->frame.pipeline.fs_invocations - r->draw.pipeline.fs_invocations,
                 SIDE * SIDE / 2);
}

Test(aliased, only_the_chosen_modes_get_polygon_offset)
{
    for (uint32_t i = 0; i < 2 * 3 * 8; i++) {
        g_autoptr(rig) r = opengl_rig(false);
        rasterizer_state *s = &r->state.rasterizer;
        const fill_mode mode = i / 2 % 3;
        r->state.depth_stencil = (depth_stencil_state){true, true, .depth_function = COMPARE_LESS};
        rig_clear(r);
        rig_fill(r, 0, 1);
        s->front_ccw = i % 2;
        *(s->front_ccw ? &s->fill_front : &s->fill_back) = mode;
        s->modes_without_offset = i / 6;
        s->offset_units = -100;
        rig_draw(r, TOPOLOGY_TRIANGLES,
                 (rig_vertex[]){rig_at(r, 5, 5), rig_at(r, 5, 30), rig_at(r, 30, 5)}, 3);
        rig_end_frame(r);
        cr_expect_eq(r->draw.pipeline.samples_passed == 0, s->modes_without_offset >> mode & 1);
    }
}
