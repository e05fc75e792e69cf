#include "sim/capture/launch/diagnosis.h"
#include "sim/capture/live_program.h"
#include "sim/cli/commands.h"
#include "sim/cli/interrupt.h"
#include "sim/scene/player.h"
#include "sim/util/text.h"

typedef struct {
    gpu *gpu;
    gpu_status status;
} player;

static bool submit(void *context, const command *c)
{
    player *p = context;
    p->status = gpu_submit(p->gpu, c);
    return p->status == GPU_OK;
}

static bool capture(const options *given, GError **error)
{
    if (!given->program)
        return input_error(error, NULL, 0, "capture needs a program; see 'rastrum capture --help'");
    g_autoptr(gpu) g = gpu_create(&given->config);
    gpu_set_cycle_limit(g, given->max_cycles);
    live_program *program = live_program_start(given->program, is_interrupted, error);
    if (!program)
        return false;
    g_autoptr(input) in = live_program_input(program);
    catch_interrupts();
    player p = {.gpu = g};
    play_result result;
    uint32_t frames = 0;
    while ((result = in->type->play_frame(in, submit, &p, error)) == PLAY_FRAME &&
           ++frames != given->extent.frames)
        continue;
    const program_outcome outcome = live_program_finish(program);
    if (result == PLAY_STOPPED)
        g_set_error_literal(error, p.status == GPU_BAD_COMMAND ? INPUT_ERROR : SIMULATION_ERROR, 0,
                            gpu_error(g));
    if (*error)
        return false;
    g_autofree char *causes = outcome.connected ? NULL : likely_causes(given->program[0]);
    if (causes)
        fprintf(stderr, "rastrum: the program never connected. Likely causes:\n%s", causes);
    else
        fprintf(stderr, "rastrum: %u frame%s, %s cycles\n", frames, plural(frames),
                grouped(gpu_totals(g).cycles).text);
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
