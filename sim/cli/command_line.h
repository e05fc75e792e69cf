/* Commands for the user to paste into a shell. */
#pragma once

#include "sim/cli/options.h"

/* Appends a space and the word, quoted where a shell or a terminal would otherwise act on it. */
void append_shell_word(GString *line, const char *word);

/* The same, for a path that must not pass for an option. */
void append_shell_path(GString *line, const char *path);

/* "rastrum NAME INPUT" and the options that give the same simulation as `given`: its size,
 * frames, materials, and each parameter that is not the default. */
GString *command_line_for(const char *name, const options *given);
