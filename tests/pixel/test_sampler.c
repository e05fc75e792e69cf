#include <float.h>

#include "tests/pixel/sampler_trial.h"

TestSuite(sampler, .init = seed_random, .fini = free_image);

Test(sampler, explicit_levels_follow_opengl)
{
    for (int i = 0; i < 6000; i++) {
        if (i % 30 == 0)
            make_random_image(IMAGE_2D);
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
        const double along_u[3] = {exp2(x_lod), 0}, along_v[3] = {0, -exp2(y_lod)};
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
        t.binding.sampler.mip = MIP_LINEAR;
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
    trial t = {.binding.sampler.wrap_u = WRAP_REPEAT,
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

/* Its target need not suit the image. */
static trial hostile_trial(void)
{
    trial t = rich_trial(random_below(3));
    t.target = random_below(TARGET_SHADOWRECT + 1);
    t.binding.sampler.lod_bias = hostile_float();
    t.binding.sampler.min_lod = hostile_float();
    t.binding.sampler.max_lod = hostile_float();
    for (uint32_t lane = 0; lane < t.width; lane++) {
        t.u[lane] = hostile_float();
        t.v[lane] = hostile_float();
        t.w[lane] = hostile_float();
        t.lod[lane] = hostile_float();
    }
    return t;
}

/* Any tap on the black padding, or any inexact filtering, would show. */
Test(sampler, any_bit_pattern_reads_white_from_a_white_texture)
{
    for (int i = 0; i < 4000; i++) {
        if (i % 40 == 0) {
            make_random_image(random_below(3));
            g_autofree void *white =
                memset(g_malloc(image.pixel_count * 4), 255, image.pixel_count * 4);
            memset(image.pixels, 0, image.pixel_count * 4);
            for (uint32_t level = 0; level < image.level_count; level++)
                image_write(&image, level, (image_box){0}, white);
        }
        trial t = hostile_trial();
        t.binding.sampler.compare = COMPARE_ALWAYS;
        for (int c = 0; c < 4; c++) {
            t.binding.sampler.border[c] = 1;
            t.binding.swizzle[c] %= SWIZZLE_ZERO;
        }
        run(&t);
        bool sound = true;
        for (uint32_t k = 0; k < t.width * 4; k++)
            sound &= t.results[k % 4][k / 4] == (t.active >> k / 4 & 1 ? 1 : UNTOUCHED);
        for (uint32_t k = 0; k < t.footprint.line_count; k++)
            sound &= t.footprint.lines[k] - image.address / TEXTURE_SECTOR_BYTES <
                     image.pixel_count / 16;
        cr_assert(sound, "trial %d", i);
    }
}

Test(sampler, a_lane_depends_on_its_own_quad_alone)
{
    for (int i = 0; i < 4000; i++) {
        if (i % 40 == 0)
            make_random_image(random_below(3));
        trial one = hostile_trial(), other = hostile_trial();
        if (i % 2)
            lay_out_random_tile(&one, 8);
        other.binding = one.binding;
        other.target = one.target;
        other.lod_mode = one.lod_mode;
        const uint32_t from = random_below(one.width / 4) * 4,
                       to = random_below(other.width / 4) * 4;
        memcpy(&other.u[to], &one.u[from], 4 * sizeof(float));
        memcpy(&other.v[to], &one.v[from], 4 * sizeof(float));
        memcpy(&other.w[to], &one.w[from], 4 * sizeof(float));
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
    make_shaped_image(
        (create_image_command){.width = 256, .height = 256, .levels = 2, IMAGE_3D, .depth = 4});
    trial t = {.binding.sampler = {.minify = FILTER_LINEAR, .mip = MIP_LINEAR},
               .target = TARGET_3D,
               .width = MAX_WARP_LANES,
               .active = UINT64_MAX,
               .lod_mode = LOD_EXPLICIT};
    for (int lane = 0; lane < MAX_WARP_LANES; lane++) {
        t.u[lane] = (lane & 7) / 8.0f; /* where four lines meet, in both levels */
        t.v[lane] = (lane >> 3) / 8.0f;
        t.w[lane] = t.lod[lane] = 0.5f;
    }
    check_against_reference(&t, 0);
    cr_expect_eq(t.footprint.line_count, MAX_SAMPLE_LINES);
}
