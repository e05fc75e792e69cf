#include "rtl_model/model_library.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <sys/time.h>

/* Of CPU time, so that a busy or suspended host is no failure. A cycle takes microseconds. */
#define LONGEST_CALL_SECONDS 1
enum { TICKS_PER_SECOND = 4 };

const char watchdog_complaint[] = "an evaluation has not returned after " G_STRINGIFY(
    LONGEST_CALL_SECONDS) " s of CPU time: a loop in the RTL never ends";

volatile sig_atomic_t watchdog_ticks;
static volatile sig_atomic_t in_call;
static sigjmp_buf escape;
static unsigned starts;

const void *model_library_table(const char *library, GError **error)
{
    /* It stays loaded: Verilator's runtime leaves destructors for the end of the thread. */
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    const void *table = handle ? dlsym(handle, G_STRINGIFY(BRIDGE_TABLE)) : NULL;
    if (!table)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot load the model: %s",
                    dlerror());
    return table;
}

static void on_tick(int signal_number)
{
    (void)signal_number;
    if (in_call && ++watchdog_ticks > LONGEST_CALL_SECONDS * TICKS_PER_SECOND)
        siglongjmp(escape, 1);
}

static void set_timer(bool on)
{
    const struct sigaction tick = {.sa_handler = on_tick, .sa_flags = SA_RESTART | SA_NODEFER};
    const struct timeval period = {.tv_usec = on ? G_USEC_PER_SEC / TICKS_PER_SECOND : 0};
    sigaction(SIGVTALRM, &tick, NULL);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
}

void watchdog_start(void)
{
    if (!starts++)
        set_timer(true);
}

void watchdog_stop(void)
{
    if (!--starts)
        set_timer(false);
}

const char *watchdog_run(const char *(*function)(void *), void *context)
{
    if (sigsetjmp(escape, false)) {
        in_call = false;
        return watchdog_complaint;
    }
    watchdog_feed();
    in_call = true;
    const char *failure = function(context);
    in_call = false;
    return failure;
}

typedef struct {
    const char *(*function)(bridge_model *);
    bridge_model *model;
} model_call;

static const char *make_call(void *context)
{
    const model_call *call = context;
    return call->function(call->model);
}

const char *watchdog_call(const char *(*function)(bridge_model *), bridge_model *m)
{
    return watchdog_run(make_call, &(model_call){function, m});
}
