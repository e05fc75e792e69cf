/* Ordering between commands, their validation, and the ways a run can fail. */
#include "pipeline/command/resource.h"
#include "pipeline/kernel/clock.h"
#include "tests/gpu/rig.h"
#include "tests/support/jam.h"

enum { SIDE = 64, RED = 0xFF, GREEN = 0xFF00 };

static void fill_with(rig *r, float depth, uint32_t color)
{
    for (int i = 0; i < 4; i++)
        r->constants[0][i] = (float)(color >> 8 * i & 0xFF) / 255;
    rig_fill(r, depth, 1);
}

static void expect_all(rig *r, uint32_t color)
{
    rig_end_frame(r);
    for (uint32_t i = 0; i < r->width * r->height; i++)
        if (r->pixels[i] != color)
            cr_assert_fail("pixel %u is %08x, not %08x", i, r->pixels[i], color);
}

static rig *depth_tested_rig(const char *settings)
{
    rig *r = rig_create(settings, SIDE, SIDE);
    r->state.depth_stencil = (depth_stencil_state){true, true, .depth_function = COMPARE_LESS};
    rig_fragment_shader(r, "MOV OUT[0], CONST[0]");
    rig_clear(r);
    return r;
}

Test(commands, early_z_spares_the_shader_hidden_quads)
{
    g_autoptr(rig) r = depth_tested_rig("hiz.enabled=0");
    fill_with(r, 0, GREEN);
    fill_with(r, 0.5F, RED);
    expect_all(r, GREEN);
    cr_assert_eq(r->draw.pipeline.fragments, SIDE * SIDE);
    cr_assert_eq(r->draw.pipeline.fs_invocations, 0);
}

Test(commands, discarded_fragments_leave_depth_alone)
{
    g_autoptr(rig) r = depth_tested_rig("");
    const resource_id plain = r->state.fragment_shader;
    rig_fragment_shader(r, "KILL_IF -CONST[0]\nMOV OUT[0], CONST[0]");
    fill_with(r, 0, RED);
    r->state.fragment_shader = plain;
    fill_with(r, 0.5F, GREEN);
    expect_all(r, GREEN);
    cr_assert_eq(rig_counter(r, "exporter", "discarded"), SIDE * SIDE);
}

Test(commands, an_early_test_waits_for_an_older_shaders_depth)
{
    g_autoptr(rig) r = depth_tested_rig("");
    const resource_id plain = r->state.fragment_shader;
    rig_fragment_shader(r,
                        "DCL OUT[1], POSITION\nMOV OUT[1].z, CONST[1].xxxx\nMOV OUT[0], CONST[0]");
    r->constants[1][0] = 0.1F;
    fill_with(r, 0.9F, GREEN);
    r->state.fragment_shader = plain;
    fill_with(r, 0, RED);
    expect_all(r, GREEN);
}

Test(commands, a_clear_keeps_the_planes_that_it_does_not_name)
{
    g_autoptr(rig) r = depth_tested_rig("");
    const framebuffer_state targets = r->state.framebuffer;
    rig_submit(r, (command){COMMAND_CLEAR, .clear = {targets, CLEAR_COLOR, {0, 1, 0, 0}, 0, 0}});
    rig_submit(r, (command){COMMAND_CLEAR, .clear = {targets, CLEAR_STENCIL, {1, 0, 0, 0}, 0, 7}});
    expect_all(r, GREEN);
    rig_submit(r,
               (command){COMMAND_READ_IMAGE, .read_image = {targets.depth, .pixels = r->pixels}});
    cr_assert_eq(rig_pixel(r, SIDE - 1, SIDE - 1), 0x07FFFFFF);
}

Test(commands, a_draw_samples_what_was_rendered_before_it_and_not_after)
{
    g_autoptr(rig) r = rig_create("", SIDE, SIDE);
    const resource_id picture = r->state.framebuffer.color;
    const resource_id texture = rig_image(r, FORMAT_RGBA8, SIDE, SIDE, 1);
    r->state.textures[0].image = texture;
    for (int i = 0; i < 3; i++) {
        r->state.framebuffer.color = i == 1 ? picture : texture;
        rig_fragment_shader(r, i == 1 ? "TEX OUT[0], IN[0].yxxx, SAMP[0], 2D"
                                      : "MOV OUT[0], CONST[0]");
        fill_with(r, 0, i ? RED : GREEN);
    }
    r->state.framebuffer.color = picture;
    expect_all(r, GREEN);
}

static void expect_refusal(rig *r, command c, const char *cause)
{
    cr_expect_eq(gpu_submit(r->gpu, &c), GPU_BAD_COMMAND, "%s", cause);
    cr_expect_not_null(strstr(gpu_error(r->gpu), cause), "%s, not %s", gpu_error(r->gpu), cause);
}

/* Makes `change` to `c`, a copy of `good`, or to its `state`. */
#define EXPECT_REFUSED_DRAW(change, cause) \
    do {                                   \
        draw_state state = r->state;       \
        command c = good;                  \
        c.draw.state = &state;             \
        change;                            \
        expect_refusal(r, c, cause);       \
    } while (0)

