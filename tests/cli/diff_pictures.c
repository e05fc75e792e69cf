/* rastrum diff: pixels, the difference picture, and PNG files of every kind. */
#include <string.h>

#include "tests/cli/harness.h"
#include "tests/cli/png_files.h"

CLI_SUITE(diff_pictures);

/* 5, 3 is 3 off; 2, 4 is 4 off; 17, 6 is 100 off; 9, 9 is 55 off in alpha. */
static void save_known_pair(void)
{
    const test_image image = flat_image(20, 10, 100);
    save_png("a.png", image, PLAIN_RGBA);
    image_pixel(image, 5, 3)[1] = 103;
    image_pixel(image, 2, 4)[2] = 96;
    image_pixel(image, 17, 6)[0] = 0;
    image_pixel(image, 9, 9)[3] = 200;
    save_png("b.png", image, PLAIN_RGBA);
}

Test(diff_pictures, the_report_of_a_known_pair)
{
    save_known_pair();
    const outcome result = shell("rastrum diff a.png b.png");
    cr_expect_eq(result.status, 1);
    cr_expect_str_eq(result.out,
                     "A  a.png: a picture of 20 x 10\n"
                     "B  b.png: a picture of 20 x 10\n"
                     "\n"
                     "Frame 0: 4 pixels (2.00%) differ, 1 in alpha alone, by up to 100, "
                     "from 2,3 to 17,9: diff/diff_0000.png\n"
                     "\n"
                     "The first pixel that differs is 5,3 in frame 0:\n"
                     "A  RGBA 100 100 100 255\n"
                     "B  RGBA 100 103 100 255\n");
    cr_expect_eq(shell("rastrum diff a.png b.png --tolerance 99").status, 1);
    expect_text(succeed("rastrum diff a.png b.png --tolerance 100"), "up to 100 apart");
}

Test(diff_pictures, the_difference_picture_follows_its_legend)
{
    save_known_pair();
    expect_failure(1, "rastrum diff a.png b.png", "the pictures differ");
    const test_image drawn = load_png("diff/diff_0000.png");
    cr_assert(drawn.width == 20 && drawn.height == 10);
    cr_expect_arr_eq(image_pixel(drawn, 5, 3), "\xff\xff\x00\xff", 4, "yellow");
    cr_expect_arr_eq(image_pixel(drawn, 2, 4), "\xff\x8c\x00\xff", 4, "orange");
    cr_expect_arr_eq(image_pixel(drawn, 17, 6), "\xff\x00\x00\xff", 4, "red");
    cr_expect_arr_eq(image_pixel(drawn, 9, 9), "\xff\x00\xff\xff", 4, "magenta");
    const uint8_t *near = image_pixel(drawn, 4, 3), *far = image_pixel(drawn, 12, 0);
    cr_expect(near[0] == near[1] && near[2] > near[0] + 100, "blue");
    cr_expect(far[0] == far[1] && far[1] == far[2] && far[0] > 0 && far[0] < 100, "dim grey");
}

/* Moves one channel of some pixels by a known amount, and notes what must be reported. */
static json_t *spoil(test_image image, int tolerance, GRand *random)
{
    int pixels = 0, largest = 0, left = INT_MAX, top = INT_MAX, right = 0, bottom = 0, first_x = 0;
    for (int y = 0; y < (int)image.height; y++)
        for (int x = 0; x < (int)image.width; x++) {
            const bool is_centre = x == (int)image.width / 2 && y == (int)image.height / 2;
            const int noise =
                g_rand_int_range(random, 0, 30) ? 0 : g_rand_int_range(random, -9, 10);
            const int change = is_centre ? tolerance + 1 : noise;
            image_pixel(image, x, y)[g_rand_int_range(random, 0, 3)] += change;
            largest = MAX(largest, abs(change));
            if (abs(change) <= tolerance)
                continue;
            first_x = pixels++ ? first_x : x;
            left = MIN(left, x), right = MAX(right, x);
            top = MIN(top, y), bottom = MAX(bottom, y);
        }
    return json_pack("{s:i, s:i, s:[ii], s:[ii], s:[ii]}", "differing_pixels", pixels,
                     "largest_difference", largest, "top_left", left, top, "bottom_right", right,
                     bottom, "first_pixel", first_x, top);
}

