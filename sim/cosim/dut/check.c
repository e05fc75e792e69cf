#include "sim/cosim/dut/check.h"

#include <inttypes.h>

#include "sim/cli/commands.h"
#include "sim/cli/interrupt.h"
#include "sim/cosim/dut/benchmark.h"
#include "sim/cosim/dut/evidence.h"
#include "sim/cosim/dut/heeding.h"
#include "sim/cosim/dut/inputs.h"
#include "sim/cosim/dut/throughput.h"
#include "sim/cosim/dut/triangle_file.h"
#include "sim/cosim/dut/wave.h"
#include "sim/cosim/evidence_files.h"
#include "sim/util/text.h"

/* So that one bit without a reset is not right by luck. */
enum { TRIANGLES_FROM_PLAIN_POWER_ON = 64 };

typedef struct {
    const options *given;
    output *output;
    FILE *out;
    dut_inputs in;
    waveform *wave;
} check;

static void check_clear(check *c)
{
    g_clear_pointer(&c->wave, waveform_free);
    dut_inputs_clear(&c->in);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(check, check_clear)

static dut_plan plan_for(const check *c, const dut_stimulus *s, power_on how)
{
    const uint64_t limit = c->given->max_cycles;
    return (dut_plan){.design = c->in.design,
                      .map = &c->in.map,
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
    return judge(c, p, error) && (c->in.has_own_timing || s->spans || dut_heeds_allow(p, error));
}

static bool compared_something(const dut_play *p, GError **error)
{
    if (!p->score.has_required)
        g_set_error(error, CHECK_ERROR, 0,
                    "no triangle had a pixel that must be drawn, so nothing "
                    "was checked");
    return p->score.has_required;
}

static bool passes_other_plays(const check *c, GError **error)
{
    const power_on how = random_power_on(c->given->cosim.seed, true);
    dut_stimulus first = c->in.stimulus;
    if (!c->in.has_own_timing)
        first.count = MIN(first.count, TRIANGLES_FROM_PLAIN_POWER_ON);
    if (!passes_from(c, &first, (power_on){POWER_ON_ZEROS, true}, error) ||
        !passes_from(c, &first, (power_on){POWER_ON_ONES, true}, error) ||
        (c->in.baseline.count && !passes_from(c, &c->in.baseline, how, error)))
        return false;

    g_auto(dut_stimulus) sample = dut_throughput_sample(&c->in.map, &c->in.stimulus);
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

static void print_checked_values(const check *c)
{
    const dut_output *out = &c->in.map.output;
    const char *separator = "Their values were checked too: ";
    for (const result_field *r = out->results; r < out->results + out->result_count; r++) {
        if (c->in.stimulus.spans && r->kind != RESULT_COLOR)
            continue;
        fprintf(c->out, "%s%s", separator, dut_result_words[r->kind]);
        if (r->kind != RESULT_COLOR)
            fprintf(c->out, " within %.3g", r->tolerance / r->step);
        separator = ", ";
    }
    if (*separator == ',')
        fputs(".\n", c->out);
}

static void print_pass(const check *c, const dut_play *p)
{
    fprintf(c->out, "\nPassed: %s pixel%s of %s triangle%s ", grouped(p->score.paid).text,
            plural(p->score.paid), grouped(p->sent).text, plural(p->sent));
    if (c->in.map.edge_tolerance && !c->in.stimulus.spans)
        fprintf(c->out, "lie within %g of the edges", (double)c->in.map.edge_tolerance / SUBPIXELS);
    else
        fputs("match exactly", c->out);
    fprintf(c->out, ", in %s cycles.\n", grouped(p->now).text);
    print_checked_values(c);
    if (c->in.baseline.count)
        fprintf(c->out, "%s the baseline's %s triangle%s.\n",
                c->in.new_baseline ? "Pinned the pixels of" : "No pixel has changed in",
                grouped(c->in.baseline.count).text, plural(c->in.baseline.count));
}

static bool run_check(check *c, GError **error)
{
    dut_plan plan = plan_for(c, &c->in.stimulus, random_power_on(c->given->cosim.seed, false));
    if (c->in.new_baseline)
        plan.observer = (dut_observer){.burst_passed = pin_burst, .context = &c->in.baseline};
    g_autoptr(dut_play) p = dut_play_run(&plan);
    const bool passed =
        judge(c, p, error) && compared_something(p, error) && passes_other_plays(c, error);
    if ((c->wave && !record_wave(c, p, passed ? error : NULL)) || !passed)
        return false;
    if (c->given->cosim.benchmark)
        dut_print_benchmark(plan, c->out);
    if ((c->in.new_baseline &&
         !(staged_file_write(c->in.new_baseline, triangle_file_write, &c->in.baseline, error) &&
           staged_file_commit(c->in.new_baseline, error))) ||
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
    return dut_inputs_open(&c.in, given, out, error) && open_wave(&c, error) &&
           dut_design_compile(c.in.design, error) && run_check(&c, error);
}
