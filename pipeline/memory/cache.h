/* A unit's own cache. It holds tags; the data stays in its resource.
 *
 * Two stages share a cache, with a queue between them that hides memory latency. The first looks
 * blocks up, sends the misses, and gives each token a ticket. The second holds a token back until
 * its ticket has been served. The first waits while max_misses are outstanding, and learns of a
 * reply in the cycle after it.
 *
 * A block is what the unit asks for: a sector, or a tile. A line of sectors is one part, fetched
 * and written whole. In a line of tiles, each is a part of its own. */
#pragma once

#include "pipeline/flow_ahead.h"
#include "pipeline/kernel/follower.h"
#include "pipeline/memory/codec.h"
#include "pipeline/memory/replies.h"
#include "pipeline/memory/tags.h"
#include "pipeline/statistics.h"

/* A write alone fetches nothing: the line keeps a mask of the bytes written. */
typedef enum { ACCESS_READ = 1, ACCESS_WRITE = 2, ACCESS_UPDATE = 3 } cache_access;

typedef struct {
    cache_design design;
    uint32_t block_bytes; /* SECTOR_BYTES or MAX_SPAN_BYTES */
    memory_client client;
    uint64_t *hits, *misses; /* the unit's counters */
} cache_shape;

typedef struct {
    cache_shape shape;
    tile_codec *codec; /* a cache of targets may be given one */
    bool ideal;
    bool is_usual; /* four ways, lru and one span in a line, which has faster code */
    tag_store tags;
    uint32_t block_sectors, part_sectors;
    uint32_t line_shift, part_mask; /* from a block to its line, and to its part of that */
    uint32_t most_parts;            /* in one request */
    uint32_t kept_access;           /* write-through keeps no ACCESS_WRITE */
    uint32_t flushed_places;        /* how far the flush in progress has come */
    uint64_t epoch;
    /* The last single look-up. To repeat it changes nothing, so it need not search. */
    uint32_t newest_block, newest_access;
    cache_ticket newest_ticket;
    memory_link link;
} cache;

void cache_init(cache *c, board *b, cache_shape shape, const stage *first);

/* For a unit that only goes past its cache. */
void cache_init_uncached(cache *c, board *b, uint32_t block_bytes, memory_client client,
                         const stage *first);

/* ---- The first stage. Each of these sends at most one request, and needs cache_is_ready. ---- */

/* How many more misses it may send, but no more than `wanted`. */
ALWAYS_INLINE uint32_t cache_misses_left(cache *c, uint32_t wanted, cycle now)
{
    const uint32_t most = c->shape.design.max_misses;
    if (LIKELY(c->link.missed - c->link.answered_before + wanted <= most))
        return wanted;
    return (uint32_t)earlier(wanted, most - earlier(most, replies_outstanding(&c->link, now)));
}

/* For a streak: whether it is certain to be ready in a cycle still to come. */
ALWAYS_INLINE bool cache_will_be_ready(cache *c, cycle when)
{
    return fifo_has_room(&c->link.requests, when) && cache_misses_left(c, 1, when);
}

bool cache_await_readiness(cache *c, cycle now);

/* If it is not, the stage is woken when that may change. */
ALWAYS_INLINE bool cache_is_ready(cache *c, cycle now)
{
    return LIKELY(cache_will_be_ready(c, now)) || cache_await_readiness(c, now);
}

/* flow_can_work, for a first stage. */
ALWAYS_INLINE bool cache_user_can_work(cache *c, flow *f, cycle now, stage_state *idle)
{
    if (!flow_can_work(f, now, idle))
        return false;
    *idle = STAGE_WAITING;
    return cache_is_ready(c, now);
}

void cache_look_up_anew(cache *c, uint32_t block, cache_access access, work_statistics *account,
                        cycle now);

/* `block` is address / block_bytes. Traffic is charged to `account`. */
ALWAYS_INLINE cache_ticket cache_lookup(cache *c, uint32_t block, cache_access access,
                                        work_statistics *account, cycle now)
{
    if (block == c->newest_block && !(access & ~c->newest_access))
        ++*c->shape.hits;
    else
        cache_look_up_anew(c, block, access, account, now);
    return c->newest_ticket;
}

typedef struct {
    const uint32_t *lines; /* as blocks */
    uint32_t count;
    uint32_t written; /* this many at the end are updated, not only read */
    uint32_t next;
    cache_ticket ticket; /* for those before `next` */
} line_list;

/* cache_will_be_ready, and certain that outstanding misses will not cut the request short. */
ALWAYS_INLINE bool cache_will_take_list(cache *c, cycle when)
{
    return fifo_has_room(&c->link.requests, when) &&
           cache_misses_left(c, c->most_parts, when) == c->most_parts;
}

/* Looks lines up until their misses fill a request. Returns true once the list is done. */
bool cache_lookup_list(cache *c, line_list *list, work_statistics *account, cycle now);

/* Writes up to MAX_REQUEST_LINES whole blocks past the cache, which must not hold them. */
void cache_store_around(cache *c, const uint32_t *blocks, uint32_t count, store_kind kind,
                        work_statistics *account, cycle now);

