#include "sim/sweep/progress.h"

#include <math.h>
#include <unistd.h>

#include "sim/cli/terminal.h"
#include "sim/util/text.h"

enum { TERMINAL_INTERVAL_US = 200000, FIRST_LOG_US = 1000000, LONGEST_LOG_INTERVAL_US = 60000000 };

sweep_progress sweep_progress_start(uint32_t total)
{
    const int64_t now = g_get_monotonic_time();
    const bool on_terminal = isatty(STDERR_FILENO);
    return (sweep_progress){.total = total,
                            .start = now,
                            .due = now + (on_terminal ? TERMINAL_INTERVAL_US : FIRST_LOG_US),
                            .on_terminal = on_terminal};
}

static void append_time_left(GString *line, double seconds)
{
    const long whole = lround(ceil(seconds));
    if (whole < 120)
        g_string_append_printf(line, ", about %ld s left", whole);
    else if (whole < 7200)
        g_string_append_printf(line, ", about %ld min left", (whole + 30) / 60);
    else
        g_string_append_printf(line, ", about %.1f h left", seconds / 3600);
}

void sweep_progress_show(sweep_progress *p)
{
    const int64_t now = g_get_monotonic_time(), spent = now - p->start;
    if (now < p->due)
        return;
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s of %s points", grouped(p->ended).text, grouped(p->total).text);
    if (p->failed)
        g_string_append_printf(line, ", %s failed", grouped(p->failed).text);
    if (p->ended)
        append_time_left(line, spent / 1e6 * (p->total - p->ended) / p->ended);
    p->due = now + (p->on_terminal ? TERMINAL_INTERVAL_US : MIN(spent, LONGEST_LOG_INTERVAL_US));
    p->shown = p->on_terminal;
    if (p->on_terminal)
        fprintf(stderr, ERASE_LINE "%s", line->str);
    else
        puts(line->str);
    fflush(stdout);
}

void sweep_progress_end(sweep_progress *p)
{
    if (p->shown)
        fputs(ERASE_LINE, stderr);
}
