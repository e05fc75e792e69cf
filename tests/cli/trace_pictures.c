/* Frames of other sizes, slices and targets, through run, diff, pixel and the triggers. */
#include "tests/cli/harness.h"
#include "tests/cli/png_files.h"
#include "tests/cli/trace_builder.h"

CLI_SUITE(trace_pictures);

enum { WINDOW = 1, DEPTH, OTHER, SHADOW, CUBE };

static const rectangle everywhere = {0, 0, TARGET_SIDE, TARGET_SIDE}, corner = {0, 0, 4, 4};
static const framebuffer_state window = {.color = WINDOW}, other = {.color = OTHER};

static void begin_with_targets(void)
{
    begin_trace("t.rtrace");
    for (resource_id id = WINDOW; id <= SHADOW; id++)
        add_image(id, id % 2 ? FORMAT_RGBA8 : FORMAT_Z24S8, TARGET_SIDE, TARGET_SIDE);
}

/* Frame 0 is the window, 1 has no picture, and 2 is a small face of a cube. */
static void write_varied_frames(const char *path, uint32_t cube_side, uint8_t red)
{
    const image_slice face = {.level = 1, .layer = 4};
    begin_trace(path);
    add_image(WINDOW, FORMAT_RGBA8, 20, 10);
    add_command((command){COMMAND_CREATE_IMAGE, .create_image = {CUBE, FORMAT_RGBA8, cube_side,
                                                                 cube_side, 2, IMAGE_CUBE, 0}});
    add_frame_end((end_frame_command){.image = WINDOW});
    add_quad("face", (framebuffer_state){.color = CUBE, .color_slice = face}, corner, red, 0);
    add_frame_end((end_frame_command){0});
    add_quad("next face", (framebuffer_state){.color = CUBE, .color_slice = {1, 5}}, corner, 1, 0);
    add_frame_end((end_frame_command){CUBE, face, .bottom_up = true, .opaque = true});
    end_trace();
}

Test(trace_pictures, each_frame_has_its_own_picture_or_none)
{
    write_varied_frames("t.rtrace", 12, 70);
    expect_text(succeed("rastrum run t.rtrace"), "3 frames of 20 x 10 and other sizes, 2 draws");
    cr_expect_str_eq(succeed("ls out"), "frame_0000.png\nframe_0002.png\nstats.json\n");
    const test_image face = load_png("out/frame_0002.png");
    cr_assert(face.width == 6 && face.height == 6);
    for (uint32_t y = 0; y < 6; y++)
        for (uint32_t x = 0; x < 6; x++)
            cr_expect_arr_eq(image_pixel(face, x, y),
                             ((uint8_t[]){x < 4 && y >= 2 ? 70 : 0, 0, 0, 255}), 4);
    const json_t *frames = member(read_json("out/stats.json"), "frames");
    for (size_t i = 0; i < 3; i++)
        cr_expect_eq(number(json_array_get(frames, i), "height"), ((int[]){10, 0, 6})[i]);
    succeed("rastrum run t.rtrace --no-images -o blind && cmp out/stats.json blind/stats.json");
    expect_text(succeed("rastrum trace t.rtrace"), "1  none");
    expect_text(succeed("rastrum trace t.rtrace --frame 2"), "shows image 5[1,4], of 6 x 6");
    expect_failure(2, "rastrum pixel t.rtrace 0,0 --frame 1", "the frame has no picture");
    expect_failure(2, "rastrum pixel t.rtrace 6,0 --frame 2", "outside the 6x6 picture");
    expect_text(succeed("rastrum pixel t.rtrace --frame 1 --triangle 0:0"), "IN[0]");
    expect_text(succeed("rastrum pixel t.rtrace 0,5 --frame 2"),
                "is 70 0 0 255 (RGBA).\nNo fragment");
}

