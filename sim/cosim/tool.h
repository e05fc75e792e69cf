/* Other programs, run without a shell. */
#pragma once

#include "sim/util/error.h"

/* Fails with advice if the program is not on the PATH. */
bool tool_check_installed(const char *program, GError **error);

/* Runs `arguments` in `folder`, or here if that is NULL, and adds all that it prints to `output`.
 * Returns whether it succeeded. An interrupt ends it and its children. */
bool tool_run(const char *const *arguments, const char *folder, GString *output);
