#include "sim/cli/simulation.h"

#include "pipeline/kernel/clock.h"
#include "sim/cli/interrupt.h"
#include "sim/cli/terminal.h"
#include "sim/report/frame_files.h"
#include "sim/report/stats_file.h"

typedef struct {
    gpu *gpu;
    output *output;
    stats_file *stats;
    run_record *record;
    progress_line progress;
    frame_picture picture; /* without pixels if no images are wanted */
    work_statistics frame_work;

} simulation;

static void draw_done(void *context, const char *label, const work_statistics *draw)
{
    simulation *sim = context;
    sim->record->draws++;
    stats_file_add_draw(sim->stats, label, draw);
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
        gpu_interrupt(sim->gpu);
}

static bool play_frame(simulation *sim, scene *s, GError **stop, GError **error)
{
    run_record *record = sim->record;
    uint32_t culled_draws = 0;
    const bool whole =
        play_frame_on(sim->gpu, s, record->whole_frames, sim->picture.pixels, &culled_draws, stop);
    if (!whole && (*stop)->domain != SIMULATION_ERROR) {
        g_propagate_error(error, g_steal_pointer(stop));
        return false;
    }
    record->culled_draws += culled_draws;
    if (!stats_file_add_frame(sim->stats, &sim->frame_work, culled_draws, !whole, error))
        return false;
    if (!whole) {
        record->ending = (gpu_status)(*stop)->code;
        return true;
    }
    show_progress(sim, gpu_get_clock(sim->gpu)->now);
    const uint32_t frame = record->whole_frames++;
    return !sim->picture.pixels || add_frame_file(sim->output, frame, sim->picture, error);
}

bool simulate(const options *given, scene *s, gpu *g, output *o, run_record *record, GError **stop,
              GError **error)
{
    const scene_extent extent = scene_get_extent(s);
    *record = (run_record){.input = given->input,
                           .extent = extent,
                           .with_materials = !given->no_materials,
                           .config = &given->config,
                           .gpu = g};
    g_autoptr(stats_file) stats = stats_file_new(o, error);
    if (!stats)
        return false;
    g_autofree uint8_t *pixels =
        given->no_images ? NULL : g_malloc((size_t)extent.width * extent.height * 4);
    simulation sim = {.gpu = g,
                      .output = o,
                      .stats = stats,
                      .record = record,
                      .progress = progress_start(),
                      .picture = {extent.width, extent.height, pixels}};
    gpu_set_listener(g, &(gpu_listener){&sim, draw_done, frame_done, show_progress});
    gpu_set_cycle_limit(g, given->max_cycles);
    catch_interrupts();
    bool recorded = true;
    while (recorded && !*stop && record->whole_frames < extent.frames)
        recorded = play_frame(&sim, s, stop, error);
    progress_erase(&sim.progress);
    return recorded && stats_file_finish(stats, record, error);
}
