#include "sim/cosim/dut/check.h"

#include <inttypes.h>

#include "sim/cli/commands.h"
#include "sim/cli/interrupt.h"
#include "sim/cli/open_input.h"
#include "sim/cosim/dut/benchmark.h"
#include "sim/cosim/dut/evidence.h"
#include "sim/cosim/dut/scene_triangles.h"
#include "sim/cosim/dut/throughput.h"
#include "sim/cosim/dut/triangle_file.h"
#include "sim/cosim/dut/wave.h"
#include "sim/cosim/evidence_files.h"

#include "sim/trace/reader.h"
#include "sim/util/file.h"
#include "sim/util/text.h"

/* So that one bit without a reset is not right by luck. */
enum { TRIANGLES_FROM_PLAIN_POWER_ON = 64 };

typedef struct {
    const options *given;
    output *output;
    FILE *out;
    yaml_file *file;
    dut_design *design;
    dut_map map;
    dut_stimulus stimulus, baseline;
    char *baseline_path;
    staged_file *new_baseline;
    waveform *wave;
} check;

static void check_clear(check *c)
{
    g_clear_pointer(&c->wave, waveform_free);
    staged_file_free(c->new_baseline);
    g_free(c->baseline_path);
    dut_stimulus_clear(&c->baseline);
    dut_stimulus_clear(&c->stimulus);
    dut_map_clear(&c->map);
    g_clear_pointer(&c->design, dut_design_free);
    yaml_file_free(c->file);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(check, check_clear)

static bool read_map(check *c, GError **error)
{
    c->file = yaml_load(c->given->cosim.dut, error);
    const yaml_node *root = c->file ? yaml_root(c->file) : NULL;
    if (!root || !dut_map_check_keys(root, error) ||
        !(c->design = dut_design_translate(root, error)) ||
        !dut_map_read(&c->map, root, c->design->ports, error))
        return false;
    if (c->map.unmapped->len)
        fprintf(c->out, "These inputs are not in the map, and are held at 0: %s\n",
                c->map.unmapped->str);
    return true;
}

static bool is_triangle_file(const char *path)
{
    g_autofree char *extension = path ? file_extension(path) : NULL;
    return !g_strcmp0(extension, TRIANGLE_FILE_EXTENSION);
}

static bool open_baseline(check *c, GError **error)
{
    const yaml_node *node = c->map.baseline;
    if (!node)
        return !c->given->cosim.pin ||
               input_error(error, c->given->cosim.dut, 0,
                           "--pin needs a key such as baseline: pinned." TRIANGLE_FILE_EXTENSION);
    c->baseline_path = dut_path_named(node);
    if (!is_triangle_file(c->baseline_path))
        return yaml_expected(error, node, "a name that ends in ." TRIANGLE_FILE_EXTENSION);
    if (c->given->cosim.pin) {
        c->baseline = dut_stimulus_listed(NULL);
        c->baseline.spans = g_array_new(false, false, sizeof(pixel_span));
        return (c->new_baseline = staged_file_open(c->baseline_path, error));
    }
    if (!g_file_test(c->baseline_path, G_FILE_TEST_EXISTS))
        return yaml_error(error, node, "%s does not exist; write it with --pin", c->baseline_path);
    return triangle_file_read(c->baseline_path, &c->map, &c->baseline, error) &&
           (c->baseline.spans ||
            yaml_error(error, node, "%s pins no pixels; write it with --pin", c->baseline_path));
}

/* A scene is drawn at the map's size, unless --size says otherwise. */
static bool gather_scene(check *c, GError **error)
{
    options sized = *c->given;
    if (!sized.extent.width && !is_rtrace(sized.input)) {
        sized.extent.width = c->map.size[0];
        sized.extent.height = c->map.size[1];
    }
    g_autoptr(input) in = open_input(&sized, error);
    scene_changes changes = {0};
    if (!in || !scene_triangles(in, &sized.config, &c->map, sized.cosim.seed, &c->stimulus,
                                &changes, error))
        return false;
    if (changes.moved)
        fprintf(c->out, "Triangles with a vertex moved onto the screen: %s\n",
                grouped(changes.moved).text);
    if (changes.left_out)
        fprintf(c->out, "Triangles left out, as beyond the map's limits: %s\n",
                grouped(changes.left_out).text);
    return true;
}

static bool open_stimulus_of(check *c, GError **error)
{
    const options *given = c->given;
    c->stimulus.count = given->cosim.random;
    const bool opened =
        !given->input ||
        (is_triangle_file(given->input)
             ? refuse_both(scene_option_given(given), "a file of triangles", error) &&
                   triangle_file_read(given->input, &c->map, &c->stimulus, error)
             : gather_scene(c, error));
    c->stimulus.seed = given->cosim.seed;
    return opened;
}

static dut_plan plan_for(const check *c, const dut_stimulus *s, power_on how)
{
    const uint64_t limit = c->given->max_cycles;
    return (dut_plan){.design = c->design,
                      .map = &c->map,
                      .stimulus = s,
                      .power_on = how,
                      .max_cycles = limit == UINT64_MAX ? 0 : limit,
                      .shows_progress = true};
}

static bool judge(const check *c, const dut_play *p, GError **error)
{
    if (dut_play_failed(p))
        return dut_report_failure(c->given, p, c->output, c->out, error);
    if (p->verdict == DUT_UNFINISHED)
        g_set_error(error, SIMULATION_ERROR, 0, "%s after %" PRIu64 " cycles, with no fault so far",
                    is_interrupted() ? "interrupted" : "stopped by --max-cycles", p->now);
    return p->verdict == DUT_PASSED;
}

static bool passes_from(const check *c, const dut_stimulus *s, power_on how, GError **error)
{
    const dut_plan plan = plan_for(c, s, how);
    g_autoptr(dut_play) p = dut_play_run(&plan);
    return judge(c, p, error);
}

static bool compared_something(const dut_play *p, GError **error)
{
    if (!p->score.required)
        g_set_error(error, CHECK_ERROR, 0,
                    "no triangle had a pixel that must be drawn, so nothing "
                    "was checked");
    return p->score.required;
}

static bool passes_other_plays(const check *c, GError **error)
{
    const power_on how = random_power_on(c->given->cosim.seed, true);
    dut_stimulus first = c->stimulus;
    if (!is_triangle_file(c->given->input))
        first.count = MIN(first.count, TRIANGLES_FROM_PLAIN_POWER_ON);
    if (!passes_from(c, &first, (power_on){POWER_ON_ZEROS, true}, error) ||
        !passes_from(c, &first, (power_on){POWER_ON_ONES, true}, error) ||
        (c->baseline.count && !passes_from(c, &c->baseline, how, error)))
        return false;

    g_auto(dut_stimulus) sample = dut_throughput_sample(&c->map, &c->stimulus);
    const dut_plan plan = plan_for(c, &sample, how);
    g_autoptr(dut_play) p = dut_play_run(&plan);
    if (!judge(c, p, error))
        return false;
    if (sample.count)
        dut_print_throughput(p, &c->given->config, c->out);
    return true;
}

static bool record_wave(const check *c, const dut_play *p, GError **error)
{
    const trace_options *asked = &c->given->trace;
    wave_window window = {asked->from, asked->until, asked->from, false, false};
    if (dut_play_failed(p)) {
        window.marker = dut_failure_window(p).marker;
        window.until = asked->window_option ? window.until : dut_failure_window(p).until;
    }
    if (!dut_record_wave(p->plan, c->wave, &window, error))
        return false;
    g_autoptr(GString) viewer = g_string_new("gtkwave");
    waveform_append_files(c->wave, viewer);
    fprintf(c->out, "Signals   %s   (cycles %" PRIu64 " to %" PRIu64 ")\n", viewer->str,
            window.from, window.until - 1);
    if (window.ran_out_of_room)
        g_set_error(
            error, SIMULATION_ERROR, 0,
            "the waveform ends at its --wave-limit or for want of disk space; choose cycles "
            "with --wave-cycles A:B");
    return !window.ran_out_of_room;
}

static void print_pass(const check *c, const dut_play *p)
{
    fprintf(c->out, "\nPassed: %s pixel%s of %s triangle%s ", grouped(p->score.paid).text,
            plural(p->score.paid), grouped(p->sent).text, plural(p->sent));
    if (c->map.edge_tolerance && !c->stimulus.spans)
        fprintf(c->out, "lie within %g of the edges", (double)c->map.edge_tolerance / SUBPIXELS);
    else
        fputs("match exactly", c->out);
    fprintf(c->out, ", in %s cycles.\n", grouped(p->now).text);
    if (c->baseline.count)
        fprintf(c->out, "%s the baseline's %s triangle%s.\n",
                c->new_baseline ? "Pinned the pixels of" : "No pixel has changed in",
                grouped(c->baseline.count).text, plural(c->baseline.count));
}

static bool run_check(check *c, GError **error)
{
    dut_plan plan = plan_for(c, &c->stimulus, random_power_on(c->given->cosim.seed, false));
    if (c->new_baseline)
        plan.observer = (dut_observer){.burst_passed = pin_burst, .context = &c->baseline};
    g_autoptr(dut_play) p = dut_play_run(&plan);
    const bool passed =
        judge(c, p, error) && compared_something(p, error) && passes_other_plays(c, error);
    if ((c->wave && !record_wave(c, p, passed ? error : NULL)) || !passed)
        return false;
    if (c->given->cosim.benchmark)
        dut_print_benchmark(plan, c->out);
    if ((c->new_baseline &&
         !(staged_file_write(c->new_baseline, triangle_file_write, &c->baseline, error) &&
           staged_file_commit(c->new_baseline, error))) ||
        !clear_evidence(c->output, c->given, error))
        return false;
    print_pass(c, p);
    return true;
}

static bool open_wave(check *c, GError **error)
{
    const trace_options *asked = &c->given->trace;
    return !asked->wave || (c->wave = open_asked_wave(asked, error));
}

bool check_dut(const options *given, output *o, FILE *out, GError **error)
{
    g_auto(check) c = {.given = given, .output = o, .out = out};
    catch_interrupts();
    return read_map(&c, error) && open_baseline(&c, error) && open_stimulus_of(&c, error) &&
           open_wave(&c, error) && dut_design_compile(c.design, error) && run_check(&c, error);
}
