#include "sim/page/rows.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TABLE_ROWS = 100000 };

static int by_descending_value(const void *first, const void *second)
{
    const int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a < b) - (a > b);
}

void keep_heaviest_rows(GArray *rows, int64_t (*weight)(const void *row))
{
    if (rows->len <= MOST_TABLE_ROWS)
        return;
    const size_t size = g_array_get_element_size(rows);
    g_autofree int64_t *weights = g_new(int64_t, rows->len);
    for (guint i = 0; i < rows->len; i++)
        weights[i] = weight(rows->data + i * size);
    qsort(weights, rows->len, sizeof *weights, by_descending_value);
    const int64_t least = weights[MOST_TABLE_ROWS - 1];
    guint ties = 0, kept = 0;
    for (guint i = 0; i < MOST_TABLE_ROWS; i++)
        ties += weights[i] == least;
    for (guint i = 0; i < rows->len; i++) {
        const int64_t own = weight(rows->data + i * size);
        if (own < least || (own == least && !ties))
            continue;
        ties -= own == least;
        memmove(rows->data + kept++ * size, rows->data + i * size, size);
    }
    g_array_set_size(rows, kept);
}
