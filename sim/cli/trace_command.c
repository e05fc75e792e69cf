#include "sim/cli/command_line.h"
#include "sim/cli/commands.h"
#include "sim/cli/open_input.h"
#include "sim/input/places.h"
#include "sim/report/trace_listing.h"
#include "sim/trace/reader.h"
#include "sim/trace/writer.h"
#include "sim/util/text.h"

static char *origin_of(const options *given, const input *in)
{
    return in->is_scene ? g_string_free(command_line_for("trace", given), false)
                        : g_strdup(rtrace_get_facts(in).origin);
}

static bool save(const options *given, input *in, GError **error)
{
    g_autofree char *origin = origin_of(given, in);
    g_autoptr(rtrace_writer) writer = rtrace_writer_open(given->output_folder, origin, error);
    if (!writer)
        return false;
    rtrace_writer_hold_back(writer);
    g_auto(player) p = dry_player(in, (command_tap){rtrace_tap, writer});
    if (!player_play_until(&p, UINT32_MAX, error) || !rtrace_writer_finish(writer, error))
        return false;
    g_autofree char *path = printable_text(given->output_folder, false);
    fprintf(stderr, "%s: %s frame%s\n", path, grouped(p.frame).text, plural(p.frame));
    return true;
}

static bool trace(const options *given, GError **error)
{
    if (given->output_folder && given->frame != NOT_GIVEN)
        return input_error(error, "--frame", 0,
                           "chooses what to list; --frames N saves the first N frames");
    g_autoptr(input) in = refuse_frame_range(given, error) ? open_input(given, error) : NULL;
    if (!in)
        return false;
    if (given->output_folder)
        return save(given, in, error);
    if (given->frame == NOT_GIVEN)
        return list_frames(stdout, in, error);
    return input_has_frame(in, given->frame, "--frame", error) &&
           list_draws(stdout, in, given->frame, error);
}

static const struct argp_option trace_command_options[] = {
    OPTION("output", OPTION_OUTPUT, "FILE", "Save INPUT as a trace, and list nothing"),
    OPTION("frame", OPTION_FRAME, "N", "List this frame's clears and draws, with their shaders"),
    SCENE_OPTIONS,
    HELP_OPTION,
    {0},
};

const cli_command trace_command = {
    .name = "trace",
    .summary = "List a trace's frames and draws, trim it, or save a scene as one",
    .operands = "[INPUT]",
    .most_operands = 1,
    .description =
        "List the frames of INPUT, a trace, scene or model; or with -o, save its commands as a "
        "trace. Every command is checked, and nothing is simulated."
        "\vExamples:\n"
        "  rastrum trace game.rtrace\n"
        "  rastrum trace game.rtrace --frame 12\n"
        "  rastrum trace game.rtrace --frames 10 -o short.rtrace\n"
        "  rastrum trace fox.glb --frames 30 -o fox.rtrace\n\n"
        "'rastrum shaders' prints a frame's shaders in full.",
    .options = trace_command_options,
    .run = trace,
};