static inline void cache_write_around(cache *c, const uint32_t *blocks, uint32_t count,
                                      work_statistics *account, cycle now)
{
    cache_store_around(c, blocks, count, TILE_WHOLE, account, now);
}

/* Writes only the status of consecutive tiles. */
void cache_write_status(cache *c, uint32_t first, uint32_t count, work_statistics *account,
                        cycle now);

cache_ticket cache_read_around(cache *c, const uint32_t *blocks, uint32_t count,
                               work_statistics *account, cycle now);

/* So that a copy holds the crossbar no longer than any other request. */
enum { MAX_COPY_LINES = MAX_REQUEST_LINES / 2 };

/* The same for consecutive blocks, which it reads from `from` on and writes from `to` on. */
void cache_copy_around(cache *c, uint32_t from, uint32_t to, uint32_t count,
                       work_statistics *account, cycle now);

/* Reads and writes spans of any length past the cache. Either list may be NULL. The ticket is that
 * of the reads. */
cache_ticket cache_send_around(cache *c, const memory_spans *reads, const memory_spans *writes,
                               work_statistics *account, cycle now);

/* Writes a burst of dirty lines back. Once the cache is empty, sends none and returns true. */
bool cache_flush(cache *c, work_statistics *account, cycle now);

/* Ends a flush. The ticket is served once memory has taken everything sent so far. */
cache_ticket cache_fence(cache *c, cycle now);

/* For caches of data that others write: forgets every line when a newer epoch comes. */
void cache_enter_epoch(cache *c, uint64_t epoch);

/* ---- The second stage. ---- */

static inline void cache_connect(cache *c, const stage *second)
{
    fifo_connect_credits(&c->link.replies, second);
}

/* Call first in every step. */
ALWAYS_INLINE void cache_receive(cache *c, cycle now)
{
    if (UNLIKELY(stage_is_in_step(c->link.replies.consumer)))
        replies_take(&c->link, now + 1);
}

/* For a streak: whether the ticket is certain to be served by a cycle still to come. */
ALWAYS_INLINE bool cache_will_serve(cache *c, cache_ticket ticket, cycle when)
{
    return reply_has_come(&c->link, ticket, when);
}

/* If it has not, the stage is woken when it does. */
ALWAYS_INLINE bool cache_has_served(cache *c, cache_ticket ticket, cycle now)
{
    return reply_await(&c->link, ticket, now);
}

/* The state of a stage whose oldest token waits on memory. While the queue has room, the wait
 * holds nobody else up. */
ALWAYS_INLINE stage_state cache_wait_state(const fifo *queue, cycle now)
{
    const cycle backed_up = fifo_backed_up_from(queue);
    if (backed_up <= now)
        return STAGE_WAITING;
    if (backed_up != NEVER)
        alarm_set(&queue->consumer->alarm, backed_up);
    return STAGE_FETCHING;
}

#define TICKETED_TOKEN_FIELDS(F, A) \
    F(token_tag, tag, 0)            \
    F(uint64_t, ticket, 64)
DEFINE_TOKEN(ticketed_token, TICKETED_TOKEN_FIELDS)

/* flow_can_work, for a second stage. `ticket` lies in the place of its oldest input. */
ALWAYS_INLINE bool cache_gate_is_open_for(cache *c, flow *f, const cache_ticket *ticket, cycle now,
                                          stage_state *idle)
{
    cache_receive(c, now);
    if (!flow_can_work(f, now, idle))
        return false;
    if (cache_has_served(c, *ticket, now))
        return true;
    *idle = cache_wait_state(f->in, now);
    return false;
}

/* For input tokens that begin with TICKETED_TOKEN_FIELDS. */
ALWAYS_INLINE bool cache_gate_is_open(cache *c, flow *f, cycle now, stage_state *idle)
{
    return cache_gate_is_open_for(c, f, &((const ticketed_token *)fifo_head(f->in))->ticket, now,
                                  idle);
}

/* For a second stage that works ahead: its oldest token may have to wait, from cycle `start`. */
ALWAYS_INLINE void cache_book_wait(cache *c, stage *s, cache_ticket ticket, cycle now, cycle start)
{
    stage_book_wait(s, start, STAGE_FETCHING);
    if (cache_has_served(c, ticket, start))
        stage_wake_at(s, now, start);
}

/* Ends such a stage's ahead_function, as no arrival wakes it to see that its queue is full. */
ALWAYS_INLINE void cache_watch_queue(stage *s, const fifo *queue, cycle now)
{
    if (s->state == STAGE_FETCHING && fifo_is_full(queue))
        stage_wake_at(s, now, later(fifo_backed_up_from(queue), s->since));
}

/* The ahead_function of a flow with such tokens. `is_clear` includes cache_will_serve. */
ALWAYS_INLINE void cache_gate_work_ahead(cache *c, flow *f, void *unit, cycle now,
                                         flow_function work, flow_condition is_clear)
{
    stage *s = &f->stage;
    const cycle unclear =
        s->state == STAGE_STARVED ? flow_take_ahead(f, unit, now, work, is_clear) : NEVER;
    if (unclear != NEVER)
        cache_book_wait(c, s, ((const ticketed_token *)fifo_head(f->in))->ticket, now, unclear);
    cache_watch_queue(s, f->in, now);
}
