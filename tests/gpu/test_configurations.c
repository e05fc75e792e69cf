/* Parameters change the cycles, and never the picture. */
#include "tests/gpu/configurations.h"
#include "tests/gpu/strata.h"

static uint64_t hidden_pixels(const rig *r, gpu_config config)
{
    return *config_find(&config, "hiz.enabled", NULL) ? rig_counter(r, "hiz", "fragments_rejected")
                                                      : 0;
}

static uint64_t covered_pixels(const rig *r, const gpu_config *config)
{
    return r->frame.pipeline.fragments + hidden_pixels(r, *config);
}

Test(configurations, random_ones_give_the_same_picture_and_never_deadlock)
{
    const gpu_config standard = config_default();
    for (uint32_t scene = 0; scene < 10; scene++) {
        g_autoptr(rig) expected = play_medley(&standard, scene, NULL);
        cr_assert_gt(expected->frame.pipeline.samples_passed, 5000, "scene %u", scene);
        for (uint32_t seed = scene * 20; seed < scene * 20 + 20; seed++) {
            const gpu_config config = random_config(seed, false);
            g_autoptr(rig) r = play_medley(&config, scene, NULL);
            cr_assert(same_picture(r, expected), "configuration %u", seed);
            const uint64_t covered = covered_pixels(expected, &standard);
            if (seed % MODES == RENDER_TILED_DEFERRED) /* where hiz can reject a pixel twice */
                cr_assert(r->frame.pipeline.fragments <= covered &&
                          covered <= covered_pixels(r, &config));
            else
                cr_assert_eq(covered_pixels(r, &config), covered);
            cr_assert_eq(r->frame.pipeline.samples_passed, expected->frame.pipeline.samples_passed);
        }
    }
}

Test(configurations, the_savers_change_no_pixel_of_any_target_and_no_query)
{
    uint64_t hidden = 0;
    for (uint32_t seed = 0; seed < 200; seed++) {
        const gpu_config config = seed % 2 ? config_default() : random_config(seed, true);
        g_autoptr(rig) plain =
            rig_create("hiz.enabled=0 " RIG_PLAIN_TARGETS, STRATA_WIDTH, STRATA_HEIGHT);
        g_autoptr(rig) r = rig_from_config(&config, STRATA_WIDTH, STRATA_HEIGHT);
        strata_play(plain, seed);
        strata_play(r, seed);
        cr_assert_eq(r->unseen_hash, plain->unseen_hash, "seed %u", seed);
        hidden += hidden_pixels(r, config);
    }
    cr_expect_gt(hidden, 200 * STRATA_WIDTH * STRATA_HEIGHT);
}

Test(configurations, tilers_give_the_same_picture_wherever_their_passes_end)
{
    const gpu_config standard = config_default();
    uint64_t deferred = 0, overflows = 0, late_stores = 0;
    for (uint32_t scene = 0; scene < 40; scene++) {
        g_autoptr(rig) expected = rig_from_config(&standard, MEDLEY_WIDTH, MEDLEY_HEIGHT);
        medley_play_passes(expected, scene);
        for (uint32_t mode = RENDER_TILED; mode < MODES; mode++) {
            gpu_config config = scene % 2 ? standard : random_config(scene * MODES + mode, true);
            *config_find(&config, "render.mode", NULL) = mode;
            *config_find(&config, "binner.draws", NULL) = 64;
            g_autoptr(rig) r = rig_from_config(&config, MEDLEY_WIDTH, MEDLEY_HEIGHT);
            medley_play_passes(r, scene);
            cr_assert(same_picture(r, expected), "scene %u in mode %d", scene, mode);
            cr_assert_eq(gpu_totals(r->gpu).pipeline.samples_passed,
                         gpu_totals(expected->gpu).pipeline.samples_passed);
            deferred += rig_counter(r, "replayer", "depth_triangles");
            overflows += rig_counter(r, "binner", "overflows");
            late_stores += rig_counter(r, "tile_buffer", "late_depth_stores");
        }
    }
    cr_expect(deferred && overflows && late_stores);
}

/* The medley reads no index twice. */
static uint64_t cycles_of_repeated_indices(const gpu_config *config)
{
    g_autoptr(rig) r = rig_from_config(config, 8, 8);
    static const uint32_t indices[384];
    const rig_vertex vertex = {0};
    const command draw =
        rig_draw_command(r, TOPOLOGY_TRIANGLES, &vertex, 1, indices, G_N_ELEMENTS(indices));
    for (int frame = 0; frame < 3; frame++) {
        rig_submit(r, draw);
        rig_end_frame(r);
    }
    return gpu_totals(r->gpu).cycles;
}

/* With the value nearest to `value` that the other parameters allow. */
static uint64_t cycles_with(gpu_config config, size_t group, size_t param, uint32_t value)
{
    const param_info *info = &config_group(group)->params[param];
    uint32_t *varied = &config.values[group][param];
    const int step = value < *varied ? 1 : -1;
    *varied = value;
    while (!param_accepts(info, *varied) || !config_check(&config, &(config_conflict){0}))
        *varied += (uint32_t)step;
    if (g_str_has_prefix(info->name, "index_cache"))
        return cycles_of_repeated_indices(&config);
    g_autoptr(rig) r = play_medley(&config, 1, NULL);
    return r->frame.cycles;
}

/* A parameter may matter only where another is tight, so it has several GPUs to show itself on.
 * The clock frequency and the instruction limit have tests of their own. */
Test(configurations, every_parameter_changes_the_cycles)
{
    for (size_t g = 1; g < config_group_count(); g++) {
        for (size_t p = 0; p < config_group(g)->param_count; p++) {
            const param_info *param = &config_group(g)->params[p];
            bool matters = g_str_equal(param->name, "max_instructions");
            for (uint32_t seed = 0; seed < 30 && !matters; seed++) {
                const gpu_config config = seed ? random_config(seed, true) : config_default();
                matters =
                    cycles_with(config, g, p, param->min) != cycles_with(config, g, p, param->max);
            }
            cr_expect(matters, "%s.%s", config_group(g)->name, param->name);
        }
    }
}
