/* argp parses and lays out the help. The errors are ours: its own suggest nothing, and echo
 * control characters. */
#include "sim/cli/options.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "sim/cli/settings.h"
#include "sim/util/text.h"

typedef struct {
    const cli_command *command;
    options *given;
    GPtrArray *settings;
    GArray *collected; /* takes every argument unread, unless it is NULL */
    uint32_t operands;
    int next; /* the first argument not understood yet */
    GError **error;
} parser;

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

static bool take_operand(parser *p, const char *operand)
{
    if (p->operands++ == p->command->most_operands)
        return input_error(p->error, NULL, 0, "unexpected argument '%s'; see 'rastrum %s --help'",
                           operand, p->command->name);
    *(p->given->input ? &p->given->second_operand : &p->given->input) = operand;
    return *operand || input_error(p->error, NULL, 0, "the input's name is empty");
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
    case OPTION_PIN:
        given->pin = true;
        return true;
    case OPTION_JUNIT:
        return take_name("--junit", value, &given->junit, error);
    case OPTION_COVERAGE:
        return take_name("--coverage", value, &given->coverage, error);
    default:
        given->benchmark = true;
        return true;
    }
}

static bool take_option(parser *p, int key, char *value)
{
    options *given = p->given;
    switch (key) {
    case OPTION_CONFIG:
        return apply_config_file(&given->config, value, p->error);
    case OPTION_SET:
        g_ptr_array_add(p->settings, value);
        return true;
    case OPTION_COEFFICIENTS:
        return take_name("--coefficients", value, &given->coefficients, p->error);
    case OPTION_OUTPUT:
        return take_name("-o", value, &given->output_folder, p->error);
    case OPTION_RESULTS:
        return take_name("--results", value, &given->results_folder, p->error);
    case OPTION_INPUT:
        return take_name("--input", value, &given->moved_input, p->error);
    case OPTION_NO_REPLAY:
        given->no_replay = true;
        return true;
    case OPTION_SIZE:
        return parse_size(value, &given->extent, p->error);
    case OPTION_FRAMES:
        return parse_frames(value, given, p->error);
    case OPTION_WARMUP:
        return parse_number("--warmup", value, &given->warmup, p->error);
    case OPTION_MAX_CYCLES:
        return parse_count("--max-cycles", value, INT64_MAX, &given->max_cycles, p->error);
    case OPTION_FRAME:
        return parse_number("--frame", value, &given->frame, p->error);
    case OPTION_DRAW:
        return parse_number("--draw", value, &given->draw, p->error);
    case OPTION_TRIANGLE:
        return parse_triangle(value, given, p->error);
    case OPTION_TOLERANCE:
        return parse_number("--tolerance", value, &given->tolerance, p->error);
    case OPTION_LINKS:
        return take_name("--links", value, &given->vectors.links, p->error);
    case OPTION_MAX_TOKENS:
        return parse_count("--max-tokens", value, INT32_MAX, &given->vectors.most_tokens, p->error);
    case OPTION_LIST:
        given->vectors.list = true;
        return true;
    case OPTION_JSON:
        given->json = true;
        return true;
    case OPTION_NO_IMAGES:
        given->no_images = true;
        return true;
    case OPTION_NO_MATERIALS:
        given->no_materials = true;
        return true;
    case OPTION_SYSTEMVERILOG:
        given->systemverilog = true;
        return true;
    case OPTION_MARKDOWN:
        given->markdown = true;
        return true;
    case OPTION_HELP:
        given->help = true;
        return true;
    default:
        if (key >= OPTION_RANDOM && key <= OPTION_OPERATORS)
            return take_cosim_option(&given->cosim, key, value, p->error);
        return key >= FIRST_TRACE_OPTION ? take_trace_option(&given->trace, key, value, p->error)
                                         : take_operand(p, value);
    }
}

static error_t parse_key(int key, char *value, struct argp_state *state)
{
    parser *p = state->input;
    if (key >= ARGP_KEY_END) /* argp's notices */
        return ARGP_ERR_UNKNOWN;
    if (key == ARGP_KEY_ARG && p->command->takes_program) {
        p->given->program = &state->argv[state->next - 1];
        state->next = state->argc;
    }
    p->next = state->next;
    if (p->collected)
        g_array_append_vals(p->collected, &(argument){key, value}, 1);
    else if (!take_option(p, key, value))
        p->error = NULL; /* the first error stands; the rest is read for `refused` */
    return 0;
}

