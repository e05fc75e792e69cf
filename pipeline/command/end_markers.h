/* The links on which a piece of work's end must have come before it can retire. */
#pragma once

#include "pipeline/board.h"

typedef struct {
    uint32_t count;
    fifo *links[MAX_ROPS];
} end_markers;

static inline void end_markers_connect(end_markers *ends, fifo *link, const stage *consumer)
{
    ends->links[ends->count++] = fifo_connect(link, consumer);
}

static inline bool end_markers_have_come(const end_markers *ends, cycle now)
{
    for (uint32_t i = 0; i < ends->count; i++)
        if (!fifo_has_token(ends->links[i], now))
            return false;
    return true;
}

/* Pops one from each link, if all have one. */
static inline bool end_markers_take(const end_markers *ends, cycle now)
{
    if (!end_markers_have_come(ends, now))
        return false;
    for (uint32_t i = 0; i < ends->count; i++)
        fifo_pop(ends->links[i], now);
    return true;
}
