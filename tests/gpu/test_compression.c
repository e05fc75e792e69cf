/* Fast clears and compression: the sizes of tiles, and the traffic of everyone who moves them. */
#include "pipeline/memory/codec.h"
#include "tests/gpu/medley_images.h"
#include "tests/gpu/strata.h"
#include "tests/gpu/tile_coder.h"

/* The rig's colour target lies first in memory, so its status begins a sector. */
enum { SIDE = 256, PIXELS = SIDE * SIDE, TILES = PIXELS / TILE_PIXELS, STATUS = TILES / 128 };

/* A slope, with noise of any width in each byte or in all of the depth. */
static void random_tile(GRand *random, image_format format, uint32_t rows[TILE_PIXELS])
{
    const bool is_depth = format == FORMAT_Z24S8;
    const uint32_t first = g_rand_int(random), steepest = is_depth ? 1U << PICK(22) : 1;
    const uint32_t dx = PICK(steepest), dy = PICK(steepest);
    uint32_t noise = is_depth ? (1U << PICK(25)) - 1 : 0;
    for (int byte = is_depth ? 3 : 0; byte < 4; byte++)
        noise |= ONE_IN(4) ? 0 : ((1U << PICK(9)) - 1) << 8 * byte;
    for (uint32_t i = 0; i < TILE_PIXELS; i++)
        rows[i] = (first + i % 8 * dx - i / 8 * dy) ^ (g_rand_int(random) & noise);
}

Test(compression, a_tile_comes_back_whole_from_just_the_sectors_charged)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    uint32_t seen[2][TILE_SECTORS + 1] = {0};
    for (int round = 0; round < 10000; round++) {
        const image_format format = round % 2 ? FORMAT_Z24S8 : FORMAT_RGBA8;
        uint32_t rows[TILE_PIXELS], tiled[TILE_PIXELS], decoded[TILE_PIXELS];
        random_tile(random, format, rows);
        for (uint32_t i = 0; i < TILE_PIXELS; i++)
            tiled[IMAGE_X_OFFSET(i % 8) + IMAGE_Y_OFFSET(i / 8, 0)] = rows[i];
        const uint32_t charged = compressed_sectors(format, tiled, NULL);
        uint8_t stored[TILE_BYTES] = {0};
        const uint32_t needed = tile_encode(format, rows, stored);
        tile_decode(format, stored, charged, decoded);
        if (charged != needed || memcmp(decoded, rows, sizeof rows) != 0)
            cr_assert_fail("round %d: %u sectors charged, %u needed", round, charged, needed);
        seen[round % 2][charged]++;
    }
    for (int i = 0; i < 2 * TILE_SECTORS; i++)
        cr_expect_gt(seen[i % 2][1 + i / 2], 50);
}

static uint32_t *read_whole(rig *r, resource_id image)
{
    uint32_t *pixels = g_new0(uint32_t, PIXELS);
    rig_submit(r, (command){COMMAND_READ_IMAGE, .read_image = {image, .pixels = pixels}});
    return pixels;
}

static uint64_t sectors_needed(rig *r, resource_id image, image_format format)
{
    g_autofree uint32_t *pixels = read_whole(r, image);
    uint64_t sectors = 0;
    for (uint32_t tile = 0; tile < TILES; tile++) {
        uint32_t rows[TILE_PIXELS];
        for (uint32_t i = 0; i < TILE_PIXELS; i++)
            rows[i] =
                pixels[(tile / (SIDE / 8) * 8 + i / 8) * SIDE + tile % (SIDE / 8) * 8 + i % 8];
        sectors += tile_encode(format, rows, (uint8_t[TILE_BYTES]){0});
    }
    return sectors;
}

static rig *cleared_rig(const char *settings)
{
    g_autofree char *all = g_strconcat("rop.count=1 ", settings, NULL);
    rig *r = rig_create(all, SIDE, SIDE);
    r->state.depth_stencil = (depth_stencil_state){true, true, .depth_function = COMPARE_LESS};
    rig_clear(r);
    rig_end_frame(r);
    return r;
}

static void expect_sectors(const rig *r, memory_client client, uint64_t read, uint64_t written)
{
    const memory_traffic *traffic = &r->frame.memory[client];
    cr_expect(traffic->l2_read_bytes == read * SECTOR_BYTES &&
                  traffic->l2_write_bytes == written * SECTOR_BYTES,
              "%lu and %lu sectors, not %lu and %lu", traffic->l2_read_bytes / SECTOR_BYTES,
              traffic->l2_write_bytes / SECTOR_BYTES, read, written);
}

