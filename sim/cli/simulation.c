#include "sim/cli/simulation.h"

#include "pipeline/kernel/clock.h"
#include "sim/cli/interrupt.h"
#include "sim/cli/terminal.h"
#include "sim/report/frame_files.h"
#include "sim/report/stats_file.h"

typedef struct {
    simulation_setup setup;
    stats_file *stats;
    run_record *record;
    progress_line progress;
    picture picture; /* without pixels if no images are wanted */
    work_statistics frame_work;
} simulation;

static void draw_done(void *context, const char *label, const work_statistics *draw)
{
    simulation *sim = context;
    sim->record->draws++;
    stats_file_add_draw(sim->stats, label, draw);
    if (sim->setup.scout)
        scout_draw_done(sim->setup.scout, draw);
}

static void frame_done(void *context, const work_statistics *frame)
{
    simulation *sim = context;
    sim->frame_work = *frame;
}

static void show_progress(void *context, uint64_t now)
{
    simulation *sim = context;
    progress_update(&sim->progress, sim->record->whole_frames, sim->record->extent.frames, now);
    if (is_interrupted())
        gpu_interrupt(sim->setup.gpu);
}

static bool play_frame(simulation *sim, GError **stop, GError **error)
{
    run_record *record = sim->record;
    uint32_t culled_draws = 0;
    const bool whole = play_frame_on(sim->setup.gpu, sim->setup.scene, record->whole_frames,
                                     sim->picture.pixels, &culled_draws, stop);
    if (!whole && (*stop)->domain != SIMULATION_ERROR) {
        g_propagate_error(error, g_steal_pointer(stop));
        return false;
    }
    record->culled_draws += culled_draws;
    record->ending = whole ? GPU_OK : (gpu_status)(*stop)->code;
    if (!stats_file_add_frame(sim->stats, &sim->frame_work, culled_draws, !whole, error) ||
        (sim->setup.scout && !scout_frame_done(sim->setup.scout, record->ending, error)))
        return false;
    if (!whole)
        return true;
    show_progress(sim, gpu_get_clock(sim->setup.gpu)->now);
    const uint32_t frame = record->whole_frames++;
    return !sim->picture.pixels || add_frame_file(sim->setup.output, frame, &sim->picture, error);
}

bool simulate(simulation_setup setup, run_record *record, GError **stop, GError **error)
{
    const options *given = setup.given;
    gpu *g = setup.gpu;
    const scene_extent extent = scene_get_extent(setup.scene);
    *record = (run_record){.input = given->input,
                           .extent = extent,
                           .with_materials = !given->no_materials,
                           .config = &given->config,
                           .gpu = g};
    g_autoptr(stats_file) stats = stats_file_new(setup.output, error);
    if (!stats)
        return false;
    g_autofree uint8_t *pixels =
        given->no_images ? NULL : g_malloc((size_t)extent.width * extent.height * 4);
    simulation sim = {
        .setup = setup,
        .stats = stats,
        .record = record,
        .progress = progress_start("Frame"),
        .picture = {.width = extent.width, .height = extent.height, .pixels = pixels}};
    gpu_set_listener(g, &(gpu_listener){&sim, draw_done, frame_done, show_progress});
    gpu_set_cycle_limit(g, given->max_cycles);
    catch_interrupts();
    bool recorded = true;
    while (recorded && !*stop && record->whole_frames < extent.frames)
        recorded = play_frame(&sim, stop, error);
    progress_erase(&sim.progress);
    return recorded && stats_file_finish(stats, record, error);
}

typedef struct {
    gpu *gpu;
    progress_line progress;
    uint32_t frame, frames;
    bool heeds_interrupt; /* not the one that ended the run itself */
} replay_state;

static void show_replay(void *context, uint64_t now)
{
    replay_state *r = context;
    progress_update(&r->progress, r->frame, r->frames, now);
    if (r->heeds_interrupt && is_interrupted())
        gpu_interrupt(r->gpu);
}

static bool play(scene *s, gpu *g, const char *label, cycle until, bool heeds_interrupt,
                 GError **stop)
{
    replay_state r = {g, progress_start(label), 0, scene_get_extent(s).frames, heeds_interrupt};
    scene_rewind(s);
    gpu_set_listener(g, &(gpu_listener){.context = &r, .progress = show_replay});
    gpu_set_cycle_limit(g, until);
    while (r.frame < r.frames && play_frame_on(g, s, r.frame, NULL, NULL, stop))
        r.frame++;
    progress_erase(&r.progress);
    return r.frame == r.frames;
}

bool play_for_probes(scene *s, gpu *g, const char *label, cycle until, GError **stop)
{
    return play(s, g, label, until, true, stop);
}

bool replay(scene *s, gpu *g, cycle until)
{
    g_autoptr(GError) stop = NULL;
    play(s, g, "Replay of frame", until, !is_interrupted(), &stop);
    return !g_error_matches(stop, SIMULATION_ERROR, GPU_INTERRUPTED);
}
