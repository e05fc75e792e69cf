#include "sim/cosim/benchmark.h"

#include "sim/cli/interrupt.h"
#include "sim/util/text.h"

enum { BATCH_CYCLES = 512 };

/* The C model is played again and again for this long. */
static const double least_seconds = 0.2;

struct benchmark {
    probe probe;
    const design *design;
    verilated_model *alone;
    const uint32_t *watched;
    uint32_t *batch;
    cycle cycles;   /* that `alone` has run */
    double seconds; /* that they took */
};

static void time_batch(benchmark *b)
{
    const uint32_t words = b->design->bench->input_words;
    uint32_t *inputs = verilated_model_inputs(b->alone);
    const double start = cpu_seconds();
    for (uint32_t i = 0; i < BATCH_CYCLES; i++) {
        memcpy(inputs, b->batch + i * words, words * sizeof *inputs);
        verilated_model_step(b->alone);
    }
    b->seconds += cpu_seconds() - start;
    b->cycles += BATCH_CYCLES;
}

/* A batch is timed when the next begins. */
static void observe(void *context, gpu_clock *clock, cycle now)
{
    (void)clock;
    benchmark *b = context;
    const uint32_t words = b->design->bench->input_words;
    if (now && now % BATCH_CYCLES == 0)
        time_batch(b);
    memcpy(b->batch + now % BATCH_CYCLES * words, b->watched, words * sizeof *b->batch);
}

benchmark *benchmark_new(const design *d, power_on how)
{
    benchmark *b = g_new(benchmark, 1);
    *b = (benchmark){.probe = {.observe = observe, .context = b},
                     .design = d,
                     .alone = design_start(d, (power_on){how.seed, true}),
                     .batch = g_new(uint32_t, BATCH_CYCLES * d->bench->input_words)};
    return b;
}

void benchmark_free(benchmark *b)
{
    verilated_model_close(b->alone);
    g_free(b->batch);
    g_free(b);
}

void benchmark_watch(benchmark *b, const board *c_board, const uint32_t *inputs)
{
    b->watched = inputs;
    clock_add_probe(c_board->clock, &b->probe);
}

static double time_c_model(const gpu_config *config, cosim_input source)
{
    double seconds = 0;
    uint32_t runs = 0;
    do {
        g_auto(c_model) c = c_model_new(config, source);
        g_autoptr(GError) stop = NULL;
        const double start = cpu_seconds();
        c_model_play(&c, "The C model alone", NEVER, &stop);
        seconds += cpu_seconds() - start;
        runs++;
    } while (seconds < least_seconds && !is_interrupted());
    return seconds / runs;
}

static void print_speed(FILE *out, const char *name, cycle cycles, double seconds)
{
    fprintf(out, "  %-22s %11.4f %15s\n", name, seconds,
            grouped((uint64_t)((double)cycles / seconds)).text);
}

void benchmark_print(const benchmark *b, cosim_input source, cycle cycles, double seconds,
                     FILE *out)
{
    if (!b->cycles) {
        fprintf(out, "\nA run of under %d cycles is too short for a benchmark.\n", BATCH_CYCLES);
        return;
    }
    const double rtl = b->seconds * (double)cycles / (double)b->cycles;
    const double both = seconds - b->seconds;
    const double c = time_c_model(b->design->config, source);
    const char *c_name = source.commands ? "whole C GPU alone" : "C rasterizer alone";
    if (is_interrupted())
        return;
    fprintf(out, "\n%-24s %11s %15s\n", "Benchmark", "CPU seconds", "cycles a second");
    print_speed(out, "Verilated RTL alone", cycles, rtl);
    print_speed(out, "lockstep", cycles, both);
    print_speed(out, c_name, cycles, c);
    fprintf(out,
            "Lockstep costs %.2f times the RTL alone. The %s is %.1f times as fast as the RTL.\n",
            both / rtl, c_name, rtl / c);
}
