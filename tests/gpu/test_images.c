/* Rendering to slices, sampling what was rendered, snapshots, queries and buffer writes. */
#include "tests/gpu/rig.h"

enum { SIDE = 64, PIXELS = SIDE * SIDE, RED = 0xFF, GREEN = 0xFF00, TILE_BYTES = 256 };

/* Each is slow in a different place, so that a missing wait shows. */
static const char *const GPUS[] = {
    "",
    "memory.ideal=1 rop.count=16 early_z.fifo_depth=4096 shader.latency=300",
    "early_z.enabled=0 command_processor.draws_in_flight=1",
    "rop.interval=100 rop.count=4 shader.cores=16 exporter.fifo_depth=4096",
};

#define FOR_EACH_GPU(settings) \
    for (const char *const *settings = GPUS; settings < GPUS + G_N_ELEMENTS(GPUS); settings++)

/* Pixel (x, y) has x in red and y in green. */
static void write_gradient(rig *r, resource_id image)
{
    for (uint32_t i = 0; i < PIXELS; i++)
        r->pixels[i] = i % SIDE | i / SIDE << 8;
    rig_submit(r, (command){COMMAND_WRITE_IMAGE, .write_image = {image, .pixels = r->pixels}});
}

static void read_slice(rig *r, resource_id image, image_slice slice, uint32_t side)
{
    const image_box box = {0, 0, slice.layer, side, side, 1};
    rig_submit(r,
               (command){COMMAND_READ_IMAGE, .read_image = {image, slice.level, box, r->pixels}});
}

static void expect_slice(rig *r, resource_id image, image_slice slice, uint32_t side,
                         uint32_t color)
{
    read_slice(r, image, slice, side);
    for (uint32_t i = 0; i < side * side; i++)
        if (r->pixels[i] != color)
            cr_assert_fail("level %u, layer %u: pixel %u is %08x, not %08x", slice.level,
                           slice.layer, i, r->pixels[i], color);
}

static void expect_transposed_gradient(rig *r, resource_id image)
{
    read_slice(r, image, (image_slice){0}, SIDE);
    for (uint32_t i = 0; i < PIXELS; i++)
        if (r->pixels[i] != (i / SIDE | i % SIDE << 8))
            cr_assert_fail("pixel %u is %08x", i, r->pixels[i]);
}

Test(images, draws_and_clears_keep_to_their_slices)
{
    g_autoptr(rig) r = rig_create("", SIDE, SIDE);
    for (image_shape shape = IMAGE_3D; shape <= IMAGE_CUBE; shape++) {
        const uint32_t depth = shape == IMAGE_3D ? 12 : 0;
        const resource_id image =
            rig_shaped_image(r, (create_image_command){0, FORMAT_RGBA8, 22, 22, 3, shape, depth});
        r->state.framebuffer = (framebuffer_state){image, .color_slice = {1, 4}};
        rig_fragment_shader(r, "MOV OUT[0], IN[0].wzzz");
        rig_fill(r, 0, 1);
        const framebuffer_state cleared = {image, .color_slice = {1, 5}};
        rig_submit(r, (command){COMMAND_CLEAR, .clear = {cleared, CLEAR_COLOR, .color = {0, 1}}});
        for (uint32_t level = 0; level < 3; level++)
            for (uint32_t layer = 0; layer < (depth ? depth >> level : 6); layer++)
                expect_slice(r, image, (image_slice){level, layer}, 22 >> level,
                             level != 1 || layer < 4 ? 0
                             : layer == 4            ? RED
                                                     : GREEN);
    }
}

