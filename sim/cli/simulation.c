#include "sim/cli/simulation.h"

#include "pipeline/kernel/clock.h"
#include "sim/cli/interrupt.h"
#include "sim/cli/terminal.h"
#include "sim/report/frame_files.h"
#include "sim/report/stats_file.h"

typedef struct {
    const player *player;
    progress_line line;
    bool heeds_interrupt; /* a replay ignores the one that ended the run itself */
} progress;

typedef struct {
    progress progress; /* first, as the listener has one context */
    simulation_setup setup;
    stats_file *stats; /* NULL without an output */
    run_record *record;
    uint64_t draws_in_frame;
    work_statistics frame_work;
    uint8_t *pixels;
} simulation;

static void show_progress(void *context, uint64_t now)
{
    progress *p = context;
    progress_update(&p->line, p->player->frame, p->player->input->frames, now);
    if (p->heeds_interrupt && is_interrupted())
        gpu_interrupt(p->player->gpu);
}

static void draw_done(void *context, const char *label, const work_statistics *draw)
{
    simulation *sim = context;
    sim->draws_in_frame++;
    if (sim->stats)
        stats_file_add_draw(sim->stats, label, draw);
    if (sim->setup.scout)
        scout_draw_done(sim->setup.scout, draw);
}

static void frame_done(void *context, const work_statistics *frame)
{
    simulation *sim = context;
    sim->frame_work = *frame;
}

static bool save_picture(simulation *sim, GError **error)
{
    const player *p = sim->setup.player;
    run_record *record = sim->record;
    const uint32_t width = p->picture.width, height = p->picture.height;
    if (!width)
        return true;
    if (!record->pictures++) {
        record->first_picture = p->frame - 1;
        record->width = width;
        record->height = height;
    }
    record->last_picture = p->frame - 1;
    record->sizes_vary |= width != record->width || height != record->height;
    if (!sim->setup.output || sim->setup.given->no_images)
        return true;
    sim->pixels = g_realloc(sim->pixels, (size_t)width * height * 4);
    player_fetch_picture(p, sim->pixels);
    const picture drawn = {.width = width, .height = height, .pixels = sim->pixels};
    return add_frame_file(sim->setup.output, p->frame - 1, &drawn, error);
}

static bool record_frame(simulation *sim, gpu_status ending, GError **error)
{
    const player *p = sim->setup.player;
    run_record *record = sim->record;
    const bool whole = ending == GPU_OK;
    record->ending = ending;
    record->whole_frames += whole;
    record->culled_draws += p->culled_draws;
    record->draws += sim->draws_in_frame;
    sim->draws_in_frame = 0;
    tally_add_frame(record->tally, &sim->frame_work);
    const frame_record frame = {&sim->frame_work, p->culled_draws, whole ? p->picture.width : 0,
                                whole ? p->picture.height : 0, !whole};
    return (!sim->stats || stats_file_add_frame(sim->stats, &frame, error)) &&
           (!sim->setup.scout || scout_frame_done(sim->setup.scout, ending, error)) &&
           (!whole || save_picture(sim, error));
}

/* A signal may find a running program in the GPU or outside it. Either way its results end with
 * the last whole frame, as its trace does. */
static bool is_live_and_interrupted(const player *p)
{
    return input_is_live(p->input) && is_interrupted();
}

static bool record_frames(simulation *sim, GError **stop, GError **error)
{
    player *p = sim->setup.player;
    while (!*stop && player_play_frame(p, stop) != PLAY_ENDED) {
        if (*stop && (*stop)->domain != SIMULATION_ERROR) {
            g_propagate_error(error, g_steal_pointer(stop));
            return false;
        }
        if (g_error_matches(*stop, SIMULATION_ERROR, GPU_INTERRUPTED) &&
            is_live_and_interrupted(p)) {
            g_clear_error(stop);
            break;
        }
        if (!record_frame(sim, *stop ? (gpu_status)(*stop)->code : GPU_OK, error))
            return false;
        show_progress(sim, gpu_get_clock(p->gpu)->now);
    }
    if (!*stop && is_live_and_interrupted(p))
        sim->record->ending = GPU_INTERRUPTED;
    return true;
}

bool simulate(simulation_setup setup, run_record *record, GError **stop, GError **error)
{
    const options *given = setup.given;
    player *p = setup.player;
    *record = (run_record){.input = p->input,
                           .trace = given->program ? given->output_folder : NULL,
                           .first_frame = p->frame,
                           .warmup = given->warmup,
                           .width = p->input->width,
                           .height = p->input->height,
                           .with_materials = !given->no_materials,
                           .scene_settings = given->scene_settings,
                           .config = &given->config,
                           .coefficients = setup.coefficients,
                           .gpu = p->gpu,
                           .tally = tally_new(p->gpu)};
    g_autoptr(stats_file) stats = NULL;
    if (setup.output && !(stats = stats_file_new(setup.output, p->frame, error)))
        return false;
    simulation sim = {.progress = {p, progress_start("Frame"), true},
                      .setup = setup,
                      .stats = stats,
                      .record = record};
    gpu_set_listener(p->gpu, &(gpu_listener){&sim, draw_done, frame_done, show_progress});
    catch_interrupts();
    const bool recorded = record_frames(&sim, stop, error);
    progress_erase(&sim.progress.line);
    gpu_set_listener(p->gpu, &(gpu_listener){0});
    g_free(sim.pixels);
    record->digest = p->digest ? command_digest_value(p->digest) : 0;
    const bool has_frames = record->whole_frames || *stop;
    return recorded && (!stats || !has_frames || stats_file_finish(stats, record, error));
}

static bool play(player *p, uint32_t frame, const char *label, bool heeds_interrupt, GError **error)
{
    progress shown = {p, progress_start(label), heeds_interrupt};
    gpu_set_listener(p->gpu, &(gpu_listener){.context = &shown, .progress = show_progress});
    const bool played = player_play_until(p, frame, error);
    progress_erase(&shown.line);
    gpu_set_listener(p->gpu, &(gpu_listener){0});
    return played;
}

bool play_unrecorded(player *p, uint32_t frame, const char *label, GError **error)
{
    return play(p, frame, label, true, error);
}

bool play_for_probes(input *in, gpu *g, const char *label, cycle until, GError **stop)
{
    gpu_set_cycle_limit(g, until);
    return in->type->rewind(in, stop) &&
           play(&(player){.gpu = g, .input = in}, UINT32_MAX, label, true, stop);
}

bool replay(player p, cycle until)
{
    g_autoptr(GError) stop = NULL;
    gpu_set_cycle_limit(p.gpu, until);
    return (p.input->type->rewind(p.input, &stop) &&
            play(&p, UINT32_MAX, "Replay of frame", !is_interrupted(), &stop)) ||
           (stop->domain == SIMULATION_ERROR && stop->code != GPU_INTERRUPTED);
}
