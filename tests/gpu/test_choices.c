/* The choices that architects vary, each against its closed form. */
#include <math.h>

#include "pipeline/kernel/clock.h"
#include "pipeline/raster/tokens.h"
#include "pipeline/shader/core.h"
#include "tests/gpu/rig.h"

/* Keeps the data tokens that leave a link, or the cycles in which they do. */
typedef struct {
    probe probe;
    const fifo *link;
    uint32_t count;
    uint32_t tiles[256];
    cycle cycles[256];
} link_log;

static void note_token(void *context, gpu_clock *clock G_GNUC_UNUSED, cycle now)
{
    link_log *log = context;
    const token_tag *tag = fifo_popped(log->link, now);
    if (!tag || tag->kind != TOKEN_DATA)
        return;
    cr_assert_lt(log->count, G_N_ELEMENTS(log->tiles));
    if (g_str_equal(log->link->format->name, "triangle_tile")) {
        const triangle_tile *tile = (const triangle_tile *)tag;
        log->tiles[log->count] = 100 * tile->tile_y + tile->tile_x;
    }
    log->cycles[log->count++] = now;
}

static void watch(link_log *log, const rig *r, const char *unit, const char *link)
{
    *log = (link_log){.probe = {.observe = note_token, .context = log},
                      .link = clock_find_link(gpu_get_clock(r->gpu), unit, link)};
    clock_add_probe(gpu_get_clock(r->gpu), &log->probe);
}

enum { ACROSS = 11, DOWN = 9 };

/* Sorts the tiles of the whole target into the order of the walk. */
static uint32_t rank_of(uint32_t tile, char order, uint32_t side)
{
    const uint32_t x = tile % 100, y = tile / 100, column = x / side, row = y / side;
    const uint32_t block = order == 'c'              ? 100 * column + row
                           : order == 's' && row % 2 ? 100 * row + 99 - column
                                                     : 100 * row + column;
    return 100 * block + 10 * (y % side) + x % side;
}

Test(choices, the_tile_walker_visits_each_tile_once_in_its_order)
{
    static const char *const orders[] = {"rows", "serpentine", "columns"};
    for (uint32_t i = 0; i < 9; i++) {
        const uint32_t side = 1 << i / 3;
        g_autofree char *settings =
            g_strdup_printf("tile_walker.order=%u tile_walker.block_size=%u", i % 3, 8 * side);
        g_autoptr(rig) r = rig_create(settings, 8 * ACROSS, 8 * DOWN);
        link_log log;
        watch(&log, r, "tile_walker", "emit");
        rig_fill(r, 0, 2);
        rig_end_frame(r);
        cr_assert_eq(log.count, 2 * ACROSS * DOWN, "%s", settings);
        cr_assert_arr_eq(log.tiles, log.tiles + log.count / 2, sizeof(uint32_t[ACROSS * DOWN]));
        cr_expect_eq(rig_counter(r, "tile_walker", "blocks"),
                     2 * divide_up(ACROSS, side) * divide_up(DOWN, side));
        for (uint32_t t = 1; t < ACROSS * DOWN; t++)
            cr_assert_lt(rank_of(log.tiles[t - 1], *orders[i % 3], side),
                         rank_of(log.tiles[t], *orders[i % 3], side), "%s", settings);
    }
}

Test(choices, a_diagonal_sliver_takes_an_interval_for_each_block_of_its_box)
{
    enum { SIDE = 2048, COPIES = 4 };
    for (uint32_t size = 8; size <= 32; size *= 2) {
        g_autofree char *settings = g_strdup_printf(
            "memory.ideal=1 tile_walker.interval=2 tile_walker.block_size=%u", size);
        g_autoptr(rig) r = rig_create(settings, SIDE, SIDE);
        const rig_vertex sliver[] = {rig_at(r, 0.2F, 0), rig_at(r, SIDE, SIDE - 0.2F),
                                     rig_at(r, SIDE, SIDE - 0.3F)};
        rig_draw_copies(r, sliver, COPIES);
        rig_end_frame(r);
        const double blocks = COPIES * pow((double)SIDE / size, 2);
        cr_expect_leq(fabs((double)r->draw.cycles / (2 * blocks) - 1), 0.05, "%lu", r->draw.cycles);
        cr_expect_str_eq(r->draw.bottleneck, "tile_walker");
    }
}

enum { IMAGE_SIDE = 256, TEXEL_BYTES = 4 };