Test(images, a_clear_fills_both_targets_and_a_draw_what_they_share)
{
    g_autoptr(rig) r = rig_create("", SIDE, SIDE);
    const resource_id depth = r->state.framebuffer.depth = rig_image(r, FORMAT_Z24S8, 21, 99, 1);
    r->state.depth_stencil = (depth_stencil_state){true, true, .depth_function = COMPARE_LESS};
    rig_submit(
        r,
        (command){COMMAND_CLEAR,
                  .clear = {r->state.framebuffer, CLEAR_COLOR | CLEAR_DEPTH, {0, 1}, .depth = 1}});
    rig_fragment_shader(r, "MOV OUT[0], IN[0].wzzz");
    rig_fill(r, -1, 1);
    rig_end_frame(r);
    for (uint32_t i = 0; i < PIXELS; i++)
        cr_assert_eq(r->pixels[i], i % SIDE < 21 ? RED : GREEN);
    rig_submit(r, (command){COMMAND_READ_IMAGE, .read_image = {depth, .pixels = r->pixels}});
    for (uint32_t i = 0; i < 21 * 99; i++)
        cr_assert_eq(r->pixels[i], i / 21 < SIDE ? 0 : 0xFFFFFF);
}

Test(images, a_larger_depth_target_lets_nothing_past_the_colour_target)
{
    g_autoptr(rig) r = rig_create("", SIDE, SIDE);
    r->state.framebuffer.depth = rig_image(r, FORMAT_Z24S8, 99, 99, 1);
    rig_viewport(r, 0, 0, 99, 99);
    rig_fill(r, 0, 1);
    rig_end_frame(r);
    cr_assert_eq(r->draw.pipeline.samples_passed, PIXELS);
}

Test(images, a_level_is_drawn_from_the_one_before_without_a_snapshot)
{
    FOR_EACH_GPU(settings)
    {
        g_autoptr(rig) r = rig_create(*settings, SIDE, SIDE);
        const resource_id image = rig_image(r, FORMAT_RGBA8, SIDE, SIDE, 7);
        write_gradient(r, image);
        rig_fragment_shader(r, "TEX OUT[0].xy, IN[0], SAMP[0], 2D");
        const sampler_state linear = {.minify = FILTER_LINEAR, .mip = MIP_LINEAR};
        for (uint8_t level = 1; level < 7; level++) {
            r->state.textures[0] = (texture_binding){image, level - 1, 1, .sampler = linear};
            r->state.framebuffer = (framebuffer_state){image, .color_slice = {.level = level}};
            rig_viewport(r, 0, 0, SIDE >> level, SIDE >> level);
            rig_fill(r, 0, 1);
        }
        read_slice(r, image, (image_slice){.level = 6}, 1);
        cr_assert_float_eq(r->pixels[0] & 0xFF, 31.5, 0.51);
        cr_assert_float_eq(r->pixels[0] >> 8, 31.5, 0.51);
        cr_assert_eq(rig_counter(r, "command_processor", "snapshots"), 0);
        cr_assert_eq(rig_counter(r, "command_processor", "flushes"), 5);
    }
}

Test(images, a_draw_that_samples_its_target_reads_a_snapshot)
{
    FOR_EACH_GPU(settings)
    {
        g_autoptr(rig) r = rig_create(*settings, SIDE, SIDE);
        const resource_id picture = r->state.textures[0].image = r->state.framebuffer.color;
        write_gradient(r, picture);
        rig_fragment_shader(r, "TEX OUT[0], IN[0].yxxx, SAMP[0], 2D");
        for (int i = 0; i < 3; i++)
            rig_fill(r, 0, 2);
        expect_transposed_gradient(r, picture);
        cr_assert_eq(rig_counter(r, "command_processor", "snapshots"), 3);
    }
}

Test(images, a_draw_that_samples_both_its_targets_reads_two_snapshots)
{
    FOR_EACH_GPU(settings)
    {
        g_autoptr(rig) r = rig_create(*settings, SIDE, SIDE);
        write_gradient(r, r->state.textures[0].image = r->state.framebuffer.color);
        write_gradient(r, r->state.textures[1].image = r->state.framebuffer.depth);
        r->state.depth_stencil =
            (depth_stencil_state){true, true, .depth_function = COMPARE_ALWAYS};
        rig_fragment_shader(r, "DCL SAMP[1]\nTEX OUT[0].x, IN[0].yxxx, SAMP[0], 2D\n"
                               "TEX OUT[0].y, IN[0].yxxx, SAMP[1], 2D");
        rig_fill(r, 0, 1);
        expect_transposed_gradient(r, r->state.framebuffer.color);
        cr_assert_eq(rig_counter(r, "command_processor", "snapshots"), 2);
    }
}

