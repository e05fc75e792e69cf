#include "sim/api/results.h"

#include <string.h>

void result_queue_add(result_queue *q, const void *item, size_t size)
{
    if (!q->overflowed && q->added + size > q->room) {
        const size_t room = 2 * (q->added + size);
        char *grown = g_try_realloc(q->bytes, room);
        if (!grown)
            result_queue_clear(q);
        *q = grown ? (result_queue){grown, room, q->added, q->taken, false}
                   : (result_queue){.overflowed = true};
    }
    if (q->overflowed)
        return;
    memcpy(q->bytes + q->added, item, size);
    q->added += size;
}

const void *result_queue_take(result_queue *q, size_t size)
{
    if (q->taken == q->added)
        return NULL;
    q->taken += size;
    return q->bytes + q->taken - size;
}

void result_queue_clear(result_queue *q)
{
    g_free(q->bytes);
    *q = (result_queue){0};
}
