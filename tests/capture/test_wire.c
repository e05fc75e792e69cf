/* Messages, transfers, frames and queries. */
#include "tests/capture/bench.h"

#define RED 0xFF0000FF

static void expect_reply(const bench *b, const uint32_t *words, size_t count)
{
    const GByteArray *reply = client_reply(b->client);
    cr_assert_eq(reply->len, 4 * count);
    cr_expect_arr_eq(reply->data, words, 4 * count);
}

static end_frame_command last_frame(const bench *b)
{
    const command *last = &g_array_index(b->commands, command, b->commands->len - 1);
    cr_assert_eq(last->kind, COMMAND_END_FRAME);
    return last->end_frame;
}

static uint32_t window(bench *b, uint32_t width, uint32_t height)
{
    return resource(b, (resource_request){0, FLAT, BGRA, WINDOW, width, height, .depth = 1});
}

static void swap(bench *b, uint32_t handle)
{
    const transfer t = box_of(handle, 0, (image_box){0, 0, 0, 2, 1, 1});
    message(b, 4, (const uint32_t *)&t, 11);
    expect_reply(b, WORDS(1, 7, 0, 0xFFFF0000, 0xFFFF0000));
    message(b, 7, WORDS(handle, 1));
    cr_expect_eq(client_reply(b->client)->len, 0);
}

Test(wire, negotiates_version_0)
{
    g_autoptr(bench) b = bench_new();
    cr_assert(feed(b, (uint32_t[]){3, 8}, 8) && feed(b, "gl", 3));
    cr_assert(feed(b, (uint32_t[]){0, 10, 2, 7, 0, 0, 1, 11, 2}, 36));
    expect_reply(b, WORDS(0, 10, 1, 7, 0, 1, 11, 0));
    cr_assert(feed(b, (uint32_t[]){0, 9, 0, 1}, 16));
    const uint32_t *caps = (const uint32_t *)client_reply(b->client)->data;
    cr_assert_eq(client_reply(b->client)->len, 8 + 768 + 8 + 308);
    cr_expect(caps[0] == 769 && caps[1] == 2 && caps[194] == 309 && caps[195] == 1);
}

Test(wire, swaps_red_and_blue_of_bgra_boxes_with_padded_rows)
{
    g_autoptr(bench) b = bench_new();
    uint32_t rows[2][7], stored[2][5];
    for (uint32_t i = 0; i < 14; i++)
        rows[i / 7][i % 7] = 0x40302000 + i;
    const transfer t = {image(b, BGRA, 9, 4), 0,          sizeof rows[0], 0,
                        {3, 1, 0, 5, 2, 1},   sizeof rows};
    put(b, t, rows);
    const command read = {COMMAND_READ_IMAGE, .read_image = {1, 0, t.box, stored}};
    cr_assert_eq(gpu_submit(b->gpu, &read), GPU_OK);
    const uint32_t *back = get(b, t);
    for (uint32_t y = 0; y < 2; y++)
        for (uint32_t x = 0; x < 5; x++) {
            cr_expect_eq(stored[y][x], 0x40002030 + ((7 * y + x) << 16));
            cr_expect_eq(back[7 * y + x], rows[y][x]);
        }
}

Test(wire, goes_on_after_an_upload_that_ends_inside_a_word)
{
    g_autoptr(bench) b = bench_new();
    const transfer red = {image(b, R8, 3, 1), .box = {0, 0, 0, 3, 1, 1}, .bytes = 3};
    const transfer bytes = {resource(b, (resource_request){.width = 9}),
                            .box = {.x = 4, .width = 5}, .bytes = 5};
    put(b, red, "abc");
    put(b, bytes, "hello");
    cr_expect_arr_eq(get(b, red), "abc", 3);
    cr_expect_arr_eq(get(b, bytes), "hello", 5);
}

Test(wire, ends_frames_at_finishes_and_reads_that_follow_drawing)
{
    g_autoptr(bench) b = bench_new();
    const transfer pixel = box_of(image(b, RGBA, 2, 1), 0, (image_box){0, 0, 0, 1, 1, 1});
    bind_target(b, pixel.handle, RGBA);
    finish(b);
    get(b, pixel);
    cr_expect_eq(b->device->frames, 0);
    clear_to(b, 1, 0, 0, 1);
    cr_expect_eq(*(const uint32_t *)get(b, pixel), RED);
    cr_expect(last_frame(b).bottom_up && !last_frame(b).opaque);
    finish(b);
    cr_expect_eq(b->device->frames, 1);
    clear_to(b, 1, 0, 0, 1);
    message(b, 3, WORDS(pixel.handle));
    finish(b);
    cr_expect_eq(last_frame(b).image, 1, "the picture outlives Mesa's handle");
    cr_expect_eq(count_commands(b, COMMAND_END_FRAME), 2);
}

Test(wire, ends_frames_only_at_swaps_once_there_has_been_one)
{
    g_autoptr(bench) b = bench_new();
    const uint32_t shown = window(b, 2, 1);
    bind_target(b, shown, BGRA);
    for (uint32_t frame = 1; frame <= 3; frame++) {
        clear_to(b, 1, 0, 0, 1);
        finish(b);
        get(b, box_of(shown, 0, (image_box){0, 0, 0, 2, 1, 1}));
        message(b, 7, WORDS(shown, 1));
        swap(b, shown);
        cr_expect_eq(count_commands(b, COMMAND_END_FRAME), frame);
    }
    cr_expect(!last_frame(b).bottom_up && last_frame(b).opaque);
}

