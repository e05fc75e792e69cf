/* The commands. Each has a file of its own, and a row in commands.c. */
#pragma once

#include "sim/cli/options.h"

/* The command did its job, and found that what it checks does not hold: exit status 1. */
#define CHECK_ERROR g_quark_from_static_string("rastrum-check-error")

/* No failure of ours: the code is a captured program's exit status, and nothing is printed. */
#define PROGRAM_STATUS g_quark_from_static_string("rastrum-program-status")

extern const cli_command run_command, config_command, shaders_command, diff_command, pixel_command,
    cosim_command, capture_command, trace_command, sweep_command, report_command, vectors_command,
    dram_command;

/* In the order of --help. They end in NULL. */
extern const cli_command *const commands[];

/* What --help and the man page say after the options. */
extern const char program_epilogue[];
