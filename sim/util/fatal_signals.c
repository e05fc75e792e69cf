#include "sim/util/fatal_signals.h"

#include <glib.h>
#include <signal.h>

static void (*volatile tidiers[4])(void);

void tidy_before_dying(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tidiers) && tidiers[i]; i++)
        tidiers[i]();
}

static void die_tidily(int signal_number)
{
    tidy_before_dying();
    raise(signal_number);
}

static void catch_fatal_signals(void)
{
    /* GLib raises SIGTRAP for a fatal error. */
    static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE, SIGALRM,
                                SIGXCPU, SIGUSR1, SIGUSR2, SIGABRT, SIGTRAP};
    const struct sigaction tidy = {.sa_handler = die_tidily, .sa_flags = SA_RESETHAND};
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++) {
        struct sigaction before;
        sigaction(fatal[i], NULL, &before);
        if (before.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(fatal[i], &tidy, NULL);
    }
}

void tidy_on_fatal_signals(void (*tidy)(void))
{
    if (!tidiers[0])
        catch_fatal_signals();
    size_t place = 0;
    while (tidiers[place] && tidiers[place] != tidy)
        place++;
    g_assert(place + 1 < G_N_ELEMENTS(tidiers));
    tidiers[place] = tidy;
}
