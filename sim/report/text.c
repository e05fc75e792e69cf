#include "sim/report/text.h"

#include <glib.h>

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
