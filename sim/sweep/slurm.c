#include "sim/sweep/slurm.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "sim/cli/interrupt.h"
#include "sim/sweep/progress.h"
#include "sim/sweep/results.h"
#include "sim/sweep/slurm_job.h"
#include "sim/util/text.h"

/* The controller serves everyone, so it is asked ever less often. */
enum {
    DEFAULT_ARRAY_SIZE = 1001,
    LOOK_INTERVAL_US = 250000,
    FIRST_QUESTION_US = 2000000,
    LONGEST_QUESTION_INTERVAL_US = 30000000,
};

typedef struct {
    const sweep *sweep;
    char *folder;
    char *id, *cluster; /* the second is an option for Slurm's programs, or NULL */
    uint32_t tasks;
} slurm_job;

static void slurm_job_clear(slurm_job *job)
{
    g_free(job->folder);
    g_free(job->id);
    g_free(job->cluster);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(slurm_job, slurm_job_clear)

/* Returns what the program printed, or NULL if it failed. */
static char *ask(const char *const *argv, GError **error)
{
    g_autofree char *out = NULL, *err = NULL;
    g_autoptr(GError) cause = NULL;
    int status;
    if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err,
                      &status, &cause))
        input_error(error, "--slurm", 0, "needs Slurm's %s: %s", argv[0], cause->message);
    else if (status)
        g_set_error(error, TOOL_ERROR, 0, "%s failed:\n%s", argv[0], g_strchomp(err));
    else
        return g_steal_pointer(&out);
    return NULL;
}

static uint64_t number_after(const char *text, const char *name, uint64_t otherwise)
{
    const char *at = text ? strstr(text, name) : NULL;
    at = at ? at + strlen(name) : "";
    const uint64_t number = g_ascii_strtoull(at + strspn(at, " ="), NULL, 10);
    return number ? number : otherwise;
}

static uint64_t array_limit(void)
{
    g_autofree char *config = ask((const char *[]){"scontrol", "show", "config", NULL}, NULL);
    const uint64_t size = number_after(config, "MaxArraySize", DEFAULT_ARRAY_SIZE);
    return MIN(size, number_after(config, "max_array_tasks", size));
}

/* In Slurm's patterns % is special, and a backslash cannot be written. */
static char *log_option(const slurm_job *job)
{
    g_autoptr(GString) folder = g_string_new(job->folder);
    g_string_replace(folder, "%", "%%", 0);
    return strchr(folder->str, '\\') ? g_strdup("--output=/dev/null")
                                     : g_strconcat("--output=", folder->str, "/%a.log", NULL);
}

static bool submit(slurm_job *job, const study *asked, GError **error)
{
    g_autoptr(GString) array = g_string_new(NULL);
    g_string_printf(array, "--array=0-%u", job->tasks - 1);
    if (asked->jobs)
        g_string_append_printf(array, "%%%" PRIu64, asked->jobs);
    g_autofree char *log = log_option(job), *script = g_build_filename(job->folder, "job.sh", NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "sbatch", "--job-name=rastrum-sweep", log, NULL);
    for (guint i = 0; i < asked->sbatch_options->len; i++)
        g_strv_builder_add(words, asked->sbatch_options->pdata[i]);
    g_strv_builder_add_many(words, "--parsable", array->str, script, NULL);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_autofree char *reply = ask((const char *const *)argv, error);
    if (!reply)
        return false;
    const char *last_line = strrchr(g_strstrip(reply), '\n');
    g_auto(GStrv) parts = g_strsplit(last_line ? last_line + 1 : reply, ";", 2);
    if (!parts[0] || !g_ascii_isdigit(*parts[0]))
        return input_error(error, "sbatch", 0, "expected a job's number, found '%s'", reply);
    job->id = g_strdup(parts[0]);
    job->cluster = parts[1] ? g_strconcat("--clusters=", parts[1], NULL) : NULL;
    return true;
}

/* A controller that does not answer has not said that the job is over. */
static bool has_left_queue(const slurm_job *job)
{
    g_autoptr(GError) refusal = NULL;
    g_autofree char *tasks = ask((const char *[]){"squeue", "--noheader", "--format=%F", "--jobs",
                                                  job->id, job->cluster, NULL},
                                 &refusal);
    if (refusal)
        return refusal->domain != TOOL_ERROR || strstr(refusal->message, "Invalid job id");
    return !g_strrstr(tasks, job->id);
}

/* A task runs its points in order, so only its next one is looked for. */
static void look_for_ended(const slurm_job *job, const GPtrArray *points, uint32_t *ended_in_task,
                           sweep_progress *progress)
{
    for (uint32_t task = 0; task < job->tasks; task++)
        for (guint i; (i = task + ended_in_task[task] * job->tasks) < points->len;) {
            point *p = points->pdata[i];
            if (!point_read_results(job->sweep, p) && !(p->error = job_read_error(job->folder, p)))
                break;
            ended_in_task[task]++;
            progress->ended++;
            progress->failed += p->error != NULL;
        }
}

static void wait_for_job(const slurm_job *job, const GPtrArray *points)
{
    g_autofree uint32_t *ended_in_task = g_new0(uint32_t, job->tasks);
    sweep_progress progress = sweep_progress_start(points->len);
    int64_t question_due = progress.start + FIRST_QUESTION_US;
    for (bool over = false; !over && progress.ended < points->len && !is_interrupted();) {
        sweep_progress_show(&progress);
        usleep(LOOK_INTERVAL_US + job->tasks * 500);
        const int64_t now = g_get_monotonic_time();
        if (now >= question_due) {
            over = has_left_queue(job);
            question_due = now + MIN((now - progress.start) / 2, LONGEST_QUESTION_INTERVAL_US);
        }
        look_for_ended(job, points, ended_in_task, &progress);
    }
    sweep_progress_end(&progress);
}

/* NFS remembers that a file was missing until its folder is opened again. */
static bool is_finished_after_all(const sweep *s, point *p)
{
    g_autofree char *folder = point_folder(s, p), *parent = g_path_get_dirname(folder);
    g_autoptr(GDir) outer = g_dir_open(parent, 0, NULL);
    g_autoptr(GDir) inner = outer ? g_dir_open(folder, 0, NULL) : NULL;
    return inner && point_read_results(s, p);
}

static void blame_ended_tasks(const slurm_job *job, const GPtrArray *points)
{
    for (guint i = 0; i < points->len; i++) {
        point *p = points->pdata[i];
        if (!p->error && !p->results && !is_finished_after_all(job->sweep, p))
            p->error = g_strdup_printf("Slurm task %s_%u ended without it; see %s/%u.log", job->id,
                                       i % job->tasks, job->folder, i % job->tasks);
    }
}

bool run_on_slurm(const sweep *s, const GPtrArray *points, const study *asked, GError **error)
{
    const uint64_t limit = array_limit(), wanted = asked->tasks ? asked->tasks : points->len;
    g_auto(slurm_job) job = {.sweep = s, .tasks = MIN(MIN(wanted, points->len), limit)};
    job.folder = job_write(s, points, job.tasks, error);
    if (!job.folder || !submit(&job, asked, error))
        return false;
    print_row(stdout, SWEEP_LABEL_WIDTH, "Slurm", "job %s, an array of %u task%s", job.id,
              job.tasks, plural(job.tasks));
    fflush(stdout);
    wait_for_job(&job, points);
    if (is_interrupted())
        g_free(ask((const char *[]){"scancel", job.id, job.cluster, NULL}, NULL));
    else
        blame_ended_tasks(&job, points);
    return true;
}
