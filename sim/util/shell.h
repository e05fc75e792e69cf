/* Words for the user to paste into a shell. */
#pragma once

#include <glib.h>

/* Appends a space and the word, so that no shell or terminal acts on it. */
void append_shell_word(GString *line, const char *word);

/* Nor does an option parser act on a path. */
void append_shell_path(GString *line, const char *path);