Test(trace_pictures, diff_compares_each_frame_at_its_own_size)
{
    write_varied_frames("a.rtrace", 12, 70);
    write_varied_frames("b.rtrace", 12, 80);
    write_varied_frames("c.rtrace", 14, 70);
    succeed("for t in a b c; do rastrum run $t.rtrace -o $t; done");
    expect_text(succeed("rastrum diff a a"), "equal in 2 of 2 frames");
    expect_text(shell("rastrum diff a b").out, "Frame 2: 16 pixels (44.44%) differ by up to 10");
    expect_text(shell("eval $(rastrum diff a b | grep 'pixel b')").out, "is 80 0 0 255");
    expect_text(shell("rastrum diff a c").out, "The sizes differ in frame 2");
    expect_failure(2, "rastrum diff a b --frame 1", "no picture to compare");
}

static json_t *history(const char *arguments)
{
    succeed(scratch_format("rastrum pixel t.rtrace %s --json >history.json", arguments));
    return read_json("history.json");
}

static json_int_t red_of(const json_t *object, const char *key)
{
    return json_integer_value(json_array_get(member(object, key), 0));
}

/* Each fragment as "name red-before>red-after", or with its outcome. */
static const char *story_of(const json_t *h)
{
    const char *story = "";
    size_t i;
    const json_t *f;
    json_array_foreach (member(h, "fragments"), i, f) {
        cr_expect(json_is_true(member(f, "confirmed")));
        story = scratch_format("%s%s %s %lld>%lld; ", story, json_string_value(member(f, "name")),
                               json_string_value(member(f, "outcome")), red_of(f, "color_before"),
                               red_of(f, "color_after"));
    }
    return story;
}

Test(trace_pictures, only_work_on_the_picture_and_its_depth_is_in_a_history)
{
    begin_with_targets();
    add_clear(window, CLEAR_COLOR, 5);
    add_clear(other, CLEAR_COLOR, 6);
    add_clear((framebuffer_state){.depth = DEPTH}, CLEAR_DEPTH, 0);
    add_clear((framebuffer_state){.depth = SHADOW}, CLEAR_DEPTH, 0);
    add_quad("shadow", (framebuffer_state){.depth = SHADOW}, everywhere, 0, 0);
    add_quad("off screen", other, everywhere, 30, 0);
    add_quad("prepass", (framebuffer_state){.depth = DEPTH}, corner, 0, 0);
    add_quad("hidden", (framebuffer_state){.color = WINDOW, .depth = DEPTH}, corner, 9, 0);
    add_quad("blit", window, corner, 0, OTHER);
    add_quad("itself", window, corner, 7, WINDOW);
    add_frame_end((end_frame_command){.image = WINDOW, .bottom_up = true});
    end_trace();

    const json_t *h = history("1,14");
    cr_expect_str_eq(story_of(h), "prepass masked 5>5; hidden depth_failed 5>5; blit written 5>30; "
                                  "itself written 30>37; ");
    cr_expect(red_of(h, "color") == 37 && json_array_size(member(h, "clears")) == 2);
    cr_expect_str_eq(story_of(history("1,1")), "");
    expect_text(succeed("rastrum pixel t.rtrace 1,1"), "Left out: 2 draws to other targets");
    cr_expect_str_eq(
        json_string_value(member(history("1,14 --triangle 1:0"), "triangle.pixel.reason")),
        "other_target");

    const json_t *hidden = json_array_get(member(h, "fragments"), 1);
    expect_text(succeed("rastrum run t.rtrace --wave w.vcd --wave-trigger pixel=1,14"),
                scratch_format("trigger in cycle %lld\n", number(hidden, "cycles.interpolator")));
    expect_failure(2, "rastrum run t.rtrace --wave w.vcd --wave-trigger pixel=1,1",
                   "no fragment reaches pixel 1,1");
}

