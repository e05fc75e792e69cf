#include "rtl_model/bench.h"
#include "sim/cli/commands.h"
#include "sim/cli/interrupt.h"
#include "sim/cli/open_input.h"
#include "sim/cosim/case_file.h"
#include "sim/cosim/check.h"
#include "sim/cosim/dut/check.h"
#include "sim/cosim/dut/draft.h"
#include "sim/cosim/dut/triangle_file.h"
#include "sim/cosim/junit.h"
#include "sim/cosim/operators/check.h"
#include "sim/util/file.h"
#include "sim/util/text.h"

#include <inttypes.h>

static bool check_combination(const options *given, GError **error)
{
    const cosim_options *cosim = &given->cosim;
    const char *named = given->input ? "an input" : NULL;
    const char *random = cosim->random ? "--random" : NULL;
    const char *operators = cosim->operators ? "--operators" : NULL;
    const char *coverage = cosim->coverage ? "--coverage" : NULL;
    const char *benchmark = cosim->benchmark ? "--benchmark" : NULL;
    const char *wave = given->trace.wave ? "--wave" : NULL;
    const char *of_lockstep[] = {named,
                                 random,
                                 scene_option_given(given),
                                 coverage,
                                 benchmark,
                                 wave,
                                 cosim->unit ? "--unit" : NULL,
                                 given->max_cycles != UINT64_MAX ? "--max-cycles" : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(of_lockstep); i++)
        if (!refuse_both(operators, of_lockstep[i], error))
            return false;
    const char *dut = cosim->dut ? "--dut" : NULL;
    const char *of_own_rtl[] = {operators, coverage, cosim->unit ? "--unit" : NULL,
                                cosim->rtl_folder ? "--rtl" : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(of_own_rtl); i++)
        if (!refuse_both(of_own_rtl[i], dut, error))
            return false;
    if (cosim->pin && !dut)
        return input_error(error, "--pin", 0, "needs --dut FILE");
    if (dut && !named && scene_option_given(given))
        return input_error(error, scene_option_given(given), 0,
                           "applies to a scene; the port map's size bounds random triangles");
    return check_stimulus_options(given, error) && refuse_both(benchmark, coverage, error) &&
           refuse_both(benchmark, wave, error);
}

/* With its own name left out, the option takes the input's. */
static bool spares_inputs(const options *given, const char *option, const char *path,
                          GError **error)
{
    static const char *const inputs[] = {CASE_FILE_EXTENSION,
                                         TRIANGLE_FILE_EXTENSION,
                                         "rtrace",
                                         "yaml",
                                         "yml",
                                         "gltf",
                                         "glb",
                                         "obj",
                                         "ply",
                                         "stl",
                                         "sv",
                                         "v",
                                         NULL};
    g_autofree char *extension = path ? file_extension(path) : NULL;
    if (path &&
        (g_strv_contains(inputs, extension) || (given->input && is_same_file(path, given->input)) ||
         (given->cosim.dut && is_same_file(path, given->cosim.dut))))
        return input_error(error, path, 0, "is named like an input, and %s would replace it",
                           option);
    return true;
}

static bool check_unit(const options *given, GError **error)
{
    g_auto(GStrv) tops = bench_tops(&given->config);
    const char *unit = given->cosim.unit;
    return !unit || g_strv_contains((const char *const *)tops, unit) ||
           unknown_word_error(error, "--unit", 0, "unit", unit, (const char *const *)tops);
}

static bool check_float_operators(const cosim_options *cosim, FILE *out, GError **error)
{
    g_autofree char *failure = NULL;
    catch_interrupts();
    if (!check_operators(&(operator_check){cosim->operators, cosim->seed, cosim->rtl_folder}, out,
                         &failure, error))
        return false;
    if (failure)
        g_set_error_literal(error, CHECK_ERROR, 0, failure);
    return !failure;
}

static bool check_rasterizer(const options *given, output *o, FILE *out, GError **error)
{
    g_autoptr(input) in = NULL;
    g_autoptr(stimulus) tokens = NULL;
    const bool opened = open_stimulus(given, &in, &tokens, error);
    catch_interrupts();
    return opened && check_in_lockstep(given, (cosim_input){in, tokens}, o, out, error);
}

static ssize_t print_and_keep(void *transcript, const char *text, size_t length)
{
    g_string_append_len(transcript, text, (gssize)length);
    fwrite(text, 1, length, stdout);
    fflush(stdout);
    return (ssize_t)length;
}

/* Whatever happens, so that no earlier verdict stays in the file. */
static bool record_verdict(staged_file *junit, junit_case result, GError **error)
{
    result.verdict = !*error                           ? JUNIT_PASSED
                     : (*error)->domain == CHECK_ERROR ? JUNIT_FAILED
                                                       : JUNIT_ERROR;
    result.message = *error ? (*error)->message : NULL;
    return junit_write(junit, &result, *error ? NULL : error) && !*error;
}

static void record_refusal(const options *given, const GError *why)
{
    const char *path = given->cosim.junit;
    g_autoptr(staged_file) junit =
        path && spares_inputs(given, "--junit", path, NULL) ? staged_file_open(path, NULL) : NULL;
    if (junit)
        junit_write(junit, &(junit_case){"cosim", "command line", JUNIT_ERROR, why->message, "", 0},
                    NULL);
}

