/* Errors in what the user gave us. They end the program with exit status 2. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define INPUT_ERROR g_quark_from_static_string("rastrum-input-error")

/* Sets "FILE:LINE: cause", without the parts that are NULL or 0. Returns false. */
bool input_error(GError **error, const char *file, size_t line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Sets "FILE:LINE: unknown WHAT 'WORD'; did you mean 'NEAREST'?". `valid` ends in NULL. Returns
 * false. */
bool unknown_word_error(GError **error, const char *file, size_t line, const char *what,
                        const char *word, const char *const *valid);
