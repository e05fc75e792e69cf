/* argp parses and lays out the help. The errors are ours: its own suggest nothing, and echo
 * control characters. */
#include "sim/cli/options.h"

#include <errno.h>
#include <string.h>

#include "sim/cli/option_values.h"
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

static bool take_operand(parser *p, const char *operand)
{
    if (p->operands++ == p->command->most_operands)
        return input_error(p->error, NULL, 0, "unexpected argument '%s'; see 'rastrum %s --help'",
                           operand, p->command->name);
    *(p->given->input ? &p->given->second_operand : &p->given->input) = operand;
    return *operand || input_error(p->error, NULL, 0, "the input's name is empty");
}

static bool take(parser *p, argument taken)
{
    return taken.key == ARGP_KEY_ARG ? take_operand(p, taken.value)
                                     : set_option(p->given, taken, p->settings, p->error);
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
    else if (!take(p, (argument){key, value}))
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
    return take(&p, taken);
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
