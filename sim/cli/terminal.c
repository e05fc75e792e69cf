#include "sim/cli/terminal.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { FIRST_PROGRESS_US = 500000, NEXT_PROGRESS_US = 200000 };

bool flush_stdout(GError **error)
{
    return (fcntl(STDOUT_FILENO, F_GETFD) >= 0 && fflush(stdout) == 0 && !ferror(stdout)) ||
           write_error(error, "standard output");
}

progress_line progress_start(const char *label)
{
    return (progress_line){.label = label,
                           .enabled = isatty(STDERR_FILENO),
                           .due = g_get_monotonic_time() + FIRST_PROGRESS_US};
}

void progress_update(progress_line *line, uint32_t frame, uint32_t frames, uint64_t cycle)
{
    const int64_t now = g_get_monotonic_time();
    if (!line->enabled || now < line->due)
        return;
    line->shown = true;
    line->due = now + NEXT_PROGRESS_US;
    fprintf(stderr, ERASE_LINE "%s", line->label);
    if (frames)
        fprintf(stderr, " %u of %u", frame + 1, frames);
    fprintf(stderr, ", %.1f million cycles", cycle / 1e6);
}

void progress_erase(progress_line *line)
{
    if (line->shown)
        fputs(ERASE_LINE, stderr);
    line->shown = false;
}
