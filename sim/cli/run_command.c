#include "sim/cli/commands.h"
#include "sim/cli/simulation.h"
#include "sim/cli/terminal.h"
#include "sim/report/frame_files.h"
#include "sim/report/summary.h"

static bool run(const options *given, GError **error)
{
    const char *folder = given->output_folder ? given->output_folder : "out";
    g_autoptr(output) o = output_open(folder, error);
    if (!o)
        return false;
    g_autoptr(scene) s = scene_load(given->input, given->extent, !given->no_materials, error);
    if (!s)
        return false;
    g_autoptr(gpu) g = gpu_create(&given->config);
    run_record record;
    if (!simulate(given, s, g, o, &record, error))
        return false;
    /* The commit comes last, so that no run both fails and replaces the earlier results. */
    print_summary(stdout, &record, folder, !given->no_images);
    return flush_stdout(error) && output_commit(o, is_frame_file, error);
}

static const struct argp_option run_options[] = {
    OPTION("output", OPTION_OUTPUT, "DIR", "Put the results in DIR (default: out)"),
    OPTION("no-images", OPTION_NO_IMAGES, NULL, "Write no PNG files"),
    SCENE_OPTIONS,
    MAX_CYCLES_OPTION,
    CONFIG_OPTIONS,
    HELP_OPTION,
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
        "  rastrum run scene.yaml --set shader.cores=8 --set rop.count=4 --no-images\n\n"
        "'rastrum config' lists the parameters.",
    .options = run_options,
    .run = run,
};
