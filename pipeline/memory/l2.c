#include "pipeline/memory/l2.h"

DEFINE_UNIT_TYPE(l2, L2_PARAMS, L2_COUNTERS, "the cache that all units share");

enum {
    SPAN_MASK = (1 << MAX_SPAN_SECTORS) - 1,
    /* Each sector may have a line of its own, which is on its way or lacks it. */
    MOST_REQUEST_MISSES = MAX_REQUEST_SPANS * MAX_SPAN_SECTORS,
    /* Each line read or written may evict another, and be written through. */
    MOST_REQUEST_RUNS = 2 * MAX_REQUEST_SPANS * (MAX_LINE_BYTES / MAX_SPAN_BYTES + 1),
};
_Static_assert(MAX_DRAM_QUEUE + MOST_REQUEST_RUNS <= DRAM_QUEUE_PLACES, "a request must fit");

static stage_state l2_step(void *self, cycle now)
{
    return follower_step(&((l2_cache *)self)->follower, now);
}

static stage_state channel_step(void *self, cycle now)
{
    dram_channel *channel = self;
    l2_catch_up(channel->owner, now);
    return follower_step(&channel->follower, now);
}

void l2_init(l2_cache *l2, board *b, work_statistics *latency_account)
{
    const l2_params p = l2->param = BOARD_PARAMS(b, l2);
    clock_add_unit(b->clock, &l2_type, SINGLE_UNIT, &l2->count);
    clock_add_stage(b->clock, &l2->follower.stage, "look_up", l2_step, l2);
    tags_init(&l2->tags, b->clock, &CACHE_DESIGN(p, size_kb, , p.line_bytes, p.write_policy));
    l2->writers = clock_allocate(b->clock, tags_place_count(&l2->tags), 1);
    l2->line_shift = log2_of(p.line_bytes / SECTOR_BYTES);
    l2->miss_mask = ring_mask(p.max_misses + MOST_REQUEST_MISSES);
    l2->misses = clock_allocate(b->clock, l2->miss_mask + 1, sizeof *l2->misses);
    l2->oldest_ticket = l2->next_ticket = 1;
    l2->decides_at = NEVER;
    l2->replies = (reply_path){.latency = p.latency, .account = latency_account};
    dram_init(&l2->dram, b, channel_step, l2);
}

ALWAYS_INLINE void note_decision(l2_cache *l2, dram_result result, cycle now)
{
    const cycle done_at = (result.done >> DRAM_TIME_BITS) + 1;
    if (result.is_write) {
        l2->written_at = later(l2->written_at, done_at);
        return;
    }
    l2->undecided--;
    for (l2_miss *miss = &l2->misses[result.ticket]; miss; miss = miss->next) {
        miss->done_at = done_at;
        reply_settle(&l2->replies, miss->reply, done_at, now);
    }
}

void l2_make_decisions(l2_cache *l2, cycle now)
{
    const dram_time end = (now + 1) << DRAM_TIME_BITS;
    dram_time next = NEVER;
    for (uint32_t i = 0; i < l2->dram.param.channels; i++) {
        dram_channel *channel = &l2->dram.channels[i];
        while (channel->decides_at < end)
            note_decision(l2, dram_decide(&l2->dram, channel), now);
        next = earlier(next, channel->decides_at);
    }
    l2->decides_at = next == NEVER ? NEVER : next >> DRAM_TIME_BITS;
}

cycle l2_room_from(l2_cache *l2, cycle now)
{
    if (l2->dram.full_queues)
        return l2->decides_at;
    for (; l2->next_ticket - l2->oldest_ticket >= l2->param.max_misses; l2->oldest_ticket++) {
        const cycle done_at = l2->misses[l2->oldest_ticket & l2->miss_mask].done_at;
        if (done_at > now)
            return done_at == NEVER ? l2->decides_at : done_at;
    }
    return now;
}

/* What the lines of one request share. */
typedef struct {
    memory_client client;
    work_statistics *account;
    pending_reply *reply;
    cycle now;
} requester;

/* `sectors` has a bit for each of the line's, which must lie in one aligned 256 bytes. */
ALWAYS_INLINE void send_run(l2_cache *l2, uint32_t line, uint32_t sectors, bool is_write,
                            memory_client client, const requester *by)
{
    const uint32_t skipped = (uint32_t)__builtin_ctz(sectors);
    const uint32_t first = (line << l2->line_shift) + skipped;
    const dram_run run = {.arrival = (by->now + 1) << DRAM_TIME_BITS,
                          .address = first & -MAX_SPAN_SECTORS,
                          .ticket = (uint16_t)(l2->next_ticket & l2->miss_mask),
                          .sectors = (uint8_t)(sectors >> skipped << first % MAX_SPAN_SECTORS),
                          .client = (uint8_t)client};
    const dram_time decides_at = dram_add(&l2->dram, run, is_write);
    l2->decides_at = earlier(l2->decides_at, decides_at >> DRAM_TIME_BITS);
    memory_traffic *traffic = &by->account->memory[client];
    *(is_write ? &traffic->write_bytes : &traffic->read_bytes) +=
        (uint64_t)__builtin_popcount(sectors) * SECTOR_BYTES;
}

