/* What both bridges share: an instance of Vbench, whose failures and output reach the program as
 * text. A library includes it once, after naming the outermost scope INSTANCE_NAME. */
#pragma once

#include "bridge.h"
#include "hooks.h"

#include <climits>
#include <cstdarg>
#include <cstdio>
#include <random>
#include <string>

#include "Vbench.h"
#include "verilated.h"
#if VM_TRACE
#include "verilated_vcd_c.h"

struct vcd_output : VerilatedVcdFile {
    bridge_tracer tracer{};

    bool open(const std::string &) override
    {
        return true;
    }
    void close() override
    {
    }
    ssize_t write(const char *text, ssize_t length) override
    {
        tracer.write(tracer.context, text, static_cast<size_t>(length));
        return length;
    }
};
#endif

struct bridge_model {
    VerilatedContext context;
    std::unique_ptr<Vbench> bench;
    std::string printed; /* by the RTL and the runtime, in this call */
    bool quiet = false;
    bool stepped = false;
#if VM_TRACE
    vcd_output output;
    VerilatedVcdC vcd{&output};
#endif
};

namespace
{

constexpr size_t most_printed_bytes = 1 << 16;
enum { power_on_zeros, power_on_ones, power_on_random };

struct halt {
};

bridge_model *running;

void tell(const char *file, int line, const char *what)
{
    if (file && *file)
        bridge_printf("%s:%d: ", file, line);
    bridge_printf("%s\n", what);
}

void select(bridge_model *m)
{
    running = m;
    Verilated::threadContextp(&m->context);
}

/* Runs `action`. What it prints is the reason if it fails, and otherwise the RTL's own output. */
template <typename Action> const char *guarded(bridge_model *m, Action action)
{
    if (running != m)
        select(m);
    try {
        action();
    } catch (const halt &) {
        return m->printed.c_str();
    } catch (const std::exception &problem) {
        tell(nullptr, 0, problem.what());
        return m->printed.c_str();
    }
    if (!m->printed.empty() && !m->quiet)
        fputs(m->printed.c_str(), stdout);
    m->printed.clear();
    return nullptr;
}

void evaluate(bridge_model *m)
{
    m->bench->eval();
    if (m->context.gotFinish())
        throw halt{};
}

bridge_model *create(uint64_t seed, bool quiet)
{
    auto *m = new bridge_model;
    select(m);
    m->quiet = quiet;
    m->context.threads(1);
    m->context.traceEverOn(VM_TRACE);
    m->context.randReset(seed < power_on_random ? static_cast<int>(seed) : power_on_random);
    /* Small seeds would give Verilator's first bits much alike, and 0 asks for any seed. */
    m->context.randSeed(static_cast<int>(std::mt19937_64{seed}() % INT_MAX) + 1);
    m->bench.reset(new Vbench{&m->context, INSTANCE_NAME});
    return m;
}

void destroy(bridge_model *m)
{
    select(m);
    delete m;
    running = nullptr;
}

const char *finish(bridge_model *m)
{
    return guarded(m, [m] { m->bench->final(); });
}

#if VM_TRACE
void open_trace(bridge_model *m, const bridge_tracer *tracer)
{
    if (m->vcd.isOpen())
        return;
    m->output.tracer = *tracer;
    m->bench->trace(&m->vcd, INT_MAX);
    m->vcd.set_time_resolution(std::to_string(1000 / tracer->ticks_per_cycle) + "ps");
    m->vcd.open("");
}
#endif

} // namespace

int bridge_printf(const char *format, ...)
{
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (!running)
        return length;
    if (running->printed.size() > most_printed_bytes)
        running->printed.erase(0, most_printed_bytes / 2);
    running->printed += text;
    return length;
}

void vl_finish(const char *file, int line, const char *)
{
    tell(file, line, "Verilog $finish");
    Verilated::threadContextp()->gotFinish(true);
}

void vl_stop(const char *file, int line, const char *scope)
{
    vl_fatal(file, line, scope, "Verilog $stop");
}

void vl_fatal(const char *file, int line, const char *, const char *message)
{
    tell(file, line, message);
    throw halt{};
}