Test(diff_pictures, random_damage_is_found_exactly_in_either_order)
{
    GRand *random = scratch_keep(g_rand_new_with_seed(1), (GDestroyNotify)g_rand_free);
    for (int round = 0; round < 20; round++) {
        const int tolerance = round % 10;
        const test_image image =
            flat_image(g_rand_int_range(random, 1, 70), g_rand_int_range(random, 1, 30), 128);
        save_png(round % 2 ? "a.png" : "b.png", image, PLAIN_RGBA);
        json_t *expected = spoil(image, tolerance, random), *value;
        save_png(round % 2 ? "b.png" : "a.png", image, PLAIN_RGBA);
        cr_assert_eq(
            shell("rastrum diff a.png b.png --tolerance %d --json > r.json", tolerance).status, 1);
        const json_t *found = json_array_get(member(read_json("r.json"), "pictures"), 0);
        const char *key;
        json_object_foreach (expected, key, value)
            cr_expect(json_equal(value, member(found, key)), "%s in round %d", key, round);

        const test_image drawn = load_png("diff/diff_0000.png");
        json_int_t marked = 0;
        for (uint32_t i = 0; i < drawn.width * drawn.height; i++)
            marked += drawn.rgba[(size_t)4 * i] == 255;
        cr_expect_eq(marked, number(expected, "differing_pixels"));
        json_decref(expected);
    }
}

Test(diff_pictures, every_kind_of_png_equals_the_plain_one)
{
    const test_image image = flat_image(19, 14, 0);
    for (uint32_t i = 0; i < 19 * 14; i++)
        memset(image.rgba + (size_t)4 * i, (uint8_t)i, 3);
    save_png("plain.png", image, PLAIN_RGBA);
    static const int types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_RGBA, PNG_COLOR_TYPE_PALETTE};
    for (size_t t = 0; t < G_N_ELEMENTS(types); t++)
        for (int i = 0; i < 4; i++) {
            const int depth = i % 2 && types[t] != PNG_COLOR_TYPE_PALETTE ? 16 : 8;
            save_png("Other One.PNG", image, (png_form){types[t], depth, i / 2, i == 1, i == 2});
            const char *report = succeed("rastrum diff plain.png 'Other One.PNG'");
            cr_expect_eq(!strstr(report, "Alpha was not compared"),
                         (types[t] & PNG_COLOR_MASK_ALPHA) != 0, "%s", report);
        }
}

Test(diff_pictures, alpha_counts_only_if_both_files_have_it)
{
    const test_image image = flat_image(4, 4, 50);
    save_png("opaque.png", image, PLAIN_RGBA);
    save_png("rgb.png", image, (png_form){.color_type = PNG_COLOR_TYPE_RGB, .bit_depth = 8});
    image_pixel(image, 1, 1)[3] = 0;
    save_png("holed.png", image, PLAIN_RGBA);
    succeed("rastrum diff holed.png rgb.png && rastrum diff rgb.png holed.png");
    expect_failure(1, "rastrum diff holed.png opaque.png", "differ");
}

Test(diff_pictures, sizes_must_agree_even_with_as_many_pixels)
{
    save_png("a.png", flat_image(6, 4, 0), PLAIN_RGBA);
    save_png("b.png", flat_image(4, 6, 0), PLAIN_RGBA);
    expect_failure(1, "rastrum diff a.png b.png --tolerance 255", "differ in size");
}

Test(diff_pictures, only_our_own_stale_pictures_are_removed)
{
    save_known_pair();
    succeed("rastrum diff a.png a.png; test ! -e diff");
    expect_failure(1, "rastrum diff a.png b.png", "differ");
    succeed("cp diff/diff_0000.png diff/diff_0007.png; cp diff/diff_0000.png diff/kept.png;"
            "cp a.png diff/diff_0001.png");
    expect_failure(2, "rastrum diff diff/diff_0007.png a.png -o ./diff/", "would replace it");
    expect_failure(2, "rastrum diff a.png missing.png", "missing.png");
    cr_expect_str_eq(succeed("ls -A diff | wc -l"), "4\n");
    succeed("rastrum diff a.png a.png");
    cr_expect_str_eq(succeed("ls -A diff"), "diff_0001.png\nkept.png\n");
}

Test(diff_pictures, bad_usage_and_bad_files_are_named)
{
    save_known_pair();
    succeed("head -c 60 a.png > cut.png; echo text > text.png; : > empty.png; mkdir folder");
    expect_failure(2, "rastrum diff a.png cut.png", "cut.png", "cut short");
    expect_failure(2, "rastrum diff text.png a.png", "text.png: not a PNG");
    expect_failure(2, "rastrum diff a.png empty.png", "empty.png", "empty");
    expect_failure(2, "rastrum diff a.png small.yaml", "small.yaml: expected a run's folder");
    expect_failure(2, "rastrum diff folder a.png", "folder: not a run's folder");
    expect_failure(2, "rastrum diff foldr a.png", "did you mean 'folder'");
    expect_failure(2, "rastrum diff a.png", "expected two");
    expect_failure(2, "rastrum diff a.png b.png --tolerance 256", "0 to 255");
    expect_failure(2, "rastrum diff a.png b.png --frame 1", "both sides are pictures");
    expect_failure(2, "rastrum diff a.png b.png --no-images", "no counters");
    expect_failure(2, "rastrum diff a.png b.png -o small.yaml", "small.yaml: cannot write");
    expect_failure(2, "rastrum diff a.png b.png > /dev/full", "standard output");
    succeed("test ! -e diff");
}
