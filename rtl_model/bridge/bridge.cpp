/* The Verilated module `bench` behind a C interface. Only a model's own build compiles this. */
#include "bridge.h"
#include "hooks.h"

#include <climits>
#include <cstdarg>
#include <cstdio>
#include <random>
#include <string>

#include "Vbench.h"
#include "verilated.h"
#if VM_COVERAGE
#include "verilated_cov.h"
#endif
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

/* A bench may delay the reset by a cycle. */
constexpr int reset_cycles = 2;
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

void set_clock(bridge_model *m, bool level)
{
    m->bench->clk_i = level;
    m->bench->eval();
    if (m->context.gotFinish())
        throw halt{};
}

void clock_edge(bridge_model *m)
{
    set_clock(m, false);
    set_clock(m, true);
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
    m->bench.reset(new Vbench{&m->context, ""});
    return m;
}

void destroy(bridge_model *m)
{
    select(m);
    delete m;
    running = nullptr;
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

const char *finish(bridge_model *m)
{
    return guarded(m, [m] { m->bench->final(); });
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
        if (!m->vcd.isOpen()) {
            m->output.tracer = *tracer;
            m->bench->trace(&m->vcd, INT_MAX);
            m->vcd.set_time_resolution(std::to_string(1000 / tracer->ticks_per_cycle) + "ps");
            m->vcd.open("");
        }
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

extern "C" __attribute__((visibility("default"))) const bridge_table BRIDGE_TABLE = {
    create, destroy, inputs, outputs, reset, step, finish, write_coverage, dump};
