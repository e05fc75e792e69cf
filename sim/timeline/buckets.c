#include "sim/timeline/buckets.h"

enum { MAX_BUCKETS = 1024, MAX_TOTALS = 400000, DECIMALS = 3, THOUSANDTHS = 1000 };

buckets buckets_new(uint32_t columns, cycle from)
{
    uint32_t limit = MAX_BUCKETS;
    while (limit * columns > MAX_TOTALS)
        limit /= 2;
    return (buckets){.columns = columns,
                     .limit = limit,
                     .from = from,
                     .width = 1,
                     .totals = g_malloc_n(limit + 2, columns * sizeof(uint64_t))};
}

void buckets_clear(buckets *b)
{
    g_free(b->totals);
}

static uint64_t *row_at(const buckets *b, uint32_t row)
{
    return b->totals + (size_t)row * b->columns;
}

uint64_t *buckets_add_row(buckets *b, cycle end)
{
    b->end = end;
    if (b->rows == b->limit + 2) {
        b->rows /= 2;
        b->width *= 2;
        for (uint32_t row = 1; row < b->rows; row++)
            memcpy(row_at(b, row), row_at(b, 2 * row), b->columns * sizeof(uint64_t));
    }
    return row_at(b, b->rows++);
}

uint64_t buckets_total(const buckets *b, uint32_t column)
{
    return row_at(b, b->rows - 1)[column] - row_at(b, 0)[column];
}

typedef struct {
    uint64_t lines[MAX_GRAPH_LINES]; /* in thousandths */
} sample;

static sample sample_of(const buckets *b, const graph *g, uint32_t bucket)
{
    const cycle length = earlier(b->width, b->end - (b->from + bucket * b->width));
    const uint64_t *before = row_at(b, bucket) + g->first_column;
    const uint64_t *after = before + b->columns;
    sample s = {0};
    for (int i = 0; i < MAX_GRAPH_LINES && g->lines[i]; i++)
        s.lines[i] = ((after[i] - before[i]) * g->factor * THOUSANDTHS + length / 2) / length;
    return s;
}

static void put_sample(trace_writer *w, const graph *g, cycle when, sample s)
{
    trace_open_sample(w, g->name, when);
    for (int i = 0; i < MAX_GRAPH_LINES && g->lines[i]; i++)
        json_put_decimal(&w->json, g->lines[i], s.lines[i], DECIMALS);
    trace_close_event(w);
}

/* Viewers scale a graph to its highest value, so an idle unit would look as full as a busy one. A
 * first sample, which lasts no time, sets the scale. */
void buckets_write(const buckets *b, graph g, trace_writer *w)
{
    const uint64_t full = (uint64_t)g.full_scale * THOUSANDTHS;
    sample shown = {{full, g.lines[1] ? full : 0}};
    put_sample(w, &g, b->from, shown);
    for (uint32_t bucket = 0; bucket + 1 < b->rows; bucket++) {
        const sample s = sample_of(b, &g, bucket);
        if (memcmp(&s, &shown, sizeof s) != 0)
            put_sample(w, &g, b->from + bucket * b->width, s);
        shown = s;
    }
    put_sample(w, &g, b->end, (sample){0});
}
