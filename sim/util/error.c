#include "sim/util/error.h"

#include <errno.h>
#include <string.h>

enum { LONGEST_COMPARED_WORD = 64, SHORTEST_ABBREVIATION = 3, MOST_WORDS_LISTED = 48 };

bool input_error(GError **error, const char *file, size_t line, const char *format, ...)
{
    g_autoptr(GString) text = g_string_new(file);
    if (file && line)
        g_string_append_printf(text, ":%zu", line);
    if (file)
        g_string_append(text, ": ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);
    g_set_error_literal(error, INPUT_ERROR, 0, text->str);
    return false;
}

/* Levenshtein distance, blind to case. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t length = strnlen(b, LONGEST_COMPARED_WORD);
    size_t row[LONGEST_COMPARED_WORD + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; a[i] && i < LONGEST_COMPARED_WORD; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            const size_t replace = diagonal + (g_ascii_tolower(a[i]) != g_ascii_tolower(b[j - 1]));
            const size_t insert_or_delete = MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = MIN(replace, insert_or_delete);
        }
    }
    return row[length];
}

static size_t distance(const char *word, const char *valid)
{
    const size_t length = strlen(word), edits = edit_distance(word, valid);
    const bool abbreviates =
        length >= SHORTEST_ABBREVIATION && g_ascii_strncasecmp(word, valid, length) == 0;
    return abbreviates ? MIN(edits, 2) : edits;
}

const char *nearest_word(const char *word, const char *const *valid)
{
    const char *nearest = valid[0];
    for (; *valid; valid++)
        if (distance(word, *valid) < distance(word, nearest))
            nearest = *valid;
    return nearest;
}

bool is_slip_for(const char *word, const char *valid)
{
    return distance(word, valid) <= MIN(2, strlen(word) / 2);
}

bool resembles(const char *word, const char *valid)
{
    return distance(word, valid) <= MAX(2, strlen(word) / 2);
}

bool unknown_word_error(GError **error, const char *file, size_t line, const char *what,
                        const char *word, const char *const *valid)
{
    const guint count = g_strv_length((char **)valid);
    const char *nearest = nearest_word(word, valid);
    const bool suggests = count == 1 || (count > 1 && resembles(word, nearest));
    g_autoptr(GString) help = g_string_new(NULL);
    if (suggests)
        g_string_append_printf(help, "; did you mean '%s'?", nearest);
    if (count > 1 && count <= MOST_WORDS_LISTED && !is_slip_for(word, nearest)) {
        g_autofree char *list = g_strjoinv(", ", (char **)valid);
        g_string_append_printf(help, "%s The choices are %s", suggests ? "" : ".", list);
    }
    return input_error(error, file, line, "unknown %s '%s'%s", what, word, help->str);
}

bool write_error(GError **error, const char *path)
{
    return input_error(error, path, 0, "cannot write: %s", g_strerror(errno));
}
