/* What a probe needs to see tokens enter a link, as well as leave it. */
#pragma once

#include "pipeline/kernel/clock.h"

/* If the watch starts on an empty link, tokens are numbered as the link counts its pops: the oldest
 * has the number `link->pops`. */
typedef struct {
    const fifo *link;
    const fifo_slot *tail;
    uint64_t pushes;
} link_watch;

static inline link_watch link_watch_start(const fifo *link)
{
    return (link_watch){link, link->tail, link->pops};
}

/* The token pushed in this cycle, or NULL. Call it once in every cycle. */
static inline const void *link_watch_pushed(link_watch *watch)
{
    const fifo_slot *slot = watch->tail;
    if (slot == watch->link->tail)
        return NULL;
    watch->tail = slot->next;
    watch->pushes++;
    return slot + 1;
}

/* The token that a busy consumer worked on in this cycle. An iterator leaves it in the link. */
static inline const void *token_at_work(const fifo *link, cycle now)
{
    const void *popped = fifo_popped(link, now);
    return popped ? popped : fifo_head(link);
}
