#include "sim/wave/fst.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PIPE_BYTES = 1 << 20 };

/* From GTKWave's fstapi.c: each block is a type byte and a length that counts itself. The header
 * comes first and is filled in last; the names come last. */
enum { HEADER_END_TIME = 17, BLOCK_GEOMETRY = 3, BLOCK_NAMES_GZIP = 4, BLOCK_NAMES_LZ4_TWICE = 7 };

static void set_up_child(void *unused)
{
    (void)unused;
    setpgid(0, 0); /* out of Ctrl-C's reach, to finish the file */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGXFSZ, SIG_DFL);
}

bool fst_converter_start(fst_converter *c, const char *path, const char *name, GError **error)
{
    g_autofree char *program = g_find_program_in_path("vcd2fst");
    if (!program)
        return input_error(error, name, 0,
                           "FST needs the program vcd2fst, which is not on the PATH; install "
                           "GTKWave (apt-get install gtkwave), or write a .vcd file");
    const char *arguments[] = {program, "-v", "-", "-f", path, NULL};
    if (!g_spawn_async_with_pipes(NULL, (char **)arguments, NULL,
                                  G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL,
                                  set_up_child, NULL, &c->process, &c->input, NULL, NULL, error))
        return false;
    fcntl(c->input, F_SETFD, FD_CLOEXEC); /* or a captured program would hold the pipe open */
    fcntl(c->input, F_SETPIPE_SZ, PIPE_BYTES);
    return true;
}

static uint64_t number_at(int file, off_t offset)
{
    uint64_t number = 0;
    return pread(file, &number, sizeof number, offset) == sizeof number ? GUINT64_FROM_BE(number)
                                                                        : 0;
}

static bool is_whole(int file, uint64_t end)
{
    const uint64_t size = (uint64_t)lseek(file, 0, SEEK_END);
    uint64_t offset = 0;
    uint64_t last_types[2] = {0};
    while (offset < size) {
        const uint64_t length = number_at(file, (off_t)offset + 1);
        if (length < sizeof length || length >= size - offset)
            return false;
        last_types[0] = last_types[1];
        last_types[1] = number_at(file, (off_t)offset) >> 56;
        offset += 1 + length;
    }
    return last_types[0] == BLOCK_GEOMETRY && last_types[1] >= BLOCK_NAMES_GZIP &&
           last_types[1] <= BLOCK_NAMES_LZ4_TWICE && number_at(file, HEADER_END_TIME) == end;
}

bool fst_converter_finish(fst_converter *c, const char *path, const char *name, uint64_t end,
                          GError **error)
{
    int status = 0;
    waitpid(c->process, &status, 0);
    c->process = 0;
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const bool whole = file >= 0 && status == 0 && is_whole(file, end);
    if (file >= 0)
        close(file);
    return whole ||
           input_error(error, name, 0,
                       "cannot write: vcd2fst did not finish the file (%s); is there no "
                       "space left on this disk, or in /tmp?",
                       WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it is cut short");
}

void fst_converter_abandon(fst_converter *c)
{
    if (!c->process)
        return;
    kill(c->process, SIGKILL);
    waitpid(c->process, NULL, 0);
    c->process = 0;
}
