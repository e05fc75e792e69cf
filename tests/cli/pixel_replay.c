/* Holds the histories of random scenes against a model of OpenGL's rules for one pixel, and the
 * colour that comes of them against the picture of a separate run. */
#include <math.h>

#include "sim/model/picture.h"
#include "tests/cli/pixel_harness.h"

CLI_SUITE(pixel_replay);

enum { SIZE = 16, DRAWS = 10, TRIANGLES = 12, PIXELS = 12, DEPTH_STEPS = (1 << 24) - 1 };
enum { NEVER, LESS, EQUAL, LEQUAL, GREATER, NOTEQUAL, GEQUAL, ALWAYS, NO_TEST };
enum { KEEP, ZERO, REPLACE, INCREMENT, DECREMENT_WRAP, INVERT, OPERATIONS };
enum { NO_BLEND, ALPHA, ADD, MULTIPLY, BLENDS };

static const char *const tests[] = {"never",    "less",   "equal",  "lequal", "greater",
                                    "notequal", "gequal", "always", "none"};
static const char *const operations[] = {"keep",      "zero",           "replace",
                                         "increment", "decrement_wrap", "invert"};
static const char *const blends[] = {"none", "alpha", "add", "multiply"};

/* In the window, on a grid of half pixels, so that nothing rounds and many edges meet centres. */
typedef struct {
    double x, y, depth, w, color[4];
} vertex;

typedef struct {
    vertex vertices[TRIANGLES][3];
    int depth_test, blend;
    bool depth_write, discards, stencil;
    int stencil_test, reference, fail, depth_fail, pass[2]; /* front, back */
    const char *mask;
} draw;

typedef struct {
    int color[4], stencil, depth;
} pixel;

#define ONE_OF(...) ((const int[]){__VA_ARGS__})[below(sizeof((int[]){__VA_ARGS__}) / sizeof(int))]

static int below(int limit)
{
    return g_random_int_range(0, limit);
}

static void invent_triangle(vertex corners[3])
{
    const int reach = ONE_OF(4, 16, 16), x = below(SIZE), y = below(SIZE);
    for (vertex *v = corners; v < corners + 3; v++) {
        *v = (vertex){x + (below(4 * reach) - 2 * reach) / 2.0,
                      y + (below(4 * reach) - 2 * reach) / 2.0,
                      (1 + below(63)) / 64.0,
                      ONE_OF(1, 2, 4),
                      {0}};
        for (int i = 0; i < 4; i++)
            v->color[i] = below(17) / 16.0;
    }
}

static draw invent_draw(bool opaque)
{
    static const char *const masks[] = {"rgba", "rgba", "rgba", "rgb", "ga", "none"};
    draw d = {.depth_test = ONE_OF(LESS, LESS, LEQUAL, GREATER, GEQUAL, ALWAYS, NO_TEST),
              .blend = ONE_OF(NO_BLEND, ALPHA, ALPHA, ALPHA, ADD, MULTIPLY),
              .depth_write = below(3),
              .discards = !below(3),
              .stencil = below(2),
              .stencil_test = ONE_OF(LESS, GEQUAL, NOTEQUAL, ALWAYS),
              .reference = below(4),
              .fail = below(OPERATIONS),
              .depth_fail = below(OPERATIONS),
              .pass = {below(OPERATIONS), below(OPERATIONS)},
              .mask = masks[below(G_N_ELEMENTS(masks))]};
    if (opaque) {
        d.blend = NO_BLEND;
        d.discards = false;
        d.mask = "rgba";
    }
    for (int i = 0; i < TRIANGLES; i++)
        invent_triangle(d.vertices[i]);
    return d;
}

static void append_draw(GString *text, const draw *d)
{
    g_autoptr(GString) positions = g_string_new(NULL), colors = g_string_new(NULL);
    for (int i = 0; i < 3 * TRIANGLES; i++) {
        const vertex *v = &d->vertices[i / 3][i % 3];
        g_string_append_printf(positions, "[%.9g, %.9g, %.9g, %g], ", (2 * v->x / SIZE - 1) * v->w,
                               (1 - 2 * v->y / SIZE) * v->w, (2 * v->depth - 1) * v->w, v->w);
        g_string_append_printf(colors, "[%g, %g, %g, %g], ", v->color[0], v->color[1], v->color[2],
                               v->color[3]);
    }
    g_string_append_printf(text,
                           "- {positions: [%s], colors: [%s], shading: unlit, cull: none,\n"
                           "   depth_test: %s, depth_write: %s, blend: %s, color_mask: %s%s",
                           positions->str, colors->str, tests[d->depth_test],
                           d->depth_write ? "true" : "false", blends[d->blend], d->mask,
                           d->discards ? ", alpha_cutoff: 0.5" : "");
    if (d->stencil)
        g_string_append_printf(text,
                               ", stencil: {test: %s, reference: %d, fail: %s, depth_fail: %s, "
                               "pass: %s, back: {pass: %s}}",
                               tests[d->stencil_test], d->reference, operations[d->fail],
                               operations[d->depth_fail], operations[d->pass[0]],
                               operations[d->pass[1]]);
    g_string_append(text, "}\n");
}

