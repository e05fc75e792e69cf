#include "sim/cli/commands.h"
#include "sim/cli/open_input.h"
#include "sim/cli/run.h"

static bool run(const options *given, GError **error)
{
    const char *folder = given->output_folder ? given->output_folder : "out";
    g_autoptr(gpu_run) r = gpu_run_open(given, folder, false, error);
    g_autoptr(input) in = r ? open_input(given, error) : NULL;
    return in && gpu_run_play(r, in, (command_tap){0}, stdout, error);
}

static const struct argp_option run_options[] = {
    OPTION("output", OPTION_OUTPUT, "DIR", "Put the results in DIR (default: out)"),
    OPTION("no-images", OPTION_NO_IMAGES, NULL, "Write no PNG files"),
    TIMED_SCENE_OPTIONS,
    MAX_CYCLES_OPTION,
    CONFIG_OPTIONS,
    COEFFICIENTS_OPTION,
    HELP_OPTION,
    TRACE_OPTIONS,
    {0},
};

const cli_command run_command = {
    .name = "run",
    .summary = "Simulate a model, scene or trace: pictures, cycles and the bottleneck",
    .operands = "[INPUT]",
    .most_operands = 1,
    .description =
        "Simulate the GPU as it draws INPUT: a model (glTF, GLB, OBJ, PLY, STL and more), a "
        "scene (.yaml) or a trace (.rtrace). Without INPUT, it draws the built-in scene. The "
        "results are "
        "frame_0000.png, ... and stats.json, which replace an earlier run's only on success."
        "\vExamples:\n"
        "  rastrum run\n"
        "  rastrum run helmet.gltf --size 1920x1080 -o helmet\n"
        "  rastrum run fox.glb --frames 30\n"
        "  rastrum run game.rtrace --frames 100:109 --warmup 1\n"
        "  rastrum run scene.yaml --set shader.cores=8 --set rop.count=4 --no-images\n"
        "  rastrum run scene.yaml --wave w.fst --wave-trigger pixel=320,240\n\n"
        "'rastrum config' lists the parameters.",
    .options = run_options,
    .run = run,
};
