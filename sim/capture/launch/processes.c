#include "sim/capture/launch/processes.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/capture/wire/caps.h"

enum { PATIENCE_US = G_USEC_PER_SEC / 2, NAP_MS = 20 };

/* Ours comes first, so that the user's own value has the last word. */
static char **prepend(char **environment, const char *name, const char *ours, const char *separator)
{
    const char *theirs = g_environ_getenv(environment, name);
    g_autofree char *both = g_strconcat(ours, theirs && *theirs ? separator : NULL, theirs, NULL);
    return g_environ_setenv(environment, name, both, true);
}

/* The preloaded library supplies GALLIUM_DRIVER. */
static char **mesa_environment(const socket_folder *f)
{
    char **e = g_environ_unsetenv(g_get_environ(), "GALLIUM_DRIVER");
    e = g_environ_unsetenv(e, "MESA_LOADER_DRIVER_OVERRIDE");
    e = g_environ_setenv(e, "LIBGL_ALWAYS_SOFTWARE", "1", true);
    e = g_environ_setenv(e, "__GLX_VENDOR_LIBRARY_NAME", "mesa", true);
    e = g_environ_setenv(e, "VTEST_SOCKET_NAME", f->socket, true);
    e = prepend(e, "MESA_EXTENSION_OVERRIDE", hidden_extensions, " ");
    e = prepend(e, "ASAN_OPTIONS", "verify_asan_link_order=0", ":");
    return prepend(e, "LD_PRELOAD", f->preload, ":");
}

static bool holds(const GArray *pids, GPid pid)
{
    for (guint i = 0; pids && i < pids->len; i++)
        if (g_array_index(pids, GPid, i) == pid)
            return true;
    return false;
}

/* 0 for what is no living process. */
static GPid parent_of(const char *pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%s/stat", pid);
    g_autofree char *stat = NULL;
    if (!g_ascii_isdigit(*pid) || !g_file_get_contents(path, &stat, NULL, NULL))
        return 0;
    const char *after_name = strrchr(stat, ')'); /* ") STATE PARENT" */
    return after_name && strlen(after_name) > 4 ? (GPid)strtol(after_name + 4, NULL, 10) : 0;
}

static GArray *descendants(const processes *p)
{
    GArray *found = g_array_new(false, false, sizeof(GPid));
    g_autoptr(GDir) all = g_dir_open("/proc", 0, NULL);
    for (bool grew = all; grew; g_dir_rewind(all)) {
        grew = false;
        for (const char *name; (name = g_dir_read_name(all));) {
            const GPid pid = (GPid)strtol(name, NULL, 10), parent = parent_of(name);
            if ((parent == getpid() || holds(found, parent)) && !holds(found, pid) &&
                !holds(p->strangers, pid))
                grew = g_array_append_val(found, pid);
        }
    }
    return found;
}

static int spawn(GPid *pid, char *const *argv, char *const *environment, const sigset_t *mask)
{
    sigset_t ignored_by_us;
    sigemptyset(&ignored_by_us);
    sigaddset(&ignored_by_us, SIGXFSZ);
    sigaddset(&ignored_by_us, SIGPIPE);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setsigdefault(&attributes, &ignored_by_us);
    const int failure = posix_spawnp(pid, argv[0], NULL, &attributes, argv, environment);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

bool processes_start(processes *p, char *const *argv, const socket_folder *f, GError **error)
{
    sigset_t child_ended, before;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, exit statuses are lost */
    sigprocmask(SIG_BLOCK, &child_ended, &before);
    *p = (processes){.wakeup = signalfd(-1, &child_ended, SFD_CLOEXEC | SFD_NONBLOCK)};
    if (waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0)
        p->strangers = descendants(p);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    g_auto(GStrv) environment = mesa_environment(f);
    const int failure = p->wakeup < 0 ? errno : spawn(&p->program, argv, environment, &before);
    if (failure)
        p->program = 0;
    return !failure || input_error(error, argv[0], 0, "cannot run it: %s", g_strerror(failure));
}

/* As waitpid. */
static GPid collect(processes *p, GPid which)
{
    int status;
    const GPid ended = waitpid(which, &status, WNOHANG);
    if (ended > 0 && ended == p->program) {
        p->program = 0;
        p->wait_status = status;
    }
    return ended;
}

/* Strangers are left for whoever started them to collect. */
bool processes_remain(processes *p)
{
    struct signalfd_siginfo notice;
    while (read(p->wakeup, &notice, sizeof notice) > 0)
        continue;
    if (!p->strangers) {
        GPid ended;
        while ((ended = collect(p, -1)) > 0)
            continue;
        return ended == 0;
    }
    g_autoptr(GArray) all = descendants(p);
    bool remain = false;
    for (guint i = 0; i < all->len; i++)
        remain |= collect(p, g_array_index(all, GPid, i)) <= 0;
    return remain;
}

static void signal_all(processes *p, int signal_number)
{
    if (!processes_remain(p))
        return;
    g_autoptr(GArray) left = descendants(p);
    for (guint i = 0; i < left->len; i++)
        kill(g_array_index(left, GPid, i), signal_number);
    const int64_t deadline = g_get_monotonic_time() + PATIENCE_US;
    while (processes_remain(p) && g_get_monotonic_time() < deadline)
        poll(&(struct pollfd){.fd = p->wakeup, .events = POLLIN}, 1, NAP_MS);
}

/* A program that handles SIGTERM in its main loop never gets there, as it waits for our reply. */
void processes_end(processes *p)
{
    signal_all(p, SIGTERM);
    signal_all(p, SIGKILL);
}

void processes_clear(processes *p)
{
    if (p->wakeup >= 0)
        close(p->wakeup);
    g_clear_pointer(&p->strangers, g_array_unref);
}
