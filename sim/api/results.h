/* Results that wait for the caller. One run can make more than memory holds, which is an error. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Zeroed, it is empty. */
typedef struct {
    char *bytes;
    size_t room, added, taken;
    bool overflowed;
} result_queue;

void result_queue_add(result_queue *q, const void *item, size_t size);

/* NULL if none is left. */
const void *result_queue_take(result_queue *q, size_t size);

void result_queue_clear(result_queue *q);
