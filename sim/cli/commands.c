#include "sim/cli/commands.h"

const cli_command *const commands[] = {&run_command,
                                       &capture_command,
                                       &trace_command,
                                       &sweep_command,
                                       &report_command,
                                       &pixel_command,
                                       &diff_command,
                                       &shaders_command,
                                       &cosim_command,
                                       &vectors_command,
                                       &dram_command,
                                       &config_command,
                                       NULL};

const char program_epilogue[] =
    "Examples:\n"
    "  rastrum run                           the built-in scene, into out/\n"
    "  rastrum run helmet.gltf               a model of your own\n"
    "  rastrum run --set shader.cores=8      on a wider GPU\n"
    "  rastrum config > gpu.yaml             every parameter, to edit for -c\n\n"
    "Exit status: 0 done; 1 a check failed, as when pictures differ;\n"
    "2 bad usage, input or output; 3 the simulation could not finish.\n";
