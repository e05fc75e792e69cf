#include "sim/cli/run.h"

#include "sim/cli/interrupt.h"
#include "sim/cli/open_input.h"
#include "sim/cli/simulation.h"
#include "sim/cli/terminal.h"
#include "sim/cli/tracing.h"
#include "sim/report/frame_files.h"
#include "sim/report/stats_file.h"
#include "sim/report/summary.h"

#define PARTIAL_FOLDER "partial"

struct gpu_run {
    const options *given;
    output *output; /* may be NULL */
    coefficients *coefficients;
    gpu *gpu;
    tracing *tracing;
    run_record record;
};

gpu_run *gpu_run_open(const options *given, const char *folder, bool plays_once, GError **error)
{
    if (plays_once && given->trace.trigger.kind != TRIGGER_NONE) {
        input_error(error, given->trace.window_option, 0,
                    "plays the input twice, which a running program does not allow; record a trace "
                    "with -o, and give that to 'rastrum run'");
        return NULL;
    }
    g_autoptr(gpu_run) run = g_new0(gpu_run, 1);
    run->given = given;
    if (!given->loaded_coefficients &&
        !(run->coefficients = coefficients_load(given->coefficients, error)))
        return NULL;
    if (folder && !(run->output = output_open(folder, error)))
        return NULL;
    run->gpu = gpu_create(&given->config);
    gpu_set_cycle_limit(run->gpu, given->max_cycles);
    run->tracing = tracing_open(given, run->gpu, error);
    return run->tracing ? g_steal_pointer(&run) : NULL;
}

void gpu_run_free(gpu_run *run)
{
    tally_free(run->record.tally);
    g_clear_pointer(&run->tracing, tracing_free);
    gpu_destroy(run->gpu);
    g_clear_pointer(&run->coefficients, coefficients_free);
    output_free(run->output);
    g_free(run);
}

static bool holds_finished_run(const char *folder)
{
    g_autofree char *stats = g_build_filename(folder, STATS_FILE_NAME, NULL);
    g_autofree char *frame = g_strdup_printf("%s/" FRAME_FILE_FORMAT, folder, 0);
    return (g_file_test(stats, G_FILE_TEST_EXISTS) || g_file_test(frame, G_FILE_TEST_EXISTS)) &&
           !is_partial_stats_file(stats);
}

/* Partial results never replace whole ones. */
static bool make_way_for_partial(output *o, tracing *t, GError **error)
{
    while (holds_finished_run(output_folder(o)))
        if (!tracing_descend(t, output_folder(o), PARTIAL_FOLDER, error) ||
            !output_descend(o, PARTIAL_FOLDER, error))
            return false;
    return true;
}

/* The commits come last, so that no run both fails to write and replaces earlier files. The
 * traces' paths were checked at the start, so they come after the results. */
static bool report(gpu_run *run, bool stopped_in_frame, FILE *summary, GError **error)
{
    output *o = run->output;
    const bool partial = run->record.ending != GPU_OK;
    if (partial && o && !make_way_for_partial(o, run->tracing, error))
        return false;
    if (!stopped_in_frame)
        print_summary(summary, &run->record);
    if (o)
        print_results(summary, &run->record, output_folder(o), !run->given->no_images);
    tracing_print(run->tracing, summary);
    /* Ctrl-C also ends the reader in `rastrum run | tee`, which is no reason to lose the files. */
    const bool must_print = !is_interrupted();
    return (flush_stdout(must_print ? error : NULL) || !must_print) &&
           (!o || output_commit(o, is_frame_file, error)) && tracing_commit(run->tracing, error);
}

bool gpu_run_play(gpu_run *run, input *in, command_tap tap, FILE *summary, GError **error)
{
    const options *given = run->given;
    tracing *t = run->tracing;
    g_autoptr(command_digest) digest = run->output ? command_digest_new() : NULL;
    player p = {.gpu = run->gpu,
                .input = in,
                .tap = tap,
                .digest = digest,
                .cold_frame = cold_frame(given)};
    const coefficients *costs = run->coefficients ? run->coefficients : given->loaded_coefficients;
    g_autoptr(GError) stop = NULL;
    if (!tracing_check(t, in, error) ||
        !play_unrecorded(&p, given->first_frame, "Untimed frame", error) ||
        !tracing_start(t, error) ||
        !simulate((simulation_setup){given, &p, run->output, tracing_scout(t), costs}, &run->record,
                  &stop, error))
        return false;
    if (!run->record.whole_frames && !stop)
        return true;
    if (!tracing_finish(t, in, run->record.ending != GPU_OK, error) ||
        !report(run, stop != NULL, summary, error))
        return false;
    g_autofree char *overflow = tracing_overflow(t);
    if (overflow)
        g_set_error_literal(error, SIMULATION_ERROR, GPU_INTERRUPTED, overflow);
    else if (stop)
        g_propagate_error(error, g_steal_pointer(&stop));
    return !*error;
}