static double cross(const vertex *a, const vertex *b, double x, double y)
{
    return (b->x - a->x) * (y - a->y) - (b->y - a->y) * (x - a->x);
}

/* Screen-linear weights. A centre on an edge counts if a step right, or else down, leads inside. */
static bool covers(const vertex v[3], double x, double y, double weights[3])
{
    const double area = cross(&v[0], &v[1], v[2].x, v[2].y);
    for (int i = 0; i < 3; i++) {
        const vertex *a = &v[(i + 1) % 3], *b = &v[(i + 2) % 3];
        if (!(area * cross(a, b, x + 0x1p-10, y + 0x1p-20) > 0))
            return false;
        weights[i] = cross(a, b, x, y) / area;
    }
    return true;
}

static bool compare(int test, long incoming, long stored)
{
    const bool results[] = {false,
                            incoming<stored, incoming == stored, incoming <= stored, incoming>
                                stored,
                            incoming != stored,
                            incoming >= stored,
                            true,
                            true};
    return results[test];
}

static void operate(pixel *p, const draw *d, int operation)
{
    const int s = p->stencil;
    const int results[] = {s, 0, d->reference, MIN(s + 1, 255), (s + 255) % 256, 255 - s};
    p->stencil = d->stencil ? results[operation] : s;
}

static void blend(pixel *p, const draw *d, const json_t *output)
{
    double source[4];
    for (int i = 0; i < 4; i++)
        source[i] = rintf(CLAMP((float)element(output, i), 0, 1) * 255);
    for (int i = 0; i < 4; i++) {
        const double s = source[i], t = p->color[i], alpha = source[3] / 255;
        const double results[] = {s, s * alpha + t * (1 - alpha), MIN(s + t, 255), s * t / 255};
        if (strchr(d->mask, "rgba"[i]))
            p->color[i] = (int)lround(results[d->blend]);
    }
}

static long depth_at(const json_t *f, const char *path)
{
    return lround(json_number_value(member(f, path)) * DEPTH_STEPS);
}

/* Takes only the fragment's depth and its shader's output from the history. */
static const char *apply(pixel *p, const draw *d, const json_t *f, bool back)
{
    const json_t *output = json_object_get(f, "shader_output");
    const bool discarded = output && d->discards && element(output, 3) < 0.5;
    const long depth = depth_at(f, "depth");
    if (discarded)
        return "discarded";
    if (d->stencil && !compare(d->stencil_test, d->reference, p->stencil)) {
        operate(p, d, d->fail);
        return "stencil_failed";
    }
    if (!compare(d->depth_test, depth, p->depth)) {
        operate(p, d, d->depth_fail);
        return "depth_failed";
    }
    operate(p, d, d->pass[back]);
    if (d->depth_write && d->depth_test != NO_TEST)
        p->depth = depth;
    if (g_str_equal(d->mask, "none"))
        return "masked";
    if (!output && d->blend == NO_BLEND && !d->discards && g_str_equal(d->mask, "rgba"))
        return "overdrawn"; /* or the final colour will be wrong */
    blend(p, d, output);
    return "written";
}

static void expect_pixel(const pixel *p, const json_t *f, const char *when)
{
    const json_t *color = member(f, scratch_format("color_%s", when));
    for (int i = 0; i < 4; i++)
        cr_assert_eq(element(color, i), p->color[i]);
    if (json_object_get(f, "depth_test"))
        cr_assert_eq(depth_at(member(f, "depth_test"), when), p->depth);
    if (json_object_get(f, "stencil_test"))
        cr_assert_eq(number(member(f, "stencil_test"), when), p->stencil);
}

static void expect_interpolation(const json_t *f, const vertex v[3], const double linear[3])
{
    double sum = 0, depth = 0, red = 0;
    for (int i = 0; i < 3; i++)
        sum += linear[i] / v[i].w;
    for (int i = 0; i < 3; i++) {
        const double weight = linear[i] / v[i].w / sum;
        cr_assert_float_eq(element(member(f, "weights"), i), weight, 1e-5);
        depth += linear[i] * v[i].depth;
        red += weight * v[i].color[0];
    }
    cr_assert_float_eq(json_number_value(member(f, "depth")), depth, 1e-6);
    if (json_object_get(f, "shader_output"))
        cr_assert_float_eq(element(member(f, "shader_output"), 0), red, 1e-5);
}

static bool was_hidden(const json_t *f)
{
    return g_str_equal(text_at(f, "outcome"), "hiz_rejected");
}