ALWAYS_INLINE void write_back(l2_cache *l2, uint32_t place, const requester *by)
{
    for (uint32_t *dirty = &l2->tags.states[place].dirty; *dirty;) {
        const uint32_t span = (uint32_t)SPAN_MASK << (__builtin_ctz(*dirty) & -MAX_SPAN_SECTORS);
        send_run(l2, l2->tags.lines[place], *dirty & span, true, l2->writers[place], by);
        *dirty &= ~span;
    }
}

ALWAYS_INLINE l2_miss *add_miss(l2_cache *l2, pending_reply *reply, l2_miss *next)
{
    l2_miss *miss = &l2->misses[l2->next_ticket++ & l2->miss_mask];
    *miss = (l2_miss){NEVER, reply, next};
    reply->awaited++;
    return miss;
}

ALWAYS_INLINE void await_fetch(l2_cache *l2, uint64_t ticket, pending_reply *reply)
{
    if (ticket < l2->oldest_ticket)
        return;
    l2_miss *fetch = &l2->misses[ticket & l2->miss_mask];
    if (fetch->done_at == NEVER)
        fetch->next = add_miss(l2, reply, fetch->next);
    else
        reply->ready_at = later(reply->ready_at, fetch->done_at);
}

ALWAYS_INLINE void read_line(l2_cache *l2, uint32_t place, uint32_t sectors, const requester *by)
{
    line_state *state = &l2->tags.states[place];
    const uint32_t lacking = sectors & ~state->filled;
    if (lacking != sectors)
        await_fetch(l2, state->ticket, by->reply);
    if (!lacking) {
        l2->count.read_hits++;
        return;
    }
    l2->count.read_misses++;
    l2->undecided++;
    send_run(l2, l2->tags.lines[place], lacking, false, by->client, by);
    state->ticket = l2->next_ticket;
    state->filled |= lacking;
    add_miss(l2, by->reply, NULL);
}

ALWAYS_INLINE void write_line(l2_cache *l2, uint32_t place, uint32_t sectors, const requester *by)
{
    line_state *state = &l2->tags.states[place];
    ++*(state->filled ? &l2->count.write_hits : &l2->count.write_misses);
    state->filled |= sectors;
    state->dirty |= sectors;
    l2->writers[place] = (uint8_t)by->client;
    if (UNLIKELY(l2->param.write_policy == WRITE_THROUGH))
        write_back(l2, place, by);
}

ALWAYS_INLINE uint32_t find_place(l2_cache *l2, uint32_t line, const requester *by)
{
    const uint32_t set = tags_set_of(&l2->tags, line);
    const uint64_t found = tags_match(&l2->tags, set, line);
    if (found)
        return tags_use(&l2->tags, set, found);
    const uint32_t place = tags_replace(&l2->tags, set);
    write_back(l2, place, by);
    tags_install(&l2->tags, place, line);
    return place;
}

ALWAYS_INLINE void take_spans(l2_cache *l2, const memory_spans *spans, bool is_write,
                              const requester *by)
{
    const uint32_t line_sectors = 1U << l2->line_shift;
    for (uint32_t i = 0; i < spans->count; i++) {
        uint32_t address = spans->addresses[i];
        for (uint32_t left = spans->sectors[i]; left;) {
            const uint32_t offset = address & (line_sectors - 1);
            const uint32_t count = (uint32_t)earlier(left, line_sectors - offset);
            const uint32_t place = find_place(l2, address >> l2->line_shift, by);
            if (is_write)
                write_line(l2, place, ((1U << count) - 1) << offset, by);
            else
                read_line(l2, place, ((1U << count) - 1) << offset, by);
            address += count;
            left -= count;
        }
    }
}

void l2_take(l2_cache *l2, const memory_request *request, memory_client client,
             pending_reply *reply, cycle now)
{
    const requester by = {client, request->account, reply, now};
    take_spans(l2, &request->writes, true, &by);
    if (reply)
        take_spans(l2, &request->reads, false, &by);
    follower_book(&l2->follower, now + 1, now + 2);
}

/* Dirty lines are found at no cost, and one goes in each cycle. */
bool l2_clean(l2_cache *l2, work_statistics *account, cycle now)
{
    for (; l2->cleaned_places < tags_place_count(&l2->tags); l2->cleaned_places++) {
        if (!l2->tags.states[l2->cleaned_places].dirty)
            continue;
        write_back(l2, l2->cleaned_places, &(requester){.account = account, .now = now});
        follower_book(&l2->follower, now + 1, now + 2);
        return true;
    }
    return false;
}

static void forget_if_clean(tag_store *tags, uint32_t place)
{
    if (!tags->states[place].dirty)
        tags_forget(tags, place);
}

void l2_forget(l2_cache *l2, uint64_t address, uint64_t bytes)
{
    tag_store *tags = &l2->tags;
    const uint64_t first = address / l2->param.line_bytes;
    const uint64_t count = bytes ? (address + bytes - 1) / l2->param.line_bytes - first + 1 : 0;
    if (count > tags->set_count) {
        for (uint32_t place = 0; place < tags_place_count(tags); place++)
            if (tags->lines[place] - first < count)
                forget_if_clean(tags, place);
        return;
    }
    for (uint32_t line = (uint32_t)first; line < first + count; line++) {
        const uint32_t set = tags_set_of(tags, line);
        const uint64_t found = tags_match(tags, set, line);
        if (found)
            forget_if_clean(tags, set + (uint32_t)__builtin_ctzll(found));
    }
}
