#include "sim/cli/commands.h"
#include "sim/cli/open_input.h"
#include "sim/input/places.h"
#include "sim/report/shader_listing.h"

static bool list_shaders(const options *given, GError **error)
{
    g_autoptr(input) in = refuse_frame_range(given, error) ? open_input(given, error) : NULL;
    if (!in)
        return false;
    const uint32_t frame = given->frame == NOT_GIVEN ? 0 : given->frame;
    return input_has_frame(in, frame, "--frame", error) &&
           print_shaders(stdout, in, frame, given->draw == NOT_GIVEN ? EVERY_DRAW : given->draw,
                         error);
}

static const struct argp_option shaders_options[] = {
    OPTION("frame", OPTION_FRAME, "N", "The frame whose draws to look at (default: 0)"),
    OPTION("draw", OPTION_DRAW, "N", "Only this draw's shaders, by its number in the frame"),
    SCENE_OPTIONS,
    HELP_OPTION,
    {0},
};

const cli_command shaders_command = {
    .name = "shaders",
    .summary = "List a frame's shaders, as source and as the cores' instructions",
    .operands = "[INPUT]",
    .most_operands = 1,
    .description =
        "List each shader that a frame of INPUT uses: its draws, registers, TGSI source and scalar "
        "instructions. In a waveform, a core's `program` signal is a program's number here, and "
        "`pc` an instruction's. Nothing is simulated."
        "\vExamples:\n"
        "  rastrum shaders\n"
        "  rastrum shaders scene.yaml --frame 2 --draw 7",
    .options = shaders_options,
    .run = list_shaders,
};
