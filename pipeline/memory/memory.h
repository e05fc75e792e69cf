/* memory: the one port that every cache shares.
 *
 * Input       a link of requests from each cache, served in turn
 * Output      a reply to each request that reads, in order
 * Throughput  bytes_per_cycle, and at most one request a cycle
 * Latency     a reply comes `latency` cycles after the last byte has crossed the port
 */
#pragma once

#include "pipeline/board.h"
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

enum { MAX_REQUEST_LINES = 8 };

/* A burst of lines to read, to write, or both. With neither, it is a fence. */
#define MEMORY_REQUEST_FIELDS(F, A)                                           \
    A(uint32_t, read_lines, MAX_REQUEST_LINES, 32) /* address / line_bytes */ \
    A(uint32_t, write_lines, MAX_REQUEST_LINES, 32)                           \
    F(uint16_t, line_bytes, 9)                                                \
    F(uint32_t, reads, 4)                                                     \
    F(uint32_t, writes, 4)                                                    \
    F(uint8_t, wants_reply, 1)
DEFINE_TOKEN(memory_request, MEMORY_REQUEST_FIELDS)

#define MEMORY_REPLY_FIELDS(F, A) F(uint8_t, lines, 4)
DEFINE_TOKEN(memory_reply, MEMORY_REPLY_FIELDS)

typedef unsigned __int128 link_set;

/* A client connects `replies` itself, and must take each reply in the cycle that it arrives. */
typedef struct memory_link {
    fifo requests, replies;
    memory_client client;
    link_set bit;
    link_set *in_use; /* the port's: the links that are not empty, which spares it a search */
} memory_link;

ALWAYS_INLINE void memory_send(memory_link *link, const memory_request *request, cycle now)
{
    *(memory_request *)fifo_push(&link->requests, now) = *request;
    *link->in_use |= link->bit;
}

void memory_attach(board *b, memory_link *link, memory_client client, const stage *requester);

/* Call after every client is attached. */
void memory_create(board *b);
