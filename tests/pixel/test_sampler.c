#include <criterion/criterion.h>
#include <float.h>
#include <math.h>

#include "tests/pixel/random.h"
#include "tests/pixel/reference_sampler.h"

#define UNTOUCHED (-7.0f)

/* Two weights, each up to 1/512 off, and a little for the arithmetic. */
#define COLOR_TOLERANCE (1.05 / 255)

static tiled_image image;

static void free_image(void)
{
    g_free(image.pixels);
}

TestSuite(sampler, .init = seed_random, .fini = free_image);

static void make_image(uint32_t width, uint32_t height, uint32_t levels)
{
    free_image();
    image =
        image_layout(&(create_image_command){.width = width, .height = height, .levels = levels});
    image.address = (uint64_t)random_below(1 << 26) * TILE_BYTES;
    image.pixels = g_new(uint32_t, image.pixel_count);
    for (uint32_t i = 0; i < image.pixel_count; i++)
        image.pixels[i] = g_random_int();
}

/* Any size, with all of its levels or only the first few. */
static void make_random_image(void)
{
    const uint32_t width = 1 + random_below(2 << random_below(8));
    const uint32_t height = 1 + random_below(2 << random_below(8));
    const uint32_t levels = g_bit_storage(MAX(width, height));
    make_image(width, height, random_below(4) ? levels : 1 + random_below(levels));
}

typedef struct {
    texture_view view;
    uint32_t width;
    lane_mask active;
    lod_mode lod_mode;
    float u[MAX_WARP_LANES], v[MAX_WARP_LANES], lod[MAX_WARP_LANES];
    float results[4][MAX_WARP_LANES];
    sample_footprint footprint;
} trial;

static trial random_trial(lod_mode mode)
{
    const sampler_state sampler = {random_below(3), random_below(3), .minify = random_below(2),
                                   .magnify = random_below(2), .mip = random_below(3)};
    trial t = {
        .view = {&image, .sampler = sampler}, .width = 8 << random_below(4), .lod_mode = mode};
    const uint32_t idle_quarters = random_below(4);
    for (uint32_t lane = 0; lane < t.width; lane++)
        t.active |= (lane_mask)(random_below(4) >= idle_quarters) << lane;
    return t;
}

static void run(trial *t)
{
    sample_request request = {t->width, t->active, t->lod_mode, t->u, t->v, t->lod, {0}};
    for (int channel = 0; channel < 4; channel++) {
        request.results[channel] = t->results[channel];
        for (int lane = 0; lane < MAX_WARP_LANES; lane++)
            t->results[channel][lane] = UNTOUCHED;
    }
    texture_view view;
    texture_view_prepare(&view, &(texture_binding){.sampler = t->view.sampler}, &image);
    sampler_sample(&view, &request, &t->footprint);
}

/* A tile of pixels, with the given steps in texels along its x and y. */
static void lay_out_tile(trial *t, const double x_step[2], const double y_step[2])
{
    const double u = random_below(4096) / 1024.0 - 2, v = random_below(4096) / 1024.0 - 2;
    for (uint32_t lane = 0; lane < t->width; lane++) {
        const double x = QUAD_X(lane / 4) + lane % 2, y = QUAD_Y(lane / 4) + (lane >> 1 & 1);
        t->u[lane] = u + (x * x_step[0] + y * y_step[0]) / image.levels[0].width;
        t->v[lane] = v + (x * x_step[1] + y * y_step[1]) / image.levels[0].height;
    }
}

/* Returns rho, the longer step. */
static double lay_out_random_tile(trial *t, double scale)
{
    double steps[2][2];
    for (int i = 0; i < 4; i++)
        steps[i / 2][i % 2] = g_random_double_range(-scale, scale);
    lay_out_tile(t, steps[0], steps[1]);
    return fmax(hypot(steps[0][0], steps[0][1]), hypot(steps[1][0], steps[1][1]));
}

/* Multiples of 1/256: one for the warp, one for each quad, or one for each lane. */
static void choose_lod_operands(trial *t)
{
    const uint32_t run_length = 1 << 2 * random_below(4);
    for (uint32_t lane = 0; lane < t->width; lane++) {
        const double step = random_below(2) ? 0.5 : 1.0 / 256;
        t->lod[lane] = lane % run_length ? t->lod[lane - 1]
                                         : step * round(g_random_double_range(-3, 8) / step);
    }
}

