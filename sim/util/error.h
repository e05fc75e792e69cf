/* Errors in what the user gave us. They end the program with exit status 2. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define INPUT_ERROR g_quark_from_static_string("rastrum-input-error")

/* One that another program found. Its message has that program's lines. */
#define TOOL_ERROR g_quark_from_static_string("rastrum-tool-error")

/* Sets "FILE:LINE: cause", without the parts that are NULL or 0. Returns false. */
bool input_error(GError **error, const char *file, size_t line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Sets "PATH: cannot write: CAUSE" from errno. Returns false. */
bool write_error(GError **error, const char *path);

/* `valid` ends in NULL. Returns NULL if it is empty. */
const char *nearest_word(const char *word, const char *const *valid);

/* Whether `word` is within a typing error or two of `valid`, or is its start. */
bool is_slip_for(const char *word, const char *valid);

/* Looser: whether `valid` is worth suggesting for `word`. */
bool resembles(const char *word, const char *valid);

/* Sets "FILE:LINE: unknown WHAT 'WORD'", suggests a valid word that resembles it, and lists them
 * all unless it is a mere slip. Returns false. */
bool unknown_word_error(GError **error, const char *file, size_t line, const char *what,
                        const char *word, const char *const *valid);
