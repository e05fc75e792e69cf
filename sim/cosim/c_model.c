#include "sim/cosim/c_model.h"

#include <inttypes.h>
#include <time.h>

#include "pipeline/inspect.h"
#include "sim/cli/interrupt.h"
#include "sim/cli/simulation.h"
#include "sim/cli/terminal.h"

enum { PROGRESS_CYCLES = 1 << 14 };

c_model c_model_new(const gpu_config *config, cosim_input source)
{
    if (source.commands) {
        gpu *g = gpu_create(config);
        return (c_model){.input = source, .gpu = g, .board = gpu_board(g)};
    }
    raster_rig *rig = raster_rig_new(config, source.stimulus);
    return (c_model){.input = source, .rig = rig, .board = raster_rig_board(rig)};
}

void c_model_clear(c_model *c)
{
    g_clear_pointer(&c->gpu, gpu_destroy);
    g_clear_pointer(&c->rig, raster_rig_free);
}

static gpu_status advance_rig(raster_rig *rig, cycle until, bool *finished)
{
    const gpu_clock *clock = raster_rig_board(rig)->clock;
    const cycle start = clock->now;
    if (start >= until)
        return GPU_CYCLE_LIMIT;
    *finished = raster_rig_run(rig, earlier(PROGRESS_CYCLES, until - start));
    return *finished             ? GPU_OK
           : clock->pause        ? GPU_INTERRUPTED
           : clock->now == start ? GPU_DEADLOCK
                                 : GPU_OK;
}

static bool play_rig(raster_rig *rig, const char *label, cycle until, GError **stop)
{
    const gpu_clock *clock = raster_rig_board(rig)->clock;
    progress_line progress = progress_start(label);
    gpu_status status = GPU_OK;
    for (bool finished = false; status == GPU_OK && !finished;) {
        progress_update(&progress, 0, 0, clock->now);
        /* So a short case is played even after Ctrl-C, to be saved. */
        status =
            clock->now && is_interrupted() ? GPU_INTERRUPTED : advance_rig(rig, until, &finished);
    }
    progress_erase(&progress);
    if (status != GPU_OK)
        g_set_error(stop, SIMULATION_ERROR, status,
                    status == GPU_CYCLE_LIMIT ? "the limit of %" PRIu64 " cycles was reached"
                    : status == GPU_DEADLOCK  ? "the C model is deadlocked in cycle %" PRIu64
                                              : "interrupted after %" PRIu64 " cycles",
                    clock->now);
    return status == GPU_OK;
}

bool c_model_play(c_model *c, const char *label, cycle until, GError **stop)
{
    if (c->rig)
        return play_rig(c->rig, label, until, stop);
    g_autofree char *frame_label = g_strconcat(label, ", frame", NULL);
    return play_for_probes(c->input.commands, c->gpu, frame_label, until, stop);
}

double cpu_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}
