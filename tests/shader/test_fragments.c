/* What only fragment shaders have: interpolation, position, facing, derivatives and discard. */
#include <math.h>

#include "tests/shader/bench.h"

enum { WIDTH = 16, STRIDE = 3 };

TestSuite(fragments, .init = seed_random);

/* Two triangles, each with a value and a clip-space w at its corners. */
static const float corner_values[2][3] = {{1, 5, -3}, {10, 20, 40}};
static const float corner_ws[2][3] = {{1, 2, 8}, {3, 0.5f, 1}};

typedef struct {
    bench bench;
    float varyings[2][3 * STRIDE];
    double on_screen[WIDTH][3]; /* each lane's barycentric coordinates */
    uint32_t triangle_count;
} scene;

static void close_scene(scene *s)
{
    bench_close(&s->bench);
}
#define AUTO_SCENE __attribute__((cleanup(close_scene))) scene

static uint32_t triangle_of(const scene *s, uint32_t lane)
{
    return lane / 4 % s->triangle_count;
}

static double inverse_w(const scene *s, uint32_t lane)
{
    const double *b = s->on_screen[lane];
    const float *w = corner_ws[triangle_of(s, lane)];
    return b[0] / w[0] + b[1] / w[1] + b[2] / w[2];
}

static void place_lane(scene *s, uint32_t lane)
{
    warp *w = &s->bench.warp;
    const uint32_t q = lane / 4, triangle = triangle_of(s, lane);
    double *b = s->on_screen[lane];
    b[1] = random_float(0, 0.5f);
    b[2] = random_float(0, 0.5f);
    b[0] = 1 - b[1] - b[2];
    w->weight1[lane] = b[1] / corner_ws[triangle][1] / inverse_w(s, lane);
    w->weight2[lane] = b[2] / corner_ws[triangle][2] / inverse_w(s, lane);
    w->depth[lane] = 0xFFFFFF / (WIDTH - 1) * lane;
    w->quads[q] = (warp_quad){s->varyings[triangle], .x = 10 + 2 * q, .y = 40 - 4 * q,
                              .back_facing = triangle};
}

static void run_scene(scene *s, uint32_t triangle_count, const char *body)
{
    g_autofree char *text =
        g_strconcat("FRAG\nDCL OUT[0], COLOR\nDCL TEMP[0]\n", body, "\nEND", NULL);
    bench *b = &s->bench;
    bench_open(b, text, WIDTH);
    b->binding =
        (shader_binding){b->program, NULL, STRIDE, .provoking_vertex = 2, .target_height = 100};
    s->triangle_count = triangle_count;
    cr_assert(b->program->varying_count <= STRIDE);
    for (uint32_t k = 0; k < b->program->varying_count; k++) {
        const bool is_w = b->program->varyings[k].semantic.name == SEMANTIC_POSITION;
        cr_assert(!is_w || b->program->varyings[k].component == 3);
        for (int i = 0; i < 6; i++)
            s->varyings[i / 3][i % 3 * STRIDE + k] =
                (is_w ? corner_ws : corner_values)[i / 3][i % 3];
    }
    for (uint32_t lane = 0; lane < WIDTH; lane++)
        place_lane(s, lane);
    bench_run(b);
}

static float color(const scene *s, uint32_t component, uint32_t lane)
{
    return bench_output(&s->bench, 0, component, lane).f;
}

Test(fragments, inputs_follow_the_formulas_of_opengl)
{
    for (uint32_t triangles = 1; triangles <= 2; triangles++) {
        AUTO_SCENE s;
        run_scene(&s, triangles,
                  "DCL IN[0], GENERIC[0], PERSPECTIVE\nDCL IN[1], GENERIC[0], LINEAR\n"
                  "DCL IN[2], GENERIC[0], CONSTANT\nDCL IN[3], GENERIC[0], COLOR\n"
                  "MOV OUT[0].x, IN[0].x\nMOV OUT[0].y, IN[1].x\nMOV OUT[0].z, IN[2].x\nMOV "
                  "OUT[0].w, IN[3].x");
        for (uint32_t lane = 0; lane < WIDTH; lane++) {
            const uint32_t triangle = triangle_of(&s, lane);
            double linear = 0, over_w = 0;
            for (int i = 0; i < 3; i++) {
                linear += s.on_screen[lane][i] * corner_values[triangle][i];
                over_w +=
                    s.on_screen[lane][i] * corner_values[triangle][i] / corner_ws[triangle][i];
            }
            cr_assert_float_eq(color(&s, 0, lane), over_w / inverse_w(&s, lane), 1e-5);
            cr_assert_float_eq(color(&s, 1, lane), linear, 1e-5);
            cr_assert_eq(color(&s, 2, lane), corner_values[triangle][2]);
            cr_assert_eq(color(&s, 3, lane), color(&s, 0, lane));
        }
    }
}

