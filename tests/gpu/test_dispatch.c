/* Which core gets which fragment warp. */
#include "pipeline/kernel/clock.h"
#include "tests/gpu/rig.h"

/* A warp is half a tile, and the target one row of tiles. */
enum { CORES = 4, WARPS = 48, WIDTH = 8 * WARPS / 2 };

/* No warp ends before all that fit have been launched. */
#define SLOW "shader.latency=1000"
#define COMPUTES "MUL OUT[0], IN[0], IN[0]"

typedef struct {
    probe probe;
    uint32_t count;
    uint32_t cores[1 + WARPS]; /* the vertices' warp is first */
    uint64_t misses;
} launch_log;

static void note_launches(void *context, gpu_clock *clock, cycle now)
{
    launch_log *log = context;
    for (uint32_t i = 0, core = 0; i < clock->link_count; i++) {
        if (!g_str_equal(clock->links[i]->name, "launches"))
            continue;
        if (fifo_popped(clock->links[i], now)) {
            cr_assert_leq(log->count, WARPS);
            log->cores[log->count++] = core;
        }
        core++;
    }
}

/* Each pixel has a texel of its own. */
static launch_log launches(const char *settings, uint32_t group_size, const char *shader)
{
    g_autofree char *all = g_strdup_printf("%s dispatcher.group_size=%u", settings, group_size);
    g_autoptr(rig) r = rig_create(all, WIDTH, 8);
    launch_log log = {.probe = {.observe = note_launches, .context = &log}};
    clock_add_probe(gpu_get_clock(r->gpu), &log.probe);
    r->state.textures[0].image = rig_image(r, FORMAT_RGBA8, WIDTH, 8, 1);
    rig_fragment_shader(r, shader);
    rig_fill(r, 0, 1);
    rig_end_frame(r);
    cr_assert_eq(log.count, 1 + WARPS);
    for (uint32_t core = 0; core < CORES; core++) {
        g_autofree char *unit = g_strdup_printf("texture%u", core);
        log.misses += rig_counter(r, unit, "cache_misses");
    }
    return log;
}

/* The cores take turns, from the one after the vertices'. */
static void expect_turns(const launch_log *log, uint32_t warps, uint32_t warps_in_turn)
{
    for (uint32_t i = 0; i < warps; i++)
        cr_expect_eq(log->cores[1 + i], (log->cores[0] + 1 + i / warps_in_turn) % CORES,
                     "warp %u, in turns of %u", i, warps_in_turn);
}

static const uint32_t GROUP_SIZES[] = {1, 2, 3, 4, 8, 16};

/* A tile's line is fetched twice if a group ends between its two warps. */
Test(dispatch, a_group_of_sampling_warps_shares_a_core_and_its_lines)
{
    for (size_t i = 0; i < G_N_ELEMENTS(GROUP_SIZES); i++) {
        const uint32_t size = GROUP_SIZES[i];
        const launch_log log = launches(SLOW, size, TEXTURE_SHADER);
        expect_turns(&log, WARPS, size);
        cr_expect_eq(log.misses, WARPS / 2 + (size % 2 ? WARPS / 2 / size : 0), "size %u", size);
    }
}

Test(dispatch, warps_that_do_not_sample_go_singly)
{
    for (size_t i = 0; i < G_N_ELEMENTS(GROUP_SIZES); i++) {
        const launch_log log = launches(SLOW, GROUP_SIZES[i], COMPUTES);
        expect_turns(&log, WARPS, 1);
    }
}

Test(dispatch, a_full_core_ends_a_group)
{
    enum { ROOM = 3 };
    const launch_log log = launches(SLOW " shader.warps=3", 8, TEXTURE_SHADER);
    expect_turns(&log, CORES * ROOM, ROOM);
}
