#include "sim/cosim/evidence.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "sim/cli/command_line.h"
#include "sim/cli/interrupt.h"
#include "sim/cosim/case_file.h"
#include "sim/cosim/failure_text.h"
#include "sim/cosim/mismatch_wave.h"
#include "sim/cosim/shrink.h"
#include "sim/util/file.h"
#include "sim/util/text.h"

#define CASE_NAME "mismatch." CASE_FILE_EXTENSION
#define SCRIPT_NAME "mismatch.sh"
#define FST_NAME "mismatch.fst"
#define VCD_NAME "mismatch.vcd"

/* Of CPU time. It binds only where trials are slow, as when each ends in an endless loop. */
enum { MOST_SHRINK_SECONDS = 30 };

static bool is_named(const char *path, const char *const *names)
{
    g_autofree char *name = g_path_get_basename(path);
    return g_strv_contains(names, name);
}

static bool is_waveform(const char *path)
{
    return is_named(path, (const char *const[]){FST_NAME, VCD_NAME, MISMATCH_LAYOUT, NULL});
}

static bool is_evidence(const char *path)
{
    return is_waveform(path) || is_named(path, (const char *const[]){CASE_NAME, SCRIPT_NAME, NULL});
}

static char *path_in(const output *o, const char *name)
{
    return g_build_filename(output_folder(o), name, NULL);
}

static bool replays_own_case(const output *o, const options *given)
{
    g_autofree char *path = path_in(o, CASE_NAME);
    return given->input && is_same_file(path, given->input);
}

bool clear_evidence(output *o, const options *given, GError **error)
{
    return output_commit(o, replays_own_case(o, given) ? is_waveform : is_evidence, error);
}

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

/* All but the output folder. Without `of_case`, it plays the input as it was given. */
static GString *replay_command(const options *given, bool of_case)
{
    const options bare = {.config = given->config};
    const cosim_options *cosim = &given->cosim;
    GString *line = command_line_for("cosim", of_case ? &bare : given);
    if (!of_case && cosim->random)
        g_string_append_printf(line, " --random %" PRIu64, cosim->random);
    if (cosim->seed != DEFAULT_SEED)
        g_string_append_printf(line, " --seed %" PRIu64, cosim->seed);
    if (cosim->unit)
        g_string_append_printf(line, " --unit %s", cosim->unit);
    if (cosim->rtl_folder)
        append_shell_path(g_string_append(line, " --rtl"), cosim->rtl_folder);
    return line;
}

static char *absolute(const char *path)
{
    g_autofree char *here = g_get_current_dir();
    return !path || g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(here, path, NULL);
}

/* It works from any folder, and finds its case beside it even once that has moved. */
static GString *replay_script(const options *given, bool of_case)
{
    g_autofree char *path = absolute(given->input);
    g_autofree char *rtl_folder = absolute(given->cosim.rtl_folder);
    options anywhere = *given;
    anywhere.input = path;
    anywhere.cosim.rtl_folder = rtl_folder;
    g_autoptr(GString) line = replay_command(&anywhere, of_case);

    GString *script = g_string_new("#!/usr/bin/env bash\n"
                                   "folder=$(dirname -- \"$(realpath -- \"$0\")\")\nexec");
    g_autofree char *here = absolute("./");
    const char *program = program_invocation_name;
    if (strchr(program, '/') && !g_path_is_absolute(program))
        append_shell_path(script, here); /* the line's first word goes on from it */
    else
        g_string_append_c(script, ' ');
    g_string_append_printf(script, "%s%s -o \"$folder\" \"$@\"\n", line->str,
                           of_case ? " \"$folder/" CASE_NAME "\"" : "");
    return script;
}

static bool write_script(FILE *file, void *text)
{
    fputs(text, file);
    struct stat status;
    if (fstat(fileno(file), &status) == 0) /* whoever may read it may run it */
        fchmod(fileno(file), status.st_mode | (status.st_mode & 0444) >> 2);
    return true;
}

static bool add_replay(output *o, const options *given, bool of_case, GString *report,
                       GError **error)
{
    g_autofree char *case_path = path_in(o, CASE_NAME);
    g_autofree char *script_path = path_in(o, SCRIPT_NAME);
    g_autoptr(GString) line = replay_command(given, of_case);
    if (of_case)
        append_shell_path(line, case_path);
    if (given->output_folder)
        append_shell_path(g_string_append(line, " -o"), given->output_folder);
    g_string_append_printf(report, "Replay    %s\n          or", line->str);
    append_shell_path(report, script_path);
    g_string_append_c(report, '\n');
    g_autoptr(GString) script = replay_script(given, of_case);
    return output_add(o, SCRIPT_NAME, write_script, script->str, error);
}

static bool add_waveform(output *o, const bench *b, const lockstep *failed, GString *report,
                         GError **error)
{
    g_autofree char *converter = g_find_program_in_path("vcd2fst");
    g_autofree char *layout = path_in(o, MISMATCH_LAYOUT);
    append_shell_path(g_string_append(report, "Waveform  gtkwave"), layout);
    g_string_append(report, converter ? "\n"
                                      : "\n          It is " VCD_NAME ", since FST needs vcd2fst "
                                        "(apt-get install gtkwave).\n");
    g_string_append(report, "          For the signals inside the RTL, replay with --wave FILE.\n");
    return add_mismatch_wave(o, converter ? FST_NAME : VCD_NAME, b, failed, error);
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
    g_autofree char *draft = output_reserve(o, CASE_NAME);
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
           (keeps_case || add_replay(o, given, has_case, report, error)) &&
           add_waveform(o, plan->design->bench, (has_case ? again : run)->failed, report, error) &&
           clear_evidence(o, given, error);
}
