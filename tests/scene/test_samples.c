/* The scenes that the repository holds. Each file in cases/ states its own right answer. */
#include "tests/scene/harness.h"

SCENE_SUITE(samples);

static shot render_case(const char *name)
{
    return render_path(scratch_format(SOURCE_DIR "/tests/scene/cases/%s.yaml", name),
                       (scene_extent){0});
}

Test(samples, behind_the_eye)
{
    cr_expect_eq(count_color(render_case("behind_the_eye"), 64, 64, 64), 4096);
}

Test(samples, constant_depth)
{
    cr_expect_eq(count_color(render_case("constant_depth"), 0, 255, 0), 4096);
}

Test(samples, nan_vertex)
{
    const shot s = render_case("nan_vertex");
    cr_expect_eq(count_color(s, 64, 64, 64), 4096);
    cr_expect_eq(counter(s, "clipper", "non_finite"), 1);
}

Test(samples, perspective_midpoint)
{
    const shot s = render_case("perspective_midpoint");
    for (uint32_t y = 0; y < s.height; y++)
        cr_expect_eq(pixel(s, 32, y)[0], 64);
}

Test(samples, shared_diagonal)
{
    const shot s = render_case("shared_diagonal");
    cr_expect_eq(count_color(s, 64, 64, 64), 36);
    cr_expect_eq(count_drawn(s), 36);
}

Test(samples, wide_products)
{
    const shot s = render_case("wide_products");
    cr_expect_eq(count_color(s, 64, 64, 64), 13394);
    cr_expect_eq(count_drawn(s), 13394);
}

Test(samples, every_teaching_scene_renders)
{
    g_autoptr(GDir) folder = g_dir_open(SOURCE_DIR "/traces", 0, NULL);
    int scenes = 0;
    for (const char *name; (name = g_dir_read_name(folder));) {
        if (!g_str_has_suffix(name, ".yaml"))
            continue;
        const shot s =
            render_path(scratch_format(SOURCE_DIR "/traces/%s", name), (scene_extent){200, 100, 2});
        const uint8_t *background = pixel(s, 0, 0);
        cr_expect_lt(count_color(s, background[0], background[1], background[2]), 19500, "%s",
                     name);
        cr_expect_eq(s.culled_draws, 0, "%s", name);
        scenes++;
    }
    cr_expect_geq(scenes, 7);
}

Test(samples, the_built_in_scene_is_opaque_and_moves)
{
    const shot first = render_path(NULL, (scene_extent){160, 120, 1});
    const shot later = render_path(NULL, (scene_extent){160, 120, 3});
    cr_expect_eq(count_drawn(first), 160 * 120);
    cr_expect_gt(count_different(first, later, 16), 200);
    uint32_t opaque = 0;
    for (uint32_t i = 0; i < 160 * 120; i++)
        opaque += pixel(first, i, 0)[3] == 255;
    cr_expect_eq(opaque, 160 * 120);
}
