/* Prints the man page, from the program's tables of commands, options and parameters. */
#include <string.h>

#include "sim/cli/commands.h"
#include "sim/report/parameters.h"

/* Prints `before` as it is, and `text` so that roff takes none of it for markup. */
static void print_text(const char *before, const char *text)
{
    g_autoptr(GString) safe = g_string_new(text);
    g_string_replace(safe, "\\", "\\e", 0);
    g_string_replace(safe, "-", "\\-", 0);
    g_string_replace(safe, "'", "\\(aq", 0);
    g_string_replace(safe, "\n", "\n\\&", 0);
    printf("%s\\&%s", before, safe->str);
}

/* Blank lines part them. One that has indented lines is kept as it stands. */
static void print_paragraphs(const char *text)
{
    g_auto(GStrv) paragraphs = g_strsplit(text, "\n\n", 0);
    for (char **paragraph = paragraphs; *paragraph; paragraph++) {
        const bool is_example = strstr(*paragraph, "\n ");
        print_text(is_example ? ".PP\n.EX\n" : ".PP\n", g_strchomp(*paragraph));
        puts(is_example ? "\n.EE" : "");
    }
}

static void print_option(const struct argp_option *option)
{
    if (!option->name) { /* a heading */
        print_paragraphs(option->doc);
        return;
    }
    puts(".TP");
    if (option->key < 128 && g_ascii_isalpha(option->key))
        printf("\\fB\\-%c\\fR, ", option->key);
    print_text("\\fB\\-\\-", option->name);
    if (option->arg)
        print_text("\\fR=\\fI", option->arg);
    print_text("\\fR\n", option->doc);
    putchar('\n');
}

static void print_command(const cli_command *c)
{
    g_auto(GStrv) parts = g_strsplit(c->description, "\v", 2);
    printf(".SS rastrum %s [OPTION...]", c->name);
    print_text(" ", c->operands ? c->operands : "");
    putchar('\n');
    print_paragraphs(parts[0]);
    for (const struct argp_option *option = c->options; option->name || option->doc; option++)
        print_option(option);
    if (parts[1])
        print_paragraphs(parts[1]);
}

static void print_parameter(const unit_type *group, const param_info *param)
{
    g_autofree char *range = param_range_text(param);
    g_autofree char *initial = param_value_text(param, param->initial);
    g_autofree char *text = g_strdup_printf("%s (%s; default %s)", param->meaning, range, initial);
    printf(".TP\n.B %s.%s", group->name, param->name);
    print_text("\n", text);
    putchar('\n');
}

int main(void)
{
    puts(".nr HY 0\n.TH RASTRUM 1 \"\" \"Rastrum " RASTRUM_VERSION "\"\n.ad l\n"
         ".SH NAME\nrastrum \\- " DESCRIPTION "\n"
         ".SH SYNOPSIS\n.B rastrum\n\\fICOMMAND\\fR [\\fIOPTION\\fR...]\n.br\n"
         ".B rastrum\n\\fB\\-\\-help\\fR | \\fB\\-\\-version\\fR\n"
         ".SH DESCRIPTION");
    for (size_t i = 0; commands[i]; i++) {
        printf(".TP 10\n.B %s", commands[i]->name);
        print_text("\n", commands[i]->summary);
        putchar('\n');
    }
    print_paragraphs(program_epilogue);
    puts(".SH COMMANDS");
    for (size_t i = 0; commands[i]; i++)
        print_command(commands[i]);
    puts(".SH PARAMETERS\nSet them with \\fB\\-\\-set\\fR, or in a file for \\fB\\-c\\fR.");
    for (size_t g = 0; g < config_group_count(); g++)
        for (size_t p = 0; p < config_group(g)->param_count; p++)
            print_parameter(config_group(g), &config_group(g)->params[p]);
    puts(".SH FILES\nThese lie under the prefix of the installation, such as /usr.\n"
         ".TP\n.I share/doc/rastrum/README.md\nThe start of the full manual\n"
         ".TP\n.I share/rastrum\nPresets, coefficients, the RTL, sample scenes and traces");
    return fclose(stdout) != 0;
}
