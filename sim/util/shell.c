#include "sim/util/shell.h"

#include <string.h>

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

void append_shell_word(GString *line, const char *word)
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