static void check_footprint(const trial *t, const reference_sample *expected)
{
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    uint32_t passes = 0;
    for (uint32_t quad = 0; quad < t->width / 4; quad++) {
        uint32_t levels = 0;
        for (uint32_t lane = quad * 4; lane < quad * 4 + 4; lane++) {
            if (!(t->active >> lane & 1))
                continue;
            levels = MAX(levels, expected[lane].level_count);
            for (uint32_t tap = 0; tap < expected[lane].tap_count; tap++)
                g_hash_table_add(lines, GUINT_TO_POINTER(expected[lane].lines[tap]));
        }
        passes += levels;
    }
    cr_assert_eq(t->footprint.filter_passes, passes);
    cr_assert_eq(t->footprint.line_count, g_hash_table_size(lines));
    for (uint32_t i = 0; i < t->footprint.line_count; i++)
        g_hash_table_remove(lines, GUINT_TO_POINTER(t->footprint.lines[i]));
    cr_assert_eq(g_hash_table_size(lines), 0);
}

/* `quad_lod` is what the quads' steps contribute to the level of detail. */
static void check_against_reference(trial *t, double quad_lod)
{
    reference_sample expected[MAX_WARP_LANES] = {0};
    for (uint32_t lane = 0; lane < t->width; lane++) {
        const double lod = quad_lod + (t->lod_mode == LOD_IMPLICIT ? 0 : t->lod[lane]);
        expected[lane] = sample_reference(&t->view, t->u[lane], t->v[lane], lod);
        t->active &= ~((lane_mask)expected[lane].borderline << lane);
    }
    run(t);
    for (int i = 0; i < MAX_WARP_LANES * 4; i++) {
        const int lane = i / 4, channel = i % 4;
        const double color = t->active >> lane & 1 ? expected[lane].color[channel] : UNTOUCHED;
        if (!(fabs(t->results[channel][lane] - color) <= COLOR_TOLERANCE))
            cr_assert_fail("lane %d: %g, not %g", lane, t->results[channel][lane], color);
    }
    check_footprint(t, expected);
}

Test(sampler, explicit_levels_follow_opengl)
{
    for (int i = 0; i < 6000; i++) {
        if (i % 30 == 0)
            make_random_image();
        trial t = random_trial(LOD_EXPLICIT);
        lay_out_random_tile(&t, exp2(g_random_double_range(-3, 7)));
        choose_lod_operands(&t);
        check_against_reference(&t, 0);
    }
}

/* The logarithm is exact at powers of two. */
Test(sampler, implicit_and_biased_levels_follow_opengl)
{
    make_image(128, 32, 8);
    for (int i = 0; i < 3000; i++) {
        trial t = random_trial(i % 2 ? LOD_BIASED : LOD_IMPLICIT);
        const int x_lod = (int)random_below(10) - 3, y_lod = (int)random_below(10) - 3;
        const double along_u[] = {exp2(x_lod), 0}, along_v[] = {0, -exp2(y_lod)};
        const bool turned = random_below(2);
        lay_out_tile(&t, turned ? along_v : along_u, turned ? along_u : along_v);
        choose_lod_operands(&t);
        check_against_reference(&t, MAX(x_lod, y_lod));
    }
}

Test(sampler, level_of_detail_is_just_under_log2_rho)
{
    enum { LEVELS = 8, RED_PER_LEVEL = 32 };
    make_image(150, 90, LEVELS);
    for (uint32_t level = 0; level < LEVELS; level++)
        for (uint32_t i = image.levels[level].first_pixel; i < image.pixel_count; i++)
            image.pixels[i] = level * RED_PER_LEVEL;

    for (int i = 0; i < 3000; i++) {
        trial t = random_trial(LOD_IMPLICIT);
        t.view.sampler.mip = MIP_LINEAR;
        const uint32_t lane = random_below(t.width);
        t.active = (lane_mask)1 << lane;
        const double rho = lay_out_random_tile(&t, exp2(g_random_double_range(-1, LEVELS)));
        run(&t);
        const double exact = fmin(fmax(log2(rho), 0), LEVELS - 1);
        const double lod = t.results[0][lane] * 255 / RED_PER_LEVEL;
        cr_assert(lod > exact - 0.0431 - 1.0 / 256 && lod < exact + 1e-3, "%g, not %g", lod, exact);
    }
}

Test(sampler, the_largest_size_keeps_its_precision)
{
    for (int i = 0; i < 400; i++) {
        if (i % 200 == 0)
            make_image(i ? MAX_IMAGE_SIZE : 3, i ? 3 : MAX_IMAGE_SIZE, MAX_IMAGE_LEVELS);
        trial t = random_trial(LOD_EXPLICIT);
        lay_out_random_tile(&t, 2);
        for (uint32_t lane = 0; lane < t.width; lane++)
            t.lod[lane] = random_below(MAX_IMAGE_LEVELS * 4) / 4.0f;
        check_against_reference(&t, 0);
    }
}