/* Each pixel of a `width` by `height` target reads a texel of its own. */
static uint64_t misses_in_image(const char *settings, uint32_t line_bytes, uint32_t width,
                                uint32_t height, uint32_t image_width)
{
    g_autofree char *all = g_strdup_printf(
        "shader.cores=1 shader.warps=1 texture.cache_line_bytes=%u %s", line_bytes, settings);
    g_autoptr(rig) r = rig_create(all, width, height);
    r->state.textures[0].image = rig_image(r, FORMAT_RGBA8, image_width, IMAGE_SIDE, 1);
    r->constants[0][0] = (float)width / (float)image_width;
    r->constants[0][1] = (float)height / IMAGE_SIDE;
    rig_fragment_shader(r, "MUL TEMP[0], IN[0], CONST[0]\nTEX OUT[0], TEMP[0], SAMP[0], 2D");
    rig_fill(r, 0, 1);
    rig_end_frame(r);
    return rig_counter(r, "texture0", "cache_misses");
}

static uint64_t texture_misses(const char *settings, uint32_t line_bytes, uint32_t width,
                               uint32_t height)
{
    return misses_in_image(settings, line_bytes, width, height, IMAGE_SIDE);
}

Test(choices, a_line_of_texels_is_a_block_or_a_piece_of_a_row)
{
    static const uint32_t blocks[][2] = {{4, 4}, {8, 4}, {8, 8}}; /* in Morton order */
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++) {
        const uint32_t across = blocks[i][0], down = blocks[i][1];
        const uint32_t bytes = across * down * TEXEL_BYTES;
        cr_expect_eq(texture_misses("texture.layout=0", bytes, 4, 256), 256 / down);
        cr_expect_eq(texture_misses("texture.layout=1", bytes, 4, 256), 256);
        cr_expect_eq(texture_misses("texture.layout=0", bytes, 256, 2), 256 / across);
        cr_expect_eq(texture_misses("texture.layout=1", bytes, 256, 2), 2 * 256 / (across * down));
    }
}

Test(choices, the_rows_of_a_linear_texture_lie_their_padded_width_apart)
{
    enum { ROWS = 32 };
    static const uint32_t widths_and_pitches[][2] = {{4, 8}, {20, 24}, {64, 64}, {100, 104}};
    for (uint32_t bytes = 64; bytes <= 256; bytes *= 2)
        for (size_t i = 0; i < G_N_ELEMENTS(widths_and_pitches); i++) {
            const uint32_t width = widths_and_pitches[i][0], pitch = widths_and_pitches[i][1];
            cr_expect_eq(
                misses_in_image("texture.layout=1 texture.cache_kb=256", bytes, width, ROWS, width),
                pitch * ROWS * TEXEL_BYTES / bytes, "width %u, lines of %u", width, bytes);
        }
}

/* A linear line serves several tiles side by side. A column of tiles is four times the cache. */
Test(choices, walking_a_linear_texture_in_columns_fetches_a_line_for_each_of_its_tiles)
{
    enum { CACHE_LINES = IMAGE_SIDE / 4 };
    for (uint32_t bytes = 64; bytes <= 256; bytes *= 2)
        for (uint32_t in_columns = 0; in_columns < 2; in_columns++) {
            g_autofree char *settings =
                g_strdup_printf("texture.layout=1 texture.cache_kb=%u tile_walker.block_size=8 "
                                "tile_walker.order=%u",
                                CACHE_LINES * bytes / 1024, 2 * in_columns);
            const uint32_t lines = IMAGE_SIDE * IMAGE_SIDE * TEXEL_BYTES / bytes;
            const uint32_t fetches = in_columns ? bytes / TEXEL_BYTES / 8 : 1;
            const uint64_t misses = texture_misses(settings, bytes, IMAGE_SIDE, IMAGE_SIDE);
            cr_expect_float_eq((double)misses / lines, fetches, 0.05, "%s: %lu", settings, misses);
        }
}

#define LONG_LOOP                                                                \
    "MOV TEMP[1].x, CONST[0].y\nBGNLOOP\nADD TEMP[1].x, TEMP[1].x, CONST[0].x\n" \
    "FSGE TEMP[2].x, TEMP[1].x, CONST[0].z\nUIF TEMP[2].x\nBRK\nENDIF\nENDLOOP\n"

/* Two warps each loop, wait briefly for a texel, and loop again: four loops' time in all. The older
 * one ends after two loops if it takes the core back, after three if the other keeps it until it
 * waits too, and last but a moment if they take turns. */
