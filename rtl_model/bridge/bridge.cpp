/* The Verilated module `bench` behind a C interface. Only a model's own build compiles this. */
#define INSTANCE_NAME ""
#include "instance.h"

#if VM_COVERAGE
#include "verilated_cov.h"
#endif

namespace
{

/* A bench may delay the reset by a cycle. */
constexpr int reset_cycles = 2;

void set_clock(bridge_model *m, bool level)
{
    m->bench->clk_i = level;
    evaluate(m);
}

void clock_edge(bridge_model *m)
{
    set_clock(m, false);
    set_clock(m, true);
}

uint32_t *inputs(bridge_model *m)
{
    return m->bench->in_i.data();
}

const uint32_t *outputs(bridge_model *m)
{
    return m->bench->out_o.data();
}

/* Assertions are off meanwhile, since registers start with any value. */
const char *reset(bridge_model *m)
{
    return guarded(m, [m] {
        memset(inputs(m), 0, sizeof m->bench->in_i);
        m->bench->rst_ni = false;
        m->context.assertOn(false);
        for (int i = 0; i < reset_cycles; i++)
            clock_edge(m);
        m->context.assertOn(true);
        m->bench->rst_ni = true;
    });
}

/* $time is the number of the cycle that the edge ends. */
const char *step(bridge_model *m)
{
    return guarded(m, [m] {
        clock_edge(m);
        m->context.timeInc(m->stepped);
        m->stepped = true;
    });
}

const char *write_coverage(bridge_model *m, [[maybe_unused]] const char *path)
{
    return guarded(m, [&] {
#if VM_COVERAGE
        m->context.coveragep()->write(path);
#else
        vl_fatal(nullptr, 0, nullptr, "the model was built without coverage");
#endif
    });
}

/* The cycle that the last step began, with its falling edge. */
const char *dump(bridge_model *m, [[maybe_unused]] const bridge_tracer *tracer)
{
    return guarded(m, [&] {
#if VM_TRACE
        open_trace(m, tracer);
        const uint64_t start = m->context.time() * tracer->ticks_per_cycle;
        m->vcd.dump(start);
        set_clock(m, false);
        m->vcd.dump(start + tracer->ticks_per_cycle / 2);
        m->vcd.flush();
#else
        vl_fatal(nullptr, 0, nullptr, "the model was built without tracing");
#endif
    });
}

} // namespace

extern "C" __attribute__((visibility("default"))) const bridge_table BRIDGE_TABLE = {
    create, destroy, inputs, outputs, reset, step, finish, write_coverage, dump};
