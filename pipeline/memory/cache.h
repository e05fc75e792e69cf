/* A cache's tags: four ways, least recently used, write-back. The data stays in its resource.
 *
 * Two stages share a cache, with a queue between them that hides memory latency. The first looks
 * lines up, sends the misses, and gives each token a ticket. The second holds a token back until
 * its ticket has been served. The two touch no common state. */
#pragma once

#include "pipeline/flow.h"
#include "pipeline/memory/memory.h"
#include "pipeline/statistics.h"

enum { CACHE_WAYS = 4 };

/* The number of replies that must have come. */
typedef uint64_t cache_ticket;

/* A write alone fetches nothing: the line keeps a mask of the bytes written. */
typedef enum { ACCESS_READ = 1, ACCESS_WRITE = 2, ACCESS_UPDATE = 3 } cache_access;

typedef struct {
    uint32_t lines[CACHE_WAYS];
    uint8_t accessed[CACHE_WAYS]; /* ACCESS_READ: filled. ACCESS_WRITE: dirty. */
    uint64_t last_use[CACHE_WAYS];
    cache_ticket tickets[CACHE_WAYS];
} cache_set;

typedef struct {
    uint32_t size_kb, line_bytes;
    memory_client client;
    uint64_t *hits, *misses; /* the unit's counters */
} cache_shape;

typedef struct {
    cache_shape shape;
    bool ideal;
    cache_set *sets;
    uint32_t set_count;
    uint32_t flushed_lines; /* how far the flush in progress has come */
    uint64_t uses, epoch;
    cache_ticket requested, served;
    /* The last single look-up. To repeat it changes nothing, so it need not search. */
    uint32_t newest_line, newest_access;
    cache_ticket newest_ticket;
    memory_link link;
} cache;

void cache_init(cache *c, board *b, cache_shape shape, const stage *first);

/* ---- The first stage. Each of these sends at most one request, and needs cache_is_ready. ---- */

ALWAYS_INLINE bool cache_is_ready(const cache *c, cycle now)
{
    return fifo_has_room(&c->link.requests, now);
}

/* flow_can_work, for a first stage. */
ALWAYS_INLINE bool cache_user_can_work(const cache *c, flow *f, cycle now, stage_state *idle)
{
    if (!flow_can_work(f, now, idle))
        return false;
    *idle = STAGE_STALLED;
    return cache_is_ready(c, now);
}

void cache_look_up_anew(cache *c, uint32_t line, cache_access access, work_statistics *account,
                        cycle now);

/* `line` is address / line_bytes. Traffic is charged to `account`. */
ALWAYS_INLINE cache_ticket cache_lookup(cache *c, uint32_t line, cache_access access,
                                        work_statistics *account, cycle now)
{
    if (line == c->newest_line && !(access & ~c->newest_access))
        ++*c->shape.hits;
    else
        cache_look_up_anew(c, line, access, account, now);
    return c->newest_ticket;
}

typedef struct {
    const uint32_t *lines;
    uint32_t count;
    uint32_t written; /* this many at the end are updated, not only read */
    uint32_t next;
    cache_ticket ticket; /* for those before `next` */
} line_list;

/* Looks lines up until their misses fill a request. Returns true once the list is done. */
bool cache_lookup_list(cache *c, line_list *list, work_statistics *account, cycle now);

/* Writes up to MAX_REQUEST_LINES whole lines past the cache, which must not hold them. */
void cache_write_around(cache *c, const uint32_t *lines, uint32_t count, work_statistics *account,
                        cycle now);

/* So that a copy holds the port no longer than any other request. */
enum { MAX_COPY_LINES = MAX_REQUEST_LINES / 2 };

/* The same for consecutive lines, which it reads from `from` on and writes from `to` on. */
void cache_copy_around(cache *c, uint32_t from, uint32_t to, uint32_t count,
                       work_statistics *account, cycle now);

/* Writes a burst of dirty lines back. Returns true, having sent nothing, once the cache is empty.
 */
bool cache_flush(cache *c, work_statistics *account, cycle now);

/* Ends a flush. The ticket is served once memory has taken everything sent so far. */
cache_ticket cache_fence(cache *c, cycle now);

/* For caches of data that others write: forgets every line when a newer epoch comes. */
void cache_enter_epoch(cache *c, uint64_t epoch);

/* ---- The second stage. ---- */

static inline void cache_connect(cache *c, const stage *second)
{
    fifo_connect(&c->link.replies, second);
}

/* Call first in every step. */
ALWAYS_INLINE void cache_receive(cache *c, cycle now)
{
    if (fifo_has_token(&c->link.replies, now)) {
        fifo_pop(&c->link.replies, now);
        c->served++;
    }
}

ALWAYS_INLINE bool cache_has_served(const cache *c, cache_ticket ticket)
{
    return c->served >= ticket;
}

/* The state of a stage whose oldest token waits on memory. While the queue has room, the wait
 * holds nobody else up. */
ALWAYS_INLINE stage_state cache_wait_state(const fifo *queue, cycle now)
{
    return fifo_is_backed_up(queue, now) ? STAGE_WAITING : STAGE_FETCHING;
}

#define TICKETED_TOKEN_FIELDS(F, A) \
    F(token_tag, tag, 0)            \
    F(uint64_t, ticket, 64)
DEFINE_TOKEN(ticketed_token, TICKETED_TOKEN_FIELDS)

/* flow_can_work, for a second stage whose input tokens begin with these fields. */
ALWAYS_INLINE bool cache_gate_is_open(cache *c, flow *f, cycle now, stage_state *idle)
{
    cache_receive(c, now);
    if (!flow_can_work(f, now, idle))
        return false;
    if (cache_has_served(c, ((const ticketed_token *)fifo_head(f->in))->ticket))
        return true;
    *idle = cache_wait_state(f->in, now);
    return false;
}