Test(choices, the_scheduler_decides_when_the_older_warp_ends)
{
    static const double loops[] = {3, 2, 4};
    for (uint32_t scheduler = 0; scheduler < 3; scheduler++) {
        g_autofree char *settings = g_strdup_printf(
            "memory.ideal=1 shader.cores=1 shader.latency=1 shader.scheduler=%u", scheduler);
        g_autoptr(rig) r = rig_create(settings, 8, 8);
        link_log log;
        watch(&log, r, "shader0", "finished_warps");
        memcpy(r->constants[0], (float[]){1, 0, 2000, 0}, sizeof r->constants[0]);
        rig_fragment_shader(r, LONG_LOOP "TEX TEMP[3], TEMP[1].x, SAMP[0], 2D\n" LONG_LOOP
                                         "ADD OUT[0], TEMP[3], TEMP[1].x");
        rig_fill(r, 0, 1);
        rig_end_frame(r);
        cr_assert_eq(log.count, 3); /* the vertices' warp is first */
        const double measured = 4.0 * (double)log.cycles[1] / (double)log.cycles[2];
        cr_expect_float_eq(measured, loops[scheduler], 0.05, "%u: %g", scheduler, measured);
    }
}

enum { ROTATING_WARPS = 6 };

/* From the cycle in which all the warps are on the core. They are numbered from the oldest. */
typedef struct {
    probe probe;
    const stage *core;
    core_view view;
    const warp_job *warps[ROTATING_WARPS];
    uint32_t issuing, changes, left_early;
} rotation;

static bool is_resident(const stage *core, const warp_job *job)
{
    for (uint32_t place = 0; core_resident_warp(core, place); place++)
        if (core_resident_warp(core, place) == job)
            return true;
    return false;
}

static void check_rotation(void *context, gpu_clock *clock G_GNUC_UNUSED, cycle now)
{
    rotation *r = context;
    core_inspect(r->core, now, &r->view);
    if (!r->warps[0] && r->view.resident == ROTATING_WARPS)
        for (uint32_t i = 0; i < ROTATING_WARPS; i++) {
            r->warps[i] = core_resident_warp(r->core, i);
            r->issuing = r->warps[i] == r->view.job ? i : r->issuing;
        }
    if (!r->warps[0] || !r->view.job || r->view.job == r->warps[r->issuing])
        return;
    r->left_early += r->issuing && !is_resident(r->core, r->warps[r->issuing]) &&
                     is_resident(r->core, r->warps[0]);
    while (r->warps[r->issuing = (r->issuing + 1) % ROTATING_WARPS] != r->view.job)
        cr_assert_not(is_resident(r->core, r->warps[r->issuing]), "warp %u skipped in cycle %lu",
                      r->issuing, now);
    r->changes++;
}

/* All warps are always ready. Those in the middle of the target leave their loops first. */
Test(choices, round_robin_skips_no_warp_even_when_another_leaves)
{
    g_autoptr(rig) r = rig_create("memory.ideal=1 shader.cores=1 shader.latency=1 "
                                  "shader.warp_size=64 shader.scheduler=2",
                                  8 * ROTATING_WARPS, 8);
    gpu_clock *clock = gpu_get_clock(r->gpu);
    rotation seen = {.probe = {.observe = check_rotation, .context = &seen}};
    for (uint32_t i = 0; i < clock->stage_count; i++)
        if (clock->stages[i]->unit_index != NO_UNIT &&
            clock->units[clock->stages[i]->unit_index].type == &shader_type)
            seen.core = clock->stages[i];
    clock_add_probe(clock, &seen.probe);
    memcpy(r->constants[0], (float[]){0.005F, 0, -0.45F, 0}, sizeof r->constants[0]);
    rig_fragment_shader(r, "ADD TEMP[1].x, IN[0].x, CONST[0].z\nMOV TEMP[1].x, -|TEMP[1].x|\n"
                           "BGNLOOP\nADD TEMP[1].x, TEMP[1].x, CONST[0].x\n"
                           "FSGE TEMP[2].x, TEMP[1].x, CONST[0].y\nUIF TEMP[2].x\nBRK\nENDIF\n"
                           "ENDLOOP\nMOV OUT[0], TEMP[1].x");
    rig_fill(r, 0, 1);
    rig_end_frame(r);
    cr_expect_gt(seen.changes, 100);
    cr_expect_geq(seen.left_early, 3);
}
