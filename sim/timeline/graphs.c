#include "sim/timeline/graphs.h"

#include "pipeline/activity.h"
#include "sim/report/ports.h"
#include "sim/report/run_record.h"

/* Reading every link in every cycle would take longer than the simulation. So they are read at the
 * end of each bucket, and inside the wide ones. */
enum { LEAST_SAMPLE_GAP = 1024, MOST_SAMPLES_IN_BUCKET = 16 };

/* A stage has columns for busy and stalled, a client for read and written, and a core for each kind
 * of warp. The sum of the clients comes before them. */
enum { PAIR = 2 };

void graphs_init(graphs *g, const gpu_clock *clock, const dram *memory, const warp_log *warps,
                 cycle from)
{
    g->clock = clock;
    g->dram = memory;
    g->warps = warps;
    g->first_client = PAIR * clock->stage_count + PAIR;
    g->first_link = g->first_client + PAIR * CLIENT_COUNT;
    g->first_core = g->first_link + clock->link_count;
    g->buckets = buckets_new(g->first_core + PAIR * warps->core_count, from);
}

void graphs_clear(graphs *g)
{
    buckets_clear(&g->buckets);
}

static uint64_t *put_pair(uint64_t *column, uint64_t first, uint64_t second)
{
    column[0] = first;
    column[1] = second;
    return column + PAIR;
}

static void add_row(graphs *g, cycle end)
{
    uint64_t *column = buckets_add_row(&g->buckets, end);
    for (uint32_t i = 0; i < g->clock->stage_count; i++) {
        const activity spent = stage_activity(g->clock->stages[i], end);
        column = put_pair(column, spent.busy, spent.stalled);
    }
    uint64_t *sum = column;
    column = put_pair(column, 0, 0);
    for (int client = 0; client < CLIENT_COUNT; client++) {
        const uint64_t read = dram_bytes_before(g->dram, client, false, end);
        const uint64_t written = dram_bytes_before(g->dram, client, true, end);
        column = put_pair(column, read, written);
        put_pair(sum, sum[0] + read, sum[1] + written);
    }
    column = mempcpy(column, g->token_cycles, g->clock->link_count * sizeof *column);
    for (uint32_t i = 0; i < g->warps->core_count; i++)
        column = put_pair(column, warp_cycles(&g->warps->cores[i], SHADER_VERTEX, end),
                          warp_cycles(&g->warps->cores[i], SHADER_FRAGMENT, end));
}

/* The fill in the last cycle stands for all since the sample before. */
static void sample_links(graphs *g, cycle end)
{
    monitor_read(&g->monitor, g->clock, end - 1);
    for (uint32_t i = 0; i < g->clock->link_count; i++)
        g->token_cycles[i] += g->monitor.links[i].fill * (end - g->sampled_at);
    g->sampled_at = end;
}

static void plan_sample(graphs *g)
{
    const cycle gap = later(LEAST_SAMPLE_GAP, g->buckets.width / MOST_SAMPLES_IN_BUCKET);
    g->due = earlier(buckets_next_end(&g->buckets), g->sampled_at + gap);
}

void graphs_start(graphs *g)
{
    g->sampled_at = g->buckets.from;
    add_row(g, g->sampled_at);
    plan_sample(g);
}

void graphs_sample(graphs *g)
{
    sample_links(g, g->due);
    if (g->due == buckets_next_end(&g->buckets))
        add_row(g, g->due);
    plan_sample(g);
}

void graphs_finish(graphs *g, cycle end)
{
    if (end > g->sampled_at)
        sample_links(g, end);
    if (end > g->buckets.end)
        add_row(g, end);
}

/* Viewers sort graphs by name, so a number in front keeps the pipeline's order. */
static char *numbered(uint32_t number, uint32_t count, const char *name)
{
    return g_strdup_printf("%0*u %s", count > 100 ? 3 : 2, number, name);
}

void graphs_write_activity(const graphs *g, trace_writer *w)
{
    uint64_t busy[MAX_STAGES] = {0};
    for (uint32_t i = 0; i < g->clock->stage_count; i++)
        busy[i] = buckets_total(&g->buckets, PAIR * i);
    for (uint32_t unit = 0; unit < g->clock->unit_count; unit++) {
        g_autofree char *name = numbered(unit, g->clock->unit_count, g->clock->units[unit].name);
        const uint32_t column = PAIR * busiest_stage(g->clock, unit, busy);
        buckets_write(&g->buckets, (graph){name, {"busy %", "stalled %"}, column, 100, 100}, w);
    }
}

void graphs_write_bandwidth(const graphs *g, trace_writer *w)
{
    for (uint32_t i = 0; i <= CLIENT_COUNT; i++) {
        g_autofree char *name = numbered(i, CLIENT_COUNT, i ? client_name(i - 1) : "all");
        const uint32_t column = g->first_client - PAIR + PAIR * i;
        buckets_write(&g->buckets,
                      (graph){name, {"read", "write"}, column, 1, dram_peak_bytes(g->dram)}, w);
    }
}

void graphs_write_fill(const graphs *g, trace_writer *w)
{
    const gpu_clock *clock = g->clock;
    for (uint32_t i = 0; i < clock->link_count; i++) {
        const fifo *link = clock->links[i];
        const uint32_t unit = unit_at(link, PRODUCER_END);
        g_autofree char *port = port_name(clock, link, PRODUCER_END);
        g_autofree char *path = g_strconcat(clock->units[unit].name, ".", port, NULL);
        g_autofree char *name = numbered(unit, clock->unit_count, path);
        buckets_write(&g->buckets, (graph){name, {"fill"}, g->first_link + i, 1, link->capacity},
                      w);
    }
}

void graphs_write_warps(const graphs *g, uint32_t core, trace_writer *w)
{
    const uint32_t column = g->first_core + PAIR * core;
    buckets_write(&g->buckets,
                  (graph){"resident", {"vertex", "fragment"}, column, 1, g->warps->places}, w);
}
