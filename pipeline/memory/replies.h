/* Replies in the making. Each leaves once all its data is there and those before it have left. */
#pragma once

#include "pipeline/memory/memory.h"

typedef struct pending_reply {
    memory_link *link;
    cycle asked_at;
    cycle ready_at;   /* of the data so far */
    uint32_t awaited; /* times still to be told to reply_settle */
    uint8_t misses;
    bool has_reads;
} pending_reply;

typedef struct {
    uint32_t latency;
    link_set held;            /* links whose next reply lies beyond the clock's wheel */
    work_statistics *account; /* for the latencies */
} reply_path;

/* The reply to the request at the head of the link, which awaits one time to begin with. */
ALWAYS_INLINE pending_reply *reply_open(memory_link *link)
{
    const memory_request *request = fifo_head(&link->requests);
    pending_reply *reply = &link->pending[link->opened++ & link->pending_mask];
    *reply = (pending_reply){.link = link,
                             .asked_at = fifo_head_arrival(&link->requests) - 1,
                             .awaited = 1,
                             .misses = request->misses,
                             .has_reads = request->reads.count};
    return reply;
}

/* Stamps each finished reply with its arrival, which must lie after `now`. */
ALWAYS_INLINE void replies_send(reply_path *path, memory_link *link, cycle now)
{
    for (; link->sent != link->opened; link->sent++) {
        const pending_reply *reply = &link->pending[link->sent & link->pending_mask];
        if (reply->awaited)
            return;
        const cycle arrival = later(reply->ready_at + path->latency, link->last_arrival + 1);
        if (UNLIKELY(arrival - now >= WHEEL_CYCLES)) {
            path->held |= link->bit;
            return;
        }
        *(memory_reply *)fifo_push(&link->replies, arrival - 1) = (memory_reply){reply->misses};
        link->last_arrival = arrival;
        memory_traffic *traffic = &path->account->memory[link->client];
        traffic->read_requests += reply->has_reads;
        traffic->read_cycles += reply->has_reads ? arrival - reply->asked_at : 0;
    }
}

ALWAYS_INLINE void reply_settle(reply_path *path, pending_reply *reply, cycle ready_at, cycle now)
{
    reply->ready_at = later(reply->ready_at, ready_at);
    if (!--reply->awaited)
        replies_send(path, reply->link, now);
}
