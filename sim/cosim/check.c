#include "sim/cosim/check.h"

#include "sim/cli/commands.h"
#include "sim/cosim/evidence.h"
#include "sim/cosim/failure_text.h"
#include "sim/cosim/line_coverage.h"
#include "sim/util/text.h"

static void print_traffic(const bench *b, const lockstep *l, FILE *out)
{
    fprintf(out, "\n%-24s %15s %15s\n", "Compared on", "tokens", "with data");
    for (uint32_t i = 0; i < b->link_count; i++) {
        const link_traffic traffic = lockstep_traffic(l, i);
        fprintf(out, "  %-22s %15s %15s\n", b->links[i].name, grouped(traffic.tokens).text,
                grouped(traffic.live).text);
    }
}

static void print_agreement(const run_plan *plan, const lockstep_run *run, FILE *out)
{
    print_traffic(plan->design->bench, run->probes[0], out);
    fputc('\n', out);
    hard_cases_print(run->hard_cases, out);
    if (plan->benchmark && !run->stop)
        benchmark_print(plan->benchmark, plan->input, run->cycles, run->seconds, out);
}

/* A fault in timing can shrink to markers alone, and that case must pass once it is mended. */
static bool checked_something(const run_plan *plan, const lockstep_run *run, GError **error)
{
    const link_traffic traffic = lockstep_traffic(run->probes[0], 0);
    const bool is_case = plan->input.stimulus && plan->input.stimulus->inputs;
    if (traffic.live || (is_case && traffic.tokens))
        return true;
    g_set_error(error, CHECK_ERROR, 0, "no primitive reached the %s, so nothing was checked",
                plan->design->bench->links[0].consumer);
    return false;
}

static bool print_verdict(const run_plan *plan, const lockstep_run *run, FILE *out, GError **error)
{
    const bench *b = plan->design->bench;
    uint32_t reached = 0;
    while (reached < b->link_count && lockstep_traffic(run->probes[0], reached).live)
        reached++;
    fprintf(out, "\n%s: no mismatch in %s cycles", run->stop ? "Unfinished" : "Passed",
            grouped(run->cycles).text);
    if (!plan->benchmark)
        fprintf(out, ", at %s a second",
                grouped((uint64_t)((double)run->cycles / run->seconds)).text);
    fputs(".\n", out);
    if (reached < b->link_count)
        fprintf(out, "No data got as far as %s, so little was checked from there on.\n",
                b->links[reached].name);
    if (run->stop)
        g_propagate_error(error, g_error_copy(run->stop));
    return !run->stop;
}

/* Files that cannot be written do not change the verdict. */
static bool report_failure(const options *given, const run_plan *plan, const lockstep_run *run,
                           output *o, FILE *out, GError **error)
{
    g_autofree char *headline = failure_headline(plan->design, run);
    g_autofree char *details = failure_details(plan->design, run);
    fprintf(out, "\nFailed:\n%s\n", details);
    if (given->cosim.coverage)
        fputs("Coverage is written only for a check that passes.\n", out);
    fflush(out); /* shrinking takes a while */

    g_autoptr(GString) report = g_string_new(NULL);
    g_autoptr(GError) unwritten = NULL;
    if (leave_evidence(o, given, plan, run, report, &unwritten))
        fputs(report->str, out);
    g_set_error(error, CHECK_ERROR, 0, "%s%s%s", headline, unwritten ? "; and " : "",
                unwritten ? unwritten->message : "");
    return false;
}

static bool report_agreement(const options *given, const run_plan *plan, const lockstep_run *run,
                             staged_file *coverage, output *o, FILE *out, GError **error)
{
    print_agreement(plan, run, out);
    return (!coverage ||
            report_line_coverage(run->model, given->cosim.rtl_folder, coverage, out, error)) &&
           (run->stop ||
            (checked_something(plan, run, error) && clear_evidence(o, given, error))) &&
           print_verdict(plan, run, out, error);
}

bool check_in_lockstep(const options *given, cosim_input source, output *o, FILE *out,
                       GError **error)
{
    const cosim_options *cosim = &given->cosim;
    g_autoptr(staged_file) coverage = NULL;
    g_autoptr(rtl_wave) wave = NULL;
    if ((cosim->coverage && !(coverage = staged_file_open(cosim->coverage, error))) ||
        (given->trace.wave && !(wave = rtl_wave_open(&given->trace, error))))
        return false;
    const model_recipe recipe = {
        .rtl_folder = cosim->rtl_folder, .coverage = coverage, .tracing = wave};
    g_autoptr(design) d =
        design_build(&given->config, cosim->unit ? cosim->unit : RTL_TOP, recipe, error);
    if (!d)
        return false;

    const power_on how = random_power_on(cosim->seed, false);
    g_autoptr(benchmark) timer = cosim->benchmark ? benchmark_new(d, how) : NULL;
    const run_plan plan = {.design = d,
                           .input = source,
                           .seed = cosim->seed,
                           .only = timer ? &how : NULL,
                           .max_cycles = given->max_cycles,
                           .benchmark = timer,
                           .wave = wave};
    g_autoptr(lockstep_run) run = lockstep_run_play(&plan);
    if (!run->failed && run->stop && run->stop->domain != SIMULATION_ERROR) {
        g_propagate_error(error, g_steal_pointer(&run->stop));
        return false;
    }
    const bool passed = run->failed ? report_failure(given, &plan, run, o, out, error)
                                    : report_agreement(given, &plan, run, coverage, o, out, error);
    g_autoptr(GError) unwritten = NULL;
    if (!wave || rtl_wave_finish(wave, d->bench, run->failed, out, &unwritten))
        return passed;
    if (passed)
        g_propagate_error(error, g_steal_pointer(&unwritten));
    else /* the verdict stands */
        fprintf(out, "%s\n", unwritten->message);
    return false;
}
