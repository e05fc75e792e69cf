#include "pipeline/memory/crossbar.h"

DEFINE_UNIT_TYPE(crossbar, CROSSBAR_PARAMS, CROSSBAR_COUNTERS, "joins the units' caches to the L2");

ALWAYS_INLINE memory_link *first_with_request(const crossbar *unit, link_set links, cycle now)
{
    for (; links; links &= links - 1) {
        memory_link *link = crossbar_first_link(unit, links);
        if (fifo_has_token(&link->requests, now))
            return link;
    }
    return NULL;
}

static memory_link *longest_waiting(const crossbar *unit, cycle now)
{
    memory_link *oldest = NULL;
    for (link_set links = unit->in_use; links; links &= links - 1) {
        memory_link *link = crossbar_first_link(unit, links);
        if (fifo_has_token(&link->requests,
                           oldest ? fifo_head_arrival(&oldest->requests) - 1 : now))
            oldest = link;
    }
    return oldest;
}

ALWAYS_INLINE memory_link *arbitrate(const crossbar *unit, cycle now)
{
    if (UNLIKELY(unit->param.arbitration == ARBITRATE_OLDEST))
        return longest_waiting(unit, now);
    memory_link *link = first_with_request(unit, unit->in_use & unit->after_last, now);
    return link ? link : first_with_request(unit, unit->in_use & ~unit->after_last, now);
}

/* Returns the bytes, and moves `crossed` on to the cycle after the last. */
ALWAYS_INLINE uint32_t cross(crossbar *unit, const memory_spans *spans, cycle *crossed, cycle now)
{
    uint32_t sectors = 0;
    for (uint32_t i = 0; i < spans->count; i++) {
        cycle *port = &unit->port_free_at[dram_channel_of(&unit->l2.dram, spans->addresses[i])];
        *port = later(now, *port) + unit->port_cycles[spans->sectors[i]];
        *crossed = later(*crossed, *port);
        sectors += spans->sectors[i];
    }
    return sectors * SECTOR_BYTES;
}

/* The reply is ready no earlier than `ready_at`. */
ALWAYS_INLINE void grant(crossbar *unit, memory_link *link, cycle ready_at, cycle now)
{
    const memory_request *request = fifo_head(&link->requests);
    pending_reply *reply = request->misses ? reply_open(link) : NULL;
    if (request->reads.count | request->writes.count) {
        const uint32_t written = cross(unit, &request->writes, &ready_at, now);
        const uint32_t read = cross(unit, &request->reads, &ready_at, now);
        if (UNLIKELY(ready_at > now + unit->most_backlog))
            unit->free_at = ready_at - unit->most_backlog;
        unit->count.read_bytes += read;
        unit->count.write_bytes += written;
        request->account->memory[link->client].l2_read_bytes += read;
        request->account->memory[link->client].l2_write_bytes += written;
        l2_take(&unit->l2, request, link->client, reply, now);
    }
    link->crossed_at = later(link->crossed_at, ready_at);
    if (reply)
        reply_settle(&unit->l2.replies, reply, link->crossed_at, now);
    unit->count.requests++;
    fifo_pop(&link->requests, now);
    if (LIKELY(unit->param.arbitration == ARBITRATE_ROUND_ROBIN))
        unit->after_last = -(link->bit << 1);
    if (fifo_is_empty(&link->requests))
        unit->in_use &= ~link->bit;
}

static stage_state stall_until(crossbar *unit, cycle now, cycle when)
{
    stage_wake_at(&unit->stage, now, when);
    return STAGE_STALLED;
}

/* The request stays at the head of its link until DRAM has decided on every write. */
__attribute__((cold)) static stage_state clean_l2(crossbar *unit, memory_link *link, cycle now)
{
    l2_cache *l2 = &unit->l2;
    if (l2_clean(l2, ((const memory_request *)fifo_head(&link->requests))->account, now))
        return STAGE_BUSY;
    if (l2->decides_at != NEVER)
        return stall_until(unit, now, l2->decides_at);
    l2->cleaned_places = 0;
    grant(unit, link, later(now + 1, l2->drained_at), now);
    return STAGE_BUSY;
}

ALWAYS_INLINE stage_state serve(crossbar *unit, cycle now)
{
    if (now < unit->free_at)
        return stage_busy_until(&unit->stage, now, unit->free_at);
    memory_link *link = arbitrate(unit, now);
    if (!link)
        return STAGE_STARVED;
    const cycle room_from = l2_room_from(&unit->l2, now);
    if (room_from > now)
        return stall_until(unit, now, room_from);
    if (UNLIKELY(((const memory_request *)fifo_head(&link->requests))->cleans_l2))
        return clean_l2(unit, link, now);
    grant(unit, link, now + 1, now);
    if (unit->free_at > now + 1)
        return stage_busy_until(&unit->stage, now, unit->free_at);
    return first_with_request(unit, unit->in_use, now + 1) ? STAGE_BUSY : STAGE_BUSY_THEN_STARVED;
}

__attribute__((cold)) static void send_held_replies(crossbar *unit, cycle now)
{
    link_set links = unit->l2.replies.held;
    for (unit->l2.replies.held = 0; links; links &= links - 1)
        replies_send(&unit->l2.replies, crossbar_first_link(unit, links), now);
}

/* A probe sees each thing in the cycle in which it happens. */
static void wake_followers(crossbar *unit, cycle now)
{
    l2_cache *l2 = &unit->l2;
    if (l2->follower.until > now)
        stage_wake_at(&l2->follower.stage, now, now + 1);
    for (uint32_t i = 0; i < l2->dram.param.channels; i++) {
        dram_channel *channel = &l2->dram.channels[i];
        if (channel->decides_at != NEVER)
            stage_wake_at(&channel->follower.stage, now, channel->decides_at >> DRAM_TIME_BITS);
    }
    if (l2->decides_at != NEVER)
        stage_wake_at(&unit->stage, now, l2->decides_at);
}

static stage_state crossbar_step(void *self, cycle now)
{
    crossbar *unit = self;
    l2_cache *l2 = &unit->l2;
    l2_catch_up(l2, now);
    if (UNLIKELY(l2->replies.held))
        send_held_replies(unit, now);
    const stage_state state = serve(unit, now);
    if (unit->alarm_at <= now && (l2->undecided || l2->replies.held)) {
        unit->alarm_at = now + l2->param.latency;
        stage_wake_at(&unit->stage, now, unit->alarm_at);
    }
    if (UNLIKELY(stage_is_in_step(&unit->stage)))
        wake_followers(unit, now);
    return state;
}

crossbar *crossbar_create(board *b)
{
    BOARD_ADD_UNIT(b, crossbar, crossbar, SINGLE_UNIT);
    clock_add_stage(b->clock, &unit->stage, "grant", crossbar_step, unit);
    for (uint32_t sectors = 0; sectors <= MAX_SPAN_SECTORS; sectors++)
        unit->port_cycles[sectors] =
            sectors ? divide_up(sectors * SECTOR_BYTES, unit->param.bytes_per_cycle) : 1;
    unit->most_backlog = (cycle)MAX_REQUEST_LINES * unit->port_cycles[MAX_SPAN_SECTORS];
    for (uint32_t i = 0; i < b->memory_link_count; i++) {
        memory_link *link = unit->links[i] = b->memory_links[i];
        link->bit = (link_set)1 << i;
        link->in_use = &unit->in_use;
        memory_connect(b, link, &unit->stage);
    }
    l2_init(&unit->l2, b, &unit->unclaimed);
    return unit;
}
