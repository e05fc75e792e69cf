#include "rtl_model/package.h"
#include "sim/cli/commands.h"
#include "sim/report/parameters.h"

static bool print_config(const options *given, GError **error)
{
    (void)error;
    if (given->markdown)
        print_reference_markdown(stdout);
    else if (given->systemverilog)
        print_rtl_package(stdout, &given->config);
    else
        print_config_yaml(stdout, &given->config);
    return true;
}

static const struct argp_option config_options[] = {
    CONFIG_OPTIONS,
    HELP_OPTION,
    OPTION("markdown", OPTION_MARKDOWN, NULL, "Print the reference of parameters and counters"),
    OPTION("systemverilog", OPTION_SYSTEMVERILOG, NULL,
           "Print the RTL's package of tokens and parameters"),
    {0},
};

const cli_command config_command = {
    .name = "config",
    .summary = "Print every parameter of the GPU, as a YAML file that -c reads back",
    .description = "Print every parameter of the GPU with its meaning, range and default, as a "
                   "YAML file that -c reads back."
                   "\vExamples:\n"
                   "  rastrum config > gpu.yaml\n"
                   "  rastrum config -c gpu.yaml --set shader.cores=16 > wide.yaml\n"
                   "  rastrum run -c wide.yaml",
    .options = config_options,
    .run = print_config,
};
