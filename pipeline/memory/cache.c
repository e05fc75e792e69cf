#include "pipeline/memory/cache.h"

void cache_init(cache *c, board *b, cache_shape shape, const stage *first)
{
    c->shape = shape;
    c->ideal = BOARD_PARAMS(b, memory).ideal;
    c->block_sectors = shape.block_bytes / SECTOR_BYTES;
    c->line_shift = log2_of(shape.design.line_bytes / shape.block_bytes);
    const bool has_tiles = shape.block_bytes == MAX_SPAN_BYTES;
    c->part_mask = has_tiles ? (1U << c->line_shift) - 1 : 0;
    const uint32_t part_bytes = has_tiles ? MAX_SPAN_BYTES : shape.design.line_bytes;
    c->part_sectors = part_bytes / SECTOR_BYTES;
    c->most_parts = MAX_REQUEST_LINES / divide_up(part_bytes, MAX_SPAN_BYTES);
    c->kept_access = shape.design.write_policy == WRITE_BACK ? ACCESS_UPDATE : ACCESS_READ;
    c->newest_block = NO_LINE;
    c->first = first->alarm;
    tags_init(&c->tags, b->clock, &shape.design);
    memory_attach(b, &c->link, shape.client, first, shape.design.max_misses);
}

void cache_init_uncached(cache *c, board *b, uint32_t block_bytes, memory_client client,
                         const stage *first)
{
    const cache_design least = {1, 1, REPLACE_LRU, MAX_MISSES, block_bytes, WRITE_BACK};
    cache_init(c, b, (cache_shape){least, block_bytes, client, NULL, NULL}, first);
}

/* `misses` of the cache's places for outstanding misses stay taken until the reply. */
ALWAYS_INLINE void send(cache *c, memory_request *request, uint32_t misses,
                        work_statistics *account, cycle now)
{
    request->misses = (uint8_t)misses;
    c->requested += misses != 0;
    c->missed += misses;
    memory_send(&c->link, account, now);
}

ALWAYS_INLINE void send_if_any(cache *c, memory_request *request, uint32_t misses,
                               work_statistics *account, cycle now)
{
    if (request->reads.count | request->writes.count)
        send(c, request, misses, account, now);
}

/* Returns whether there is anything to move. */
ALWAYS_INLINE bool add_part(const cache *c, memory_spans *spans, uint32_t first_block,
                            bool is_write, cycle now)
{
    uint32_t address = first_block * c->block_sectors;
    uint32_t sectors = c->part_sectors;
    if (c->sizer.sectors)
        sectors = c->sizer.sectors(c->sizer.context, first_block, is_write, now);
    for (; UNLIKELY(sectors > MAX_SPAN_SECTORS); sectors -= MAX_SPAN_SECTORS) {
        memory_spans_add(spans, address, MAX_SPAN_SECTORS);
        address += MAX_SPAN_SECTORS;
    }
    if (sectors)
        memory_spans_add(spans, address, sectors);
    return sectors;
}

ALWAYS_INLINE void write_back(const cache *c, uint32_t place, memory_request *request, cycle now)
{
    const uint32_t first_block = c->tags.lines[place] << c->line_shift;
    for (uint32_t dirty = c->tags.states[place].dirty; dirty; dirty &= dirty - 1)
        add_part(c, &request->writes, first_block + (uint32_t)__builtin_ctz(dirty), true, now);
}

/* Lookups that share one request to memory. */
typedef struct {
    memory_request *request;
    cache_ticket ticket;
    uint32_t misses;
    uint32_t fetches;
    uint32_t parts; /* at least as many as the request reads, and as it writes */
} lookups;

ALWAYS_INLINE void look_up(cache *c, uint32_t block, cache_access access, lookups *so_far,
                           cycle now)
{
    tag_store *tags = &c->tags;
    const uint32_t line = block >> c->line_shift;
    const uint32_t part = block & c->part_mask;
    const uint32_t set = tags_set_of(tags, line);
    const uint64_t found = tags_match(tags, set, line);
    const uint32_t place = found ? tags_use(tags, set, found) : tags_replace(tags, set);
    if (!found) {
        write_back(c, place, so_far->request, now);
        tags_install(tags, place, line);
    }
    line_state *state = &tags->states[place];
    const uint32_t first_block = (line << c->line_shift) + part;
    const bool fetches = access & ACCESS_READ && !(state->filled >> part & 1);
    if (fetches && add_part(c, &so_far->request->reads, first_block, false, now)) {
        state->ticket = c->requested + 1;
        so_far->fetches++;
    }
    const bool writes_through = access & ~c->kept_access;
    if (UNLIKELY(writes_through))
        add_part(c, &so_far->request->writes, first_block, true, now);
    state->filled |= (uint32_t)fetches << part;
    state->dirty |= (access & c->kept_access) / ACCESS_WRITE << part;
    so_far->misses += fetches | !found;
    so_far->parts += fetches | !found | writes_through;
    so_far->ticket = later(so_far->ticket, state->ticket);
}

ALWAYS_INLINE void finish(cache *c, const lookups *done, uint32_t count, work_statistics *account,
                          cycle now)
{
    *c->shape.hits += count - done->misses;
    *c->shape.misses += done->misses;
    send_if_any(c, done->request, done->fetches, account, now);
}

