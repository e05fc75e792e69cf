/* The tiled modes: their traffic and cycles against formulas, and where passes end. */
#include "pipeline/kernel/clock.h"
#include "pipeline/tiler/list_walk.h"
#include "tests/gpu/rig.h"

enum { WIDTH = 512, HEIGHT = 384, PIXELS = WIDTH * HEIGHT, TILES = PIXELS / TILE_PIXELS };
enum { SCREEN_TILES = PIXELS / (32 * 32) };

static rig *depth_rig(render_mode mode, const char *settings)
{
    g_autofree char *all = g_strdup_printf("render.mode=%d %s", mode, settings);
    rig *r = rig_create(all, WIDTH, HEIGHT);
    r->state.depth_stencil = (depth_stencil_state){true, true, .depth_function = COMPARE_LESS};
    return r;
}

static uint64_t moved(const rig *r, const char *what)
{
    return rig_counter(r, "tile_buffer", what);
}

static bool same_pixels(const rig *a, const rig *b)
{
    return !memcmp(a->pixels, b->pixels, sizeof(uint32_t[PIXELS]));
}

/* Each layer is a draw, and is nearer than the one before. */
static void draw_layers(rig *r, int from, int to)
{
    rig_fragment_shader(r, "MUL OUT[0], IN[0], CONST[0]");
    for (int i = from; i < to; i++) {
        for (int channel = 0; channel < 4; channel++)
            r->constants[0][channel] = 0.1F * (float)(i + 1);
        rig_fill(r, 0.8F - 0.1F * (float)i, 1);
    }
}

static void draw_speck(rig *r, float x, float y, uint32_t copies)
{
    rig_draw_copies(r, (rig_vertex[]){rig_at(r, x, y), rig_at(r, x + 4, y), rig_at(r, x, y + 4)},
                    copies);
}

Test(tiling, a_cleared_frame_writes_its_colour_once_and_moves_no_depth)
{
    for (render_mode mode = RENDER_TILED; mode <= RENDER_TILED_DEFERRED; mode++) {
        g_autoptr(rig) r = depth_rig(mode, RIG_PLAIN_TARGETS);
        for (int frame = 0; frame < 2; frame++) {
            rig_clear(r);
            draw_layers(r, 0, 3);
            rig_blend_add(r);
            draw_layers(r, 3, 6);
            r->state.blend.enabled = false;
            rig_end_frame(r);
            const memory_traffic *traffic = r->frame.memory;
            cr_expect_eq(traffic[CLIENT_color].write_bytes, 4 * PIXELS);
            cr_expect_eq(traffic[CLIENT_color].read_bytes, 0);
            cr_expect_eq(traffic[CLIENT_depth].read_bytes + traffic[CLIENT_depth].write_bytes, 0);
        }
    }
}

/* Fast clears add 4 bits of status to each tile's 256 bytes. */
Test(tiling, tiles_that_were_only_cleared_are_written_too_unless_they_are_compressed)
{
    for (int compresses = 0; compresses < 2; compresses++) {
        g_autoptr(rig) r = depth_rig(RENDER_TILED, compresses ? "" : "rop.compression=0");
        rig_clear(r);
        draw_speck(r, 10, 10, 1);
        rig_end_frame(r);
        const double expected = TILES / 2.0 + (compresses ? 0 : 4 * PIXELS);
        cr_expect_float_eq(r->frame.memory[CLIENT_color].write_bytes, expected, TILE_BYTES);
    }
}

Test(tiling, without_a_clear_only_the_tiles_with_triangles_are_loaded_and_stored)
{
    g_autoptr(rig) r = depth_rig(RENDER_TILED, "");
    r->state.depth_stencil.depth_write = false;
    draw_speck(r, 10, 10, 1);
    draw_speck(r, 300, 200, 1);
    rig_end_frame(r);
    cr_expect_eq(moved(r, "screen_tiles"), 2);
    cr_expect_eq(moved(r, "color_loads"), 2 * 16);
    cr_expect_eq(moved(r, "depth_loads"), 2 * 16);
    cr_expect_eq(moved(r, "color_stores"), 2 * 16);
    cr_expect_eq(moved(r, "depth_stores"), 0);
}

Test(tiling, a_clear_of_depth_alone_loads_only_once_there_is_stencil_to_keep)
{
    g_autoptr(rig) r = depth_rig(RENDER_TILED, "");
    const clear_command clear = {r->state.framebuffer, CLEAR_COLOR | CLEAR_DEPTH, .depth = 1};
    for (int frame = 0; frame < 3; frame++) {
        r->state.depth_stencil.stencil_test = frame == 1;
        r->state.depth_stencil.front = r->state.depth_stencil.back =
            (stencil_face){COMPARE_ALWAYS, .pass = STENCIL_INCREMENT, .write_mask = 255};
        rig_submit(r, (command){COMMAND_CLEAR, .clear = clear});
        rig_fill(r, 0, 1);
        rig_end_frame(r);
        cr_expect_eq(moved(r, "depth_loads"), frame == 2 ? TILES : 0, "frame %d", frame);
    }
}

