/* The command line of one command. A command lists the options that it takes. */
#pragma once

#include <argp.h>

#include "pipeline/config.h"
#include "sim/scene/scene.h"

enum {
    OPTION_CONFIG = 'c',
    OPTION_HELP = 'h',
    OPTION_OUTPUT = 'o',
    OPTION_SET = 256,
    OPTION_SIZE,
    OPTION_FRAMES,
    OPTION_NO_IMAGES,
    OPTION_NO_MATERIALS,
    OPTION_MAX_CYCLES,
    OPTION_MARKDOWN,
};

/* clang-format off */
#define OPTION(name, key, value, meaning) {name, key, value, 0, meaning, 0}

#define COMMON_OPTIONS                                                                             \
    OPTION("config", OPTION_CONFIG, "FILE", "Read GPU parameters from a YAML file; repeats"),      \
    OPTION("set", OPTION_SET, "KEY=VALUE", "Set a GPU parameter, after every -c; repeats"),        \
    OPTION("help", OPTION_HELP, NULL, "Print this help")

#define SIMULATION_OPTIONS                                                                         \
    OPTION("output", OPTION_OUTPUT, "DIR", "Put the results in DIR (default: out)"),               \
    OPTION("size", OPTION_SIZE, "WxH", "Picture size (default: the scene's, or 1024x768)"),        \
    OPTION("frames", OPTION_FRAMES, "N", "Frames to draw (default: the scene's, or 1)"),           \
    OPTION("no-images", OPTION_NO_IMAGES, NULL, "Write no PNG files"),                             \
    OPTION("no-materials", OPTION_NO_MATERIALS, NULL, "Ignore the materials of models"),           \
    OPTION("max-cycles", OPTION_MAX_CYCLES, "N", "Give up after N cycles (default: no limit)")
/* clang-format on */

/* The strings point into argv. */
typedef struct {
    const char *input; /* may be NULL */
    const char *output_folder;
    gpu_config config;
    scene_extent extent;
    uint64_t max_cycles;
    bool no_images, no_materials, markdown, help;
} options;

typedef struct {
    const char *name, *summary;
    const char *operand;     /* for the usage line; NULL if the command takes no input */
    const char *description; /* for --help, which prints what follows a \v after the options */
    const struct argp_option *options;
    bool (*run)(const options *given, GError **error);
} cli_command;

/* argv[0] is the command's name. */
bool parse_options(const cli_command *c, int argc, char **argv, options *given, GError **error);
void print_command_help(const cli_command *c);
