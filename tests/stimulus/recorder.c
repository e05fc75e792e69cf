/* Recordings, played again on the rig. */
#include "pipeline/chain.h"
#include "pipeline/inspect.h"
#include "sim/cosim/stimulus_recorder.h"
#include "sim/input/player.h"
#include "sim/scene/scene.h"
#include "tests/stimulus/rig_tools.h"

TestSuite(recorder, .timeout = 120);

static void expect_scene_to_replay(const char *path, const gpu_config *config)
{
    g_autoptr(input) played =
        scene_as_input(scene_load(path, (scene_extent){96, 64, 2}, true, NULL));
    cr_assert_not_null(played);
    g_autoptr(gpu) g = gpu_create(config);
    g_autoptr(stimulus_recorder) recorder = stimulus_recorder_watch(gpu_board(g));
    g_autofree link_digest *digest = link_digest_watch(gpu_board(g));
    cr_assert(player_play_until(&(player){.gpu = g, .input = played}, 2, NULL));

    g_autoptr(stimulus) s = stimulus_recorded(recorder);
    assert_well_formed(s);
    cr_assert_eq(s->inputs->len, gpu_board(g)->chain->flows[0]->in->pops, "%s is too long", path);
    cr_expect(stimulus_primitives(s) > 0 && s->stalls->len > 0, "%s", path);
    cr_expect_eq(digest_on_rig(config, s), digest->sum, "%s", path);
}

Test(recorder, a_scene_replays_with_the_whole_gpus_cycles_on_every_link)
{
    gpu_config configs[] = {config_default(), config_with("fifo_depth", 1),
                            config_with("draws_in_flight", 1)};
    for (size_t i = 0; i < COUNT_OF(configs); i++) {
        expect_scene_to_replay(SOURCE_DIR "/traces/painters_order.yaml", &configs[i]);
        *config_find(&configs[i], "hiz.enabled", NULL) = false; /* it rejects tiles of the cube */
        expect_scene_to_replay(SOURCE_DIR "/traces/wireframe_cube.yaml", &configs[i]);
    }
}

Test(recorder, random_stimulus_replays_with_the_same_cycles)
{
    const gpu_config configs[] = {config_default(), extreme_config(false)};
    for (size_t i = 0; i < COUNT_OF(configs); i++) {
        g_autoptr(stimulus) random = stimulus_random(800, i);
        g_autoptr(stimulus) recorded = recorded_random(&configs[i], 800, i);
        cr_expect_eq(digest_on_rig(&configs[i], recorded), digest_on_rig(&configs[i], random));
    }
}

/* One draw, whose primitives are numbered and two cycles apart. */
static stimulus *long_draw(uint32_t primitives)
{
    stimulus *s = stimulus_listed();
    stimulus_input entry = {.token.tag = {.kind = MARKER_BEGIN, .slot = 3}, .state.guard_x = 5};
    g_array_append_val(s->inputs, entry);
    for (uint32_t i = 0; i < primitives; i++) {
        const token_tag tag = {.slot = 3, .vertices = 1, .primitive_id = i};
        entry =
            (stimulus_input){assemble_primitive(tag, &(f32x4){0}, &(float){1}), .at = 2 * i + 2};
        g_array_append_val(s->inputs, entry);
    }
    stimulus_end_draw(s, 0);
    return s;
}

Test(recorder, a_long_run_keeps_its_latest_inputs_with_their_draws_state)
{
    const gpu_config config = config_default();
    g_autoptr(stimulus) s = long_draw(40000);
    g_autoptr(raster_rig) rig = raster_rig_new(&config, s);
    g_autoptr(stimulus_recorder) recorder = stimulus_recorder_watch(raster_rig_board(rig));
    cr_assert_not(raster_rig_run(rig, 2 * 30000 + 1));

    g_autoptr(stimulus) kept = stimulus_recorded(recorder);
    assert_well_formed(kept);
    const uint64_t count = stimulus_primitives(kept);
    cr_assert(count > 4000 && count < 10000);
    cr_expect_eq(stimulus_input_at(kept, 0)->state.guard_x, 5);
    cr_expect_eq(stimulus_input_at(kept, 1)->token.tag.primitive_id, 30000 - count);
    cr_expect_eq(stimulus_input_at(kept, 1)->at, 1);
    cr_expect_eq(stimulus_input_at(kept, count)->token.tag.primitive_id, 29999);
    cr_expect_eq(stimulus_input_at(kept, count)->at, 2 * count - 1);
}

Test(recorder, wherever_it_is_cut_off_its_draws_are_whole)
{
    const gpu_config config = config_default();
    g_autoptr(stimulus) random = stimulus_random(7000, 3);
    g_autoptr(raster_rig) rig = raster_rig_new(&config, random);
    g_autoptr(stimulus_recorder) recorder = stimulus_recorder_watch(raster_rig_board(rig));
    do {
        g_autoptr(stimulus) kept = stimulus_recorded(recorder);
        assert_well_formed(kept);
    } while (!raster_rig_run(rig, 2999));
}