Test(commands, bad_draws_are_refused_and_change_nothing)
{
    g_autoptr(rig) r = rig_create("", SIDE, SIDE);
    r->state.textures[0].image = rig_image(r, FORMAT_RGBA8, 1, 1, 1);
    rig_fragment_shader(r, TEXTURE_SHADER);
    const rig_vertex vertices[3] = {0};
    const command good =
        rig_draw_command(r, TOPOLOGY_TRIANGLES, vertices, 3, (uint32_t[]){0, 1, 2, 3}, 4);
    EXPECT_REFUSED_DRAW((void)0, "index is out of range");
    EXPECT_REFUSED_DRAW(c.draw.index_buffer = 0, "index is out of range");
    EXPECT_REFUSED_DRAW(c.draw.first = 1, "indices run past");
    EXPECT_REFUSED_DRAW(c.draw.first = UINT32_MAX, "2^31");
    EXPECT_REFUSED_DRAW(c.draw.index_bytes = 3, "1, 2 or 4");
    EXPECT_REFUSED_DRAW(c.draw.index_offset = 2, "aligned");
    EXPECT_REFUSED_DRAW(c.draw.topology = 99, "topology");
    EXPECT_REFUSED_DRAW(state.elements[0].format.components = 0, "vertex format");
    EXPECT_REFUSED_DRAW(state.vertex_shader = state.fragment_shader, "vertex shader");
    EXPECT_REFUSED_DRAW(state.framebuffer.color = state.framebuffer.depth, "depth target too");
    EXPECT_REFUSED_DRAW(state.framebuffer.color_slice.layer = 1, "no such level or layer");
    EXPECT_REFUSED_DRAW(state.framebuffer.depth_slice.level = 1, "no such level or layer");
    EXPECT_REFUSED_DRAW(state.textures[0].image = state.vertex_shader, "no image");
    EXPECT_REFUSED_DRAW(state.textures[0].first_level = 1, "levels");
    EXPECT_REFUSED_DRAW(state.textures[0].level_count = 2, "levels");
    EXPECT_REFUSED_DRAW(state.textures[0].swizzle[3] = 7, "swizzle");
    EXPECT_REFUSED_DRAW(state.textures[0].encoding = 3, "encoding");
    EXPECT_REFUSED_DRAW(state.textures[0].sampler.wrap_w = 5, "wrap mode");
    EXPECT_REFUSED_DRAW(state.query = state.vertex_shader, "no such query");
    EXPECT_REFUSED_DRAW(state.viewport.scale[0] = __builtin_nanf(""), "viewport");
    EXPECT_REFUSED_DRAW(state.blend.rgb.source = 99, "blend");
    EXPECT_REFUSED_DRAW(state.blend.logic_table = 16, "logic op");
    EXPECT_REFUSED_DRAW(state.alpha_test.function = 8, "alpha function");
    EXPECT_REFUSED_DRAW(state.textures[0].sampler.compare = 8, "compare function");
    EXPECT_REFUSED_DRAW(state.stipple.lines = true, "1 to 256 times");
    EXPECT_REFUSED_DRAW((c.draw.count = 3, state.elements[1].offset++), "index is out of range");
    r->state.vertex_shader = rig_shader(r, "VERT\nDCL IN[0]\nDCL OUT[0], POSITION\nDCL SAMP[15]\n"
                                           "TEX OUT[0], IN[0], SAMP[15], 2D\nEND");
    EXPECT_REFUSED_DRAW(state.vertex_textures[15].image = good.draw.index_buffer, "no image");
    cr_assert_eq(gpu_totals(r->gpu).cycles, 0);
    expect_all(r, 0);
}

Test(commands, bad_resource_commands_are_refused)
{
    g_autoptr(rig) r = rig_create("", SIDE, SIDE);
    const resource_id buffer = rig_buffer(r, "data", 4);
    expect_refusal(r, (command){COMMAND_CREATE_BUFFER, .create_buffer = {buffer, 1}}, "in use");
    expect_refusal(r, (command){COMMAND_CREATE_BUFFER, .create_buffer = {99, UINT32_MAX}}, "4 GB");
    expect_refusal(
        r, (command){COMMAND_CREATE_IMAGE, .create_image = {99, 0, 8193, 1, .levels = 1}}, "8192");
    expect_refusal(r, (command){COMMAND_CREATE_IMAGE, .create_image = {99, 0, 7, 7, .levels = 4}},
                   "levels");
    expect_refusal(r, (command){COMMAND_CREATE_SHADER, .create_shader = {99, "FRAG\nMUX\n"}},
                   "line 2");
    expect_refusal(r, (command){COMMAND_WRITE_BUFFER, .write_buffer = {buffer, 1, 4, "data"}},
                   "past");
    expect_refusal(
        r, (command){COMMAND_READ_BUFFER, .read_buffer = {buffer, UINT32_MAX, 2, r->pixels}},
        "past");
    expect_refusal(r, (command){COMMAND_READ_QUERY, .read_query = {buffer, &(uint64_t){0}}},
                   "no such query");
    rig_submit(r, (command){COMMAND_DESTROY, .destroy = buffer});
    expect_refusal(r, (command){COMMAND_DESTROY, .destroy = buffer}, "no such");
}

