#include "pipeline/memory/cache.h"

enum { USUAL_WAYS = 4 };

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
    tags_init(&c->tags, b->clock, &shape.design);
    c->is_usual =
        tags_are_lru_with(&c->tags, USUAL_WAYS) && !c->part_mask && part_bytes <= MAX_SPAN_BYTES;
    memory_attach(b, &c->link, shape.client, first, shape.design.max_misses);
}

void cache_init_uncached(cache *c, board *b, uint32_t block_bytes, memory_client client,
                         const stage *first)
{
    const cache_design least = {1, 1, REPLACE_LRU, MAX_MISSES, block_bytes, WRITE_BACK};
    cache_init(c, b, (cache_shape){least, block_bytes, client, NULL, NULL}, first);
}

bool cache_await_readiness(cache *c, cycle now)
{
    if (cache_misses_left(c, 1, now))
        return memory_await_room(&c->link, now);
    replies_await_any(&c->link, now);
    return false;
}

/* A codec may read where nothing has missed. */
ALWAYS_INLINE void send_if_any(cache *c, memory_request *request, uint32_t misses,
                               work_statistics *account, cycle now)
{
    if (request->reads.count | request->writes.count)
        memory_send(&c->link, misses ? misses : request->reads.count != 0, account, now);
}

ALWAYS_INLINE void read_sectors(const cache *c, memory_request *request, uint32_t first_block,
                                uint32_t sectors)
{
    const uint32_t span = (uint32_t)earlier(sectors, MAX_SPAN_SECTORS);
    const uint32_t first = first_block * c->block_sectors;
    for (uint32_t address = first; address < first + sectors; address += span) {
        if (c->codec)
            codec_fetch(c->codec, request, address, span);
        else
            memory_spans_add(&request->reads, address, span);
    }
}

ALWAYS_INLINE void write_sectors(const cache *c, memory_request *request, uint32_t first_block,
                                 uint32_t sectors, store_kind kind)
{
    if (c->codec && c->block_sectors == TILE_SECTORS) {
        codec_store(c->codec, request, first_block, kind);
        return;
    }
    const uint32_t span = (uint32_t)earlier(sectors, MAX_SPAN_SECTORS);
    for (uint32_t done = 0; done < sectors; done += span)
        memory_spans_add(&request->writes, first_block * c->block_sectors + done, span);
}

ALWAYS_INLINE void write_part(const cache *c, uint32_t place, uint32_t part,
                              memory_request *request)
{
    write_sectors(c, request, (c->tags.lines[place] << c->line_shift) + part, c->part_sectors,
                  c->tags.states[place].filled >> part & 1 ? TILE_FILLED_LINE : TILE_WRITTEN_LINE);
}

ALWAYS_INLINE void write_back(const cache *c, uint32_t place, memory_request *request)
{
    for (uint32_t dirty = c->tags.states[place].dirty; dirty; dirty &= dirty - 1)
        write_part(c, place, (uint32_t)__builtin_ctz(dirty), request);
}

/* Lookups that share one request to memory. */
typedef struct {
    tag_store tags; /* a copy */
    bool is_usual;  /* a constant, for the compiler */
    memory_request *request;
    cache_ticket ticket;
    uint32_t misses;
    uint32_t fetches;
    uint32_t parts; /* at least as many as the request reads, and as it writes */
} lookups;

/* A cleared tile may need no read. */
ALWAYS_INLINE void fetch(const cache *c, line_state *state, uint32_t first_block, lookups *so_far)
{
    const uint32_t before = so_far->request->reads.count;
    if (so_far->is_usual && !c->codec)
        memory_spans_add(&so_far->request->reads, first_block * c->block_sectors, c->part_sectors);
    else
        read_sectors(c, so_far->request, first_block, c->part_sectors);
    if (so_far->request->reads.count != before) {
        state->ticket = c->link.requested + 1;
        so_far->fetches++;
    }
}

