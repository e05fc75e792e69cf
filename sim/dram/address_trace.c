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

static void put_run(const address_trace *t, const dram_run *run, bool is_write)
{
    const uint64_t clocks =
        (run->arrival - (t->probe.from << DRAM_TIME_BITS)) / t->dram->time.clock;
    for (uint32_t left = run->sectors; left; left &= left - 1) {
        const uint64_t address = ((uint64_t)run->address + __builtin_ctz(left)) * SECTOR_BYTES;
        if (t->format == FOR_DRAMSIM3)
            fprintf(t->file, "0x%" PRIX64 " %s %" PRIu64 "\n", address, is_write ? "WRITE" : "READ",
                    clocks);
        else if (t->format == FOR_RAMULATOR)
            fprintf(t->file, "0x%" PRIX64 " %s\n", address, is_write ? "W" : "R");
        else
            fprintf(t->file, "%s 0x%" PRIX64 "\n", is_write ? "ST" : "LD", address);
    }
}

/* The runs sent in this cycle are the last in their queue, and arrive in the next. */
static void put_arrivals(const address_trace *t, const dram_queue *queue, bool is_write, cycle now)
{
    uint32_t i = queue->count;
    while (i && dram_queue_at(queue, i - 1)->arrival >> DRAM_TIME_BITS > now)
        i--;
    for (; i < queue->count; i++)
        put_run(t, dram_queue_at(queue, i), is_write);
}

static void observe(void *context, gpu_clock *clock, cycle now)
{
    const address_trace *t = context;
    for (uint32_t i = 0; clock->last_stepped == now && i < t->dram->param.channels; i++) {
        put_arrivals(t, &t->dram->channels[i].queues[true], true, now);
        put_arrivals(t, &t->dram->channels[i].queues[false], false, now);
    }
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
