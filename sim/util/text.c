#include "sim/util/text.h"

#include <inttypes.h>
#include <string.h>
#include <sys/ioctl.h>

short_text grouped(uint64_t number)
{
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%" PRIu64, number);
    short_text result = {""};
    for (int from = 0, to = 0; from < length; from++) {
        if (from && (length - from) % 3 == 0)
            result.text[to++] = ',';
        result.text[to++] = digits[from];
    }
    return result;
}

const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

char *printable_text(const char *text, bool keep_newlines)
{
    GString *result = g_string_new(NULL);
    while (*text) {
        const gunichar c = g_utf8_get_char_validated(text, -1);
        if (g_unichar_validate(c) && (!g_unichar_iscntrl(c) || (keep_newlines && c == '\n'))) {
            g_string_append_unichar(result, c);
            text = g_utf8_next_char(text);
        } else {
            g_string_append_printf(result, "\\x%02x", (unsigned char)*text++);
        }
    }
    return g_string_free(result, false);
}

void print_row(FILE *out, int indent, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    struct winsize terminal = {0};
    ioctl(fileno(out), TIOCGWINSZ, &terminal);

    int column = fprintf(out, "%-*s", indent - 1, label);
    for (char **word = words; *word; word++) {
        if (word > words && terminal.ws_col && column + strlen(*word) >= terminal.ws_col)
            column = fprintf(out, "\n%*s", indent - 1, "") - 1;
        column += fprintf(out, " %s", *word);
    }
    fputc('\n', out);
}
