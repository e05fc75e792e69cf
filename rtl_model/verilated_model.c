#include "rtl_model/verilated_model.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

/* Of CPU time, so that a busy or suspended host is no failure. A cycle takes microseconds. */
#define LONGEST_CALL_SECONDS 1
enum { TICKS_PER_SECOND = 4 };

struct verilated_model {
    const bridge_table *bridge;
    bridge_model *model;
    uint32_t *inputs;
    const uint32_t *outputs;
    char *failure;
};

/* The watchdog, which jumps out of a call that never returns. */
static sigjmp_buf escape;
static volatile sig_atomic_t in_call, ticks_in_call;
static unsigned open_models;

static void on_tick(int signal_number)
{
    (void)signal_number;
    if (in_call && ++ticks_in_call > LONGEST_CALL_SECONDS * TICKS_PER_SECOND)
        siglongjmp(escape, 1);
}

static void set_watchdog(bool on)
{
    const struct sigaction tick = {.sa_handler = on_tick, .sa_flags = SA_RESTART | SA_NODEFER};
    const struct timeval period = {.tv_usec = on ? G_USEC_PER_SEC / TICKS_PER_SECOND : 0};
    sigaction(SIGVTALRM, &tick, NULL);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
}

static const char *call(verilated_model *m, const char *(*function)(bridge_model *))
{
    if (m->failure)
        return m->failure;
    if (sigsetjmp(escape, false)) {
        in_call = false;
        m->failure = g_strdup("an evaluation has not returned after " G_STRINGIFY(
            LONGEST_CALL_SECONDS) " s of CPU time: a loop in the RTL never ends");
        return m->failure;
    }
    ticks_in_call = 0;
    in_call = true;
    const char *failure = function(m->model);
    in_call = false;
    if (failure)
        m->failure = g_strchomp(g_strdup(failure));
    return m->failure;
}

verilated_model *verilated_model_start(const char *library, power_on how, GError **error)
{
    /* It stays loaded: Verilator's runtime leaves destructors for the end of the thread. */
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    const bridge_table *bridge = handle ? dlsym(handle, G_STRINGIFY(BRIDGE_TABLE)) : NULL;
    if (!bridge) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot load the model: %s",
                    dlerror());
        return NULL;
    }
    if (!open_models++)
        set_watchdog(true);
    verilated_model *m = g_new0(verilated_model, 1);
    m->bridge = bridge;
    m->model = bridge->create(how.seed, how.quiet);
    m->inputs = bridge->inputs(m->model);
    m->outputs = bridge->outputs(m->model);
    call(m, bridge->reset);
    return m;
}

void verilated_model_close(verilated_model *m)
{
    if (!m)
        return;
    m->bridge->destroy(m->model);
    if (!--open_models)
        set_watchdog(false);
    g_free(m->failure);
    g_free(m);
}

uint32_t *verilated_model_inputs(verilated_model *m)
{
    return m->inputs;
}

const uint32_t *verilated_model_outputs(const verilated_model *m)
{
    return m->outputs;
}

const char *verilated_model_step(verilated_model *m)
{
    return call(m, m->bridge->step);
}

const char *verilated_model_finish(verilated_model *m)
{
    return call(m, m->bridge->finish);
}

const char *verilated_model_write_coverage(verilated_model *m, const char *path)
{
    return m->bridge->write_coverage(m->model, path);
}

bool verilated_model_dump(verilated_model *m, const bridge_tracer *tracer)
{
    if (!m->failure)
        m->failure = g_strdup(m->bridge->dump(m->model, tracer));
    return !m->failure;
}
