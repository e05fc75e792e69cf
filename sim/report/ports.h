/* The names of links, as the ports of the units at their ends. Statistics, waveforms and RTL share
 * them. */
#pragma once

#include "pipeline/kernel/clock.h"

typedef enum { PRODUCER_END, CONSUMER_END } link_end;

static inline uint32_t unit_at(const fifo *link, link_end end)
{
    return (end == PRODUCER_END ? link->producer : link->consumer)->unit_index;
}

static inline bool is_inner_link(const fifo *link)
{
    return unit_at(link, PRODUCER_END) == unit_at(link, CONSUMER_END);
}

/* A unit's only input is `in`, and its only output `out`. Other ports are named after what they
 * carry, or after the unit at the other end, or both; a link inside a unit, after the stage that
 * feeds it. The caller frees the name. */
char *port_name(const gpu_clock *clock, const fifo *link, link_end end);
