/* Replies. Each leaves once all its data is there and those before it have left.
 *
 * Its cycle of arrival is known well ahead, so a client sleeps through all but the one that it
 * needs. Only under a probe is each taken off its link as it arrives; otherwise they are taken
 * together, when the count of outstanding misses matters. */
#pragma once

#include "pipeline/memory/memory.h"

typedef struct pending_reply {
    memory_link *link;
    cycle asked_at;
    cycle ready_at;   /* of the data so far; once it is sent, its arrival */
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
    while (link->sent != link->opened) {
        pending_reply *reply = &link->pending[link->sent & link->pending_mask];
        if (reply->awaited)
            return;
        const cycle arrival = later(reply->ready_at + path->latency, link->last_arrival + 1);
        if (UNLIKELY(arrival + 1 - now >= WHEEL_CYCLES)) {
            path->held |= link->bit;
            return;
        }
        *(memory_reply *)fifo_push(&link->replies, arrival - 1) = (memory_reply){reply->misses};
        link->last_arrival = reply->ready_at = arrival;
        if (++link->sent == link->wanted)
            alarm_set(&link->replies.consumer->alarm, arrival);
        if (UNLIKELY(link->wants_any))
            alarm_set(&link->requests.on_room, arrival + 1);
        link->wants_any = false;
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

/* ---- For the client. ---- */

/* NEVER until it is known. One whose place has been used again arrived long ago. */
ALWAYS_INLINE cycle reply_arrival(const memory_link *link, cache_ticket ticket)
{
    if (ticket + link->pending_mask < link->opened)
        return 0;
    return ticket > link->sent ? NEVER : link->pending[(ticket - 1) & link->pending_mask].ready_at;
}

/* Whether the reply is certain to have come by cycle `when`. The link remembers a yes, so no
 * earlier cycle may be asked about after one. */
ALWAYS_INLINE bool reply_has_come(memory_link *link, cache_ticket ticket, cycle when)
{
    if (LIKELY(ticket <= link->seen))
        return true;
    if (reply_arrival(link, ticket) > when)
        return false;
    link->seen = ticket;
    return true;
}

/* Whether the reply has come. If not, the link's consumer is woken when it does. */
ALWAYS_INLINE bool reply_await(memory_link *link, cache_ticket ticket, cycle now)
{
    if (reply_has_come(link, ticket, now))
        return true;
    const cycle arrival = reply_arrival(link, ticket);
    link->wanted = ticket;
    if (arrival != NEVER)
        alarm_set(&link->replies.consumer->alarm, arrival);
    return false;
}

/* Takes those that arrive before cycle `end`, each in its own cycle. */
static inline void replies_take(memory_link *link, cycle end)
{
    while (fifo_head_arrival(&link->replies) < end) {
        link->answered_at = fifo_head_arrival(&link->replies);
        link->answered_before = link->answered;
        link->answered +=
            ((const memory_reply *)fifo_remove(&link->replies, link->answered_at))->misses;
    }
}

/* A reply counts from the cycle after it. For a cycle still to come, this may be too high. */
static inline uint64_t replies_outstanding(memory_link *link, cycle now)
{
    replies_take(link, now);
    return link->missed - (now > link->answered_at ? link->answered : link->answered_before);
}

/* Has the requests' producer woken in the next cycle in which fewer misses are outstanding. */
static inline void replies_await_any(memory_link *link, cycle now)
{
    const cycle next = link->answered_at == now && link->answered != link->answered_before
                           ? now
                           : fifo_head_arrival(&link->replies);
    link->wants_any = next & SLOT_FREE;
    if (!link->wants_any)
        alarm_set(&link->requests.on_room, next + 1);
}
