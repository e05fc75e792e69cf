/* Running totals at regular cycles, in bounded memory: when all buckets are full, pairs of them
 * merge. */
#pragma once

#include "sim/timeline/trace_writer.h"

typedef struct {
    uint32_t columns, limit;
    uint32_t rows; /* one for the start, and one for the end of each bucket */
    cycle from, width;
    cycle end; /* of the last bucket, which may be short */
    uint64_t *totals;
} buckets;

/* The more columns, the fewer buckets. */
buckets buckets_new(uint32_t columns, cycle from);
void buckets_clear(buckets *b);

/* The cycle at which the next row is due. */
static inline cycle buckets_next_end(const buckets *b)
{
    return b->from + b->rows * b->width;
}

/* Returns the row to fill in with the totals before `end`. Only the last may come early. */
uint64_t *buckets_add_row(buckets *b, cycle end);

/* What a column has gained from the first row to the last. */
uint64_t buckets_total(const buckets *b, uint32_t column);

enum { MAX_GRAPH_LINES = 2 };

/* Each line shows what its column gains in a cycle, times `factor`. Columns are consecutive. */
typedef struct {
    const char *name;
    const char *lines[MAX_GRAPH_LINES];
    uint32_t first_column, factor, full_scale;
} graph;

void buckets_write(const buckets *b, graph g, trace_writer *w);