static void expect_rising_cycles(const json_t *f)
{
    json_t *cycles = member(f, "cycles"), *value;
    const size_t tiling =
        (json_object_get(cycles, "binner") ? 2 : 0) + !!json_object_get(cycles, "early_z_again");
    cr_assert_eq(json_object_size(cycles) - tiling, json_object_get(f, "shader_output") ? 19
                                                    : was_hidden(f)                     ? 9
                                                                                        : 12);
    const char *unit;
    json_int_t last = 0;
    json_object_foreach (cycles, unit, value) {
        cr_assert_gt(json_integer_value(value), last, "at %s", unit);
        last = json_integer_value(value);
    }
}

static void replay(const json_t *history, const draw *draws, pixel *p, GHashTable *outcomes)
{
    const json_t *fragments = member(history, "fragments");
    size_t count = 0;
    for (int i = 0; i < DRAWS * TRIANGLES; i++) {
        const draw *d = &draws[i / TRIANGLES];
        const vertex *v = d->vertices[i % TRIANGLES];
        double weights[3];
        if (!covers(v, number(history, "x") + 0.5, number(history, "y") + 0.5, weights))
            continue;
        const json_t *f = json_array_get(fragments, count++);
        const bool back = cross(&v[0], &v[1], v[2].x, v[2].y) > 0;
        cr_assert(f && number(f, "draw") * TRIANGLES + number(f, "triangle") == i);
        cr_assert_str_eq(text_at(f, "facing"), back ? "back" : "front");
        cr_assert(json_is_true(member(f, "confirmed")));
        expect_interpolation(f, v, weights);
        expect_rising_cycles(f);
        expect_pixel(p, f, "before");
        const pixel before = *p;
        const char *result = apply(p, d, f, back);
        if (was_hidden(f))
            cr_assert(g_str_has_suffix(result, "_failed") && !memcmp(p, &before, sizeof *p));
        else
            cr_assert_str_eq(text_at(f, "outcome"), result);
        expect_pixel(p, f, "after");
        g_hash_table_add(outcomes, (void *)result);
    }
    cr_assert_eq(json_array_size(fragments), count);
}

static void check_scene(guint32 seed, const char *options)
{
    g_random_set_seed(seed);
    draw draws[DRAWS];
    g_autoptr(GString) text =
        g_string_new("size: [16, 16]\ncamera: none\n"
                     "clear: {color: [0.2, 0.4, 0.6, 1], stencil: 2}\ndraws:\n");
    for (int i = 0; i < DRAWS; i++) {
        draws[i] = invent_draw(strstr(options, "deferred") && below(4));
        append_draw(text, &draws[i]);
    }
    scratch_write_text("random.yaml", text->str);
    succeed("rastrum run random.yaml");
    g_autoptr(picture) frame = picture_load("out/frame_0000.png", NULL);
    g_autoptr(GHashTable) outcomes = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < PIXELS; i++) {
        const int x = below(SIZE), y = below(SIZE);
        const json_t *history = ask_pixel("random.yaml %d,%d %s", x, y, options);
        pixel p = {{51, 102, 153, 255}, 2, DEPTH_STEPS};
        replay(history, draws, &p, outcomes);
        for (int c = 0; c < 4; c++) {
            cr_assert_eq(p.color[c], frame->pixels[4 * (y * SIZE + x) + c], "at %d,%d", x, y);
            cr_assert_eq(p.color[c], element(member(history, "color"), c));
        }
    }
    cr_expect_geq(g_hash_table_size(outcomes), 4, "seed %u makes a dull scene", seed);
    cr_expect_eq(g_hash_table_contains(outcomes, "overdrawn"), strstr(options, "deferred") != NULL);
}

Test(pixel_replay, on_the_default_gpu)
{
    check_scene(1, "");
    check_scene(2, "");
}

Test(pixel_replay, with_every_test_late)
{
    check_scene(3, "--set early_z.enabled=false --set rop.count=1 --set shader.warp_size=64");
}

Test(pixel_replay, with_bundles_that_span_three_warps)
{
    check_scene(4, "--set scan_converter.quads_per_cycle=4 --set shader.warp_size=8 "
                   "--set shader.cores=1 --set dispatcher.fragment_warps=2");
}

Test(pixel_replay, on_a_wide_gpu_with_short_queues)
{
    check_scene(5, "--set shader.cores=9 --set rop.count=8 --set memory.ideal=true "
                   "--set exporter.fifo_depth=1 --set early_z.fifo_depth=1 --set rop.interval=3 "
                   "--set scan_converter.quads_per_cycle=1 --set packer.timeout=1");
}

Test(pixel_replay, in_a_later_frame_with_one_draw_in_flight)
{
    check_scene(6, "--frame 2 --set command_processor.draws_in_flight=1");
}

Test(pixel_replay, in_a_tiler_whose_lists_fill)
{
    check_scene(7, "--set render.mode=tiled --set render.tile_size=8 --set binner.list_kb=4");
}

Test(pixel_replay, with_deferred_shading)
{
    check_scene(8, "--frame 1 --set render.mode=tiled_deferred --set render.tile_size=8");
    check_scene(9, "--set render.mode=tiled_deferred --set scan_converter.quads_per_cycle=4");
}
