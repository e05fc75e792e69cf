#include "sim/cli/interrupt.h"

#include <glib.h>
#include <signal.h>

static const int requests[] = {SIGINT, SIGTERM, SIGHUP};
static struct sigaction earlier_actions[NSIG];
static volatile sig_atomic_t caught;

/* `timeout` signals its child twice, directly and through their process group. */
static void note_request(int signal_number)
{
    static int64_t first_time;
    const int64_t now = g_get_monotonic_time();
    if (!caught) {
        caught = signal_number;
        first_time = now;
        signal(SIGPIPE, SIG_IGN); /* the rest of a shell's pipeline has died of the same Ctrl-C */
    } else if (now - first_time > G_USEC_PER_SEC) {
        sigaction(signal_number, &earlier_actions[signal_number], NULL);
        raise(signal_number);
    }
}

void catch_interrupts(void)
{
    const struct sigaction note = {.sa_handler = note_request, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < G_N_ELEMENTS(requests); i++) {
        sigaction(requests[i], NULL, &earlier_actions[requests[i]]);
        if (earlier_actions[requests[i]].sa_handler != SIG_IGN)
            sigaction(requests[i], &note, NULL);
    }
}

bool is_interrupted(void)
{
    return caught;
}

void die_if_interrupted(void)
{
    if (!caught)
        return;
    signal(caught, SIG_DFL);
    raise(caught);
}