Test(tiling, dropped_depth_is_stored_before_its_next_use_and_is_never_dropped_again)
{
    for (int reads_back = 0; reads_back < 2; reads_back++) {
        g_autoptr(rig) r = depth_rig(RENDER_TILED, "");
        rig_clear(r);
        rig_fill(r, 0, 1);
        rig_end_frame(r);
        cr_expect_eq(moved(r, "depth_stores"), 0);
        if (reads_back) {
            const read_image_command read = {r->state.framebuffer.depth, .pixels = r->pixels};
            rig_submit(r, (command){COMMAND_READ_IMAGE, .read_image = read});
            cr_expect_eq(r->pixels[PIXELS / 2], 1 << 23);
        } else {
            r->state.depth_stencil.depth_write = false;
            rig_fill(r, 0.5F, 1);
            rig_end_frame(r);
            cr_expect_eq(r->frame.pipeline.samples_passed, 0);
        }
        cr_expect_eq(moved(r, "late_depth_stores"), TILES);
        rig_clear(r);
        rig_end_frame(r);
        cr_expect_eq(moved(r, "depth_stores"), 2 * TILES);
        cr_expect_eq(moved(r, "late_depth_stores"), TILES);
    }
}

static void draw_many_specks(rig *r)
{
    rig_blend_add(r);
    r->state.depth_stencil.depth_function = COMPARE_LEQUAL;
    rig_clear(r);
    for (int i = 0; i < 600; i++)
        draw_speck(r, (float)(i * 37 % WIDTH), (float)(i * 11 % HEIGHT), 1);
    rig_end_frame(r);
}

Test(tiling, a_pass_holds_more_draws_than_there_are_slots)
{
    g_autoptr(rig) expected = depth_rig(RENDER_IMMEDIATE, "");
    g_autoptr(rig) roomy = depth_rig(RENDER_TILED, "");
    g_autoptr(rig) tight = depth_rig(RENDER_TILED, "binner.draws=100 replayer.slots=1");
    draw_many_specks(expected);
    draw_many_specks(roomy);
    draw_many_specks(tight);
    cr_expect(same_pixels(roomy, expected) && same_pixels(tight, expected));
    cr_expect_eq(rig_counter(roomy, "binner", "passes"), 1);
    cr_expect_eq(rig_counter(tight, "binner", "passes"), divide_up(1 + 600, 100));
}

static uint32_t record_bytes(void)
{
    return divide_up(packed_bits(setup_triangle_format()), 8) + 3 * sizeof(float[4]);
}

Test(tiling, full_lists_end_a_pass_in_the_middle_of_a_draw)
{
    enum { COPIES = 250 };
    g_autoptr(rig) r = rig_create("render.mode=1 binner.list_kb=4", WIDTH, HEIGHT);
    rig_blend_add(r);
    r->state.query = rig_query(r);
    draw_speck(r, 8, 8, COPIES);
    rig_end_frame(r);
    cr_expect_eq(rig_pixel(r, 8, 8) & 255, COPIES);
    cr_expect_eq(rig_read_query(r, r->state.query), 6 * COPIES);

    /* Two blocks hold the pointers, and one is kept in reserve. */
    const uint32_t held = (4096 - DRAW_STATE_BYTES - 3 * LIST_LINE_BYTES) / record_bytes();
    const uint32_t passes = divide_up(COPIES, held);
    cr_expect_eq(rig_counter(r, "binner", "overflows"), passes - 1);
    cr_expect_eq(moved(r, "color_loads"), 16 * passes);
    cr_expect_eq(moved(r, "color_stores"), 16 * passes);
}

Test(tiling, lists_are_written_once_and_read_once)
{
    enum { COPIES = 40000 };
    g_autoptr(rig) r = rig_create("render.mode=1", WIDTH, HEIGHT);
    draw_speck(r, 8, 8, COPIES);
    rig_end_frame(r);
    const double bytes = COPIES * (record_bytes() + (double)LIST_LINE_BYTES / BLOCK_ENTRIES);
    cr_expect_float_eq(r->frame.memory[CLIENT_lists].write_bytes, bytes, 0.05 * bytes);
    cr_expect_float_eq(r->frame.memory[CLIENT_lists].read_bytes, bytes, 0.05 * bytes);
}

