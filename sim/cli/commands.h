/* The commands. Each has a file of its own, and a row in main.c. */
#pragma once

#include "sim/cli/options.h"

extern const cli_command run_command, config_command, shaders_command;
