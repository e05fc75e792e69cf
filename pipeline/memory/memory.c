#include "pipeline/memory/memory.h"

DEFINE_UNIT_TYPE(memory, MEMORY_PARAMS, MEMORY_COUNTERS, "the port that all caches share");

typedef struct {
    stage stage;
    cycle free_at;
    uint32_t carried_bytes; /* the part of a cycle that the last transfer ran over */
    uint32_t next_link, link_count;
    memory_params param;
    memory_counters count;
    memory_link *links[MAX_MEMORY_LINKS];
} memory_port;

static memory_link *arbitrate(memory_port *unit, cycle now)
{
    uint32_t next = unit->next_link;
    for (uint32_t i = 0; i < unit->link_count; i++) {
        memory_link *link = unit->links[next];
        next = next + 1 == unit->link_count ? 0 : next + 1;
        if (fifo_has_token(&link->requests, now)) {
            unit->next_link = next;
            return link;
        }
    }
    return NULL;
}

static uint32_t transfer_cycles(memory_port *unit, const memory_request *request)
{
    const uint32_t bytes = unit->carried_bytes + request->read_bytes + request->write_bytes;
    const uint32_t cycles = bytes / unit->param.bytes_per_cycle;
    unit->carried_bytes = cycles ? bytes % unit->param.bytes_per_cycle : 0;
    return cycles ? cycles : 1;
}

static stage_state memory_step(void *self, cycle now)
{
    memory_port *unit = self;
    if (now < unit->free_at)
        return STAGE_OCCUPIED;
    memory_link *link = arbitrate(unit, now);
    if (!link)
        return STAGE_STARVED;

    const memory_request *request = fifo_pop(&link->requests, now);
    const uint32_t cycles = transfer_cycles(unit, request);
    if (request->wants_reply)
        *(memory_reply *)fifo_push_delayed(&link->replies, now, cycles - 1) =
            (memory_reply){request->read_line};
    unit->count.requests++;
    unit->count.read_bytes += request->read_bytes;
    unit->count.write_bytes += request->write_bytes;
    unit->free_at = now + cycles;
    return stage_busy_until(&unit->stage, now, unit->free_at);
}

void memory_attach(board *b, memory_link *link, const stage *requester, const stage *receiver)
{
    clock_add_link(b->clock, &link->requests, requester, "memory_requests", memory_request_format(),
                   1, BOARD_PARAMS(b, memory).queue_depth);
    fifo_connect(&link->replies, receiver);
    b->memory_links[b->memory_link_count++] = link;
}

void memory_create(board *b)
{
    BOARD_ADD_UNIT(b, memory_port, memory, SINGLE_UNIT);
    clock_add_stage(b->clock, &unit->stage, "port", memory_step, unit);
    unit->link_count = b->memory_link_count;
    for (uint32_t i = 0; i < unit->link_count; i++) {
        memory_link *link = unit->links[i] = b->memory_links[i];
        fifo_connect(&link->requests, &unit->stage);
        clock_add_link(b->clock, &link->replies, &unit->stage, "memory_replies",
                       memory_reply_format(), unit->param.latency, 1);
    }
}
