/* The commands. Each has a file of its own, and a row in main.c. */
#pragma once

#include "sim/cli/options.h"

/* The command did its job, and found that what it checks does not hold: exit status 1. */
#define CHECK_ERROR g_quark_from_static_string("rastrum-check-error")

extern const cli_command run_command, config_command, shaders_command, diff_command, pixel_command,
    cosim_command;
