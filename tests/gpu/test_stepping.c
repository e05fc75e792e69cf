/* Sleeping, working ahead, probes and the order of steps change no cycle. */
#include "pipeline/kernel/monitor.h"
#include "pipeline/shader/core.h"
#include "tests/gpu/configurations.h"
#include "tests/gpu/strata.h"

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

/* That costs by the cycle, so a GPU that crawls gives its place to the next. */
Test(stepping, stepping_every_stage_in_every_cycle_in_any_order_changes_nothing)
{
    enum { MOST_CYCLES = 8000000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (uint32_t seed = 0, compared = 0; compared < 8; seed++) {
        gpu_config config = seed < 2 ? config_default() : random_config(seed, true);
        *config_find(&config, "shader.lanes", NULL) = 16;
        probe shuffler = {.observe = wake_and_shuffle, .context = random};
        g_autoptr(rig) asleep = play_medley(&config, seed, NULL);
        if (asleep->frame.cycles > MOST_CYCLES)
            continue;
        compared++;
        g_autoptr(rig) awake = play_medley(&config, seed, &shuffler);
        cr_assert(same_picture(asleep, awake));
        assert_same_timing(asleep, awake, seed);
    }
}

/* Caches of four tiles evict all the time, while draws switch between early and late tests. */
Test(stepping, sizes_of_tiles_do_not_depend_on_who_steps_first_or_works_ahead)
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
Test(stepping, working_ahead_of_the_clock_gives_the_cycles_that_a_probe_sees)
{
    for (uint32_t seed = 0; seed < 24; seed++) {
        const gpu_config config = seed < 4 ? config_default() : random_config(seed, seed % 3);
        probe watcher = {.observe = rig_observe_nothing};
        g_autoptr(rig) ahead = play_medley(&config, seed, NULL);
        g_autoptr(rig) watched = play_medley(&config, seed, seed % 2 ? &watcher : NULL);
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

typedef void (*workload)(rig *r, uint32_t seed);

/* Plays it under a probe, under one that comes and goes, and without. Returns the glances. */
static uint32_t assert_same_at_every_pace(const gpu_config *config, workload play, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GArray) hashes = g_array_new(false, false, sizeof(uint64_t));
    onlooker steady = {.probe = {.observe = note_cycle, .context = &steady}, .hashes = hashes};
    onlooker fitful = {
        .probe = {.observe = glance, .context = &fitful}, .random = random, .hashes = hashes};
    g_autoptr(rig) always = rig_from_config(config, MEDLEY_WIDTH, MEDLEY_HEIGHT);
    clock_add_probe(gpu_get_clock(always->gpu), &steady.probe);
    play(always, seed);
    for (int glances = 0; glances < 2; glances++) {
        g_autoptr(rig) r = rig_from_config(config, MEDLEY_WIDTH, MEDLEY_HEIGHT);
        if (glances)
            clock_add_probe_between(gpu_get_clock(r->gpu), &fitful.probe, 2000, 2001);
        play(r, seed);
        cr_assert(same_picture(always, r));
        assert_same_timing(always, r, seed);
        cr_assert_eq(always->draws_hash, r->draws_hash, "configuration %u", seed);
    }
    return fitful.glances;
}

Test(stepping, probes_that_come_and_go_see_the_same_cycles_and_change_none)
{
    for (uint32_t seed = 0; seed < 4; seed++) {
        const gpu_config config = seed < 1 ? config_default() : random_config(seed, true);
        cr_assert_gt(assert_same_at_every_pace(&config, medley_play, seed), 5);
    }
}

/* In a random GPU nearly every queue is short, so no stage gets far ahead. These are roomy but for
 * a few places. */
static const char *const NARROWS[] = {
    "texture.cache_max_misses=3",
    "texture.cache_max_misses=9",
    "shader.cores=1 rop.count=1 early_z.enabled=0 crossbar.queue_depth=2",
    "texture.cache_kb=1 texture.cache_line_bytes=64",
    "texture.fifo_depth=1",
    "early_z.cache_kb=1 early_z.cache_max_misses=2",
    "rop.color_cache_kb=1 rop.color_cache_max_misses=1",
    "early_z.fifo_depth=1024",
    "shader.warps=2",
    "l2.latency=2",
    "l2.size_kb=4 l2.max_misses=4",
};

/* Each narrow in each mode, alone or with others. */
Test(stepping, stages_far_ahead_of_a_narrow_place_keep_their_cycles)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    for (uint32_t seed = 0; seed < MODES * G_N_ELEMENTS(NARROWS); seed++) {
        g_autoptr(GString) settings = g_string_new(NULL);
        for (size_t i = 0; seed >= 3 * MODES && i < G_N_ELEMENTS(NARROWS); i++)
            if (g_rand_int_range(random, 0, 5) == 0)
                g_string_append_printf(settings, "%s ", NARROWS[i]);
        g_string_append_printf(settings, "%s render.mode=%u", NARROWS[seed / MODES], seed % MODES);
        const gpu_config config = rig_config(settings->str);
        cr_assert_gt(assert_same_at_every_pace(&config, medley_play_crowd, seed), 5);
    }
}
