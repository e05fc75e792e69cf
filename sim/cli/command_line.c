#include "sim/cli/command_line.h"

#include <errno.h>
#include <string.h>

#include "sim/report/parameters.h"
#include "sim/util/text.h"

#define PLAIN_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,:/@"

static void append_dollar_quoted(GString *line, const char *word)
{
    g_string_append(line, "$'");
    for (; *word; word++)
        g_string_append_printf(line, strchr(PLAIN_CHARACTERS, *word) ? "%c" : "\\x%02x",
                               (unsigned char)*word);
    g_string_append_c(line, '\'');
}

static void append_shell_word(GString *line, const char *word)
{
    g_autofree char *printable = printable_text(word, false);
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append_c(line, ' ');
    if (!g_str_equal(printable, word))
        append_dollar_quoted(line, word);
    else
        g_string_append(line, *word && !word[strspn(word, PLAIN_CHARACTERS)] ? word : quoted);
}

void append_shell_path(GString *line, const char *path)
{
    g_autofree char *no_option = g_strconcat(path[0] == '-' ? "./" : "", path, NULL);
    append_shell_word(line, no_option);
}

static void append_settings(GString *line, const gpu_config *config)
{
    for (size_t g = 0; g < config_group_count(); g++) {
        const unit_type *group = config_group(g);
        for (size_t p = 0; p < group->param_count; p++) {
            g_autofree char *value = param_value_text(&group->params[p], config->values[g][p]);
            if (config->values[g][p] != group->params[p].initial)
                g_string_append_printf(line, " --set %s.%s=%s", group->name, group->params[p].name,
                                       value);
        }
    }
}

GString *command_line_for(const char *name, const options *given)
{
    GString *line = g_string_new(NULL);
    append_shell_word(line, program_invocation_name);
    g_string_erase(line, 0, 1);
    append_shell_word(line, name);
    if (given->input)
        append_shell_path(line, given->input);
    if (given->extent.width)
        g_string_append_printf(line, " --size %ux%u", given->extent.width, given->extent.height);
    if (given->extent.frames)
        g_string_append_printf(line, " --frames %u", given->extent.frames);
    if (given->no_materials)
        g_string_append(line, " --no-materials");
    append_settings(line, &given->config);
    return line;
}