Test(fragments, position_obeys_the_origin_and_the_pixel_center)
{
    for (int flags = 0; flags < 4; flags++) {
        const bool from_bottom = flags & 1, integer = flags & 2;
        g_autofree char *body = g_strdup_printf(
            "PROPERTY FS_COORD_ORIGIN %s\nPROPERTY FS_COORD_PIXEL_CENTER %s\n"
            "DCL IN[0], POSITION, LINEAR\nMOV OUT[0], IN[0]",
            from_bottom ? "LOWER_LEFT" : "UPPER_LEFT", integer ? "INTEGER" : "HALF_INTEGER");
        AUTO_SCENE s;
        run_scene(&s, 2, body);
        for (uint32_t lane = 0; lane < WIDTH; lane++) {
            const warp_quad *quad = &s.bench.warp.quads[lane / 4];
            const int row = quad->y + (lane & 2 ? 1 : 0);
            const float center = integer ? 0 : 0.5f;
            cr_assert_eq(color(&s, 0, lane), quad->x + lane % 2 + center);
            cr_assert_eq(color(&s, 1, lane), (from_bottom ? 99 - row : row) + center);
            cr_assert_float_eq(color(&s, 2, lane), lane / (WIDTH - 1.0), 1e-7);
            cr_assert_float_eq(color(&s, 3, lane), inverse_w(&s, lane), 1e-6);
        }
    }
}

Test(fragments, face_is_positive_in_front)
{
    AUTO_SCENE s;
    run_scene(&s, 2, "DCL IN[0], FACE, CONSTANT\nMOV OUT[0], IN[0]");
    cr_assert_eq(s.bench.program->varying_count, 0);
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
        cr_assert_eq(color(&s, 0, lane), triangle_of(&s, lane) ? -1 : 1);
        cr_assert(color(&s, 1, lane) == 0 && color(&s, 2, lane) == 0 && color(&s, 3, lane) == 1);
    }
}

/* The derivatives of x y are y and x. */
Test(fragments, derivatives_are_differences_within_a_row_or_column)
{
    AUTO_SCENE s;
    run_scene(&s, 1,
              "DCL IN[0], POSITION\nMUL TEMP[0], IN[0].x, IN[0].y\nKILL\n"
              "DDX OUT[0].x, TEMP[0]\nDDY OUT[0].y, TEMP[0]\nMOV OUT[0].zw, IN[0].yxyx");
    for (uint32_t lane = 0; lane < WIDTH; lane++)
        cr_assert(color(&s, 0, lane) == color(&s, 2, lane) &&
                  color(&s, 1, lane) == color(&s, 3, lane));
}

/* Only the right pixel of each row samples, so its derivative is that texel minus what the left
 * pixel holds in the same register. */
Test(fragments, a_lane_that_takes_no_sample_holds_zero)
{
    AUTO_SCENE s;
    run_scene(&s, 1,
              "PROPERTY FS_COORD_PIXEL_CENTER INTEGER\nDCL IN[0], POSITION\nDCL SAMP[0]\n"
              "IMM[0] UINT32 {1, 0, 0, 0}\nF2I TEMP[0].x, IN[0]\nAND TEMP[0].x, TEMP[0], IMM[0]\n"
              "UIF TEMP[0]\nTXL TEMP[0], IN[0].xyxx, SAMP[0], 2D\nDDX OUT[0], TEMP[0]\nENDIF");
    const float x = s.bench.warp.quads[0].x + 1, y = s.bench.warp.quads[0].y;
    for (uint32_t c = 0; c < 4; c++)
        cr_assert_eq(color(&s, c, 1), bench_texel(0, x, y, 0, x, c));
}

Test(fragments, discarded_lanes_leave_a_loop_that_has_no_other_exit)
{
    AUTO_SCENE s;
    run_scene(&s, 1,
              "DCL IN[0], POSITION\nIMM[0] FLT32 {1, 0, 0, 0}\nMOV TEMP[0], IN[0]\n"
              "BGNLOOP\nADD TEMP[0], TEMP[0], -IMM[0]\nKILL_IF TEMP[0].x\nENDLOOP");
    cr_assert(s.bench.ended && s.bench.program->discards);
    cr_assert_eq(s.bench.warp.discarded, 0xFFFF);
}

Test(fragments, depth_is_the_z_of_the_position_output)
{
    AUTO_SCENE s;
    run_scene(&s, 1, "DCL OUT[1], POSITION\nIMM[0] FLT32 {0.25, 0, 0, 0}\nMOV OUT[1].z, IMM[0].x");
    const shader_output *depth = program_output(s.bench.program, (semantic){SEMANTIC_POSITION, 0});
    cr_assert_eq(warp_register(&s.bench.warp, depth->registers[2])[5], 0.25f);
    cr_assert_null(program_output(s.bench.program, (semantic){SEMANTIC_COLOR, 1}));
}