ALWAYS_INLINE void look_up(cache *c, uint32_t block, cache_access access, lookups *so_far)
{
    tag_store *tags = &so_far->tags;
    const uint32_t line_shift = c->line_shift;
    const uint32_t line = block >> line_shift;
    const uint32_t part = so_far->is_usual ? 0 : block & c->part_mask;
    const uint32_t set = tags_set_of(tags, line);
    const uint64_t found = tags_match(tags, set, line);
    const uint32_t place = found ? tags_use(tags, set, found) : tags_replace(tags, set);
    line_state *state = &tags->states[place];
    if (found && access == ACCESS_READ && LIKELY(state->filled >> part & 1)) {
        so_far->ticket = later(so_far->ticket, state->ticket);
        return;
    }
    if (!found) {
        write_back(c, place, so_far->request);
        tags_install(tags, place, line);
    }
    const bool fetches = access & ACCESS_READ && !(state->filled >> part & 1);
    if (fetches)
        fetch(c, state, (line << line_shift) + part, so_far);
    state->filled |= (uint32_t)fetches << part;
    const bool writes_through = access & ACCESS_WRITE & ~c->kept_access;
    if (UNLIKELY(writes_through))
        write_part(c, place, part, so_far->request);
    state->dirty |= (access & c->kept_access) / ACCESS_WRITE << part;
    so_far->misses += fetches | !found;
    so_far->parts += fetches | !found | writes_through;
    so_far->ticket = later(so_far->ticket, state->ticket);
}

ALWAYS_INLINE lookups begin(cache *c, bool is_usual, cache_ticket ticket)
{
    return (lookups){is_usual ? tags_as_lru_with(&c->tags, USUAL_WAYS) : c->tags, is_usual,
                     memory_begin_request(&c->link), .ticket = ticket};
}

ALWAYS_INLINE void finish(cache *c, const lookups *done, uint32_t count, work_statistics *account,
                          cycle now)
{
    c->tags.time = done->tags.time;
    c->tags.random = done->tags.random;
    *c->shape.hits += count - done->misses;
    *c->shape.misses += done->misses;
    send_if_any(c, done->request, done->fetches, account, now);
}

ALWAYS_INLINE void look_up_one(cache *c, bool is_usual, uint32_t block, cache_access access,
                               work_statistics *account, cycle now)
{
    lookups one = begin(c, is_usual, 0);
    if (!c->ideal)
        look_up(c, block, access, &one);
    finish(c, &one, 1, account, now);
    c->newest_ticket = one.ticket;
    c->newest_access =
        ((block == c->newest_block ? c->newest_access : 0) | access) & c->kept_access;
    c->newest_block = block;
}

__attribute__((noinline)) static void look_up_any(cache *c, uint32_t block, cache_access access,
                                                  work_statistics *account, cycle now)
{
    if (LIKELY(c->is_usual))
        look_up_one(c, true, block, access, account, now);
    else
        look_up_one(c, false, block, access, account, now);
}

/* Most often, a usual cache has the line already in the state that the access needs. */
void cache_look_up_anew(cache *c, uint32_t block, cache_access access, work_statistics *account,
                        cycle now)
{
    tag_store tags = tags_as_lru_with(&c->tags, USUAL_WAYS);
    const uint32_t line = block >> c->line_shift, set = tags_set_of(&tags, line);
    const uint64_t found = c->is_usual ? tags_match(&tags, set, line) : 0;
    const line_state *state = found ? &tags.states[set + __builtin_ctzll(found)] : NULL;
    const uint32_t held = state ? state->filled * ACCESS_READ | state->dirty * ACCESS_WRITE : 0;
    if (!state || access & ~held) {
        look_up_any(c, block, access, account, now);
        return;
    }
    tags_use(&tags, set, found);
    c->tags.time = tags.time;
    ++*c->shape.hits;
    c->newest_block = block;
    c->newest_access = held;
    c->newest_ticket = state->ticket;
}

ALWAYS_INLINE uint32_t look_up_range(cache *c, const uint32_t *blocks, uint32_t from, uint32_t to,
                                     cache_access access, uint32_t most_parts, lookups *so_far)
{
    for (; from < to && so_far->parts < most_parts; from++)
        look_up(c, blocks[from], access, so_far);
    return from;
}

