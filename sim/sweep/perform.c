#include "sim/sweep/perform.h"

#include <signal.h>
#include <string.h>

#include "sim/cli/commands.h"
#include "sim/cli/interrupt.h"
#include "sim/report/output.h"
#include "sim/sweep/doublings.h"
#include "sim/sweep/folder.h"
#include "sim/sweep/gains.h"
#include "sim/sweep/plan.h"
#include "sim/sweep/results.h"
#include "sim/sweep/slurm.h"
#include "sim/sweep/slurm_job.h"
#include "sim/sweep/tables.h"
#include "sim/sweep/workers.h"
#include "sim/util/shell.h"
#include "sim/util/text.h"

enum { FAILURES_PRINTED = 5 };

static json_t *describe_keys(const GPtrArray *axes, const char *line)
{
    json_t *keys = json_array(), *linked = json_array();
    for (guint i = 0; i < axes->len; i++) {
        const axis *a = axes->pdata[i];
        const bool leads =
            !a->follows && i + 1 < axes->len && ((axis *)axes->pdata[i + 1])->follows;
        json_array_append_new(keys, json_any_text(a->key));
        if (leads)
            json_array_append_new(linked, json_array());
        if (leads || a->follows)
            json_array_append_new(json_array_get(linked, json_array_size(linked) - 1),
                                  json_any_text(a->key));
    }
    return json_pack("{so so so}", "keys", keys, "linked", linked, "command", json_any_text(line));
}

/* A run can be killed between its results and its tidying up. */
static bool was_done(const sweep *s, point *p)
{
    if (!point_read_results(s, p))
        return false;
    g_autofree char *folder = point_folder(s, p);
    output_remove_abandoned(folder);
    return true;
}

/* Shuffled, so that the points so far foretell the time left, and tasks get like shares. */
static GPtrArray *points_to_run(const sweep *s)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    GPtrArray *points = g_ptr_array_new();
    for (guint i = 0; i < s->points->len; i++) {
        point *p = s->points->pdata[i];
        if (p->first != p || was_done(s, p))
            continue;
        g_ptr_array_add(points, p);
        const int other = g_rand_int_range(random, 0, (int)points->len);
        points->pdata[points->len - 1] = points->pdata[other];
        points->pdata[other] = p;
    }
    return points;
}

static void print_plan(const sweep *s, guint to_run, uint32_t jobs)
{
    const guint distinct = g_hash_table_size(s->by_id);
    g_autoptr(GString) plan = g_string_new(NULL);
    g_string_printf(plan, "%s: %s to run", grouped(s->points->len).text, grouped(to_run).text);
    if (to_run && jobs)
        g_string_append_printf(plan, " (%u at a time)", MIN(jobs, to_run));
    if (distinct > to_run)
        g_string_append_printf(plan, ", %s done before", grouped(distinct - to_run).text);
    if (s->points->len > distinct)
        g_string_append_printf(plan, ", %s the same as another",
                               grouped(s->points->len - distinct).text);
    if (s->impossible)
        g_string_append_printf(plan, "; %s impossible and left out", grouped(s->impossible).text);
    print_row(stdout, SWEEP_LABEL_WIDTH, "Points", "%s", plan->str);
    fflush(stdout);
}

static bool run_missing_points(const sweep *s, const study *asked, GError **error)
{
    g_autoptr(GPtrArray) points = points_to_run(s);
    const uint32_t jobs = asked->jobs || asked->slurm ? asked->jobs : usable_cores();
    print_plan(s, points->len, jobs);
    catch_interrupts();
    if (asked->slurm)
        return !points->len || run_on_slurm(s, points, asked, error);
    run_locally(s, points, jobs, true);
    return true;
}

static void print_failure(const point *p)
{
    g_autofree char *values = json_dumps(p->values, JSON_EMBED | JSON_REAL_PRECISION(15));
    const char *why = p->first->error;
    g_autofree char *line =
        g_strdup_printf("%s%s%s: %.*s", point_input_name(p), *values ? " with " : "", values,
                        (int)strcspn(why, "\n"), why);
    g_autofree char *printable = printable_text(line, false);
    print_row(stdout, SWEEP_LABEL_WIDTH, "Failed", "%s", printable);
}

/* Returns how many points have no results. */
static guint gather(const sweep *s)
{
    guint missing = 0;
    for (guint i = 0; i < s->points->len; i++) {
        const point *p = s->points->pdata[i];
        if (point_read_results(s, p->first))
            continue;
        if (!p->first->error)
            p->first->error = g_strdup(is_interrupted() ? "not run: the sweep was interrupted"
                                                        : "its stats.json cannot be read");
        if (missing++ < FAILURES_PRINTED && !is_interrupted())
            print_failure(p);
    }
    return missing;
}

static bool conclude(const sweep *s, guint missing, GError **error)
{
    g_autofree char *table = g_build_filename(s->folder, CSV_FILE_NAME, NULL);
    g_autofree char *name = printable_text(table, false);
    g_autoptr(GString) report = g_string_new("rastrum report");
    append_shell_path(report, s->folder);
    print_row(stdout, SWEEP_LABEL_WIDTH, "Results", "%s; for charts, run: %s", name, report->str);
    fflush(stdout);
    if (missing)
        g_set_error(error, CHECK_ERROR, 0, "%s of %s points %s; the same command runs just those",
                    grouped(missing).text, grouped(s->points->len).text,
                    is_interrupted() ? "are left" : "failed");
    return !missing;
}

bool perform_sweep(const study *asked, const char *line, GError **error)
{
    signal(SIGCHLD, SIG_DFL); /* inherited as ignored, it would hide how a process ended */
    g_autoptr(sweep) s = sweep_new(asked->base.output_folder);
    if (asked->job_folder)
        return job_run_task(s, asked->job_folder, error);
    g_autoptr(json_t) members = describe_keys(asked->axes, line);
    if (!(asked->what_would_help ? plan_doublings(s, asked, members, error)
                                 : plan_combinations(s, asked, error)) ||
        !folder_take(s, error) || !run_missing_points(s, asked, error))
        return false;
    const guint missing = gather(s);
    if (asked->what_would_help) {
        rank_gains(s, members);
        print_not_doubled(members);
    }
    return save_tables(s, members, error) && conclude(s, missing, error);
}