static bool check(const options *given, GError **error)
{
    g_autoptr(output) o = NULL;
    if (!check_combination(given, error) || !check_unit(given, error) ||
        !spares_inputs(given, "--junit", given->cosim.junit, error) ||
        !spares_inputs(given, "--coverage", given->cosim.coverage, error) ||
        !(o = output_open(given->output_folder ? given->output_folder : "out", error))) {
        record_refusal(given, *error);
        return false;
    }
    g_autoptr(staged_file) junit = NULL;
    if (given->cosim.junit && !(junit = staged_file_open(given->cosim.junit, error)))
        return false;

    g_autofree char *map = given->cosim.dut ? printable_text(given->cosim.dut, false) : NULL;
    g_autofree char *design = map ? g_strconcat("design of ", map, NULL) : NULL;
    const char *top = design                   ? design
                      : given->cosim.operators ? "float operators"
                      : given->cosim.unit      ? given->cosim.unit
                                               : RTL_TOP;
    g_autofree char *stimulus_name = name_of_stimulus(given);
    g_autofree char *name = g_strdup_printf("%s, seed %" PRIu64, stimulus_name, given->cosim.seed);
    g_autoptr(GString) transcript = g_string_new(NULL);
    g_autoptr(GTimer) timer = g_timer_new();
    FILE *out = fopencookie(transcript, "w", (cookie_io_functions_t){.write = print_and_keep});
    fprintf(out, "Checking the %s on %s\n", top, name);
    fflush(out);
    const bool passed = design                   ? check_dut(given, o, out, error)
                        : given->cosim.operators ? check_float_operators(&given->cosim, out, error)
                                                 : check_rasterizer(given, o, out, error);
    fclose(out);
    const junit_case result = {.class_name = top,
                               .name = name,
                               .report = transcript->str,
                               .seconds = g_timer_elapsed(timer, NULL)};
    return junit ? record_verdict(junit, result, error) : passed;
}

static bool cosim(const options *given, GError **error)
{
    const cosim_options *asked = &given->cosim;
    if (asked->draft)
        return refuse_both("--draft",
                           asked->dut     ? "--dut"
                           : given->input ? "an input"
                           : asked->junit ? "--junit"
                                          : NULL,
                           error) &&
               print_map_draft(asked->draft, stdout, error);
    options with_default = *given;
    if (asked->dut && !asked->random && !given->input)
        with_default.cosim.random = DEFAULT_DUT_TRIANGLES;
    return check(&with_default, error);
}

static const struct argp_option cosim_options_taken[] = {
    OPTION("random", OPTION_RANDOM, "N", "Use N random triangles, with random state and stalls"),
    OPTION("seed", OPTION_SEED, "S",
           "Seed the stimulus and the registers' first bits (default: 1)"),
    OPTION("rtl", OPTION_RTL, "DIR", "Check this edited copy of rtl_model or rtl_model/rtl"),
    OPTION("unit", OPTION_UNIT, "NAME", "Check one unit alone, such as divider"),
    OPTION("dut", OPTION_DUT, "FILE", "Check your own design, which this port map describes"),
    OPTION("draft", OPTION_DRAFT, "FILE", "Print a port map, guessed from this module's ports"),
    OPTION("pin", OPTION_PIN, NULL, "Write the design's pixels to its port map's baseline"),
    OPTION("operators", OPTION_OPERATORS, "N", "Check the float operators on N sets of operands"),
    OPTION("junit", OPTION_JUNIT, "FILE", "Write the verdict as JUnit XML"),
    OPTION("coverage", OPTION_COVERAGE, "FILE", "Count the RTL's lines as they run, into FILE"),
    OPTION("benchmark", OPTION_BENCHMARK, NULL, "Also time the RTL alone and the C model alone"),
    OPTION("output", OPTION_OUTPUT, "DIR", "Put a failure's files in DIR (default: out)"),
    OPTION("wave", OPTION_WAVE, "FILE", "Write all of the RTL's signals to FILE.fst or FILE.vcd"),
    WAVE_CYCLES_OPTION,
    WAVE_LIMIT_OPTION,
    SCENE_OPTIONS,
    OPTION("no-images", OPTION_NO_IMAGES, NULL, "Taken as by run; cosim writes no frames"),
    MAX_CYCLES_OPTION,
    CONFIG_OPTIONS,
    HELP_OPTION,
    {0},
};

const cli_command cosim_command = {
    .name = "cosim",
    .summary = "Check the rasterizer's RTL, or your own, against the C model",
    .operands = "[INPUT]",
    .most_operands = 1,
    .description =
        "Run the rasterizer's RTL under Verilator in lockstep with the C model, and compare valid, "
        "ready and data on every link in every cycle. INPUT is a model, scene, trace or saved case "
        "(." CASE_FILE_EXTENSION "); without it or --random, the built-in scene. A failure leaves "
        "the smallest input that fails, the command that replays it, and a waveform.\n\n"
        "With --dut, check a design of your own, triangle by triangle and with its own timing. "
        "Without INPUT or --random, it gets 2,000 random triangles."
        "\vExamples:\n"
        "  rastrum cosim --random 10000 --seed 7\n"
        "  rastrum cosim helmet.gltf --size 320x240\n"
        "  rastrum cosim --random 1000 --rtl my_rtl --unit setup --junit cosim.xml\n"
        "  rastrum cosim --draft my_raster.sv > my_raster.yaml\n"
        "  rastrum cosim --dut my_raster.yaml\n\n"
        "Builds are kept in $RASTRUM_CACHE, or else in ~/.cache/rastrum.",
    .options = cosim_options_taken,
    .run = cosim,
    .refused = record_refusal,
};
