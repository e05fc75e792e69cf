/* One link's valid and ready, as kernel/monitor.h has them. For a probe that needs only a few links
 * it costs less than a monitor, which follows them all. */
#pragma once

#include <assert.h>

#include "pipeline/kernel/clock.h"

enum { MOST_WATCHED_OUTPUTS = 4 };

typedef struct {
    const fifo *link;
    const fifo_slot *head; /* before the cycle to be read */
    uint32_t output_count;
    const fifo *outputs[MOST_WATCHED_OUTPUTS]; /* of its consumer */

    /* In the cycle read last. The token means nothing unless it is valid. */
    const void *token;
    bool valid, ready;
} wire_watch;

static inline wire_watch wire_watch_start(const gpu_clock *clock, const fifo *link)
{
    wire_watch watch = {.link = link, .head = link->head};
    for (uint32_t i = 0; i < clock->link_count; i++)
        if (clock->links[i]->producer == link->consumer) {
            assert(watch.output_count < MOST_WATCHED_OUTPUTS);
            watch.outputs[watch.output_count++] = clock->links[i];
        }
    return watch;
}

/* Call it once in every cycle. No branch depends on the traffic. */
ALWAYS_INLINE void wire_watch_read(wire_watch *watch, cycle now)
{
    const fifo *link = watch->link;
    const bool popped = link->head != watch->head;
    const bool waits = fifo_has_token(link, now);
    bool would_take = stage_state_in(link->consumer, now) == STAGE_STARVED;
    for (uint32_t i = 0; i < watch->output_count; i++)
        would_take &= fifo_has_room(watch->outputs[i], now);
    watch->token = watch->head + 1;
    watch->valid = popped | waits;
    watch->ready = popped | (would_take & !waits);
    watch->head = link->head;
}