Test(commands, even_empty_resources_count_towards_the_limit)
{
    enum { ROOM = 1 << 16 };
    resource_table table = {.live_bytes = MAX_RESOURCE_BYTES - ROOM};
    resource_id id = 1;
    while (id * sizeof(resource) <= 2 * (size_t)ROOM && resource_add_buffer(&table, id, 0))
        id++;
    cr_assert_gt(id, 1);
    cr_assert_leq((id - 1) * sizeof(resource), ROOM);
    resource_table_clear(&table);
    cr_assert_eq(table.live_bytes, MAX_RESOURCE_BYTES - ROOM);
}

Test(commands, bad_shapes_boxes_and_frames_are_refused)
{
    static const struct {
        create_image_command image;
        const char *cause;
    } images[] = {
        {{99, 0, 8, 8, 1, 3, 0}, "shape"},
        {{99, 0, 8, 4, 1, IMAGE_CUBE, 0}, "square"},
        {{99, 0, 8, 8, 1, IMAGE_2D, 1}, "only a 3D"},
        {{99, 0, 8, 8, 1, IMAGE_3D, 0}, "2048"},
        {{99, 0, 2049, 8, 1, IMAGE_3D, 1}, "2048"},
        {{99, 0, 2048, 2048, 1, IMAGE_3D, 1024}, "4 GB"}, /* 2^32 pixels */
    };
    g_autoptr(rig) r = rig_create("", SIDE, SIDE);
    for (size_t i = 0; i < G_N_ELEMENTS(images); i++)
        expect_refusal(r, (command){COMMAND_CREATE_IMAGE, .create_image = images[i].image},
                       images[i].cause);
    const resource_id id = r->state.framebuffer.color;
    static const image_box boxes[] = {
        {1, 0, 0, SIDE, 1, 1}, {0, UINT32_MAX, 0, 1, 2, 1}, {0, 0, 1, 1, 1, 1}, {0, 0, 0, 1, 1, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(boxes); i++) {
        expect_refusal(r, (command){COMMAND_READ_IMAGE, .read_image = {id, 0, boxes[i], r->pixels}},
                       "box");
        expect_refusal(
            r, (command){COMMAND_WRITE_IMAGE, .write_image = {id, 0, boxes[i], r->pixels}}, "box");
    }
    expect_refusal(r, (command){COMMAND_END_FRAME, .end_frame = {id, .slice.level = 1}},
                   "no such level");
    expect_refusal(r,
                   (command){COMMAND_END_FRAME, .end_frame = {.image = r->state.framebuffer.depth}},
                   "RGBA8");
}

static gpu_status end_frame_status(rig *r)
{
    return gpu_submit(
        r->gpu, &(command){COMMAND_END_FRAME, .end_frame = {.image = r->state.framebuffer.color}});
}

Test(commands, the_cycle_limit_is_exact)
{
    g_autoptr(rig) free_running = depth_tested_rig("");
    rig_end_frame(free_running);
    for (uint64_t spare = 0; spare < 2; spare++) {
        g_autoptr(rig) r = depth_tested_rig("");
        gpu_set_cycle_limit(r->gpu, free_running->frame.cycles - 1 + spare);
        cr_assert_eq(end_frame_status(r), spare ? GPU_OK : GPU_CYCLE_LIMIT);
    }
}

Test(commands, a_warp_past_the_instruction_limit_names_its_draw)
{
    /* Four interpolations and the end. */
    for (int limit = 4; limit <= 5; limit++) {
        g_autofree char *settings = g_strdup_printf("shader.max_instructions=%d", limit);
        g_autoptr(rig) r = rig_create(settings, SIDE, SIDE);
        rig_draw(r, TOPOLOGY_POINTS, (rig_vertex[]){rig_at(r, -9, -9)}, 1);
        command c =
            rig_draw_command(r, TOPOLOGY_POINTS, (rig_vertex[]){rig_at(r, 9, 9)}, 1, NULL, 0);
        c.draw.label = "spinner";
        rig_submit(r, c);
        cr_assert_eq(end_frame_status(r), limit == 5 ? GPU_OK : GPU_RUNAWAY_SHADER);
        if (limit == 4)
            cr_assert_not_null(strstr(gpu_error(r->gpu), "fragment shader of draw 1 (spinner)"));
    }
}

Test(commands, a_broken_unit_is_reported_as_a_deadlock)
{
    g_autoptr(rig) r = rig_create("", SIDE, SIDE);
    gpu_clock *clock = gpu_get_clock(r->gpu);
    clock_add_probe(clock,
                    &(probe){.observe = rig_observe_nothing}); /* so that the culler is stepped */
    jam_stage(clock, "culler", "cull");
    rig_fill(r, 0, 100);
    cr_assert_eq(end_frame_status(r), GPU_DEADLOCK);
    cr_assert_not_null(strstr(gpu_error(r->gpu), "divider.divide waits on culler.cull"));
    cr_assert_not_null(strstr(gpu_error(r->gpu), "clipper.cut waits on divider.divide"));
}