/* The depth target begins one tile into a sector of status, so it has one more. */
Test(compression, a_clear_writes_status_alone_or_a_sector_a_tile_or_everything)
{
    static const struct {
        const char *settings;
        uint32_t each, has_status;
    } cases[] = {{"", 0, 1},
                 {"rop.compression=0", 0, 1},
                 {"rop.fast_clear=0", 1, 1},
                 {RIG_PLAIN_TARGETS, 4, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(rig) r = cleared_rig(cases[i].settings);
        const uint64_t data = (uint64_t)cases[i].each * TILES, has_status = cases[i].has_status;
        expect_sectors(r, CLIENT_color, 0, data + has_status * STATUS);
        expect_sectors(r, CLIENT_depth, 0, data + has_status * (STATUS + 1));
    }
}

Test(compression, a_fast_clear_takes_a_cycle_for_each_128_tiles_of_a_row)
{
    uint64_t cycles[2];
    for (uint32_t i = 0; i < 2; i++) {
        g_autoptr(rig) r = rig_create("memory.ideal=1", 300 * TILE_SIZE, (i + 1) * 20 * TILE_SIZE);
        rig_clear(r);
        rig_end_frame(r);
        cycles[i] = r->frame.cycles;
    }
    cr_expect_eq(cycles[1] - cycles[0], 20 * 3);
}

/* Caches that hold the whole target write each tile once. */
Test(compression, a_frame_writes_the_sectors_that_its_pixels_need_in_every_mode)
{
    static const char *const settings[] = {
        "early_z.cache_kb=1024 rop.color_cache_kb=1024",
        "early_z.enabled=0 rop.depth_cache_kb=1024 rop.color_cache_kb=1024", "render.mode=1",
        "render.mode=2"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_autoptr(rig) r = cleared_rig(settings[i]);
        g_free(read_whole(r, r->state.framebuffer.depth)); /* or a tiler would drop it */
        rig_end_frame(r);
        rig_fragment_shader(r, "MUL TEMP[0], IN[0], IN[0].xyxy\nMUL TEMP[0], TEMP[0], "
                               "CONST[0].x\nFRC OUT[0], TEMP[0].xyyw");
        r->constants[0][0] = 9;
        strata_draw_layer(r, 1, 0, (float[]){0.3F, 0.1F});
        strata_draw_layer(r, 3, 0, (float[]){-0.2F, 0.2F});
        rig_end_frame(r);
        const work_statistics frame = r->frame;
        const uint64_t color = sectors_needed(r, r->state.framebuffer.color, FORMAT_RGBA8);
        const uint64_t depth = sectors_needed(r, r->state.framebuffer.depth, FORMAT_Z24S8);
        cr_expect(color > 2ULL * TILES && color < 4ULL * TILES && depth > TILES &&
                  depth < 2ULL * TILES);
        cr_expect_eq(frame.memory[CLIENT_color].l2_write_bytes, (color + STATUS) * SECTOR_BYTES,
                     "%s", settings[i]);
        cr_expect_eq(frame.memory[CLIENT_depth].l2_write_bytes, (depth + STATUS + 1) * SECTOR_BYTES,
                     "%s", settings[i]);
    }
}

static void draw_flat(rig *r, float red)
{
    r->state.depth_stencil.depth_test = false;
    rig_fragment_shader(r, "MOV OUT[0], CONST[0]");
    r->constants[0][0] = red;
    rig_fill(r, 0, 1);
    rig_end_frame(r);
}

Test(compression, a_compressed_tile_is_read_to_blend_or_to_write_a_part_of_it)
{
    g_autoptr(rig) r = cleared_rig("");
    draw_flat(r, 0.5F);
    draw_flat(r, 1);
    expect_sectors(r, CLIENT_color, 0, TILES + STATUS);
    r->state.rasterizer.scissor_enabled = true;
    r->state.rasterizer.scissor = (rectangle){0, 0, SIDE, 12}; /* a row of tiles and a half */
    draw_flat(r, 0.99F);
    expect_sectors(r, CLIENT_color, SIDE / 8 + 1, 2 * SIDE / 8 + 1);
    cr_expect_eq(rig_counter(r, "rop0", "tiles_merged"), SIDE / 8);
    r->state.rasterizer.scissor_enabled = false;
    rig_blend_add(r);
    draw_flat(r, 0);
    expect_sectors(r, CLIENT_color, TILES + STATUS, TILES + STATUS);
}

/* Every texel once, through an L2 that keeps nothing from before. Returns DRAM's sectors. */
static uint64_t sample_whole(rig *r, resource_id image, resource_id other)
{
    const resource_id own = r->state.framebuffer.color;
    r->state.framebuffer.color = other;
    r->state.depth_stencil.depth_test = false;
    r->state.textures[0].image = image;
    rig_fragment_shader(r, TEXTURE_SHADER);
    gpu_empty_caches(r->gpu);
    rig_fill(r, 0, 1);
    rig_end_frame(r);
    r->state.framebuffer.color = own;
    return r->frame.memory[CLIENT_texture].read_bytes / SECTOR_BYTES;
}

Test(compression, texture_units_read_a_target_as_it_lies_in_memory)
{
    g_autoptr(rig) r = cleared_rig("l2.size_kb=4096");
    const resource_id image = r->state.framebuffer.color,
                      other = rig_image(r, FORMAT_RGBA8, SIDE, SIDE, 1);
    cr_expect_eq(sample_whole(r, image, other), STATUS);
    draw_flat(r, 1);
    cr_expect_eq(sample_whole(r, image, other), STATUS + TILES);
    cr_expect_eq(rig_pixel(r, 9, 9), 0xFF);
    g_autofree uint32_t *pixels = read_whole(r, image);
    const image_box half = {.width = SIDE, .height = SIDE / 2 - 1, .layers = 1};
    rig_submit(r, (command){COMMAND_WRITE_IMAGE, .write_image = {image, 0, half, pixels}});
    cr_expect_eq(sample_whole(r, image, other), STATUS + TILES / 2 * 4 + TILES / 2);
}

Test(compression, a_snapshot_reads_the_compressed_tiles_and_writes_plain_ones)
{
    g_autoptr(rig) r = cleared_rig("");
    draw_flat(r, 1);
    r->state.textures[0].image = r->state.framebuffer.color;
    rig_fragment_shader(r, TEXTURE_SHADER);
    rig_fill(r, 0, 1);
    rig_end_frame(r);
    expect_sectors(r, CLIENT_color, TILES + STATUS, 4 * TILES + TILES + STATUS);
    expect_sectors(r, CLIENT_texture, 4ULL * TILES, 0);
}

static void clear_depth_image(rig *r, uint32_t planes, float depth, uint8_t stencil)
{
    rig_submit(r, (command){COMMAND_CLEAR,
                            .clear = {r->state.framebuffer, planes, .depth = depth, stencil}});
    rig_end_frame(r);
}

Test(compression, a_clear_of_depth_alone_is_fast_unless_it_must_keep_a_stencil)
{
    g_autoptr(rig) r = cleared_rig("");
    rig_fill(r, 0, 1);
    rig_end_frame(r);
    clear_depth_image(r, CLEAR_DEPTH, 1, 9);
    expect_sectors(r, CLIENT_depth, 0, STATUS + 1);

    r->state.depth_stencil.stencil_test = true;
    r->state.depth_stencil.front = r->state.depth_stencil.back = (stencil_face){
        .function = COMPARE_ALWAYS, .pass = STENCIL_REPLACE, .reference = 7, .write_mask = 0xFF};
    r->state.rasterizer.scissor_enabled = true;
    r->state.rasterizer.scissor = (rectangle){0, 0, SIDE, SIDE / 2};
    rig_fill(r, 0, 1);
    rig_end_frame(r);
    clear_depth_image(r, CLEAR_DEPTH, 0, 9);
    expect_sectors(r, CLIENT_depth, TILES / 2 + STATUS + 1, TILES / 2 + STATUS + 1);
    g_autofree uint32_t *pixels = read_whole(r, r->state.framebuffer.depth);
    cr_expect(pixels[0] == 7U << 24 && pixels[PIXELS - 1] == 0);
}

/* The host fills a cleared tile in late, so each way of looking at one must do that. */
Test(compression, a_cleared_image_shows_its_colour_to_whoever_looks_first)
{
    enum { READ, UPLOAD, SAMPLE, SNAPSHOT, BLEND, WAYS };
    for (int i = 0; i < 2 * WAYS; i++) {
        const int way = i % WAYS;
        g_autoptr(rig) r = rig_create(i < WAYS ? "" : "render.mode=1", 20, 20);
        const resource_id image = r->state.framebuffer.color;
        rig_submit(r, (command){COMMAND_CLEAR,
                                .clear = {r->state.framebuffer, CLEAR_COLOR, .color = {0, 1}}});
        if (way == UPLOAD)
            rig_submit(
                r,
                (command){COMMAND_WRITE_IMAGE,
                          .write_image = {
                              image, 0, {.width = 1, .height = 1, .layers = 1}, &(uint32_t){5}}});
        if (way == SAMPLE)
            r->state.framebuffer.color = rig_image(r, FORMAT_RGBA8, 20, 20, 1);
        r->state.textures[0].image = image;
        rig_fragment_shader(r, way == BLEND ? "MOV OUT[0], CONST[0]" : TEXTURE_SHADER);
        if (way == BLEND)
            rig_blend_add(r);
        if (way >= SAMPLE)
            rig_fill(r, 0, 1);
        rig_end_frame(r);
        cr_expect_eq(rig_pixel(r, 0, 0), way == UPLOAD ? 5 : 0xFF00, "case %d", i);
        cr_expect(rig_pixel(r, 1, 0) == 0xFF00 && rig_pixel(r, 19, 19) == 0xFF00, "case %d", i);
    }
}
