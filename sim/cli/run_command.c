#include "sim/cli/commands.h"
#include "sim/cli/interrupt.h"
#include "sim/cli/simulation.h"
#include "sim/cli/terminal.h"
#include "sim/cli/tracing.h"
#include "sim/report/frame_files.h"
#include "sim/report/stats_file.h"
#include "sim/report/summary.h"

#define PARTIAL_FOLDER "partial"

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
static bool report(const options *given, const run_record *record, output *o, tracing *t,
                   GError **error)
{
    const bool partial = record->ending != GPU_OK;
    if (partial && !make_way_for_partial(o, t, error))
        return false;
    if (!partial)
        print_summary(stdout, record);
    print_results(stdout, record, output_folder(o), !given->no_images);
    tracing_print(t, stdout);
    /* Ctrl-C also ends the reader in `rastrum run | tee`, which is no reason to lose the files. */
    const bool must_print = !is_interrupted();
    return (flush_stdout(must_print ? error : NULL) || !must_print) &&
           output_commit(o, is_frame_file, error) && tracing_commit(t, error);
}

static bool run(const options *given, GError **error)
{
    g_autoptr(output) o = output_open(given->output_folder ? given->output_folder : "out", error);
    if (!o)
        return false;
    g_autoptr(gpu) g = gpu_create(&given->config);
    g_autoptr(tracing) t = tracing_open(given, g, error);
    if (!t)
        return false;
    g_autoptr(scene) s = scene_load(given->input, given->extent, !given->no_materials, error);
    g_autoptr(GError) stop = NULL;
    run_record record;
    if (!s || !tracing_start(t, s, error) ||
        !simulate((simulation_setup){given, s, g, o, tracing_scout(t)}, &record, &stop, error) ||
        !tracing_finish(t, s, record.ending != GPU_OK, error) ||
        !report(given, &record, o, t, error))
        return false;
    g_autofree char *overflow = tracing_overflow(t);
    if (overflow)
        g_set_error_literal(error, SIMULATION_ERROR, GPU_INTERRUPTED, overflow);
    else if (stop)
        g_propagate_error(error, g_steal_pointer(&stop));
    return !*error;
}

static const struct argp_option run_options[] = {
    OPTION("output", OPTION_OUTPUT, "DIR", "Put the results in DIR (default: out)"),
    OPTION("no-images", OPTION_NO_IMAGES, NULL, "Write no PNG files"),
    SCENE_OPTIONS,
    MAX_CYCLES_OPTION,
    CONFIG_OPTIONS,
    HELP_OPTION,
    TRACE_OPTIONS,
    {0},
};

const cli_command run_command = {
    .name = "run",
    .summary = "Simulate a model or a scene: pictures, cycles and the bottleneck",
    .operands = "[INPUT]",
    .most_operands = 1,
    .description =
        "Simulate the GPU as it draws INPUT: a model (glTF, GLB, OBJ, PLY, STL and more) or a "
        "scene (.yaml). Without INPUT, it draws the built-in scene. The results are "
        "frame_0000.png, ... and stats.json, which replace an earlier run's only on success."
        "\vExamples:\n"
        "  rastrum run\n"
        "  rastrum run helmet.gltf --size 1920x1080 -o helmet\n"
        "  rastrum run fox.glb --frames 30\n"
        "  rastrum run scene.yaml --set shader.cores=8 --set rop.count=4 --no-images\n"
        "  rastrum run scene.yaml --wave w.fst --wave-trigger pixel=320,240\n\n"
        "'rastrum config' lists the parameters.",
    .options = run_options,
    .run = run,
};
