/* A damaged file can make assimp crash, loop or ask for all the memory there is. Where we do not
 * check a format ourselves, a child process takes that risk first. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/model/import/importer.h"

enum { BASE_SECONDS = 10, BASE_MEGABYTES = 1024, MEMORY_PER_FILE_BYTE = 100 };

static rlim_t address_space_in_use(void)
{
    g_autofree char *pages = NULL;
    if (!g_file_get_contents("/proc/self/statm", &pages, NULL, NULL))
        return 0;
    return g_ascii_strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
}

/* A lower limit that is already in force stays. */
static void lower_limit(int resource, rlim_t limit)
{
    struct rlimit limits;
    if (getrlimit(resource, &limits) == 0 && limit < limits.rlim_cur) {
        limits.rlim_cur = limit;
        setrlimit(resource, &limits);
    }
}

/* Writes any error message to `report`, in one piece that the pipe is sure to hold. */
static G_NORETURN void run_child(importer *im, size_t file_bytes, bool (*read_file)(importer *),
                                 int report)
{
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, BASE_SECONDS + (file_bytes >> 20));
    lower_limit(RLIMIT_AS, address_space_in_use() + ((rlim_t)BASE_MEGABYTES << 20) +
                               (rlim_t)file_bytes * MEMORY_PER_FILE_BYTE);
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    GError *error = NULL;
    im->error = &error;
    if (read_file(im))
        _exit(EXIT_SUCCESS);
    dprintf(report, "%.*s", PIPE_BUF - 1, error->message);
    _exit(EXIT_FAILURE);
}

bool import_trial(importer *im, size_t file_bytes, bool (*read_file)(importer *))
{
    int ends[2];
    if (pipe(ends) != 0)
        return input_error(im->error, im->path, 0, "cannot open a pipe: %s", g_strerror(errno));
    const pid_t child = fork();
    const int fork_error = errno;
    if (child == 0)
        run_child(im, file_bytes, read_file, ends[1]);
    close(ends[1]);
    int status = 0;
    if (child > 0)
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    char message[PIPE_BUF];
    const ssize_t length = read(ends[0], message, sizeof message);
    close(ends[0]);

    if (child < 0)
        return input_error(im->error, im->path, 0, "cannot start a process: %s",
                           g_strerror(fork_error));
    if (length > 0)
        return input_error(im->error, NULL, 0, "%.*s", (int)length, message);
    const bool too_slow = WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU;
    return status == 0 ||
           input_error(im->error, im->path, 0, "assimp %s on this file, which may be damaged",
                       too_slow ? "ran out of time" : "crashed");
}
