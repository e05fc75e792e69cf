#include "sim/page/samples.h"

#include "pipeline/activity.h"
#include "pipeline/inspect.h"
#include "sim/report/run_record.h"

enum { MOST_BUCKETS = 240 };

/* Since cycle 0. */
typedef struct {
    cycle end;
    uint64_t bytes[CLIENT_COUNT][2]; /* read, written */
    uint64_t stages[MAX_STAGES][2];  /* busy, stalled */
} totals;

struct samples {
    const gpu *gpu;
    cycle width, due, until;
    uint32_t count;
    totals rows[MOST_BUCKETS + 1];
};

static void add_row(samples *s, cycle end)
{
    const gpu_clock *clock = gpu_get_clock(s->gpu);
    totals *row = &s->rows[s->count++];
    row->end = end;
    for (uint32_t i = 0; i < clock->stage_count; i++) {
        const activity spent = stage_activity(clock->stages[i], end);
        row->stages[i][0] = spent.busy;
        row->stages[i][1] = spent.stalled;
    }
    for (int client = 0; client < CLIENT_COUNT; client++)
        for (int is_write = 0; is_write < 2; is_write++)
            row->bytes[client][is_write] =
                dram_bytes_before(gpu_dram(s->gpu), client, is_write, end);
    s->due = end < s->until ? earlier(end + s->width, s->until) : NEVER;
}

samples *samples_new(const gpu *g, uint64_t cycles)
{
    const cycle now = gpu_get_clock(g)->now;
    samples *s = g_new0(samples, 1);
    s->gpu = g;
    s->width = cycles / MOST_BUCKETS + 1;
    s->until = now + cycles;
    add_row(s, now);
    return s;
}

void samples_free(samples *s)
{
    g_free(s);
}

void samples_offer(samples *s, uint64_t end)
{
    if (end >= s->due)
        add_row(s, end);
}

/* `first` lies in the first row. */
static void put_gains(const samples *s, json_writer *w, const char *key, const uint64_t *first)
{
    const size_t stride = sizeof(totals) / sizeof *first;
    json_open(w, key, '[');
    for (size_t row = 1; row < s->count; row++)
        json_put_number(w, NULL, first[row * stride] - first[(row - 1) * stride]);
    json_close(w, ']');
}

static void put_units(const samples *s, json_writer *w)
{
    const gpu_clock *clock = gpu_get_clock(s->gpu);
    uint64_t busy[MAX_STAGES] = {0};
    for (uint32_t i = 0; i < clock->stage_count; i++)
        busy[i] = s->rows[s->count - 1].stages[i][0] - s->rows[0].stages[i][0];
    json_open(w, "units", '{');
    for (uint32_t unit = 0; unit < clock->unit_count; unit++) {
        const uint64_t *spent = s->rows[0].stages[busiest_stage(clock, unit, busy)];
        json_open(w, clock->units[unit].name, '{');
        put_gains(s, w, "busy", &spent[0]);
        put_gains(s, w, "stalled", &spent[1]);
        json_close(w, '}');
    }
    json_close(w, '}');
}

void samples_put(const samples *s, json_writer *w, const char *key)
{
    json_open(w, key, '{');
    json_open(w, "edges", '[');
    for (uint32_t row = 0; row < s->count; row++)
        json_put_number(w, NULL, s->rows[row].end);
    json_close(w, ']');
    json_put_number(w, "peak_bytes", dram_peak_bytes(gpu_dram(s->gpu)));
    put_units(s, w);
    json_open(w, "clients", '{');
    for (int client = 0; client < CLIENT_COUNT; client++) {
        json_open(w, client_name(client), '{');
        put_gains(s, w, "read", &s->rows[0].bytes[client][0]);
        put_gains(s, w, "written", &s->rows[0].bytes[client][1]);
        json_close(w, '}');
    }
    json_close(w, '}');
    json_close(w, '}');
}
