/* Timing never changes the picture, and neither sleeping nor the order of steps changes timing. */
#include "pipeline/kernel/monitor.h"
#include "pipeline/shader/core.h"
#include "pipeline/tiler/render.h"
#include "tests/gpu/medley.h"
#include "tests/gpu/strata.h"

enum { MODES = RENDER_TILED_DEFERRED + 1 };

/* Mostly small values, where links fill and pools run dry, and sometimes a default or an extreme.
 */
static uint32_t random_value(GRand *random, const param_info *param, bool tame)
{
    const bool slows = strstr(param->name, "interval") ||
                       g_str_has_suffix(param->name, "_cycles") ||
                       g_str_equal(param->name, "tck_ps");
    if (g_str_equal(param->name, "clock_mhz")) /* at its extremes, DRAM takes no time or ages */
        return (uint32_t)g_rand_int_range(random, 300, tame ? 1500 : 5000);
    const int32_t choice = g_rand_int_range(random, 0, 10);
    if (choice < 2 || g_str_equal(param->name, "max_instructions"))
        return param->initial;
    if (choice == 2 && !slows && !tame)
        return param->max;
    if (choice < 5)
        return param->min;
    const uint32_t step = (uint32_t)g_rand_int_range(random, 0, 5);
    return MIN(param->kind == PARAM_POWER_OF_TWO ? param->min << step : param->min + step,
               param->max);
}

static gpu_config random_config(uint32_t seed, bool tame)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    gpu_config config = config_default();
    for (size_t g = 0; g < config_group_count(); g++)
        for (size_t p = 0; p < config_group(g)->param_count; p++)
            config.values[g][p] = random_value(random, &config_group(g)->params[p], tame);
    *config_find(&config, "memory.ideal", NULL) = seed % 8 == 7;
    *config_find(&config, "render.mode", NULL) = seed % MODES;
    for (config_conflict conflict; !config_check(&config, &conflict);) {
        const param_info *param;
        uint32_t *value = config_find(&config, conflict.keys[g_rand_boolean(random)], &param);
        *value = random_value(random, param, tame);
    }
    return config;
}

static rig *play(const gpu_config *config, uint32_t seed, probe *watcher)
{
    rig *r = rig_from_config(config, MEDLEY_WIDTH, MEDLEY_HEIGHT);
    gpu_set_cycle_limit(r->gpu, 2000000000);
    if (watcher)
        clock_add_probe(gpu_get_clock(r->gpu), watcher);
    medley_play(r, seed);
    return r;
}

static bool same_picture(const rig *a, const rig *b)
{
    return a->unseen_hash == b->unseen_hash &&
           !memcmp(a->pixels, b->pixels, sizeof(uint32_t[MEDLEY_WIDTH * MEDLEY_HEIGHT]));
}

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
        g_autoptr(rig) expected = play(&standard, scene, NULL);
        cr_assert_gt(expected->frame.pipeline.samples_passed, 5000, "scene %u", scene);
        for (uint32_t seed = scene * 20; seed < scene * 20 + 20; seed++) {
            const gpu_config config = random_config(seed, false);
            g_autoptr(rig) r = play(&config, scene, NULL);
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

/* Wakes every stage for the next cycle, in a new order. */
static void wake_and_shuffle(void *random, gpu_clock *clock, cycle now)
{
    for (uint32_t i = 0; i < clock->stage_count; i++) {
        const int32_t other = g_rand_int_range(random, 0, (int32_t)i + 1);
        stage *s = clock->stages[i];
        alarm_set(&s->alarm, now + 1);
        clock->stages[i] = clock->stages[other];
        clock->stages[other] = s;
    }
}

static const stage *same_stage(const gpu_clock *clock, const stage *other)
{
    uint32_t i = 0;
    while (clock->stages[i]->unit_index != other->unit_index ||
           !g_str_equal(clock->stages[i]->name, other->name))
        i++;
    return clock->stages[i];
}

static void assert_same_timing(const rig *a, const rig *b, uint32_t seed)
{
    const gpu_clock *clock = gpu_get_clock(a->gpu);
    cr_assert_eq(a->frame.cycles, b->frame.cycles, "configuration %u", seed);

    for (uint32_t i = 0; i < clock->stage_count; i++) {
        const stage *s = clock->stages[i];
        const stage *twin = same_stage(gpu_get_clock(b->gpu), s);
        static const stage_state idle[] = {STAGE_STARVED, STAGE_STALLED, STAGE_FETCHING,
                                           STAGE_WAITING};
        for (size_t j = 0; j < G_N_ELEMENTS(idle); j++)
            cr_assert_eq(stage_idle_cycles(s, idle[j], clock->now),
                         stage_idle_cycles(twin, idle[j], clock->now), "configuration %u: %s.%s",
                         seed, clock->units[s->unit_index].name, s->name);
    }
    for (size_t i = 0; i < gpu_unit_count(a->gpu); i++) {
        const unit_statistics unit = gpu_unit(a->gpu, i);
        cr_assert_arr_eq(unit.counters, gpu_unit(b->gpu, i).counters,
                         unit.type->counter_count * sizeof(uint64_t));
    }
}

Test(configurations, stepping_every_stage_in_every_cycle_in_any_order_changes_nothing)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (uint32_t seed = 0; seed < 8; seed++) {
        gpu_config config = seed < 2 ? config_default() : random_config(seed, true);
        *config_find(&config, "shader.lanes", NULL) = 16;
        probe shuffler = {.observe = wake_and_shuffle, .context = random};
        g_autoptr(rig) asleep = play(&config, seed, NULL);
        g_autoptr(rig) awake = play(&config, seed, &shuffler);
        cr_assert(same_picture(asleep, awake));
        assert_same_timing(asleep, awake, seed);
    }
}

