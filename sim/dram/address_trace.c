#include "sim/dram/address_trace.h"

#include <inttypes.h>

#include "pipeline/inspect.h"
#include "pipeline/memory/memory.h"

const char *const ADDRESS_FORMAT_NAMES[] = {"dramsim3", "ramulator", "ramulator2", NULL};

struct address_trace {
    probe probe;
    gpu_clock *clock;
    const dram *dram;
    FILE *file;
    address_format format;
};

static void put_run(const address_trace *t, const dram_run *run)
{
    const bool is_write = run->is_write;
    const uint64_t clocks =
        (t->dram->logged_arrival - (t->probe.from << DRAM_TIME_BITS)) / t->dram->time.clock;
    for (uint32_t left = run->sectors; left; left &= left - 1) {
        const uint64_t address =
            ((uint64_t)(run->address & -MAX_SPAN_SECTORS) + __builtin_ctz(left)) * SECTOR_BYTES;
        if (t->format == FOR_DRAMSIM3)
            fprintf(t->file, "0x%" PRIX64 " %s %" PRIu64 "\n", address, is_write ? "WRITE" : "READ",
                    clocks);
        else if (t->format == FOR_RAMULATOR)
            fprintf(t->file, "0x%" PRIX64 " %s\n", address, is_write ? "W" : "R");
        else
            fprintf(t->file, "%s 0x%" PRIX64 "\n", is_write ? "ST" : "LD", address);
    }
}

/* The runs sent in this cycle arrive in the next. */
static void observe(void *context, gpu_clock *clock, cycle now)
{
    (void)clock;
    const address_trace *t = context;
    const dram *d = t->dram;
    for (uint32_t i = 0; d->logged_arrival >> DRAM_TIME_BITS == now + 1 && i < d->logged; i++)
        put_run(t, &d->log[i]);
}

address_trace *address_trace_new(gpu *g, FILE *file, address_format format, uint64_t from,
                                 uint64_t until)
{
    address_trace *t = g_new(address_trace, 1);
    *t = (address_trace){
        {.observe = observe, .context = t}, gpu_get_clock(g), gpu_dram(g), file, format};
    clock_add_probe_between(t->clock, &t->probe, from, until);
    return t;
}

void address_trace_free(address_trace *t)
{
    clock_remove_probe(t->clock, &t->probe);
    g_free(t);
}
