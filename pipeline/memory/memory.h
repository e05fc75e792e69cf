/* memory: the one port that every cache shares.
 *
 * Input       a link of requests from each cache, served in turn
 * Output      a reply to each request that reads, in order
 * Throughput  bytes_per_cycle, and at most one request a cycle
 * Latency     a reply comes `latency` cycles after the last byte has crossed the port
 */
#pragma once

#include "pipeline/board.h"

#define MEMORY_PARAMS(X)                                                              \
    X(ideal, BOOLEAN(false), "every access hits, at no cost")                         \
    X(latency, INTEGER(100, 1, 3000), "cycles from a transfer to its reply")          \
    X(bytes_per_cycle, INTEGER(64, 1, 1024), "bandwidth, shared by reads and writes") \
    X(queue_depth, INTEGER(8, 1, MAX_FIFO_DEPTH), "requests from each cache that can wait")

#define MEMORY_COUNTERS(X)         \
    X(requests, "requests served") \
    X(read_bytes, "bytes read")    \
    X(write_bytes, "bytes written")

DECLARE_UNIT_TYPE(memory, MEMORY_PARAMS, MEMORY_COUNTERS);

/* A fill, the write-back that it causes, or both. With neither, it is a fence. */
#define MEMORY_REQUEST_FIELDS(F, A)                             \
    F(uint32_t, read_line, 32) /* address / the cache's line */ \
    F(uint32_t, write_line, 32)                                 \
    F(uint16_t, read_bytes, 9)                                  \
    F(uint16_t, write_bytes, 9)                                 \
    F(uint8_t, wants_reply, 1)
DEFINE_TOKEN(memory_request, MEMORY_REQUEST_FIELDS)

#define MEMORY_REPLY_FIELDS(F, A) F(uint32_t, line, 32)
DEFINE_TOKEN(memory_reply, MEMORY_REPLY_FIELDS)

/* A client must take each reply in the cycle that it arrives. */
typedef struct memory_link {
    fifo requests, replies;
} memory_link;

void memory_attach(board *b, memory_link *link, const stage *requester, const stage *receiver);

/* Call after every client is attached. */
void memory_create(board *b);