/* Caches of four tiles evict all the time, while draws switch between early and late tests. */
Test(configurations, sizes_of_tiles_do_not_depend_on_who_steps_first_or_works_ahead)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (uint32_t seed = 0; seed < 12; seed++) {
        g_autofree char *settings = g_strdup_printf(
            "early_z.cache_kb=%u rop.depth_cache_kb=1 rop.color_cache_kb=1", 1 << seed % 3 * 2);
        probe shuffler = {.observe = wake_and_shuffle, .context = random};
        g_autoptr(rig) ahead = rig_create(settings, STRATA_WIDTH, STRATA_HEIGHT);
        g_autoptr(rig) awake = rig_create(settings, STRATA_WIDTH, STRATA_HEIGHT);
        clock_add_probe(gpu_get_clock(awake->gpu), &shuffler);
        strata_play(ahead, seed);
        strata_play(awake, seed);
        assert_same_timing(ahead, awake, seed);
    }
}

/* The probe comes before the first frame, or between the two. */
Test(configurations, working_ahead_of_the_clock_gives_the_cycles_that_a_probe_sees)
{
    for (uint32_t seed = 0; seed < 24; seed++) {
        const gpu_config config = seed < 4 ? config_default() : random_config(seed, seed % 3);
        probe watcher = {.observe = rig_observe_nothing};
        g_autoptr(rig) ahead = play(&config, seed, NULL);
        g_autoptr(rig) watched = play(&config, seed, seed % 2 ? &watcher : NULL);
        if (seed % 2 == 0)
            clock_add_probe(gpu_get_clock(watched->gpu), &watcher);
        medley_play(ahead, seed + 1);
        medley_play(watched, seed + 1);
        cr_assert(same_picture(ahead, watched));
        assert_same_timing(ahead, watched, seed);
        cr_assert_eq(ahead->draws_hash, watched->draws_hash, "configuration %u", seed);
    }
}

typedef struct {
    probe probe;
    GRand *random;
    GArray *hashes;
    uint32_t glances;
    monitor wires;
} onlooker;

static uint64_t hash_cycle(monitor *wires, const gpu_clock *clock, cycle now)
{
    monitor_read(wires, clock, now);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < clock->link_count; i++)
        hash = (hash * 31 + wires->links[i].fill) * 31 + wires->links[i].ready;
    for (uint32_t i = 0; i < clock->stage_count; i++) {
        const stage *s = clock->stages[i];
        hash = hash * 31 + stage_state_in(s, now);
        if (s->unit_index != NO_UNIT && clock->units[s->unit_index].type == &shader_type) {
            core_view core = {0};
            core_inspect(s, now, &core);
            hash =
                (((hash * 31 + core.pc) * 31 + core.active) * 31 + core.stall) * 31 + core.resident;
        }
    }
    return hash;
}

static void note_cycle(void *context, gpu_clock *clock, cycle now)
{
    onlooker *o = context;
    const uint64_t hash = hash_cycle(&o->wires, clock, now);
    g_array_append_val(o->hashes, hash);
}

/* Compares a few cycles, looks away for some thousands, and so on. */
static void glance(void *context, gpu_clock *clock, cycle now)
{
    onlooker *o = context;
    o->wires.resumes_at = o->wires.resumes_at ? NEVER : 0; /* so that it reads everything anew */
    if (hash_cycle(&o->wires, clock, now) != g_array_index(o->hashes, uint64_t, now))
        cr_assert_fail("cycle %lu differs, in a watch from %lu", now, o->probe.from);
    if (now + 1 < o->probe.until)
        return;
    o->probe.from = now + (cycle)g_rand_int_range(o->random, 1, 3 * MOST_CYCLES_AHEAD);
    o->probe.until = o->probe.from + (cycle)g_rand_int_range(o->random, 1, 200);
    o->glances++;
    clock->pause = true;
}

Test(configurations, probes_that_come_and_go_see_the_same_cycles_and_change_none)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (uint32_t seed = 0; seed < 4; seed++) {
        const gpu_config config = seed < 1 ? config_default() : random_config(seed, true);
        g_autoptr(GArray) hashes = g_array_new(false, false, sizeof(uint64_t));
        onlooker steady = {.probe = {.observe = note_cycle, .context = &steady}, .hashes = hashes};
        onlooker fitful = {
            .probe = {.observe = glance, .context = &fitful}, .random = random, .hashes = hashes};
        g_autoptr(rig) always = play(&config, seed, &steady.probe);
        g_autoptr(rig) at_times = rig_from_config(&config, MEDLEY_WIDTH, MEDLEY_HEIGHT);
        clock_add_probe_between(gpu_get_clock(at_times->gpu), &fitful.probe, 2000, 2001);
        medley_play(at_times, seed);
        cr_assert_gt(fitful.glances, 5);
        cr_assert(same_picture(always, at_times));
        assert_same_timing(always, at_times, seed);
        cr_assert_eq(always->draws_hash, at_times->draws_hash, "configuration %u", seed);
    }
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
    g_autoptr(rig) r = play(&config, 1, NULL);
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
