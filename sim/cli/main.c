#include <signal.h>

#include "sim/cli/commands.h"
#include "sim/cli/interrupt.h"
#include "sim/cli/terminal.h"
#include "sim/input/player.h"
#include "sim/util/out_of_memory.h"
#include "sim/util/text.h"

enum { EXIT_CHECK_FAILED = 1, EXIT_BAD_INPUT = 2, EXIT_UNFINISHED = 3 };

static void print_help(FILE *out)
{
    fputs("Usage: rastrum COMMAND [OPTION...]\n"
          "A cycle-level simulator of a GPU's graphics pipeline.\n\n"
          "Commands:\n",
          out);
    for (size_t i = 0; commands[i]; i++)
        fprintf(out, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\nOptions:\n"
          "  -h, --help      Print this help; after a command, print its options\n"
          "  -V, --version   Print the version\n\n",
          out);
    fputs(program_epilogue, out);
}

static bool unknown_command(const char *word, GError **error)
{
    if (word[0] == '-')
        return unknown_word_error(error, NULL, 0, "option before the command", word,
                                  (const char *const[]){"--help", "--version", NULL});
    if (g_file_test(word, G_FILE_TEST_IS_REGULAR))
        return input_error(error, NULL, 0, "unknown command '%s'; did you mean 'run %s'?", word,
                           word);
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, true);
    for (size_t i = 0; commands[i]; i++)
        g_ptr_array_add(names, (char *)commands[i]->name);
    return unknown_word_error(error, NULL, 0, "command", word, (const char *const *)names->pdata);
}

static bool perform_with_arguments(const cli_command *c, int argc, char **argv, GError **error)
{
    g_autoptr(GArray) arguments = g_array_new(false, false, sizeof(argument));
    if (!collect_arguments(c, argc, argv, arguments, error))
        return false;
    for (guint i = 0; i < arguments->len; i++)
        if (g_array_index(arguments, argument, i).key == OPTION_HELP) {
            print_command_help(c);
            return true;
        }
    return c->run_arguments(arguments, argv, error);
}

static bool perform(const cli_command *c, int argc, char **argv, GError **error)
{
    if (c->run_arguments)
        return perform_with_arguments(c, argc, argv, error);
    options given;
    if (!parse_options(c, argc, argv, &given, error)) {
        if (c->refused)
            c->refused(&given, *error);
        return false;
    }
    if (!given.help)
        return c->run(&given, error);
    print_command_help(c);
    return true;
}

/* argv[0] is the first word after the program's name. */
static bool dispatch(int argc, char **argv, GError **error)
{
    for (size_t i = 0; commands[i]; i++)
        if (g_str_equal(argv[0], commands[i]->name))
            return perform(commands[i], argc, argv, error);
    if (g_strv_contains((const char *const[]){"-h", "--help", "help", NULL}, argv[0]))
        print_help(stdout);
    else if (g_strv_contains((const char *const[]){"-V", "--version", NULL}, argv[0]))
        puts("rastrum " RASTRUM_VERSION);
    else
        return unknown_command(argv[0], error);
    return true;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_BAD_INPUT;
    }
    exit_when_out_of_memory(EXIT_BAD_INPUT);
    signal(SIGXFSZ, SIG_IGN); /* a file past `ulimit -f` then fails as on a full disk */

    /* The first flush finds a closed stdout before another file can take its number. */
    g_autoptr(GError) error = NULL;
    if (flush_stdout(&error) && dispatch(argc - 1, argv + 1, &error) && flush_stdout(&error)) {
        die_if_interrupted();
        return 0;
    }

    if (error->domain == PROGRAM_STATUS) {
        die_if_interrupted();
        return error->code;
    }
    const bool has_lines = error->domain == SIMULATION_ERROR || error->domain == TOOL_ERROR;
    g_autofree char *message = printable_text(error->message, has_lines);
    fprintf(stderr, "rastrum: %s\n", message);
    die_if_interrupted();
    if (error->domain == CHECK_ERROR)
        return EXIT_CHECK_FAILED;
    return error->domain == SIMULATION_ERROR ? EXIT_UNFINISHED : EXIT_BAD_INPUT;
}
