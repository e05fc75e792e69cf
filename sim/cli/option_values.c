#include "sim/cli/option_values.h"

#include <inttypes.h>
#include <string.h>

#include "sim/cli/settings.h"

bool parse_count(const char *option, const char *text, uint64_t max, uint64_t *count,
                 GError **error)
{
    return g_ascii_string_to_unsigned(text, 10, 1, max, count, NULL) ||
           input_error(error, option, 0,
                       "expected a whole number from 1 to %" PRIu64 ", found '%s'", max, text);
}

static bool parse_frame_range(const char *text, options *given, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(text, ":", 2);
    uint32_t last = NOT_GIVEN;
    if ((*ends[0] && !parse_numbers(ends[0], ":", &given->first_frame, 1)) ||
        (*ends[1] && !parse_numbers(ends[1], ":", &last, 1)))
        return input_error(error, "--frames", 0,
                           "expected FIRST:LAST, as in 10:19, 10: or :19; found '%s'", text);
    given->extent.frames = last == NOT_GIVEN ? 0 : last + 1;
    return given->first_frame <= last ||
           input_error(error, "--frames", 0, "'%s' ends before it begins", text);
}

static bool parse_frames(const char *text, options *given, GError **error)
{
    given->first_frame = 0;
    if (strchr(text, ':'))
        return parse_frame_range(text, given, error);
    uint64_t frames;
    if (!parse_count("--frames", text, UINT32_MAX, &frames, error))
        return false;
    given->extent.frames = frames;
    return true;
}

static bool parse_size(const char *text, scene_extent *extent, GError **error)
{
    g_auto(GStrv) sides = g_strsplit_set(text, "xX", 2);
    uint64_t width, height;
    if (g_strv_length(sides) != 2 || !parse_count(NULL, sides[0], MAX_IMAGE_SIZE, &width, NULL) ||
        !parse_count(NULL, sides[1], MAX_IMAGE_SIZE, &height, NULL))
        return input_error(error, "--size", 0,
                           "expected WIDTHxHEIGHT, each from 1 to %d, as in 640x480; found '%s'",
                           MAX_IMAGE_SIZE, text);
    extent->width = width;
    extent->height = height;
    return true;
}

bool parse_numbers(const char *text, const char *separators, uint32_t *numbers, size_t count)
{
    g_auto(GStrv) parts = g_strsplit_set(text, separators, -1);
    if (g_strv_length(parts) != count)
        return false;
    for (size_t i = 0; i < count; i++) {
        uint64_t number;
        if (!g_ascii_string_to_unsigned(g_strstrip(parts[i]), 10, 0, NOT_GIVEN - 1, &number, NULL))
            return false;
        numbers[i] = (uint32_t)number;
    }
    return true;
}

static bool parse_number(const char *option, const char *text, uint32_t *number, GError **error)
{
    return parse_numbers(text, ",", number, 1) ||
           input_error(error, option, 0, "expected a whole number from 0, found '%s'", text);
}

static bool parse_triangle(const char *text, options *given, GError **error)
{
    uint32_t numbers[2];
    if (!parse_numbers(text, ":", numbers, 2))
        return input_error(error, "--triangle", 0, "expected DRAW:TRIANGLE, as in 0:12; found '%s'",
                           text);
    given->draw = numbers[0];
    given->triangle = numbers[1];
    return true;
}

static bool take_name(const char *option, const char *text, const char **name, GError **error)
{
    *name = text;
    return *text || input_error(error, option, 0, "the name is empty");
}

static bool take_cosim_option(cosim_options *given, int key, const char *value, GError **error)
{
    const uint64_t most = 1000000000000;
    switch (key) {
    case OPTION_RANDOM:
        return parse_count("--random", value, most, &given->random, error);
    case OPTION_OPERATORS:
        return parse_count("--operators", value, most, &given->operators, error);
    case OPTION_SEED:
        return g_ascii_string_to_unsigned(value, 10, 0, UINT64_MAX, &given->seed, NULL) ||
               input_error(error, "--seed", 0, "expected a whole number from 0, found '%s'", value);
    case OPTION_RTL:
        return take_name("--rtl", value, &given->rtl_folder, error);
    case OPTION_UNIT:
        return take_name("--unit", value, &given->unit, error);
    case OPTION_DUT:
        return take_name("--dut", value, &given->dut, error);
    case OPTION_DRAFT:
        return take_name("--draft", value, &given->draft, error);
    case OPTION_JUNIT:
        return take_name("--junit", value, &given->junit, error);
    default:
        return take_name("--coverage", value, &given->coverage, error);
    }
}

static bool take_value(options *given, int key, char *value, GError **error)
{
    switch (key) {
    case OPTION_CONFIG:
        return apply_config_file(&given->config, value, error);
    case OPTION_COEFFICIENTS:
        return take_name("--coefficients", value, &given->coefficients, error);
    case OPTION_OUTPUT:
        return take_name("-o", value, &given->output_folder, error);
    case OPTION_RESULTS:
        return take_name("--results", value, &given->results_folder, error);
    case OPTION_INPUT:
        return take_name("--input", value, &given->moved_input, error);
    case OPTION_SIZE:
        return parse_size(value, &given->extent, error);
    case OPTION_FRAMES:
        return parse_frames(value, given, error);
    case OPTION_WARMUP:
        return parse_number("--warmup", value, &given->warmup, error);
    case OPTION_MAX_CYCLES:
        return parse_count("--max-cycles", value, INT64_MAX, &given->max_cycles, error);
    case OPTION_FRAME:
        return parse_number("--frame", value, &given->frame, error);
    case OPTION_DRAW:
        return parse_number("--draw", value, &given->draw, error);
    case OPTION_TRIANGLE:
        return parse_triangle(value, given, error);
    case OPTION_TOLERANCE:
        return parse_number("--tolerance", value, &given->tolerance, error);
    case OPTION_LINKS:
        return take_name("--links", value, &given->vectors.links, error);
    case OPTION_MAX_TOKENS:
        return parse_count("--max-tokens", value, INT32_MAX, &given->vectors.most_tokens, error);
    default:
        return key >= FIRST_TRACE_OPTION ? take_trace_option(&given->trace, key, value, error)
                                         : take_cosim_option(&given->cosim, key, value, error);
    }
}

/* Returns whether the option is a mere switch. */
static bool switch_on(options *given, int key)
{
    switch (key) {
    case OPTION_PIN:
        return given->cosim.pin = true;
    case OPTION_NO_REPLAY:
        return given->no_replay = true;
    case OPTION_LIST:
        return given->vectors.list = true;
    case OPTION_JSON:
        return given->json = true;
    case OPTION_NO_IMAGES:
        return given->no_images = true;
    case OPTION_NO_MATERIALS:
        return given->no_materials = true;
    case OPTION_SYSTEMVERILOG:
        return given->systemverilog = true;
    case OPTION_MARKDOWN:
        return given->markdown = true;
    case OPTION_HELP:
        return given->help = true;
    case OPTION_BENCHMARK:
        return given->cosim.benchmark = true;
    default:
        return false;
    }
}

bool set_option(options *given, argument option, GPtrArray *settings, GError **error)
{
    if (option.key == OPTION_SET) {
        g_ptr_array_add(settings, option.value);
        return true;
    }
    return switch_on(given, option.key) || take_value(given, option.key, option.value, error);
}