Test(wire, counts_the_samples_between_a_query_s_begin_and_end)
{
    g_autoptr(bench) b = bench_new();
    bind_target(b, image(b, RGBA, 12, 5), RGBA);
    bind_red_triangle(b, 12, 5);
    const transfer result = {resource(b, (resource_request){.bind = CUSTOM, .width = 16}),
                             .box.width = 16, .bytes = 16};
    const uint32_t query = object(b, 9, WORDS(0, 0, result.handle));
    for (uint32_t draws = 2; draws > 0; draws--) {
        draw_triangle(b);
        submit(b, 19, 0, WORDS(query));
        for (uint32_t i = 0; i < draws; i++)
            draw_triangle(b);
        submit(b, 20, 0, WORDS(query));
        draw_triangle(b);
        get(b, result);
        expect_reply(b, WORDS(1, 8, 60 * draws, 0));
        submit(b, 5, 0, WORDS(0, 0)); /* samples pass without a target too */
    }
}

Test(wire, takes_draws_that_opengl_allows_and_the_gpu_does_not)
{
    g_autoptr(bench) b = bench_new();
    const transfer pixel = box_of(image(b, RGBA, 4, 4), 0, (image_box){0, 0, 0, 1, 1, 1});
    bind_target(b, pixel.handle, RGBA);
    bind_red_triangle(b, 4, 4);
    const uint32_t two = float_bits(2);
    submit(b, 4, 0, WORDS(0, two, two, 0, float_bits(-30000), two, 0));
    draw_triangle(b);
    submit(b, 4, 0, WORDS(0, two, two, 0, two, two, 0));
    submit(b, 31, 0, WORDS(0, 1));
    clear_to(b, 1, 0, 0, 1);
    draw_triangle(b);
    cr_expect_eq(*(const uint32_t *)get(b, pixel), RED, "no fragment shader, no colour");
}

/* With the test LESS, a second draw against the same depth target would leave nothing. */
Test(wire, draws_to_front_and_back_with_one_depth_test)
{
    g_autoptr(bench) b = bench_new();
    const uint32_t front = image(b, RGBA, 4, 4), back = image(b, RGBA, 4, 4);
    bind_target(b, front, RGBA);
    const uint32_t first = b->last_handle, second = object(b, 8, WORDS(back, RGBA, 0, 0));
    const uint32_t depth = object(b, 8, (uint32_t[]){image(b, Z24S8, 4, 4), Z24S8, 0, 0}, 4);
    submit(b, 5, 0, WORDS(2, depth, first, second));
    submit(b, 2, 3, (uint32_t[]){object(b, 3, WORDS(1 | 2 | 1 << 2, 0, 0, 0))}, 1);
    bind_red_triangle(b, 2, 4);
    submit(b, 7, 0, WORDS(1 | 4 | 8, 0, float_bits(1), 0, 0, 0, 0x3FF00000, 0));
    draw_triangle(b);
    submit(b, 12, 0, WORDS(1, 0));
    draw_triangle(b);
    for (uint32_t target = front; target <= back; target++) {
        get(b, box_of(target, 0, (image_box){1, 0, 0, 2, 1, 1}));
        expect_reply(b, WORDS(RED, 0x0000FF00));
    }
}

Test(wire, reuses_ids_and_frees_all_that_a_client_made)
{
    g_autoptr(bench) b = bench_new();
    for (int round = 0; round < 3; round++) {
        bind_target(b, image(b, RGBA, 4, 4), RGBA);
        bind_red_triangle(b, 4, 4);
        draw_triangle(b);
        finish(b);
        cr_expect_eq(b->live, 4);
        client_free(b->client);
        cr_expect_eq(b->live, 0);
        b->client = client_new(b->device);
    }
    cr_expect_eq(b->device->last_id, 4);
}

Test(wire, keeps_each_context_s_state_apart)
{
    g_autoptr(bench) b = bench_new();
    transfer pixels[2];
    uint32_t contexts[2];
    for (int i = 0; i < 2; i++) {
        pixels[i] = box_of(image(b, RGBA, 4, 4), 0, (image_box){0, 0, 0, 1, 1, 1});
        contexts[i] = b->last_handle + 1;
        bind_target(b, pixels[i].handle, RGBA);
        bind_red_triangle(b, 4, 4);
    }
    submit(b, 12, 0, WORDS(1, 0, 0, float_bits(1)));
    for (int i = 0; i < 2; i++) {
        submit(b, 28, 0, WORDS(contexts[i]));
        draw_triangle(b);
        submit(b, 30, 0, WORDS(contexts[i]));
        cr_expect_eq(count_commands(b, COMMAND_DESTROY), 2 * (i + 1U), "its shaders go with it");
    }
    cr_expect_eq(*(const uint32_t *)get(b, pixels[0]), RED);
    cr_expect_eq(*(const uint32_t *)get(b, pixels[1]), 0x0000FF00);
}
