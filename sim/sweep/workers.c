#include "sim/sweep/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/cli/interrupt.h"
#include "sim/report/output.h"
#include "sim/sweep/folder.h"
#include "sim/sweep/progress.h"
#include "sim/sweep/results.h"

/* A run removes its unfinished files on this signal, where SIGTERM would make it save them. */
enum { STOP_SIGNAL = SIGUSR1, MAX_MESSAGE_BYTES = 4096 };

typedef struct {
    pid_t process;
    point *point;
    int messages; /* a file in memory, which is its stderr */
} worker;

typedef struct {
    const sweep *sweep;
    pid_t process;
    GArray *workers;
    sweep_progress progress;
} crew;

uint32_t usable_cores(void)
{
    cpu_set_t allowed;
    const uint32_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                               ? (uint32_t)CPU_COUNT(&allowed)
                               : g_get_num_processors();
    g_autofree char *limit = NULL;
    if (!g_file_get_contents("/sys/fs/cgroup/cpu.max", &limit, NULL, NULL))
        return cores;
    char *rest;
    const uint64_t quota = g_ascii_strtoull(limit, &rest, 10);
    const uint64_t period = g_ascii_strtoull(rest, NULL, 10);
    return quota && period ? MIN(cores, (quota + period - 1) / period) : cores;
}

/* Another process may have finished the point, or been killed in it. */
static bool run_unless_done(const sweep *s, point *p, GError **error)
{
    g_autofree char *folder = point_folder(s, p);
    const bool locked = folder_lock_point(s, p), begun = access(folder, F_OK) == 0;
    if (locked && begun)
        output_remove_abandoned(folder);
    return (begun && point_read_results(s, p)) || point_run(s, p, error);
}

G_GNUC_NORETURN static void work(const crew *c, const worker *w)
{
    signal(SIGINT, SIG_IGN); /* Ctrl-C is the sweep's to answer */
    signal(STOP_SIGNAL, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    prctl(PR_SET_PDEATHSIG, STOP_SIGNAL);
    if (getppid() != c->process)
        _exit(1);
    dup2(w->messages, STDERR_FILENO);
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    GError *error = NULL;
    const bool ran = run_unless_done(c->sweep, w->point, &error);
    if (error)
        fputs(error->message, stderr);
    _exit(!ran);
}

static bool start_worker(crew *c, point *p)
{
    worker w = {.point = p, .messages = memfd_create("messages", MFD_CLOEXEC)};
    w.process = w.messages < 0 ? -1 : fork();
    if (w.process == 0)
        work(c, &w);
    if (w.process > 0)
        g_array_append_val(c->workers, w);
    else if (w.messages >= 0)
        close(w.messages);
    return w.process > 0;
}

static char *failure_of(const worker *w, int status)
{
    char said[MAX_MESSAGE_BYTES] = {0};
    const bool spoke = pread(w->messages, said, sizeof said - 1, 0) > 0 && *g_strstrip(said);
    if (WIFSIGNALED(status))
        return g_strdup_printf("the simulation died of signal %d (%s)%s%s", WTERMSIG(status),
                               strsignal(WTERMSIG(status)), spoke ? ": " : "", said);
    return spoke ? g_strdup(said)
                 : g_strdup_printf("the simulation ended with status %d", WEXITSTATUS(status));
}

static void end_point(crew *c, point *p, char *error)
{
    p->error = error;
    c->progress.ended++;
    c->progress.failed += error != NULL;
}

static void collect_ended(crew *c, int wait_flags)
{
    for (guint i = c->workers->len; i-- > 0;) {
        const worker *w = &g_array_index(c->workers, worker, i);
        int status;
        if (waitpid(w->process, &status, wait_flags) <= 0)
            continue;
        end_point(c, w->point, status && !is_interrupted() ? failure_of(w, status) : NULL);
        close(w->messages);
        g_array_remove_index_fast(c->workers, i);
    }
}

/* A host that refuses another process may allow it once one has ended. */
static guint start_workers(crew *c, const GPtrArray *points, guint next, uint32_t jobs)
{
    for (; next < points->len && c->workers->len < jobs; next++) {
        if (start_worker(c, points->pdata[next]))
            continue;
        if (c->workers->len)
            break;
        end_point(c, points->pdata[next], g_strconcat("cannot start: ", g_strerror(errno), NULL));
    }
    return next;
}

static void stop_workers(crew *c)
{
    for (guint i = 0; i < c->workers->len; i++) {
        kill(g_array_index(c->workers, worker, i).process, STOP_SIGNAL);
        kill(g_array_index(c->workers, worker, i).process, SIGCONT);
    }
    collect_ended(c, 0);
}

void run_locally(const sweep *s, const GPtrArray *points, uint32_t jobs, bool with_progress)
{
    g_autoptr(GArray) workers = g_array_new(false, false, sizeof(worker));
    crew c = {s, getpid(), workers, sweep_progress_start(points->len)};
    sigset_t ending, before;
    sigemptyset(&ending);
    sigaddset(&ending, SIGCHLD);
    sigprocmask(SIG_BLOCK, &ending, &before);
    for (guint next = 0; c.progress.ended < points->len && !is_interrupted();) {
        next = start_workers(&c, points, next, jobs);
        if (with_progress)
            sweep_progress_show(&c.progress);
        sigtimedwait(&ending, NULL, &(struct timespec){.tv_nsec = 100000000});
        collect_ended(&c, WNOHANG);
    }
    stop_workers(&c);
    sigprocmask(SIG_SETMASK, &before, NULL);
    sweep_progress_end(&c.progress);
}
