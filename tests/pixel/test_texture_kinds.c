/* The sampler's targets, encodings and views. */
#include "pipeline/rop/depth_stencil.h"
#include "tests/pixel/sampler_trial.h"

TestSuite(texture_kinds, .init = seed_random, .fini = free_image);

static trial eight_lanes(texture_target target, texel_encoding encoding)
{
    return (trial){.binding.encoding = encoding, .target = target, .width = 8, .active = 0xFF};
}

Test(texture_kinds, every_state_follows_opengl)
{
    for (int i = 0; i < 12000; i++) {
        if (i % 30 == 0)
            make_random_image(random_below(2) ? IMAGE_2D : 1 + random_below(2));
        trial t = rich_trial(LOD_EXPLICIT);
        lay_out_random_tile(&t, exp2(g_random_double_range(-3, 5)));
        choose_lod_operands(&t);
        check_against_reference(&t, 0);
    }
}

/* The logarithm is exact at powers of two. */
Test(texture_kinds, each_axis_of_each_target_counts_towards_the_level)
{
    for (int i = 0; i < 4000; i++) {
        if (i % 2000 == 0)
            make_shaped_image((create_image_command){
                .width = 32, .height = 8, .levels = 6, i ? IMAGE_3D : IMAGE_2D, i ? 16 : 0});
        trial t = rich_trial(random_below(2));
        const int lods[] = {(int)random_below(8) - 3, (int)random_below(8) - 3};
        double steps[2][3] = {0};
        for (int j = 0; j < 2; j++)
            steps[j][random_below(target_dimensions(t.target))] = exp2(lods[j]);
        lay_out_tile(&t, steps[0], steps[1]);
        choose_lod_operands(&t);
        check_against_reference(&t, MAX(lods[0], lods[1]));
    }
}

/* A quad of directions `step` radians apart, from `angle` on, round a random axis. Each level holds
 * its own number. On a face, a turn moves tan(angle), whose slope is 1 + tan^2. */
Test(texture_kinds, a_cubes_level_makes_no_jump_at_its_edges)
{
    enum { SIZE = 256, LEVELS = 6, RED_PER_LEVEL = 40 };
    make_shaped_image(
        (create_image_command){.width = SIZE, .height = SIZE, .levels = LEVELS, IMAGE_CUBE});
    for (uint32_t level = 0; level < LEVELS; level++)
        for (uint32_t i = image.levels[level].first_pixel; i < image.pixel_count; i++)
            image.pixels[i] = level * RED_PER_LEVEL;
    const double step = 1.0 / 32;
    for (int i = 0; i < 2000; i++) {
        const double angle = i * G_PI / 1000 + 1e-4, length = exp2(g_random_double_range(-9, 9));
        trial t = eight_lanes(TARGET_CUBE, TEXEL_UNORM);
        t.binding.sampler.mip = MIP_LINEAR;
        float *const rows[] = {t.u, t.v, t.w};
        const uint32_t axis = random_below(3), turning_lanes = 1 + random_below(2);
        for (uint32_t lane = 0; lane < 4; lane++) {
            rows[axis][lane] = length * cos(angle + (lane & turning_lanes ? step : 0));
            rows[(axis + 1) % 3][lane] = length * sin(angle + (lane & turning_lanes ? step : 0));
        }
        run(&t);
        const double slope = 1 + pow(tan(remainder(angle, G_PI / 2)), 2);
        for (int lane = 0; lane < 4; lane++)
            cr_assert_float_eq(t.results[0][lane] * 255 / RED_PER_LEVEL,
                               log2(step * slope * SIZE / 2), 0.05);
    }
}

/* Hosts differ in the NaNs that they make, as of a direction normalized from zero. */
Test(texture_kinds, all_nans_point_the_same_way_in_a_cube)
{
    make_shaped_image((create_image_command){.width = 4, .height = 4, .levels = 1, IMAGE_CUBE});
    for (uint32_t nan_axes = 1; nan_axes < 8; nan_axes++) {
        trial t = eight_lanes(TARGET_CUBE, TEXEL_UNORM);
        float *const rows[] = {t.u, t.v, t.w};
        for (int i = 0; i < 3 * 8; i++) {
            const uint32_t nan = 0x7FC00000 | g_random_int();
            if (nan_axes >> i % 3 & 1)
                memcpy(&rows[i % 3][i / 3], &nan, sizeof nan);
        }
        run(&t);
        for (int i = 0; i < 4 * 8; i++)
            cr_assert_eq(t.results[i % 4][i / 4], t.results[i % 4][0]);
    }
}

Test(texture_kinds, srgb_has_sixteen_bits)
{
    make_image(1, 1, 1);
    for (uint32_t byte = 0; byte < 256; byte++) {
        image.pixels[0] = byte * 0x01010101;
        trial t = eight_lanes(TARGET_2D, TEXEL_SRGB);
        run(&t);
        const reference_sample expected = sample_reference(
            &(reference_texture){&image, t.binding, t.target, false}, (double[3]){0}, 0);
        for (int c = 0; c < 4; c++)
            cr_assert_float_eq(t.results[c][0], expected.color[c], 0.51 / CHANNEL_ONE);
    }
}

Test(texture_kinds, depth_keeps_all_24_bits)
{
    make_image(1, 1, 1);
    for (int i = 0; i < 5000; i++) {
        const int32_t depth = 1 + random_below((DEPTH_MAX - 1) >> random_below(12));
        image.pixels[0] = depth | (uint32_t)random_byte() << DEPTH_BITS;
        trial t = eight_lanes(TARGET_SHADOW2D, TEXEL_DEPTH);
        t.binding.sampler.minify = t.binding.sampler.magnify = random_below(2);
        run(&t);
        cr_assert_eq(depth_to_unorm24(f32x8_splat(t.results[2][0]))[0], depth);

        t.binding.sampler.compares = true;
        t.binding.sampler.compare = random_below(8);
        for (int lane = 0; lane < 3; lane++)
            t.w[lane] = (depth + lane - 1) / (double)DEPTH_MAX;
        run(&t);
        for (int lane = 0; lane < 3; lane++)
            cr_assert_eq(t.results[0][lane], t.binding.sampler.compare >> lane & 1);
    }
}

Test(texture_kinds, a_rectangles_whole_numbers_begin_their_texels)
{
    for (uint32_t width = 1; width <= 200; width++) {
        make_image(width, 1, 1);
        for (uint32_t x = 0; x < width; x++) {
            trial t = eight_lanes(TARGET_RECT, TEXEL_UNORM);
            t.u[0] = x;
            t.u[1] = x + 0.99f;
            run(&t);
            const double red = channel_of(image.pixels[IMAGE_X_OFFSET(x)], 0);
            if (fabs(t.results[0][0] - red) + fabs(t.results[0][1] - red) > 1e-6)
                cr_assert_fail("texel %u of %u", x, width);
        }
    }
}