Test(sampler, repeating_starts_again_at_each_whole_number)
{
    make_image(5, 1, 1);
    trial t = {.view = {&image, .sampler = {.wrap_u = WRAP_REPEAT}},
               .width = 8,
               .active = 0xFF,
               .u = {0, -0.0f, 1, -1, 0x1p22f, -FLT_MAX, -FLT_MIN, 1 - FLT_EPSILON / 2}};
    run(&t);
    for (int lane = 0; lane < 8; lane++) {
        const uint32_t texel = image.pixels[lane < 6 ? 0 : IMAGE_X_OFFSET(4)];
        cr_expect_float_eq(t.results[0][lane], channel_of(texel, 0), 1e-6, "lane %d", lane);
    }
}

static float hostile_float(void)
{
    static const float special[] = {
        NAN,     -NAN,         INFINITY,      -INFINITY, FLT_MAX, -FLT_MAX, 0x1p31f, -0x1p31f,
        0x1p23f, FLT_TRUE_MIN, -FLT_TRUE_MIN, -1e-9f,    -0.0f,   0,        1,       -1};
    if (random_below(2))
        return g_random_double_range(-2, 2);
    const uint32_t bits = g_random_int();
    float any;
    memcpy(&any, &bits, sizeof any);
    return random_below(2) ? any : special[random_below(G_N_ELEMENTS(special))];
}

static trial hostile_trial(void)
{
    trial t = random_trial(random_below(3));
    for (uint32_t lane = 0; lane < t.width; lane++) {
        t.u[lane] = hostile_float();
        t.v[lane] = hostile_float();
        t.lod[lane] = hostile_float();
    }
    return t;
}

/* Any tap on the black padding, or any inexact filtering, would show. */
Test(sampler, any_bit_pattern_reads_white_from_a_white_texture)
{
    for (int i = 0; i < 4000; i++) {
        if (i % 40 == 0) {
            make_random_image();
            g_autofree void *white =
                memset(g_malloc(image.pixel_count * 4), 255, image.pixel_count * 4);
            memset(image.pixels, 0, image.pixel_count * 4);
            for (uint32_t level = 0; level < image.level_count; level++)
                image_write(&image, level, (image_box){0}, white);
        }
        trial t = hostile_trial();
        run(&t);
        bool sound = true;
        for (uint32_t k = 0; k < t.width * 4; k++)
            sound &= t.results[k % 4][k / 4] == (t.active >> k / 4 & 1 ? 1 : UNTOUCHED);
        for (uint32_t k = 0; k < t.footprint.line_count; k++)
            sound &=
                t.footprint.lines[k] - image.address / TEXTURE_LINE_BYTES < image.pixel_count / 16;
        cr_assert(sound, "trial %d", i);
    }
}

Test(sampler, a_lane_depends_on_its_own_quad_alone)
{
    for (int i = 0; i < 4000; i++) {
        if (i % 40 == 0)
            make_random_image();
        trial one = hostile_trial(), other = hostile_trial();
        if (i % 2)
            lay_out_random_tile(&one, 8);
        other.view = one.view;
        other.lod_mode = one.lod_mode;
        const uint32_t from = random_below(one.width / 4) * 4,
                       to = random_below(other.width / 4) * 4;
        memcpy(&other.u[to], &one.u[from], 4 * sizeof(float));
        memcpy(&other.v[to], &one.v[from], 4 * sizeof(float));
        memcpy(&other.lod[to], &one.lod[from], 4 * sizeof(float));
        const uint32_t lane = random_below(4);
        one.active |= (lane_mask)1 << (from + lane);
        other.active |= (lane_mask)1 << (to + lane);
        run(&one);
        run(&other);
        for (int channel = 0; channel < 4; channel++)
            cr_assert_eq(one.results[channel][from + lane], other.results[channel][to + lane]);
    }
}

Test(sampler, the_footprint_holds_a_line_for_every_tap)
{
    make_image(256, 256, 2);
    trial t = {.view = {&image, .sampler = {.minify = FILTER_LINEAR, .mip = MIP_LINEAR}},
               .width = MAX_WARP_LANES,
               .active = UINT64_MAX,
               .lod_mode = LOD_EXPLICIT};
    for (int lane = 0; lane < MAX_WARP_LANES; lane++) {
        t.u[lane] = (lane & 7) / 8.0f; /* where four lines meet, in both levels */
        t.v[lane] = (lane >> 3) / 8.0f;
        t.lod[lane] = 0.5f;
    }
    check_against_reference(&t, 0);
    cr_expect_eq(t.footprint.line_count, MAX_SAMPLE_LINES);
}
