#include <signal.h>
#include <string.h>

#include "sim/capture/launch/diagnosis.h"
#include "sim/capture/live_program.h"
#include "sim/cli/commands.h"
#include "sim/cli/interrupt.h"
#include "sim/cli/run.h"
#include "sim/cli/tracing.h"
#include "sim/report/summary.h"
#include "sim/trace/writer.h"
#include "sim/util/text.h"

typedef struct {
    rtrace_writer *writer; /* may be NULL */
    uint64_t frames;
} recorder;

static bool record(void *context, const command *c, GError **error)
{
    recorder *r = context;
    if (r->writer && !rtrace_write(r->writer, c, error))
        return false;
    r->frames += c->kind == COMMAND_END_FRAME;
    return true;
}

/* Traces get passed on, and a program's path and arguments may be private. */
static rtrace_writer *open_trace(const options *given, GError **error)
{
    g_autofree char *name = g_path_get_basename(given->program[0]);
    return rtrace_writer_open(given->output_folder, name, error);
}

/* Whatever ended the capture, its whole frames make a complete trace. */
static void finish_trace(const recorder *r, const char *path, GError **error)
{
    if (!r->writer || !r->frames || !rtrace_writer_finish(r->writer, *error ? NULL : error))
        return;
    g_autofree char *name = printable_text(path, false);
    print_row(stderr, LABEL_WIDTH, "Trace", "%s, %s frame%s", name, grouped(r->frames).text,
              plural(r->frames));
}

static void tell_outcome(const options *given, program_outcome outcome, uint64_t frames)
{
    g_autofree char *name = printable_text(given->program[0], false);
    const bool wants_files = given->output_folder || given->results_folder || given->trace.wave ||
                             given->trace.timeline || given->trace.dram_trace;
    const char *loss = wants_files ? ", so nothing was written" : "";
    if (outcome.signal)
        fprintf(stderr, "rastrum: %s ended by signal %d (%s)\n", name, outcome.signal,
                strsignal(outcome.signal));
    if (outcome.left_processes)
        fprintf(stderr, "rastrum: %s left processes that are still running, but not connected\n",
                name);
    if (outcome.connected && !frames)
        fprintf(stderr, "rastrum: %s drew no whole frame%s\n", name, loss);
    if (outcome.connected || is_interrupted())
        return;
    g_autofree char *causes = likely_causes(given->program[0]);
    fprintf(stderr, "rastrum: %s never connected%s. Likely causes:\n%s", name, loss, causes);
}

static bool is_same_path(const char *a, const char *b)
{
    g_autofree char *whole_a = g_canonicalize_filename(a, NULL);
    g_autofree char *whole_b = g_canonicalize_filename(b, NULL);
    return g_str_equal(whole_a, whole_b);
}

static bool check_options(const options *given, GError **error)
{
    if (!given->program)
        return input_error(error, NULL, 0, "capture needs a program; see 'rastrum capture --help'");
    const char *path = given->output_folder, *timeline = given->trace.timeline;
    const char *addresses = given->trace.dram_trace;
    if (path && (is_name_of_other_output(path) || (timeline && is_same_path(path, timeline)) ||
                 (addresses && is_same_path(path, addresses))))
        return input_error(error, path, 0, "-o needs a name of its own, such as run.rtrace");
    return !given->first_frame ||
           input_error(error, "--frames", 0,
                       "a capture starts at frame 0; to time later ones alone, record a trace with "
                       "-o, and give that to 'rastrum run'");
}

static bool capture(const options *given, GError **error)
{
    if (!check_options(given, error))
        return false;
    signal(SIGPIPE, SIG_IGN); /* a reader of the summary that has gone must not cost the files */
    g_autoptr(gpu_run) run = gpu_run_open(given, given->results_folder, true, error);
    g_autoptr(rtrace_writer) writer = run && given->output_folder ? open_trace(given, error) : NULL;
    live_program *program =
        *error ? NULL : live_program_start(given->program, is_interrupted, error);
    if (!program)
        return false;
    g_autoptr(input) in = live_program_input(program);
    in->frames = given->extent.frames;
    recorder r = {.writer = writer};
    gpu_run_play(run, in, (command_tap){record, &r}, stderr, error);
    finish_trace(&r, given->output_folder, error);
    const program_outcome outcome = live_program_finish(program);
    if (*error)
        return false;
    tell_outcome(given, outcome, r.frames);
    if (outcome.exit_status)
        g_set_error_literal(error, PROGRAM_STATUS, outcome.exit_status, "");
    return !*error;
}

static const struct argp_option capture_options[] = {
    OPTION("output", OPTION_OUTPUT, "FILE", "Record the commands in FILE.rtrace"),
    OPTION("results", OPTION_RESULTS, "DIR", "Put pictures and stats.json in DIR, as 'run' does"),
    OPTION("no-images", OPTION_NO_IMAGES, NULL, "Write no PNG files"),
    OPTION("frames", OPTION_FRAMES, "N", "End the program after N frames, and exit with 0"),
    MAX_CYCLES_OPTION,
    CONFIG_OPTIONS,
    COEFFICIENTS_OPTION,
    HELP_OPTION,
    TRACE_OPTIONS,
    {0},
};

const cli_command capture_command = {
    .name = "capture",
    .summary = "Run an OpenGL program on the simulated GPU, and record it",
    .operands = "-- PROGRAM [ARG...]",
    .most_operands = 1,
    .takes_program = true,
    .description =
        "Run an unmodified OpenGL 2.1 or OpenGL ES 2.0 program, with Mesa as the driver of the "
        "simulated GPU. The summary goes to stderr, and the exit status is the program's own. No "
        "files are written unless asked for."
        "\vExamples:\n"
        "  rastrum capture -- glxgears\n"
        "  rastrum capture -o gears.rtrace --frames 100 -- glxgears\n"
        "  xvfb-run -a rastrum capture --results out -- glmark2 -b build:nframes=3\n"
        "  xvfb-run -a rastrum capture -o game.rtrace -- glretrace game.trace\n\n"
        "--wave-draw and --wave-trigger play the input twice: use them with 'rastrum run', on the "
        "trace.",
    .options = capture_options,
    .run = capture,
};
