/* memory: the one port that every cache shares.
 *
 * Input       a link of requests from each cache, served in turn
 * Output      a reply to each request that reads, in order
 * Throughput  bytes_per_cycle, and at most one request a cycle
 * Latency     a reply comes `latency` cycles after the last byte has crossed the port
 */
#pragma once

#include "pipeline/memory/tags.h"
#include "pipeline/statistics.h"

#define MEMORY_PARAMS(X)                                                              \
    X(ideal, BOOLEAN(false), "every access hits, at no cost")                         \
    X(latency, INTEGER(100, 1, 2000), "cycles from a transfer to its reply")          \
    X(bytes_per_cycle, INTEGER(64, 1, 1024), "bandwidth, shared by reads and writes") \
    X(queue_depth, INTEGER(8, 1, MAX_FIFO_DEPTH), "requests from each cache that can wait")

#define MEMORY_COUNTERS(X)         \
    X(requests, "requests served") \
    X(read_bytes, "bytes read")    \
    X(write_bytes, "bytes written")

DECLARE_UNIT_TYPE(memory, MEMORY_PARAMS, MEMORY_COUNTERS);

enum {
    MAX_REQUEST_LINES = 8,
    MAX_SPAN_SECTORS = 4,
    MAX_SPAN_BYTES = MAX_SPAN_SECTORS * SECTOR_BYTES,
};

/* A span is a line, or a piece of a long one: 0 to 4 sectors inside one aligned 256 bytes. */
#define MEMORY_SPANS_FIELDS(F, A)                                              \
    A(uint32_t, addresses, MAX_REQUEST_LINES, 32) /* address / SECTOR_BYTES */ \
    A(uint8_t, sectors, MAX_REQUEST_LINES, 3)                                  \
    F(uint32_t, count, 4)
DEFINE_TOKEN(memory_spans, MEMORY_SPANS_FIELDS)

ALWAYS_INLINE void memory_spans_add(memory_spans *list, uint32_t address, uint32_t sectors)
{
    const uint32_t i = list->count++;
    list->addresses[i] = address;
    list->sectors[i] = (uint8_t)sectors;
}

/* With neither reads nor writes, it is a fence. */
#define MEMORY_REQUEST_FIELDS(F, A) \
    F(memory_spans, reads, 0)       \
    F(memory_spans, writes, 0)      \
    F(uint8_t, misses, 4) /* that the reply answers; with 0 there is none */
DEFINE_TOKEN(memory_request, MEMORY_REQUEST_FIELDS)

#define MEMORY_REPLY_FIELDS(F, A) F(uint8_t, misses, 4)
DEFINE_TOKEN(memory_reply, MEMORY_REPLY_FIELDS)

static inline uint32_t memory_spans_bytes(const memory_spans *list)
{
    uint32_t sectors = 0;
    for (uint32_t i = 0; i < list->count; i++)
        sectors += list->sectors[i];
    return sectors * SECTOR_BYTES;
}

typedef unsigned __int128 link_set;

/* A client connects `replies` itself, and must take each reply in the cycle that it arrives. */
typedef struct memory_link {
    fifo requests, replies;
    memory_client client;
    uint32_t most_replies;
    link_set bit;
    link_set *in_use; /* the port's: the links that are not empty, which spares it a search */
} memory_link;

/* An empty request to fill in, which lies in the link's next slot. The link must have room. */
ALWAYS_INLINE memory_request *memory_begin_request(memory_link *link)
{
    memory_request *request = (memory_request *)(link->requests.tail + 1);
    request->reads.count = request->writes.count = 0;
    return request;
}

/* Sends that request. Its traffic is charged to `account`, which a fence does without. */
ALWAYS_INLINE void memory_send(memory_link *link, work_statistics *account, cycle now)
{
    const memory_request *request = fifo_push(&link->requests, now);
    *link->in_use |= link->bit;
    if (account) {
        account->memory[link->client].read_bytes += memory_spans_bytes(&request->reads);
        account->memory[link->client].write_bytes += memory_spans_bytes(&request->writes);
    }
}

/* The client never awaits more than `most_replies`. */
void memory_attach(board *b, memory_link *link, memory_client client, const stage *requester,
                   uint32_t most_replies);

/* For a unit with several links of one client, which its name cannot tell apart. */
#define MEMORY_NAME_LINK(link, prefix) \
    ((link).requests.name = prefix "_requests", (link).replies.name = prefix "_replies")

/* Call after every client is attached. */
void memory_create(board *b);