static double busy_cycles(const rig *r, const char *name)
{
    size_t i = 0;
    while (!g_str_equal(gpu_unit(r->gpu, i).name, name))
        i++;
    return (double)gpu_unit(r->gpu, i).activity.busy;
}

Test(tiling, the_units_take_the_cycles_of_their_formulas)
{
    enum { DRAWS = 4, LAYERS = 5, PIECES = DRAWS * SCREEN_TILES, POINTERS = LAYERS * PIECES };
    g_autoptr(rig) r = depth_rig(RENDER_TILED, "replayer.state_cycles=7");
    rig_clear(r);
    for (int i = 0; i < DRAWS; i++)
        rig_fill(r, 0, LAYERS);
    rig_end_frame(r);
    cr_expect_eq(rig_counter(r, "binner", "pointers"), POINTERS);
    cr_expect_float_eq(busy_cycles(r, "binner"), POINTERS + PIECES, 0.02 * POINTERS);
    cr_expect_float_eq(busy_cycles(r, "replayer"), POINTERS + (7 + 1) * PIECES + 2 * SCREEN_TILES,
                       0.01 * POINTERS);
    const double items = PIECES * (3 + 1.0 / DRAWS) + SCREEN_TILES; /* a list has two blocks */
    cr_expect_float_eq(busy_cycles(r, "tile_buffer"), TILES + items, 0.01 * TILES);
}

Test(tiling, a_triangle_is_listed_only_where_no_edge_rules_it_out)
{
    enum { SIDE = HEIGHT / 32 };
    g_autoptr(rig) r = rig_create("render.mode=1", WIDTH, HEIGHT);
    rig_draw(r, TOPOLOGY_TRIANGLES,
             (rig_vertex[]){rig_at(r, 0, 0), rig_at(r, HEIGHT, 0), rig_at(r, 0, HEIGHT)}, 3);
    rig_end_frame(r);
    cr_expect_eq(rig_counter(r, "binner", "pointers"), SIDE * (SIDE + 1) / 2);
}

Test(tiling, only_what_needs_the_pass_ends_it)
{
    g_autoptr(rig) r = depth_rig(RENDER_TILED, "");
    const resource_id unused = rig_image(r, FORMAT_RGBA8, 8, 8, 1);
    rig_clear(r);
    r->state.query = rig_query(r);
    rig_fill(r, 0.5F, 1);
    rig_submit(r, (command){COMMAND_DESTROY, .destroy = r->state.elements[0].buffer});
    rig_submit(r, (command){COMMAND_READ_IMAGE, .read_image = {.id = unused}});
    rig_fill(r, 0, 1);
    cr_expect_eq(rig_counter(r, "command_processor", "flushes"), 0);
    cr_expect_eq(rig_read_query(r, r->state.query), 2 * PIXELS);
    cr_expect_eq(rig_counter(r, "command_processor", "flushes"), 1);
}

Test(tiling, sampling_an_earlier_pass_does_not_end_the_present_one)
{
    g_autoptr(rig) r = rig_create("render.mode=1", WIDTH, HEIGHT);
    const resource_id picture = r->state.framebuffer.color;
    const resource_id texture = rig_image(r, FORMAT_RGBA8, WIDTH, HEIGHT, 1);
    r->state.framebuffer = (framebuffer_state){.color = texture};
    rig_clear(r);
    rig_fill(r, 0, 1);
    r->state.framebuffer.color = picture;
    rig_clear(r);
    r->state.textures[0].image = texture;
    rig_fragment_shader(r, TEXTURE_SHADER);
    rig_fill(r, 0, 1);
    rig_end_frame(r);
    cr_expect_eq(rig_counter(r, "binner", "passes"), 2);
    cr_expect_eq(moved(r, "color_loads"), 0);
    cr_expect_eq(rig_pixel(r, WIDTH - 1, HEIGHT - 1), 0xFF00FFFF);
}

static void add_cycles(void *sum, const char *label, const work_statistics *draw)
{
    (void)label;
    g_array_append_vals(sum, &draw->cycles, 1);
}

Test(tiling, draws_share_the_cycles_of_their_pass_by_their_work)
{
    g_autoptr(rig) r = rig_create(ONE_PORT "render.mode=1 render.tile_size=64", WIDTH, HEIGHT);
    g_autoptr(GArray) cycles = g_array_new(false, false, sizeof(uint64_t));
    gpu_set_listener(r->gpu, &(gpu_listener){cycles, .draw_done = add_cycles});
    rig_fill(r, 0, 3);
    rig_fill(r, 0, 9);
    rig_end_frame(r);
    const double all = (double)gpu_totals(r->gpu).cycles;
    cr_expect_float_eq(g_array_index(cycles, uint64_t, 0), all / 4, 0.02 * all);
    cr_expect_float_eq(g_array_index(cycles, uint64_t, 1), 3 * all / 4, 0.02 * all);
}

