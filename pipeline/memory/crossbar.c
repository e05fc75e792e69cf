#include "pipeline/memory/crossbar.h"

DEFINE_UNIT_TYPE(crossbar, CROSSBAR_PARAMS, CROSSBAR_COUNTERS, "joins the units' caches to the L2");

enum { LINK_PLACES = 8 * sizeof(link_set) };

/* Returns the link to be served next, and sets `next_start` to its cycle, or to NEVER. */
ALWAYS_INLINE uint32_t arbitrate(crossbar *unit)
{
    const cycle equal_until = unit->param.arbitration == ARBITRATE_OLDEST ? 0 : unit->free_at;
    uint64_t best = NEVER;
#pragma GCC unroll 2
    for (uint32_t first = 0; first < LINK_PLACES; first += 64) {
        for (uint64_t links = (uint64_t)(unit->schedule.in_use >> first); links;
             links &= links - 1) {
            const uint64_t i = first + (uint64_t)__builtin_ctzll(links);
            const cycle from = later(fifo_head_arrival(&unit->links[i]->requests), equal_until);
            best = earlier(best, from * LINK_PLACES + (i - unit->first_in_turn) % LINK_PLACES);
        }
    }
    unit->next_start = best == NEVER ? NEVER : later(best / LINK_PLACES, unit->free_at);
    return (best + unit->first_in_turn) % LINK_PLACES;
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
ALWAYS_INLINE void grant(crossbar *unit, uint32_t index, cycle ready_at, cycle now)
{
    memory_link *link = unit->links[index];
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
    fifo_remove(&link->requests, now);
    if (LIKELY(unit->param.arbitration == ARBITRATE_ROUND_ROBIN))
        unit->first_in_turn = index + 1;
    memory_schedule *schedule = &unit->schedule;
    if (fifo_is_empty(&link->requests))
        schedule->in_use ^= link->bit;
    if (UNLIKELY(schedule->awaited & link->bit)) {
        schedule->awaited &= ~link->bit;
        alarm_set(&link->requests.on_room, now + 1);
    }
}

static void stall_until(crossbar *unit, cycle now, cycle when)
{
    unit->is_stalled = true;
    unit->stalled_cycles += when - now;
    unit->free_at = when;
}

/* The request stays at the head of its link until DRAM has decided on every write. */
__attribute__((cold)) static void clean_l2(crossbar *unit, uint32_t index, cycle now)
{
    l2_cache *l2 = &unit->l2;
    const memory_request *request = fifo_head(&unit->links[index]->requests);
    if (l2_clean(l2, request->account, now))
        return;
    if (l2->decides_at != NEVER) {
        stall_until(unit, now, l2->decides_at);
        return;
    }
    l2->cleaned_places = 0;
    grant(unit, index, later(now + 1, l2->drained_at), now);
}

ALWAYS_INLINE void serve(crossbar *unit, uint32_t index, cycle now)
{
    l2_catch_up(&unit->l2, now);
    unit->starved_cycles += now - unit->free_at;
    unit->free_at = now + 1;
    unit->is_stalled = false;
    const memory_request *request = fifo_head(&unit->links[index]->requests);
    const cycle room_from = l2_room_from(&unit->l2, now);
    if (room_from > now)
        stall_until(unit, now, room_from);
    else if (UNLIKELY(request->cleans_l2))
        clean_l2(unit, index, now);
    else
        grant(unit, index, now + 1, now);
}

__attribute__((cold)) static void send_held_replies(crossbar *unit, cycle now)
{
    link_set links = unit->l2.replies.held;
    for (unit->l2.replies.held = 0; links; links &= links - 1)
        replies_send(&unit->l2.replies, unit->links[first_link_of(links)], now);
}

void crossbar_run(crossbar *unit, cycle end)
{
    for (uint32_t index = arbitrate(unit); unit->next_start < end; index = arbitrate(unit))
        serve(unit, index, unit->next_start);
    l2_catch_up(&unit->l2, end - 1);
    if (UNLIKELY(unit->l2.replies.held))
        send_held_replies(unit, end - 1);
}

void crossbar_plan(crossbar *unit, cycle now)
{
    const l2_cache *l2 = &unit->l2;
    memory_schedule *schedule = &unit->schedule;
    const cycle fetch = l2->replies.held ? now + 1 : l2->undecided ? l2->decides_at : NEVER;
    const cycle next = earlier(unit->next_start, fetch);
    if (schedule->awaited)
        schedule->due = next;
    else
        schedule->due = next == NEVER ? NEVER : next + schedule->lag;
    if (schedule->due != NEVER)
        stage_wake_at(&unit->stage, now, schedule->due);
}

stage_state crossbar_settle(crossbar *unit, cycle now)
{
    stage *s = &unit->stage;
    const bool is_free = unit->free_at <= now;
    s->cycles[STAGE_STARVED] = unit->starved_cycles + (is_free ? now - unit->free_at : 0);
    s->cycles[STAGE_STALLED] =
        unit->stalled_cycles - (unit->is_stalled && !is_free ? unit->free_at - now : 0);
    s->since = now;
    s->state = is_free ? STAGE_STARVED : unit->is_stalled ? STAGE_STALLED : STAGE_OCCUPIED;
    return (stage_state)s->state;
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
    if (unit->free_at > now)
        stage_wake_at(&unit->stage, now, unit->free_at);
}

static stage_state crossbar_step(void *self, cycle now)
{
    crossbar *unit = self;
    const bool in_step = stage_is_in_step(&unit->stage);
    if (now >= unit->schedule.due || in_step) {
        crossbar_run(unit, now + 1);
        crossbar_plan(unit, now);
    } else if (unit->schedule.due != NEVER) {
        stage_wake_at(&unit->stage, now, unit->schedule.due);
    }
    if (LIKELY(!in_step))
        return STAGE_STARVED;
    wake_followers(unit, now);
    return crossbar_settle(unit, now);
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
        link->schedule = &unit->schedule;
        memory_connect(b, link, &unit->stage);
    }
    unit->link_count = b->memory_link_count;
    l2_init(&unit->l2, b, &unit->unclaimed);
    unit->schedule =
        (memory_schedule){.due = NEVER, .lag = crossbar_most_lag(unit), .alarm = unit->stage.alarm};
    return unit;
}
