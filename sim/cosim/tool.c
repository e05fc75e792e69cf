#include "sim/cosim/tool.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "sim/cli/interrupt.h"

enum { POLL_MILLISECONDS = 100 };

/* Those with which the caller's surroundings would change a build. */
static const char *const dropped_variables[] = {
    "MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEFILES", "CXXFLAGS", "CPPFLAGS", "LDLIBS", "OPT",
};

bool tool_check_installed(const char *program, GError **error)
{
    g_autofree char *path = g_find_program_in_path(program);
    return path || input_error(error, NULL, 0,
                               "cosim needs the program %s, which is not on the PATH; install it "
                               "(apt-get install verilator make g++)",
                               program);
}

static void set_up_child(void *unused)
{
    (void)unused;
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static void read_until_closed(int input, GPid process, GString *output)
{
    for (;;) {
        if (is_interrupted())
            kill(-process, SIGTERM);
        if (poll(&(struct pollfd){.fd = input, .events = POLLIN}, 1, POLL_MILLISECONDS) <= 0)
            continue;
        char text[4096];
        const ssize_t length = read(input, text, sizeof text);
        if (length <= 0)
            return;
        g_string_append_len(output, text, length);
    }
}

static bool spawn(const char *const *arguments, const char *folder, int output, GPid *process,
                  GError **error)
{
    g_auto(GStrv) environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(dropped_variables); i++)
        environment = g_environ_unsetenv(environment, dropped_variables[i]);
    return g_spawn_async_with_fds(folder, (char **)arguments, environment,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, set_up_child,
                                  NULL, process, -1, output, output, error);
}

bool tool_run(const char *const *arguments, const char *folder, GString *output)
{
    g_autoptr(GError) error = NULL;
    int ends[2], status = 0;
    GPid process;
    if (g_unix_open_pipe(ends, FD_CLOEXEC, &error)) {
        const bool started = spawn(arguments, folder, ends[1], &process, &error);
        close(ends[1]);
        if (started) {
            read_until_closed(ends[0], process, output);
            waitpid(process, &status, 0);
        }
        close(ends[0]);
    }
    if (error)
        g_string_append(output, error->message);
    else if (WIFSIGNALED(status))
        g_string_append_printf(output, "%s: %s", arguments[0], g_strsignal(WTERMSIG(status)));
    return !error && status == 0;
}
