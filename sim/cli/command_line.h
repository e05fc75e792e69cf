/* Commands for the user to paste into a shell. */
#pragma once

#include "sim/cli/options.h"
#include "sim/util/shell.h"

/* "rastrum NAME INPUT" and the options that give the same simulation as `given`: its size,
 * frames, materials, and each parameter that is not the default. */
GString *command_line_for(const char *name, const options *given);