static void note_tile(void *visits, gpu_clock *clock, cycle now)
{
    const list_item *item = fifo_popped(clock_find_link(clock, "tile_buffer", "load"), now);
    if (item && item->place.kind == ITEM_BEGIN_TILE)
        g_string_append_printf(visits, "%u%u ", item->place.screen_tile_x,
                               item->place.screen_tile_y);
}

Test(tiling, tiles_come_in_the_order_asked_for)
{
    static const char *const expected[] = {[ORDER_ROWS] = "00 10 20 01 11 21 02 12 22 ",
                                           [ORDER_SERPENTINE] = "00 10 20 21 11 01 02 12 22 ",
                                           [ORDER_MORTON] = "00 10 01 11 20 21 02 12 22 "};
    for (int order = 0; order < 3; order++) {
        g_autofree char *settings =
            g_strdup_printf("render.mode=1 render.tile_size=16 render.tile_order=%d", order);
        g_autoptr(rig) r = rig_create(settings, 40, 33);
        g_autoptr(GString) visits = g_string_new("");
        probe watcher = {.observe = note_tile, .context = visits};
        clock_add_probe(gpu_get_clock(r->gpu), &watcher);
        rig_clear(r);
        rig_end_frame(r);
        cr_expect_str_eq(visits->str, expected[order]);
    }
}

Test(tiling, deferring_shades_each_pixel_of_opaque_layers_once)
{
    enum { LAYERS = 6 };
    g_autoptr(rig) expected = depth_rig(RENDER_IMMEDIATE, "");
    g_autoptr(rig) deferred = depth_rig(RENDER_TILED_DEFERRED, "");
    g_autoptr(rig) late = depth_rig(RENDER_TILED_DEFERRED, "early_z.enabled=0");
    rig *const rigs[] = {expected, deferred, late};
    for (int i = 0; i < 3; i++) {
        rig_clear(rigs[i]);
        draw_layers(rigs[i], 0, LAYERS);
        rig_end_frame(rigs[i]);
        cr_expect(same_pixels(rigs[i], expected));
        cr_expect_eq(rigs[i]->frame.pipeline.samples_passed, LAYERS * PIXELS);
        cr_expect_eq(rigs[i]->frame.pipeline.fragments, LAYERS * PIXELS);
        cr_expect_eq(rigs[i]->frame.pipeline.fs_invocations, (i ? 1 : LAYERS) * PIXELS);
    }
}

Test(tiling, a_draw_that_is_not_opaque_parts_two_runs)
{
    for (int kind = 0; kind < 3; kind++) {
        g_autoptr(rig) r = depth_rig(RENDER_TILED_DEFERRED, "");
        const draw_state opaque = r->state;
        rig_clear(r);
        draw_layers(r, 0, 3);
        if (kind == 0)
            rig_blend_add(r);
        r->state.blend.write_mask = kind == 1 ? CHANNEL_R : CHANNELS_ALL;
        r->state.alpha_test = (alpha_test_state){kind == 2, COMPARE_GREATER, 0.01F};
        draw_layers(r, 3, 4);
        r->state = opaque;
        draw_layers(r, 4, 7);
        rig_end_frame(r);
        cr_expect_eq(r->frame.pipeline.fs_invocations, 3 * PIXELS, "kind %d", kind);
    }
}

Test(tiling, what_does_not_fit_is_refused_with_both_names)
{
    static const char *const cases[][3] = {
        {"render.tile_size=64 tile_buffer.size_kb=16", "render.tile_size=64",
         "tile_buffer.size_kb=16"},
        {"command_processor.draws_in_flight=40 replayer.slots=25", "draws_in_flight=40",
         "replayer.slots=25"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        gpu_config config = rig_config(cases[i][0]);
        config_conflict conflict;
        cr_expect(config_check(&config, &conflict), "immediate mode has no use for them");
        *config_find(&config, "render.mode", NULL) = RENDER_TILED;
        cr_assert_not(config_check(&config, &conflict));
        cr_expect(strstr(conflict.text, cases[i][1]) && strstr(conflict.text, cases[i][2]), "%s",
                  conflict.text);
    }
    const gpu_config just_fits =
        rig_config("render.mode=2 render.tile_size=64 tile_buffer.size_kb=32 "
                   "command_processor.draws_in_flight=40 replayer.slots=24");
    cr_expect(config_check(&just_fits, &(config_conflict){0}));
}