Test(trace_pictures, a_history_starts_from_earlier_frames_and_holds_uploads)
{
    begin_with_targets();
    add_quad("earlier", window, everywhere, 11, 0);
    add_frame_end((end_frame_command){.image = WINDOW});
    add_quad("under", window, corner, 22, 0);
    const write_image_command upload = {WINDOW, 0, {1, 2, 0, 2, 1, 1}, (uint8_t[8]){33, [4] = 44}};
    add_command((command){COMMAND_WRITE_IMAGE, .write_image = upload});
    add_quad("over", window, (rectangle){2, 0, 3, 9}, 55, 0);
    add_frame_end((end_frame_command){.image = WINDOW});
    add_quad("on the old image", window, everywhere, 66, 0);
    add_command((command){COMMAND_DESTROY, .destroy = WINDOW});
    add_image(WINDOW, FORMAT_RGBA8, TARGET_SIDE, TARGET_SIDE);
    add_frame_end((end_frame_command){.image = WINDOW});
    end_trace();

    const json_t *h = history("2,2 --frame 1");
    cr_expect_str_eq(story_of(h), "under written 11>22; over written 44>55; ");
    const json_t *uploaded = json_array_get(member(h, "clears"), 0);
    cr_expect(json_is_true(member(uploaded, "upload")) && red_of(uploaded, "color") == 44);
    cr_expect(number(uploaded, "fragments_before") == 1 && red_of(h, "first_color") == 11);
    cr_expect_eq(json_array_size(member(history("3,2 --frame 1"), "clears")), 0);
    expect_text(succeed("rastrum pixel t.rtrace 1,2 --frame 1"), "before the uploaded colour");
    expect_text(succeed("rastrum pixel t.rtrace 9,9 --frame 1"), "with which the frame began");
    h = history("2,2 --frame 2");
    cr_expect(!*story_of(h) && red_of(h, "first_color") == 0);
}

Test(trace_pictures, untimed_frames_still_draw_what_later_ones_use)
{
    begin_with_targets();
    add_quad("once", other, everywhere, 30, 0);
    add_frame_end((end_frame_command){0});
    add_quad("blit", window, everywhere, 0, OTHER);
    add_frame_end((end_frame_command){.image = WINDOW});
    end_trace();
    succeed("rastrum run t.rtrace --frames 1:");
    cr_expect_eq(image_pixel(load_png("out/frame_0001.png"), 8, 8)[0], 30);
}

Test(trace_pictures, a_texture_that_was_drawn_to_is_fetched_again_in_the_next_frame)
{
    begin_with_targets();
    for (int frame = 0; frame < 3; frame++) {
        add_quad("sample", window, corner, 0, OTHER);
        if (frame == 1)
            add_quad("change", other, corner, 1, 0);
        add_frame_end((end_frame_command){.image = WINDOW});
    }
    end_trace();
    for (int line_bytes = 64; line_bytes <= 256; line_bytes *= 2) {
        succeed(
            scratch_format("rastrum run t.rtrace --set shader.cores=1 --set rop.fast_clear=false "
                           "--set rop.compression=false --set texture.cache_line_bytes=%d",
                           line_bytes));
        const json_t *frames = member(read_json("out/stats.json"), "frames");
        for (size_t i = 0; i < 3; i++)
            cr_expect_eq(number(json_array_get(frames, i), "memory.clients.texture.l2_read_bytes"),
                         i == 1 ? 0 : line_bytes);
    }
}

Test(trace_pictures, shaders_are_listed_even_if_their_frame_destroys_them)
{
    begin_with_targets();
    add_quad("only", window, corner, 0, 0);
    add_command((command){COMMAND_DESTROY, .destroy = FIRST_BUILDER_ID + 2});
    add_frame_end((end_frame_command){.image = WINDOW});
    end_trace();
    expect_text(succeed("rastrum shaders t.rtrace"), "Program 102: fragment shader");
    expect_text(succeed("rastrum trace t.rtrace"), "Made by: a \\x1b[1mtest");
}