ALWAYS_INLINE bool look_up_list(cache *c, bool is_usual, line_list *list, work_statistics *account,
                                cycle now)
{
    lookups burst = begin(c, is_usual, list->ticket);
    /* One miss can evict every part of a line. */
    const uint32_t most = cache_misses_left(c, c->part_mask ? 1 : c->most_parts, now);
    const uint32_t read_only = list->count - list->written;
    uint32_t next = c->ideal ? list->count : list->next;
    next = look_up_range(c, list->lines, next, read_only, ACCESS_READ, most, &burst);
    next = look_up_range(c, list->lines, next, list->count, ACCESS_UPDATE, most, &burst);
    if (UNLIKELY(burst.request->writes.count)) { /* so that no write outlives its work */
        burst.fetches += !burst.fetches;
        burst.ticket = c->link.requested + 1;
    }
    finish(c, &burst, next - list->next, account, now);
    list->next = next;
    list->ticket = burst.ticket;
    c->newest_block = NO_LINE;
    return next == list->count;
}

bool cache_lookup_list(cache *c, line_list *list, work_statistics *account, cycle now)
{
    return LIKELY(c->is_usual) ? look_up_list(c, true, list, account, now)
                               : look_up_list(c, false, list, account, now);
}

void cache_store_around(cache *c, const uint32_t *blocks, uint32_t count, store_kind kind,
                        work_statistics *account, cycle now)
{
    memory_request *request = memory_begin_request(&c->link);
    for (uint32_t i = 0; i < count && !c->ideal; i++)
        write_sectors(c, request, blocks[i], c->block_sectors, kind);
    send_if_any(c, request, 0, account, now);
}

void cache_write_status(cache *c, uint32_t first, uint32_t count, work_statistics *account,
                        cycle now)
{
    memory_request *request = memory_begin_request(&c->link);
    if (c->codec)
        codec_write_status(c->codec, request, first, count);
    send_if_any(c, request, 0, account, now);
}

cache_ticket cache_read_around(cache *c, const uint32_t *blocks, uint32_t count,
                               work_statistics *account, cycle now)
{
    memory_request *request = memory_begin_request(&c->link);
    for (uint32_t i = 0; i < count && !c->ideal; i++)
        read_sectors(c, request, blocks[i], c->block_sectors);
    const uint32_t misses = (uint32_t)earlier(count, request->reads.count);
    send_if_any(c, request, misses, account, now);
    return misses ? c->link.requested : 0;
}

void cache_copy_around(cache *c, uint32_t from, uint32_t to, uint32_t count,
                       work_statistics *account, cycle now)
{
    memory_request *request = memory_begin_request(&c->link);
    for (uint32_t i = 0; i < count && !c->ideal; i++) {
        read_sectors(c, request, from + i, c->block_sectors);
        write_sectors(c, request, to + i, c->block_sectors, TILE_WHOLE);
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
    return misses ? c->link.requested : 0;
}

bool cache_flush(cache *c, work_statistics *account, cycle now)
{
    const uint32_t places = tags_place_count(&c->tags);
    if (c->flushed_places == places)
        return true;
    memory_request *request = memory_begin_request(&c->link);
    const uint32_t line_spans = divide_up(c->shape.design.line_bytes, MAX_SPAN_BYTES);
    while (c->flushed_places < places &&
           later(request->reads.count, request->writes.count) + line_spans <= MAX_REQUEST_LINES) {
        write_back(c, c->flushed_places, request);
        tags_forget(&c->tags, c->flushed_places++);
    }
    c->newest_block = NO_LINE;
    const bool is_empty = !(request->reads.count | request->writes.count);
    send_if_any(c, request, 0, account, now);
    return is_empty;
}

cache_ticket cache_fence(cache *c, cycle now)
{
    c->flushed_places = 0;
    codec_forget(c->codec);
    if (c->ideal)
        return 0;
    memory_begin_request(&c->link);
    memory_send(&c->link, 1, NULL, now);
    return c->link.requested;
}

void cache_enter_epoch(cache *c, uint64_t epoch)
{
    if (epoch > c->epoch) {
        c->epoch = epoch;
        codec_forget(c->codec);
        c->newest_block = NO_LINE;
        tags_forget_all(&c->tags);
    }
}
