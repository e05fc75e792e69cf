#include "sim/cli/command_line.h"
#include "sim/cli/commands.h"
#include "sim/sweep/perform.h"

static bool run(const GArray *arguments, char *const *argv, GError **error)
{
    g_autoptr(study) asked = study_read(arguments, error);
    g_autoptr(GString) line = command_line_of("sweep", NULL, argv + 1);
    return asked && perform_sweep(asked, line->str, error);
}

static const struct argp_option sweep_options[] = {
    OPTION("vary", OPTION_VARY, "KEY=A,B,C",
           "Try each value of a parameter, a scene's key, size, frames or preset; repeats. A value "
           "may be a range: 1..8, 10..90:20, 1..64:x2"),
    OPTION("with", OPTION_WITH, "KEY=A,B,C", "Vary a key in step with the one before; repeats"),
    OPTION("sample", OPTION_SAMPLE, "N", "Run only N combinations, drawn at random"),
    OPTION("seed", OPTION_SEED, "S", "Choose the sample (default: 1)"),
    OPTION("skip-impossible", OPTION_SKIP_IMPOSSIBLE, NULL,
           "Leave out the combinations that would be refused"),
    OPTION("what-would-help", OPTION_WHAT_WOULD_HELP, NULL,
           "Double each resource in turn, and rank the gains"),
    OPTION("study", OPTION_STUDY, "FILE", "Read inputs and options from a YAML file"),
    OPTION("output", OPTION_OUTPUT, "DIR", "Put the results in DIR (default: out)"),
    OPTION("jobs", OPTION_JOBS, "N", "Run N points at a time (default: one for each core)"),
    OPTION("slurm", OPTION_SLURM, NULL, "Run the points as a Slurm job array"),
    OPTION("sbatch", OPTION_SBATCH, "OPTION", "Pass an option to sbatch; repeats"),
    OPTION("tasks", OPTION_TASKS, "N", "Share the points among at most N Slurm tasks"),
    {"slurm-task", OPTION_SLURM_TASK, "DIR", OPTION_HIDDEN, NULL, 0},
    OPTION("images", OPTION_IMAGES, NULL, "Keep each point's PNG files"),
    OPTION("no-images", OPTION_NO_IMAGES, NULL, "Write no PNG files (the default)"),
    TIMED_SCENE_OPTIONS,
    MAX_CYCLES_OPTION,
    CONFIG_OPTIONS,
    COEFFICIENTS_OPTION,
    HELP_OPTION,
    {0},
};

const cli_command sweep_command = {
    .name = "sweep",
    .summary = "Simulate many designs or scenes, on all cores or on Slurm",
    .operands = "[INPUT...]",
    .description =
        "Simulate each INPUT with every combination of the varied keys. The results are "
        "results.csv, sweep.json and a stats.json for each point. The same command again runs only "
        "the points that are missing, or whose input has changed."
        "\vExamples:\n"
        "  rastrum sweep scene.yaml --vary shader.cores=2,4,8 --vary rop.count=1,2,4\n"
        "  rastrum sweep a.yaml --vary camera.fovy=30..90:15 --vary preset=fpga,desktop\n"
        "  rastrum sweep game.rtrace --vary shader.cores=2,4,8 --with rop.count=1,2,4\n"
        "  rastrum sweep a.gltf b.rtrace --what-would-help\n"
        "  rastrum sweep --study study.yaml --slurm --sbatch=--time=30\n\n"
        "'rastrum config' lists the parameters.",
    .options = sweep_options,
    .run_arguments = run,
};