/* Only the first binding reaches level 1, whose last face alone is green. */
Test(images, a_snapshot_has_every_layer_of_the_levels_of_all_bindings)
{
    g_autoptr(rig) r = rig_create("", SIDE, SIDE);
    const resource_id cube =
        rig_shaped_image(r, (create_image_command){0, FORMAT_RGBA8, 2, 2, 2, IMAGE_CUBE, 0});
    rig_submit(r, (command){COMMAND_WRITE_IMAGE,
                            .write_image = {cube, 1, .pixels = (uint32_t[]){[5] = GREEN}}});
    r->state.framebuffer = (framebuffer_state){.color = cube};
    r->state.textures[0] = (texture_binding){cube, .sampler.mip = MIP_NEAREST};
    r->state.textures[1] = (texture_binding){.image = cube};
    memcpy(r->constants[0], (float[]){0, 0, -1, 1}, sizeof r->constants[0]);
    rig_fragment_shader(r, "DCL SAMP[1]\nTXL OUT[0].y, CONST[0], SAMP[0], CUBE\n"
                           "TXL OUT[0].x, CONST[0], SAMP[1], CUBE");
    rig_fill(r, 0, 1);
    expect_slice(r, cube, (image_slice){0}, 2, GREEN);
    cr_assert_eq(rig_counter(r, "command_processor", "snapshots"), 1);
}

/* A frame of one draw, which covers nothing. */
static work_statistics snapshot_cost(const char *settings, uint8_t write_mask)
{
    g_autoptr(rig) r = rig_create(settings, 1024, 1024);
    r->state.textures[0].image = r->state.framebuffer.color;
    r->state.blend.write_mask = write_mask;
    rig_fragment_shader(r, TEXTURE_SHADER);
    rig_fill(r, 2, 1);
    rig_end_frame(r);
    return r->frame;
}

Test(images, a_snapshot_costs_a_cycle_a_tile_and_its_traffic_both_ways)
{
    enum { BYTES = 1024 * 1024 * 4 };
    const work_statistics real = snapshot_cost(ONE_PORT, CHANNELS_ALL);
    cr_assert_eq(real.memory[CLIENT_color].read_bytes, BYTES);
    cr_assert_eq(real.memory[CLIENT_color].write_bytes, BYTES);
    cr_assert_float_eq((double)real.cycles, 2.0 * BYTES / 64, 1500);
    cr_assert_float_eq((double)snapshot_cost("memory.ideal=1 rop.count=2", CHANNELS_ALL).cycles,
                       BYTES / 2.0 / TILE_BYTES, 600);
    cr_assert_eq(snapshot_cost("", 0).memory[CLIENT_color].read_bytes, 0);
}

Test(images, an_early_test_waits_for_draws_that_sample_its_image)
{
    FOR_EACH_GPU(settings)
    {
        g_autoptr(rig) r = rig_create(*settings, SIDE, SIDE);
        const framebuffer_state targets = r->state.framebuffer;
        write_gradient(r, r->state.textures[0].image = targets.depth);
        rig_fragment_shader(r, "TEX OUT[0], IN[0].yxxx, SAMP[0], 2D");
        rig_fill(r, 0, 1);
        r->state.framebuffer.color = 0;
        r->state.depth_stencil =
            (depth_stencil_state){true, true, .depth_function = COMPARE_ALWAYS};
        rig_fragment_shader(r, "");
        rig_fill(r, 1, 1);
        expect_transposed_gradient(r, targets.color);
        expect_slice(r, targets.depth, (image_slice){0}, SIDE, 0xFFFFFF);
    }
}

Test(images, an_image_is_flushed_as_it_moves_between_colour_and_depth)
{
    FOR_EACH_GPU(settings)
    {
        g_autoptr(rig) r = rig_create(*settings, SIDE, SIDE);
        const framebuffer_state targets = r->state.framebuffer;
        r->state.framebuffer = (framebuffer_state){.color = targets.depth};
        rig_fragment_shader(r, "MOV OUT[0], IN[0].wwwz");
        rig_fill(r, 0, 1);
        r->state.framebuffer = targets;
        r->state.depth_stencil = (depth_stencil_state){true, true, .depth_function = COMPARE_LESS};
        rig_fill(r, -1, 1);
        expect_slice(r, targets.color, (image_slice){0}, SIDE, 0xFFFFFF);
        expect_slice(r, targets.depth, (image_slice){0}, SIDE, 0);
        cr_assert_eq(rig_counter(r, "command_processor", "flushes"), 1);
        r->state.framebuffer = (framebuffer_state){.color = targets.depth};
        rig_fill(r, 0, 1);
        cr_assert_eq(rig_counter(r, "command_processor", "flushes"), 2);
    }
}

