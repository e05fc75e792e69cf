/* The command line of one command. A command lists the options that it takes. */
#pragma once

#include <argp.h>

#include "pipeline/config.h"
#include "sim/cli/trace_options.h"
#include "sim/scene/scene.h"

enum {
    OPTION_CONFIG = 'c',
    OPTION_HELP = 'h',
    OPTION_OUTPUT = 'o',
    OPTION_SET = 256,
    OPTION_COEFFICIENTS,
    OPTION_SIZE,
    OPTION_FRAMES,
    OPTION_WARMUP,
    OPTION_NO_IMAGES,
    OPTION_NO_MATERIALS,
    OPTION_MAX_CYCLES,
    OPTION_MARKDOWN,
    OPTION_SYSTEMVERILOG,
    OPTION_FRAME,
    OPTION_DRAW,
    OPTION_TRIANGLE,
    OPTION_JSON,
    OPTION_TOLERANCE,
    OPTION_RANDOM,
    OPTION_SEED,
    OPTION_RTL,
    OPTION_UNIT,
    OPTION_JUNIT,
    OPTION_COVERAGE,
    OPTION_BENCHMARK,
    OPTION_DUT,
    OPTION_DRAFT,
    OPTION_PIN,
    OPTION_OPERATORS,
    OPTION_RESULTS,
    OPTION_INPUT,
    OPTION_NO_REPLAY,
    OPTION_LINKS,
    OPTION_LIST,
    OPTION_MAX_TOKENS,
};

#define NOT_GIVEN UINT32_MAX

/* clang-format off */
#define OPTION(name, key, value, meaning) {name, key, value, 0, meaning, 0}

#define HELP_OPTION OPTION("help", OPTION_HELP, NULL, "Print this help")

#define CONFIG_OPTIONS                                                                             \
    OPTION("config", OPTION_CONFIG, "FILE|PRESET", "Read GPU parameters from a YAML file, or "     \
           "take the preset fpga, mobile-tiler or desktop; repeats"),                              \
    OPTION("set", OPTION_SET, "KEY=VALUE", "Set a GPU parameter, after every -c, or a key of the " \
           "scene; repeats")

#define COEFFICIENTS_OPTION                                                                        \
    OPTION("coefficients", OPTION_COEFFICIENTS, "FILE", "Estimate area and energy from this file")

#define SCENE_OPTIONS_WITH(...)                                                                    \
    OPTION("size", OPTION_SIZE, "WxH", "Picture size (default: the scene's, or 1024x768)"),        \
    OPTION("no-materials", OPTION_NO_MATERIALS, NULL, "Ignore the materials of models"),           \
    __VA_ARGS__

#define SCENE_OPTIONS SCENE_OPTIONS_WITH(                                                          \
    OPTION("frames", OPTION_FRAMES, "N", "Frames to draw (default: the input's, or 1)"))

#define TIMED_SCENE_OPTIONS SCENE_OPTIONS_WITH(                                                    \
    OPTION("frames", OPTION_FRAMES, "N|A:B", "Draw N frames, or time only frames A to B, both "    \
           "included and counted from 0 (default: the input's, or 1)"),                            \
    OPTION("warmup", OPTION_WARMUP, "N", "Let the N frames before A fill the caches (default: 0)"))

#define MAX_CYCLES_OPTION                                                                          \
    OPTION("max-cycles", OPTION_MAX_CYCLES, "N", "Give up after N cycles (default: no limit)")
/* clang-format on */

enum { DEFAULT_SEED = 1, MAX_SCENE_SETTINGS = 32 };

/* The counts are 0, and the strings NULL, unless given. */
typedef struct {
    uint64_t random, operators, seed;
    const char *rtl_folder, *unit, *junit, *coverage, *dut, *draft;
    bool benchmark, pin;
} cosim_options;

typedef struct {
    const char *links;    /* may be NULL */
    uint64_t most_tokens; /* 0 unless given */
    bool list;
} vectors_options;

/* An option, or with the key ARGP_KEY_ARG an operand. */
typedef struct {
    int key;
    char *value; /* may be NULL */
} argument;

/* The strings point into argv. */
typedef struct {
    const char *input, *second_operand; /* each may be NULL */
    const char *output_folder;          /* may be NULL */
    char **program;                     /* with its arguments; may be NULL */
    const char *moved_input;            /* of a run that is replayed; may be NULL */
    const char *results_folder;         /* may be NULL */
    const char *coefficients;           /* may be NULL */
    gpu_config config;
    scene_extent extent;          /* its frames count from 0, timed or not */
    uint32_t first_frame, warmup; /* the first that is timed, and how many before it fill caches */
    uint64_t max_cycles;
    const char *scene_settings[MAX_SCENE_SETTINGS + 1]; /* each "KEY=VALUE"; they end in NULL */
    const struct coefficients *loaded_coefficients;     /* in place of the file; may be NULL */
    struct assets *store;           /* keeps the input's files for later runs; may be NULL */
    uint32_t frame, draw, triangle; /* each may be NOT_GIVEN */
    uint32_t tolerance;
    trace_options trace;
    cosim_options cosim;
    vectors_options vectors;
    bool no_images, no_materials, no_replay, markdown, systemverilog, json, help;
} options;

typedef struct {
    const char *name, *summary;
    const char *operands; /* for the usage line */
    uint32_t most_operands;
    bool takes_program;      /* the first operand ends the options, and starts its command line */
    const char *description; /* for --help, which prints what follows a \v after the options */
    const struct argp_option *options;
    bool (*run)(const options *given, GError **error);
    /* In place of `run`, for a command that reads its arguments itself. */
    bool (*run_arguments)(const GArray *arguments, char *const *argv, GError **error);
    /* May be NULL. Called in place of `run`, with what could be read of a bad command line. */
    void (*refused)(const options *given, const GError *why);
} cli_command;

/* Reads `count` whole numbers below NOT_GIVEN, parted by `separators`, as in "3:7" or "10,20". */
bool parse_numbers(const char *text, const char *separators, uint32_t *numbers, size_t count);

/* argv[0] is the command's name. */
bool parse_options(const cli_command *c, int argc, char **argv, options *given, GError **error);

/* Its steps, for a command that makes options of its own. A `settings` list collects each --set. */
options options_default(void);
bool collect_arguments(const cli_command *c, int argc, char **argv, GArray *arguments,
                       GError **error);
bool take_argument(const cli_command *c, argument taken, options *given, GPtrArray *settings,
                   GError **error);
bool finish_options(const cli_command *c, options *given, const GPtrArray *settings,
                    GError **error);

/* From 1 to `max`. */
bool parse_count(const char *option, const char *text, uint64_t max, uint64_t *count,
                 GError **error);

void print_command_help(const cli_command *c);
