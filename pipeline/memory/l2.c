#include "pipeline/memory/l2.h"

DEFINE_UNIT_TYPE(l2, L2_PARAMS, L2_COUNTERS, "the cache that all units share");

enum {
    USUAL_WAYS = 8,
    SPAN_SHIFT = 2, /* from sectors to spans, and to the usual lines */
    SPAN_MASK = (1 << MAX_SPAN_SECTORS) - 1,
    /* Each sector may have a line of its own, which is on its way or lacks it. */
    MOST_REQUEST_MISSES = MAX_REQUEST_SPANS * MAX_SPAN_SECTORS,
    /* Each line read or written may evict another, and be written through. */
    MOST_REQUEST_RUNS = 2 * MAX_REQUEST_SPANS * (MAX_LINE_BYTES / MAX_SPAN_BYTES + 1),
};
_Static_assert(MOST_REQUEST_RUNS + MAX_REQUEST_SPANS <= (int)MOST_RUNS_AT_ONCE,
               "a request must fit");

static stage_state l2_step(void *self, cycle now)
{
    return follower_step(&((l2_cache *)self)->follower, now);
}

static stage_state channel_step(void *self, cycle now)
{
    dram_channel *channel = self;
    if (stage_is_in_step(&channel->follower.stage))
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

ALWAYS_INLINE cycle cycle_after(dram_time time)
{
    return (time >> DRAM_TIME_BITS) + 1;
}

ALWAYS_INLINE void decide(l2_cache *l2, dram_channel *channel, cycle now)
{
    dram_result result;
    dram_decide(&l2->dram, channel, &result);
    l2->drained_at =
        later(l2->drained_at, cycle_after(dram_done_at(&result, result.batch.sectors)));
    l2->undecided -= result.is_write ? 0 : result.batch.runs;
    for (uint32_t next = result.batch.ticket; next;) {
        l2_miss *miss = &l2->misses[next - 1];
        next = miss->next;
        miss->done_at = cycle_after(dram_done_at(&result, miss->sectors));
        reply_settle(&l2->replies, miss->reply, miss->done_at, now);
    }
}

ALWAYS_INLINE void find_next_decision(l2_cache *l2)
{
    dram_time next = NEVER;
    for (uint32_t i = 0; i < l2->dram.param.channels; i++)
        next = earlier(next, l2->dram.channels[i].decides_at);
    l2->decides_at = next == NEVER ? NEVER : next >> DRAM_TIME_BITS;
}

__attribute__((flatten)) void l2_make_decisions(l2_cache *l2, cycle now)
{
    const dram_time end = (now + 1) << DRAM_TIME_BITS;
    for (uint32_t i = 0; i < l2->dram.param.channels; i++) {
        dram_channel *channel = &l2->dram.channels[i];
        while (channel->decides_at < end)
            decide(l2, channel, now);
    }
    find_next_decision(l2);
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
    tag_store tags; /* a copy */
    uint32_t line_shift;
    memory_client client;
    work_statistics *account;
    pending_reply *reply;
    cycle now;
} requester;

/* `sectors` has a bit for each of the line's, which must lie in one aligned 256 bytes. */
ALWAYS_INLINE dram_batch *send_run(l2_cache *l2, uint32_t place, uint32_t sectors, bool is_write,
                                   memory_client client, const requester *by)
{
    const uint32_t skipped = by->line_shift == SPAN_SHIFT ? 0 : (uint32_t)__builtin_ctz(sectors);
    const uint32_t first = (by->tags.lines[place] << by->line_shift) + skipped;
    const dram_run run = {first, (uint8_t)(sectors >> skipped << first % MAX_SPAN_SECTORS),
                          (uint8_t)client, is_write};
    memory_traffic *traffic = &by->account->memory[client];
    *(is_write ? &traffic->write_bytes : &traffic->read_bytes) +=
        (uint64_t)__builtin_popcount(sectors) * SECTOR_BYTES;
    return dram_add(&l2->dram, run, (by->now + 1) << DRAM_TIME_BITS);
}

ALWAYS_INLINE void write_back(l2_cache *l2, uint32_t place, const requester *by)
{
    uint32_t dirty = by->tags.states[place].dirty;
    by->tags.states[place].dirty = 0;
    while (dirty) {
        const uint32_t span = by->line_shift <= SPAN_SHIFT
                                  ? dirty
                                  : (uint32_t)SPAN_MASK
                                        << (__builtin_ctz(dirty) & -MAX_SPAN_SECTORS);
        send_run(l2, place, dirty & span, true, l2->writers[place], by);
        dirty &= ~span;
    }
}

/* Puts it at the front of a list. */
ALWAYS_INLINE void add_miss(l2_cache *l2, pending_reply *reply, uint16_t *list, uint8_t sectors)
{
    const uint64_t index = l2->next_ticket++ & l2->miss_mask;
    l2->misses[index] = (l2_miss){NEVER, reply, *list, sectors};
    *list = (uint16_t)(index + 1);
    reply->awaited++;
}

ALWAYS_INLINE void await_fetch(l2_cache *l2, uint64_t ticket, pending_reply *reply)
{
    l2_miss *fetch = &l2->misses[ticket & l2->miss_mask];
    const cycle done_at = fetch->done_at * (ticket >= l2->oldest_ticket);
    if (done_at == NEVER)
        add_miss(l2, reply, &fetch->next, fetch->sectors);
    else
        reply->ready_at = later(reply->ready_at, done_at);
}

ALWAYS_INLINE void read_line(l2_cache *l2, uint32_t place, uint32_t sectors, const requester *by)
{
    line_state *state = &by->tags.states[place];
    const uint32_t lacking = sectors & ~state->filled;
    if (lacking != sectors)
        await_fetch(l2, state->ticket, by->reply);
    if (!lacking) {
        l2->count.read_hits++;
        return;
    }
    l2->count.read_misses++;
    l2->undecided++;
    state->ticket = l2->next_ticket;
    state->filled |= lacking;
    dram_batch *batch = send_run(l2, place, lacking, false, by->client, by);
    add_miss(l2, by->reply, &batch->ticket, batch->sectors);
}

ALWAYS_INLINE void write_line(l2_cache *l2, uint32_t place, uint32_t sectors, const requester *by)
{
    line_state *state = &by->tags.states[place];
    l2->count.write_hits += state->filled != 0;
    l2->count.write_misses += state->filled == 0;
    state->filled |= sectors;
    state->dirty |= sectors;
    l2->writers[place] = (uint8_t)by->client;
    if (UNLIKELY(l2->param.write_policy == WRITE_THROUGH))
        write_back(l2, place, by);
}

ALWAYS_INLINE uint32_t find_place(l2_cache *l2, uint32_t line, requester *by)
{
    const uint32_t set = tags_set_of(&by->tags, line);
    const uint64_t found = tags_match(&by->tags, set, line);
    if (found)
        return tags_use(&by->tags, set, found);
    const uint32_t place = tags_replace(&by->tags, set);
    write_back(l2, place, by);
    tags_install(&by->tags, place, line);
    return place;
}

/* `sectors` has a bit for each from `address` on, all in one line. */
ALWAYS_INLINE void take_line(l2_cache *l2, uint32_t address, uint32_t sectors, bool is_write,
                             requester *by)
{
    const uint32_t place = find_place(l2, address >> by->line_shift, by);
    sectors <<= address & ((1U << by->line_shift) - 1);
    if (is_write)
        write_line(l2, place, sectors, by);
    else
        read_line(l2, place, sectors, by);
}

/* Neighbours in the list that lie in the same 256 bytes share their look-up. */
ALWAYS_INLINE void take_spans(l2_cache *l2, const memory_spans *spans, bool is_write, requester *by)
{
    const uint32_t step = (uint32_t)earlier(1U << by->line_shift, MAX_SPAN_SECTORS);
    for (uint32_t i = 0; i < spans->count;) {
        const uint32_t first = spans->addresses[i] & -MAX_SPAN_SECTORS;
        uint32_t sectors = 0;
        do
            sectors |= ((1U << spans->sectors[i]) - 1) << (spans->addresses[i] - first);
        while (++i < spans->count && spans->addresses[i] - first < MAX_SPAN_SECTORS);
        for (uint32_t offset = 0; offset < MAX_SPAN_SECTORS; offset += step) {
            const uint32_t in_line = sectors >> offset & ((1U << step) - 1);
            if (in_line)
                take_line(l2, first + offset, in_line, is_write, by);
        }
    }
}

ALWAYS_INLINE void take(l2_cache *l2, const memory_request *request, requester by)
{
    take_spans(l2, &request->writes, true, &by);
    if (by.reply)
        take_spans(l2, &request->reads, false, &by);
    l2->tags.time = by.tags.time;
    l2->tags.random = by.tags.random;
}

ALWAYS_INLINE void end_cycle_of_work(l2_cache *l2, cycle now)
{
    follower_book(&l2->follower, now + 1, now + 2);
    find_next_decision(l2);
}

__attribute__((flatten)) void l2_take(l2_cache *l2, const memory_request *request,
                                      memory_client client, pending_reply *reply, cycle now)
{
    if (LIKELY(tags_are_lru_with(&l2->tags, USUAL_WAYS) && l2->line_shift == SPAN_SHIFT))
        take(l2, request,
             (requester){tags_as_lru_with(&l2->tags, USUAL_WAYS), SPAN_SHIFT, client,
                         request->account, reply, now});
    else
        take(l2, request,
             (requester){l2->tags, l2->line_shift, client, request->account, reply, now});
    end_cycle_of_work(l2, now);
}

/* Dirty lines are found at no cost, and one goes in each cycle. */
bool l2_clean(l2_cache *l2, work_statistics *account, cycle now)
{
    for (; l2->cleaned_places < tags_place_count(&l2->tags); l2->cleaned_places++) {
        if (!l2->tags.states[l2->cleaned_places].dirty)
            continue;
        write_back(l2, l2->cleaned_places,
                   &(requester){l2->tags, l2->line_shift, .account = account, .now = now});
        end_cycle_of_work(l2, now);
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
