#include "sim/capture/launch/diagnosis.h"
#include "sim/capture/live_program.h"
#include "sim/cli/commands.h"
#include "sim/cli/interrupt.h"
#include "sim/cli/run.h"

static bool capture(const options *given, GError **error)
{
    if (!given->program)
        return input_error(error, NULL, 0, "capture needs a program; see 'rastrum capture --help'");
    g_autoptr(gpu_run) run = gpu_run_open(given, given->results_folder, true, error);
    if (!run)
        return false;
    live_program *program = live_program_start(given->program, is_interrupted, error);
    if (!program)
        return false;
    g_autoptr(input) in = live_program_input(program);
    in->frames = given->extent.frames;
    gpu_run_play(run, in, (command_tap){0}, stderr, error);
    const program_outcome outcome = live_program_finish(program);
    if (*error)
        return false;
    g_autofree char *causes = outcome.connected ? NULL : likely_causes(given->program[0]);
    if (causes)
        fprintf(stderr, "rastrum: the program never connected. Likely causes:\n%s", causes);
    if (outcome.exit_status)
        g_set_error_literal(error, PROGRAM_STATUS, outcome.exit_status, "");
    return !*error;
}

static const struct argp_option capture_options[] = {
    OPTION("frames", OPTION_FRAMES, "N", "End the program after N frames"),
    MAX_CYCLES_OPTION,
    CONFIG_OPTIONS,
    HELP_OPTION,
    {0},
};

const cli_command capture_command = {
    .name = "capture",
    .summary = "Run an OpenGL program on the simulated GPU, and record it",
    .operands = "-- PROGRAM [ARG...]",
    .most_operands = 1,
    .takes_program = true,
    .description = "Run an OpenGL 2.1 or OpenGL ES 2.0 program on the simulated GPU.",
    .options = capture_options,
    .run = capture,
};
