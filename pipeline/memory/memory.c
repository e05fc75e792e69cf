#include "pipeline/memory/memory.h"

DEFINE_UNIT_TYPE(memory, MEMORY_PARAMS, MEMORY_COUNTERS, "the port that all caches share");

typedef struct {
    stage stage;
    cycle free_at;
    uint32_t carried_bytes; /* the part of a cycle that the last transfer ran over */
    link_set in_use;
    link_set after_last; /* the links that come after the one served last */
    memory_params param;
    memory_counters count;
    memory_link *links[MAX_MEMORY_LINKS];
} memory_port;

ALWAYS_INLINE memory_link *first_with_request(const memory_port *unit, link_set links, cycle now)
{
    for (; links; links &= links - 1) {
        const uint64_t low = (uint64_t)links;
        memory_link *link =
            unit->links[low ? __builtin_ctzll(low) : 64 + __builtin_ctzll((uint64_t)(links >> 64))];
        if (fifo_has_token(&link->requests, now))
            return link;
    }
    return NULL;
}

static memory_link *arbitrate(const memory_port *unit, cycle now)
{
    memory_link *link = first_with_request(unit, unit->in_use & unit->after_last, now);
    return link ? link : first_with_request(unit, unit->in_use & ~unit->after_last, now);
}

static uint32_t transfer_cycles(memory_port *unit, const memory_request *request)
{
    const uint32_t bytes = unit->carried_bytes + memory_spans_bytes(&request->reads) +
                           memory_spans_bytes(&request->writes);
    const uint32_t cycles = bytes / unit->param.bytes_per_cycle;
    unit->carried_bytes = cycles ? bytes % unit->param.bytes_per_cycle : 0;
    return cycles ? cycles : 1;
}

static stage_state memory_step(void *self, cycle now)
{
    memory_port *unit = self;
    if (now < unit->free_at)
        return stage_busy_until(&unit->stage, now, unit->free_at);
    memory_link *link = arbitrate(unit, now);
    if (!link)
        return STAGE_STARVED;

    const memory_request *request = fifo_pop(&link->requests, now);
    unit->after_last = -(link->bit << 1);
    if (fifo_is_empty(&link->requests))
        unit->in_use &= ~link->bit;
    const uint32_t cycles = transfer_cycles(unit, request);
    if (request->misses)
        *(memory_reply *)fifo_push_delayed(&link->replies, now,
                                           earlier(cycles, WHEEL_CYCLES / 2) - 1) =
            (memory_reply){request->misses};
    unit->count.requests++;
    unit->count.read_bytes += memory_spans_bytes(&request->reads);
    unit->count.write_bytes += memory_spans_bytes(&request->writes);
    unit->free_at = now + cycles;
    return stage_busy_until(&unit->stage, now, unit->free_at);
}

#define LINK_NAMES(name, meaning) {#name "_requests", #name "_replies"},
static const struct {
    const char *requests, *replies;
} link_names[] = {MEMORY_CLIENTS(LINK_NAMES)};

void memory_attach(board *b, memory_link *link, memory_client client, const stage *requester,
                   uint32_t most_replies)
{
    link->most_replies = most_replies;
    link->client = client;
    link->replies.name = link_names[client].replies;
    clock_add_link(b->clock, &link->requests, requester, link_names[client].requests,
                   memory_request_format(), 1, BOARD_PARAMS(b, memory).queue_depth);
    b->memory_links[b->memory_link_count++] = link;
}

void memory_create(board *b)
{
    BOARD_ADD_UNIT(b, memory_port, memory, SINGLE_UNIT);
    clock_add_stage(b->clock, &unit->stage, "port", memory_step, unit);
    for (uint32_t i = 0; i < b->memory_link_count; i++) {
        memory_link *link = unit->links[i] = b->memory_links[i];
        link->bit = (link_set)1 << i;
        link->in_use = &unit->in_use;
        fifo_connect_input(&link->requests, &unit->stage);
        clock_add_link(b->clock, &link->replies, &unit->stage, link->replies.name,
                       memory_reply_format(), unit->param.latency, link->most_replies);
    }
}
