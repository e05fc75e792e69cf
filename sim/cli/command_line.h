/* Commands for the user to paste into a shell. */
#pragma once

#include "sim/cli/options.h"
#include "sim/util/shell.h"

/* "rastrum NAME INPUT" and the options that give the same simulation as `given`: its size,
 * frames, materials, scene keys, and each parameter that is not the default. */
GString *command_line_for(const char *name, const options *given);

/* The same options as single words, or only those that change the input's commands. */
void add_simulation_options(GStrvBuilder *words, const options *given);
void add_input_options(GStrvBuilder *words, const options *given);

/* "rastrum NAME PATH WORD...". The path may be NULL. */
GString *command_line_of(const char *name, const char *path, char *const *words);
