#include "rtl_model/verilated_model.h"

#include "rtl_model/model_library.h"

struct verilated_model {
    const bridge_table *bridge;
    bridge_model *model;
    uint32_t *inputs;
    const uint32_t *outputs;
    char *failure;
};

static const char *call(verilated_model *m, const char *(*function)(bridge_model *))
{
    const char *failure = m->failure ? NULL : watchdog_call(function, m->model);
    if (failure)
        m->failure = g_strchomp(g_strdup(failure));
    return m->failure;
}

verilated_model *verilated_model_start(const char *library, power_on how, GError **error)
{
    const bridge_table *bridge = model_library_table(library, error);
    if (!bridge)
        return NULL;
    watchdog_start();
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
    watchdog_stop();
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