void cache_look_up_anew(cache *c, uint32_t block, cache_access access, work_statistics *account,
                        cycle now)
{
    lookups one = {.request = memory_begin_request(&c->link)};
    if (!c->ideal)
        look_up(c, block, access, &one, now);
    finish(c, &one, 1, account, now);
    c->newest_ticket = one.ticket;
    c->newest_access =
        ((block == c->newest_block ? c->newest_access : 0) | access) & c->kept_access;
    c->newest_block = block;
}

ALWAYS_INLINE uint32_t look_up_range(cache *c, const uint32_t *blocks, uint32_t from, uint32_t to,
                                     cache_access access, uint32_t most_parts, lookups *so_far,
                                     cycle now)
{
    for (; from < to && so_far->parts < most_parts; from++)
        look_up(c, blocks[from], access, so_far, now);
    return from;
}

bool cache_lookup_list(cache *c, line_list *list, work_statistics *account, cycle now)
{
    lookups burst = {.request = memory_begin_request(&c->link), .ticket = list->ticket};
    /* One miss can evict every part of a line. */
    const uint32_t most = (uint32_t)earlier(c->part_mask ? 1 : c->most_parts,
                                            c->shape.design.max_misses - cache_outstanding(c, now));
    const uint32_t read_only = list->count - list->written;
    uint32_t next = c->ideal ? list->count : list->next;
    next = look_up_range(c, list->lines, next, read_only, ACCESS_READ, most, &burst, now);
    next = look_up_range(c, list->lines, next, list->count, ACCESS_UPDATE, most, &burst, now);
    if (UNLIKELY(burst.request->writes.count)) { /* so that no write outlives its work */
        burst.fetches += !burst.fetches;
        burst.ticket = c->requested + 1;
    }
    finish(c, &burst, next - list->next, account, now);
    list->next = next;
    list->ticket = burst.ticket;
    c->newest_block = NO_LINE;
    return next == list->count;
}

static void add_block(const cache *c, memory_spans *spans, uint32_t block, bool is_write, cycle now)
{
    if (c->sizer.sectors)
        add_part(c, spans, block, is_write, now);
    else
        memory_spans_add(spans, block * c->block_sectors, c->block_sectors);
}

void cache_write_around(cache *c, const uint32_t *blocks, uint32_t count, work_statistics *account,
                        cycle now)
{
    memory_request *request = memory_begin_request(&c->link);
    for (uint32_t i = 0; i < count && !c->ideal; i++)
        add_block(c, &request->writes, blocks[i], true, now);
    send_if_any(c, request, 0, account, now);
}

cache_ticket cache_read_around(cache *c, const uint32_t *blocks, uint32_t count,
                               work_statistics *account, cycle now)
{
    memory_spans reads = {0};
    for (uint32_t i = 0; i < count && !c->ideal; i++)
        add_block(c, &reads, blocks[i], false, now);
    return cache_send_around(c, &reads, NULL, account, now);
}

void cache_copy_around(cache *c, uint32_t from, uint32_t to, uint32_t count,
                       work_statistics *account, cycle now)
{
    memory_request *request = memory_begin_request(&c->link);
    for (uint32_t i = 0; i < count && !c->ideal; i++) {
        add_block(c, &request->reads, from + i, false, now);
        add_block(c, &request->writes, to + i, true, now);
    }
    send_if_any(c, request, request->reads.count, account, now);
}

cache_ticket cache_send_around(cache *c, const memory_spans *reads, const memory_spans *writes,
                               work_statistics *account, cycle now)
{
    if (c->ideal)
        return 0;
    memory_request *request = memory_begin_request(&c->link);
    if (reads)
        request->reads = *reads;
    if (writes)
        request->writes = *writes;
    const uint32_t misses = request->reads.count;
    send_if_any(c, request, misses, account, now);
    return misses ? c->requested : 0;
}

bool cache_flush(cache *c, work_statistics *account, cycle now)
{
    const uint32_t places = tags_place_count(&c->tags);
    if (c->flushed_places == places)
        return true;
    memory_request *request = memory_begin_request(&c->link);
    const uint32_t line_spans = divide_up(c->shape.design.line_bytes, MAX_SPAN_BYTES);
    while (c->flushed_places < places && request->writes.count + line_spans <= MAX_REQUEST_LINES) {
        write_back(c, c->flushed_places, request, now);
        tags_forget(&c->tags, c->flushed_places++);
    }
    c->newest_block = NO_LINE;
    const bool is_empty = !request->writes.count;
    send_if_any(c, request, 0, account, now);
    return is_empty;
}

cache_ticket cache_fence(cache *c, cycle now)
{
    c->flushed_places = 0;
    if (c->ideal)
        return 0;
    send(c, memory_begin_request(&c->link), 1, NULL, now);
    return c->requested;
}

void cache_enter_epoch(cache *c, uint64_t epoch)
{
    if (epoch > c->epoch) {
        c->epoch = epoch;
        c->newest_block = NO_LINE;
        tags_forget_all(&c->tags);
    }
}