/* Says why argp refused an argument. */
static bool option_error(const cli_command *c, const char *refused, GError **error)
{
    g_autofree char *word = g_strndup(refused, strcspn(refused, "="));
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const struct argp_option *option = c->options; option->name || option->doc; option++) {
        if (!option->name) /* a heading */
            continue;
        g_autofree char *name = g_strconcat("--", option->name, NULL);
        if (g_str_equal(word, name) || (strlen(word) == 2 && word[1] == option->key))
            return option->arg ? input_error(error, word, 0, "needs a value: %s", option->arg)
                               : input_error(error, word, 0, "takes no value");
        g_strv_builder_add(builder, name);
    }
    g_auto(GStrv) names = g_strv_builder_end(builder);
    return unknown_word_error(error, NULL, 0, "option", word, (const char *const *)names);
}

static struct argp command_argp(const cli_command *c)
{
    return (struct argp){
        .options = c->options, .parser = parse_key, .args_doc = c->operands, .doc = c->description};
}

options options_default(void)
{
    return (options){.config = config_default(),
                     .max_cycles = UINT64_MAX,
                     .frame = NOT_GIVEN,
                     .draw = NOT_GIVEN,
                     .triangle = NOT_GIVEN,
                     .trace = trace_options_default(),
                     .cosim.seed = DEFAULT_SEED};
}

static bool read_arguments(parser p, int argc, char **argv, GError **error)
{
    p.next = 1;
    p.error = error;
    const struct argp argp = command_argp(p.command);
    if (argp_parse(&argp, argc, argv, ARGP_SILENT | ARGP_IN_ORDER, NULL, &p) != 0 || *error)
        return !*error && option_error(p.command, argv[MIN(p.next, argc - 1)], error);
    return true;
}

bool collect_arguments(const cli_command *c, int argc, char **argv, GArray *arguments,
                       GError **error)
{
    return read_arguments((parser){.command = c, .collected = arguments}, argc, argv, error);
}

bool take_argument(const cli_command *c, argument taken, options *given, GPtrArray *settings,
                   GError **error)
{
    parser p = {.command = c, .given = given, .settings = settings, .error = error};
    return take_option(&p, taken.key, taken.value);
}

bool parse_options(const cli_command *c, int argc, char **argv, options *given, GError **error)
{
    *given = options_default();
    g_autoptr(GPtrArray) settings = g_ptr_array_new();
    const parser p = {.command = c, .given = given, .settings = settings};
    return read_arguments(p, argc, argv, error) && finish_options(c, given, settings, error);
}

static bool takes_scenes(const cli_command *c)
{
    for (const struct argp_option *option = c->options; option->name || option->doc; option++)
        if (option->key == OPTION_SIZE)
            return true;
    return false;
}

static bool add_scene_setting(options *given, const char *setting, GError **error)
{
    const guint count = g_strv_length((char **)given->scene_settings);
    if (count == MAX_SCENE_SETTINGS)
        return input_error(error, "--set", 0, "changes at most %u keys of a scene", count);
    given->scene_settings[count] = setting;
    return true;
}

bool finish_options(const cli_command *c, options *given, const GPtrArray *settings, GError **error)
{
    for (guint i = 0; i < settings->len; i++) {
        const char *setting = settings->pdata[i];
        if (takes_scenes(c) && is_scene_setting(setting)
                ? !add_scene_setting(given, setting, error)
                : !apply_setting(&given->config, setting, error))
            return false;
    }
    config_conflict conflict;
    if (!config_check(&given->config, &conflict))
        return input_error(error, NULL, 0, "%s", conflict.text);
    if (given->warmup > given->first_frame)
        return input_error(error, "--warmup", 0,
                           "needs %u frame%s before the first that is timed, as in --frames %u:%u",
                           given->warmup, plural(given->warmup), given->warmup, given->warmup);
    return check_trace_options(&given->trace, given->first_frame, error);
}

void print_command_help(const cli_command *c)
{
    const struct argp argp = command_argp(c);
    g_autofree char *name = g_strconcat("rastrum ", c->name, NULL);
    argp_help(&argp, stdout, ARGP_HELP_SHORT_USAGE | ARGP_HELP_LONG | ARGP_HELP_DOC, name);
}