Test(images, each_stage_has_its_own_textures_and_none_reads_as_opaque_black)
{
    g_autoptr(rig) r = rig_create("", SIDE, SIDE);
    r->state.vertex_shader =
        rig_shader(r, "VERT\nDCL IN[0]\nDCL OUT[0], POSITION\nDCL OUT[1], GENERIC[0]\nDCL SAMP[0]\n"
                      "MOV OUT[0], IN[0]\nTEX OUT[1], IN[0], SAMP[0], 2D\nEND");
    r->state.vertex_textures[0] =
        (texture_binding){rig_image(r, FORMAT_RGBA8, 1, 1, 1), .swizzle = {SWIZZLE_ONE}};
    rig_fragment_shader(r, "TEX TEMP[0], IN[0], SAMP[0], CUBE\nADD OUT[0], TEMP[0], IN[0]");
    rig_fill(r, 0, 1);
    expect_slice(r, r->state.framebuffer.color, (image_slice){0}, SIDE, 0xFF000000 | RED);
}

/* Level n of the image is all n. The direction or place is (0.25, 0.5, -2), and CONST[0] and
 * CONST[1] are the gradients. */
static uint32_t level_from_gradients(image_shape shape, const char *target,
                                     const float gradients[2][4])
{
    g_autoptr(rig) r = rig_create("", 8, 8);
    const resource_id image = rig_shaped_image(
        r, (create_image_command){0, FORMAT_RGBA8, 64, shape == IMAGE_CUBE ? 64 : 16, 7, shape,
                                  shape == IMAGE_3D ? 4 : 0});
    static uint32_t texels[64 * 64 * 6];
    for (uint32_t level = 0; level < 7; level++)
        rig_submit(r, (command){COMMAND_WRITE_IMAGE,
                                .write_image = {image, level,
                                                .pixels = memset(texels, level, sizeof texels)}});
    r->state.textures[0] = (texture_binding){image, .sampler.mip = MIP_NEAREST};
    g_autofree char *body = g_strdup_printf(
        "IMM[0] FLT32 {0.25, 0.5, -2.0, 0.0}\nTXD OUT[0], IMM[0], CONST[0], CONST[1], SAMP[0], %s",
        target);
    rig_fragment_shader(r, body);
    memcpy(r->constants, gradients, sizeof r->constants);
    rig_fill(r, 0, 1);
    rig_end_frame(r);
    return r->pixels[0] & 0xFF;
}

Test(images, gradients_choose_the_level_of_their_longer_step_in_texels)
{
    static const struct {
        image_shape shape;
        const char *target;
        float gradients[2][4];
        uint32_t level;
    } cases[] = {
        {IMAGE_2D, "2D", {{0}, {0}}, 0},
        {IMAGE_2D, "2D", {{0.125F, 0, 9}, {0, 0.125F}}, 3},
        {IMAGE_2D, "2D", {{0.01F}, {0.6F / 4, -0.8F}}, 4},
        {IMAGE_2D, "1D", {{0.0625F, 9}, {0, 9}}, 2},
        {IMAGE_2D, "RECT", {{0, 2}, {1}}, 1},
        {IMAGE_3D, "3D", {{0, 0, 8}, {0.1F}}, 5},
        {IMAGE_CUBE, "CUBE", {{0.5F}, {0}}, 3},                    /* 0.5 / 2 of half a face */
        {IMAGE_CUBE, "CUBE", {{0.25F, 0.5F, -2}, {0, 0.125F}}, 1}, /* the first moves nothing */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        cr_expect_eq(level_from_gradients(cases[i].shape, cases[i].target, cases[i].gradients),
                     cases[i].level, "case %zu", i);
}
