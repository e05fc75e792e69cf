/* A user's Verilated design behind a C interface. Only its own build compiles this. */
#define INSTANCE_NAME DESIGN_SCOPE
#include "instance.h"

namespace
{

void find_ports(bridge_model *m, void **addresses)
{
#define PORT(name) *addresses++ = &m->bench->name;
#include "ports.inc"
}

void check_assertions(bridge_model *m, bool on)
{
    m->context.assertOn(on);
}

const char *settle(bridge_model *m, uint64_t time)
{
    return guarded(m, [m, time] {
        m->context.time(time);
        evaluate(m);
    });
}

const char *dump(bridge_model *m, const bridge_tracer *tracer, uint64_t tick)
{
    return guarded(m, [&] {
        open_trace(m, tracer);
        m->vcd.dump(tick);
        m->vcd.flush();
    });
}

} // namespace

extern "C" __attribute__((visibility("default"))) const port_bridge_table BRIDGE_TABLE = {
    create, destroy, find_ports, check_assertions, settle, finish, dump};
