#include "sim/cosim/evidence.h"

#include "sim/cli/interrupt.h"
#include "sim/cosim/case_file.h"
#include "sim/cosim/failure_text.h"
#include "sim/cosim/mismatch_wave.h"
#include "sim/cosim/shrink.h"
#include "sim/util/text.h"

/* Of CPU time. It binds only where trials are slow, as when each ends in an endless loop. */
enum { MOST_SHRINK_SECONDS = 30 };

typedef struct {
    run_plan plan;
    double deadline;
    bool gave_up;
} trials;

static trial_result try_stimulus(void *context, const stimulus *s, cycle limit)
{
    trials *t = context;
    t->gave_up |= is_interrupted() || cpu_seconds() > t->deadline;
    if (t->gave_up)
        return (trial_result){.cycles = USUAL_SHRINK_BUDGET};
    t->plan.input = (cosim_input){.stimulus = s};
    t->plan.max_cycles = limit;
    g_autoptr(lockstep_run) run = lockstep_run_play(&t->plan);
    return (trial_result){run->failed,
                          run->failed ? lockstep_failed(run->failed)->at : run->cycles};
}

static run_plan trial_plan(const run_plan *plan)
{
    return (run_plan){
        .design = plan->design, .seed = plan->seed, .max_cycles = NEVER, .is_trial = true};
}

static shrink_result shrink(const run_plan *plan, const lockstep_run *run)
{
    const stimulus *given = plan->input.stimulus;
    g_autoptr(stimulus) recorded = given && given->inputs ? NULL : stimulus_recorded(run->recorder);
    const power_on how = {run->failed_power_on.seed, true};
    trials t = {.plan = trial_plan(plan), .deadline = cpu_seconds() + MOST_SHRINK_SECONDS};
    t.plan.only = &how;
    shrink_result result =
        shrink_stimulus(recorded ? recorded : given, try_stimulus, &t, USUAL_SHRINK_BUDGET);
    result.is_minimal &= !t.gave_up;
    return result;
}

static bool add_waveform(output *o, const bench *b, const lockstep *failed, GString *report,
                         GError **error)
{
    const char *name = report_mismatch_wave(o, report);
    g_string_append(report, "          For the signals inside the RTL, replay with --wave FILE.\n");
    return add_mismatch_wave(o, name, b, failed, error);
}

static bool add_case(output *o, const design *d, shrink_result shrunk, const lockstep_run *run,
                     GString *report, GError **error)
{
    const uint64_t primitives = stimulus_primitives(shrunk.smallest);
    g_autofree char *headline = failure_headline(d, run);
    g_autofree char *details = failure_details(d, run);
    g_string_append_printf(report, "Shrunk to %s primitive%s%s:\n%s\n", grouped(primitives).text,
                           plural(primitives), shrunk.is_minimal ? "" : ", though fewer may do",
                           details);
    g_autofree char *draft = output_reserve(o, MISMATCH_CASE);
    return case_file_write(shrunk.smallest, draft, headline, error);
}

bool leave_evidence(output *o, const options *given, const run_plan *plan, const lockstep_run *run,
                    GString *report, GError **error)
{
    const bool keeps_case = replays_own_case(o, given);
    const shrink_result shrunk = keeps_case ? (shrink_result){0} : shrink(plan, run);
    g_autoptr(stimulus) smallest = shrunk.smallest;

    /* As its replay will run. */
    run_plan replay = trial_plan(plan);
    replay.input.stimulus = smallest;
    g_autoptr(lockstep_run) again = smallest ? lockstep_run_play(&replay) : NULL;
    const bool has_case = again && again->failed;
    if (!has_case && !keeps_case)
        g_string_append(report, is_interrupted()
                                    ? "Not shrunk: interrupted.\n"
                                    : "Not shrunk: the last inputs alone do not fail.\n");
    return (!has_case || add_case(o, plan->design, shrunk, again, report, error)) &&
           (keeps_case || add_replay(o, given, has_case ? MISMATCH_CASE : NULL, report, error)) &&
           add_waveform(o, plan->design->bench, (has_case ? again : run)->failed, report, error) &&
           clear_evidence(o, given, error);
}
