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

void cache_init(cache *c, board *b, cache_shape shape, const stage *first)
{
    c->shape = shape;
    c->ideal = BOARD_PARAMS(b, memory).ideal;
    c->set_count = shape.size_kb * 1024 / shape.line_bytes / CACHE_WAYS;
    c->sets = clock_allocate(b->clock, c->set_count, sizeof(cache_set));
    c->newest_line = NO_LINE;
    forget_all(c);
    memory_attach(b, &c->link, shape.client, first);
}

/* Fibonacci hashing spreads rows and columns of an image evenly, whatever its width. */
ALWAYS_INLINE cache_set *set_of(const cache *c, uint32_t line)
{
    return &c->sets[(uint64_t)(uint32_t)(line * 0x9E3779B1U) * c->set_count >> 32];
}

ALWAYS_INLINE uint32_t least_recent_way(const cache_set *set)
{
    const uint32_t low = set->last_use[1] < set->last_use[0];
    const uint32_t high = 2 + (set->last_use[3] < set->last_use[2]);
    return set->last_use[high] < set->last_use[low] ? high : low;
}

/* Sends the request, unless it asks for nothing. */
ALWAYS_INLINE void send(cache *c, memory_request *request, work_statistics *account, cycle now)
{
    if (request->reads + request->writes == 0)
        return;
    request->line_bytes = (uint16_t)c->shape.line_bytes;
    request->wants_reply = request->reads != 0;
    c->requested += request->wants_reply;
    account->memory[c->shape.client].read_bytes += (uint64_t)request->reads * request->line_bytes;
    account->memory[c->shape.client].write_bytes += (uint64_t)request->writes * request->line_bytes;
    memory_send(&c->link, request, now);
}

ALWAYS_INLINE void evict(cache_set *set, uint32_t way, memory_request *request)
{
    if (set->accessed[way] & ACCESS_WRITE)
        request->write_lines[request->writes++] = set->lines[way];
    forget_way(set, way);
}

/* `found` has the bit of a way that holds the line unfilled, or none. Returns the line's way. */
ALWAYS_INLINE uint32_t miss(cache *c, cache_set *set, uint32_t found, uint32_t line,
                            cache_access access, memory_request *request)
{
    const uint32_t way = found ? (uint32_t)__builtin_ctz(found) : least_recent_way(set);
    if (!found)
        evict(set, way, request);
    set->lines[way] = line;
    set->tickets[way] = access & ACCESS_READ ? c->requested + 1 : 0;
    if (access & ACCESS_READ)
        request->read_lines[request->reads++] = line;
    return way;
}

/* Lookups that share one request to memory. */
typedef struct {
    memory_request *request;
    cache_ticket ticket;
    uint64_t uses;
    uint32_t misses;
} lookups;

ALWAYS_INLINE void look_up(cache *c, uint32_t line, cache_access access, lookups *so_far)
{
    cache_set *set = set_of(c, line);
    const uint32_t found = i32x4_signs(*(const u32x4 *)set->lines == line);
    uint32_t way = (uint32_t)__builtin_ctz(found | 1U << (CACHE_WAYS - 1));
    if (!found || access & ~set->accessed[way] & ACCESS_READ) {
        way = miss(c, set, found, line, access, so_far->request);
        so_far->misses++;
    }
    set->accessed[way] |= access;
    set->last_use[way] = ++so_far->uses;
    so_far->ticket = later(so_far->ticket, set->tickets[way]);
}

ALWAYS_INLINE void finish(cache *c, const lookups *done, uint32_t count, work_statistics *account,
                          cycle now)
{
    c->uses = done->uses;
    *c->shape.hits += count - done->misses;
    *c->shape.misses += done->misses;
    send(c, done->request, account, now);
}

void cache_look_up_anew(cache *c, uint32_t line, cache_access access, work_statistics *account,
                        cycle now)
{
    lookups one = {.request = &(memory_request){.reads = 0}, .uses = c->uses};
    if (!c->ideal)
        look_up(c, line, access, &one);
    finish(c, &one, 1, account, now);
    c->newest_ticket = one.ticket;
    c->newest_access = (line == c->newest_line ? c->newest_access : 0) | access;
    c->newest_line = line;
}

ALWAYS_INLINE uint32_t look_up_range(cache *c, const uint32_t *lines, uint32_t from, uint32_t to,
                                     cache_access access, lookups *so_far)
{
    for (; from < to && so_far->misses < MAX_REQUEST_LINES; from++)
        look_up(c, lines[from], access, so_far);
    return from;
}

bool cache_lookup_list(cache *c, line_list *list, work_statistics *account, cycle now)
{
    lookups burst = {
        .request = &(memory_request){.reads = 0}, .ticket = list->ticket, .uses = c->uses};
    uint32_t next = c->ideal ? list->count : list->next;
    next = look_up_range(c, list->lines, next, list->count - list->written, ACCESS_READ, &burst);
    next = look_up_range(c, list->lines, next, list->count, ACCESS_UPDATE, &burst);
    finish(c, &burst, next - list->next, account, now);
    list->next = next;
    list->ticket = burst.ticket;
    c->newest_line = NO_LINE;
    return next == list->count;
}

void cache_write_around(cache *c, const uint32_t *lines, uint32_t count, work_statistics *account,
                        cycle now)
{
    memory_request request = {.writes = c->ideal ? 0 : count};
    memcpy(request.write_lines, lines, count * sizeof *lines);
    send(c, &request, account, now);
}

void cache_copy_around(cache *c, uint32_t from, uint32_t to, uint32_t count,
                       work_statistics *account, cycle now)
{
    memory_request request = {0};
    for (uint32_t i = 0; i < count && !c->ideal; i++) {
        request.read_lines[request.reads++] = from + i;
        request.write_lines[request.writes++] = to + i;
    }
    send(c, &request, account, now);
}

bool cache_flush(cache *c, work_statistics *account, cycle now)
{
    if (c->flushed_lines == c->set_count * CACHE_WAYS)
        return true;
    memory_request request = {0};
    for (; c->flushed_lines < c->set_count * CACHE_WAYS && request.writes < MAX_REQUEST_LINES;
         c->flushed_lines++)
        evict(&c->sets[c->flushed_lines / CACHE_WAYS], c->flushed_lines % CACHE_WAYS, &request);
    c->newest_line = NO_LINE;
    send(c, &request, account, now);
    return !request.writes;
}

cache_ticket cache_fence(cache *c, cycle now)
{
    c->flushed_lines = 0;
    if (c->ideal)
        return 0;
    memory_send(&c->link, &(memory_request){.wants_reply = true}, now);
    return ++c->requested;
}

void cache_enter_epoch(cache *c, uint64_t epoch)
{
    if (epoch > c->epoch) {
        c->epoch = epoch;
        c->newest_line = NO_LINE;
        forget_all(c);
    }
}
