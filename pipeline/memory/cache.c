#include "pipeline/memory/cache.h"

#define NO_LINE UINT32_MAX

static void forget_way(cache_set *set, uint32_t way)
{
    set->lines[way] = NO_LINE;
    set->accessed[way] = 0;
    set->last_use[way] = 0;
}

static void forget_all(cache *c)
{
    for (uint32_t i = 0; i < c->set_count * CACHE_WAYS; i++)
        forget_way(&c->sets[i / CACHE_WAYS], i % CACHE_WAYS);
}

void cache_init(cache *c, board *b, cache_shape shape, const stage *first, const stage *second)
{
    c->shape = shape;
    c->ideal = BOARD_PARAMS(b, memory).ideal;
    c->set_count = shape.size_kb * 1024 / shape.line_bytes / CACHE_WAYS;
    c->sets = clock_allocate(b->clock, c->set_count, sizeof(cache_set));
    forget_all(c);
    memory_attach(b, &c->link, first, second);
}

/* Fibonacci hashing spreads rows and columns of an image evenly, whatever its width. */
ALWAYS_INLINE cache_set *set_of(const cache *c, uint32_t line)
{
    return &c->sets[(uint64_t)(uint32_t)(line * 0x9E3779B1U) * c->set_count >> 32];
}

static uint32_t least_recent_way(const cache_set *set)
{
    const uint32_t low = set->last_use[1] < set->last_use[0];
    const uint32_t high = 2 + (set->last_use[3] < set->last_use[2]);
    return set->last_use[high] < set->last_use[low] ? high : low;
}

static void send(cache *c, memory_request request, work_statistics *account, cycle now)
{
    *(memory_request *)fifo_push(&c->link.requests, now) = request;
    c->requested += request.wants_reply;
    account->memory[c->shape.client].read_bytes += request.read_bytes;
    account->memory[c->shape.client].write_bytes += request.write_bytes;
}

static memory_request evict(const cache *c, cache_set *set, uint32_t way)
{
    memory_request request = {0};
    if (set->accessed[way] & ACCESS_WRITE) {
        request.write_line = set->lines[way];
        request.write_bytes = (uint16_t)c->shape.line_bytes;
    }
    forget_way(set, way);
    return request;
}

/* `found` has the bit of a way that holds the line unfilled, or none. Returns the line's way. */
static uint32_t miss(cache *c, cache_set *set, uint32_t found, uint32_t line, cache_access access,
                     work_statistics *account, cycle now)
{
    const uint32_t way = found ? (uint32_t)__builtin_ctz(found) : least_recent_way(set);
    memory_request request = found ? (memory_request){0} : evict(c, set, way);
    if (access & ACCESS_READ) {
        request.read_line = line;
        request.read_bytes = (uint16_t)c->shape.line_bytes;
        request.wants_reply = true;
    }
    if (request.read_bytes || request.write_bytes)
        send(c, request, account, now);
    set->lines[way] = line;
    set->tickets[way] = request.wants_reply ? c->requested : 0;
    ++*c->shape.misses;
    return way;
}

/* Raises `ticket` to the line's. Returns whether it hit. */
ALWAYS_INLINE bool look_up(cache *c, uint32_t line, cache_access access, cache_ticket *ticket,
                           work_statistics *account, cycle now)
{
    if (UNLIKELY(c->ideal)) {
        ++*c->shape.hits;
        return true;
    }
    cache_set *set = set_of(c, line);
    const uint32_t found = i32x4_signs(*(const u32x4 *)set->lines == line);
    uint32_t way = (uint32_t)__builtin_ctz(found | 1U << (CACHE_WAYS - 1));
    const bool hit = found && !(access & ~set->accessed[way] & ACCESS_READ);
    if (hit)
        ++*c->shape.hits;
    else
        way = miss(c, set, found, line, access, account, now);
    set->accessed[way] |= access;
    set->last_use[way] = ++c->uses;
    *ticket = set->tickets[way] > *ticket ? set->tickets[way] : *ticket;
    return hit;
}

cache_ticket cache_lookup(cache *c, uint32_t line, cache_access access, work_statistics *account,
                          cycle now)
{
    cache_ticket ticket = 0;
    look_up(c, line, access, &ticket, account, now);
    return ticket;
}

bool cache_lookup_list(cache *c, line_list *list, work_statistics *account, cycle now)
{
    for (bool hit = true; hit && list->next < list->count; list->next++) {
        const bool written = list->count - list->next <= list->written;
        hit = look_up(c, list->lines[list->next], written ? ACCESS_UPDATE : ACCESS_READ,
                      &list->ticket, account, now);
    }
    return list->next == list->count;
}

void cache_write_around(cache *c, uint32_t line, work_statistics *account, cycle now)
{
    if (!c->ideal)
        send(c, (memory_request){.write_line = line, .write_bytes = (uint16_t)c->shape.line_bytes},
             account, now);
}

bool cache_flush(cache *c, work_statistics *account, cycle now)
{
    while (c->flushed_lines < c->set_count * CACHE_WAYS) {
        const uint32_t i = c->flushed_lines++;
        const memory_request request = evict(c, &c->sets[i / CACHE_WAYS], i % CACHE_WAYS);
        if (request.write_bytes) {
            send(c, request, account, now);
            return false;
        }
    }
    return true;
}

cache_ticket cache_fence(cache *c, cycle now)
{
    c->flushed_lines = 0;
    if (c->ideal)
        return 0;
    *(memory_request *)fifo_push(&c->link.requests, now) = (memory_request){.wants_reply = true};
    return ++c->requested;
}

void cache_enter_epoch(cache *c, uint64_t epoch)
{
    if (epoch > c->epoch) {
        c->epoch = epoch;
        forget_all(c);
    }
}
