/* The way to memory, as the units and the host see it: crossbar.h, l2.h and dram.h lie behind. */
#pragma once

#include "pipeline/memory/tags.h"
#include "pipeline/statistics.h"

#define MEMORY_PARAMS(X) X(ideal, BOOLEAN(false), "every access hits, at no cost")

typedef struct {
    MEMORY_PARAMS(PARAM_FIELD)
} memory_params;
extern const unit_type memory_type;

enum {
    MAX_REQUEST_LINES = 8,
    MAX_REQUEST_SPANS = 2 * MAX_REQUEST_LINES, /* each line may need its status too */
    MAX_SPAN_SECTORS = 4,
    MAX_SPAN_BYTES = MAX_SPAN_SECTORS * SECTOR_BYTES,
};

/* A span is a line, or a piece of a long one: 0 to 4 sectors inside one aligned 256 bytes. */
#define MEMORY_SPANS_FIELDS(F, A)                                              \
    A(uint32_t, addresses, MAX_REQUEST_SPANS, 32) /* address / SECTOR_BYTES */ \
    A(uint8_t, sectors, MAX_REQUEST_SPANS, 3)                                  \
    F(uint32_t, count, 5)
DEFINE_TOKEN(memory_spans, MEMORY_SPANS_FIELDS)

ALWAYS_INLINE void memory_spans_add(memory_spans *list, uint32_t address, uint32_t sectors)
{
    const uint32_t i = list->count++;
    list->addresses[i] = address;
    list->sectors[i] = (uint8_t)sectors;
}

/* With neither reads nor writes, it is a fence. One with reads must want a reply. */
#define MEMORY_REQUEST_FIELDS(F, A)                                          \
    F(memory_spans, reads, 0)                                                \
    F(memory_spans, writes, 0)                                               \
    F(uint8_t, misses, 4) /* that the reply answers; with 0 there is none */ \
    F(uint8_t, cleans_l2, 1)
typedef struct {
    MEMORY_REQUEST_FIELDS(TOKEN_FIELD, TOKEN_ARRAY)
    work_statistics *account;
} memory_request;
DESCRIBE_TOKEN(memory_request, MEMORY_REQUEST_FIELDS)

#define MEMORY_REPLY_FIELDS(F, A) F(uint8_t, misses, 4)
DEFINE_TOKEN(memory_reply, MEMORY_REPLY_FIELDS)

typedef unsigned __int128 link_set;

/* When the crossbar must next catch up with the clock: see crossbar.h. */
typedef struct {
    link_set in_use;  /* the links that hold requests */
    link_set awaited; /* those whose client waits for room */
    cycle due, lag;
    stage_alarm alarm;
} memory_schedule;

/* Replies are numbered from 1. A ticket is the number of one, or 0 for none. */
typedef uint64_t cache_ticket;

/* A client connects `replies` itself, and reads them through replies.h. */
typedef struct memory_link {
    fifo requests;
    memory_schedule *schedule;
    link_set bit;
    cache_ticket requested, opened, sent, seen;
    cache_ticket wanted;      /* for which the replies' consumer sleeps */
    bool wants_any;           /* the requests' producer sleeps for the next reply */
    bool has_l2, is_cleaning; /* of a cleaner */
    memory_client client;
    struct pending_reply *pending; /* a ring */
    uint32_t most_replies, pending_mask;
    cycle crossed_at;          /* the end of its last data on the crossbar */
    cycle last_arrival;        /* of a reply */
    uint64_t missed, answered; /* misses sent, and those whose reply has been taken */
    uint64_t answered_before;  /* the last reply */
    cycle answered_at;
    fifo replies;
} memory_link;

/* An empty request to fill in, which lies in the link's next slot. The link must have room. */
ALWAYS_INLINE memory_request *memory_begin_request(memory_link *link)
{
    memory_request *request = fifo_next_token(&link->requests);
    request->reads.count = request->writes.count = 0;
    return request;
}

/* Sends that request. Its traffic is charged to `account`, which a fence does without. `misses`
 * stay outstanding until the reply; with 0 there is none. */
ALWAYS_INLINE void memory_send(memory_link *link, uint32_t misses, work_statistics *account,
                               cycle now)
{
    memory_request *request = fifo_push(&link->requests, now);
    request->account = account;
    request->misses = (uint8_t)misses;
    link->requested += misses != 0;
    link->missed += misses;
    memory_schedule *schedule = link->schedule;
    schedule->in_use |= link->bit;
    if (UNLIKELY(now + 1 + schedule->lag < schedule->due))
        alarm_set(&schedule->alarm, schedule->due = now + 1 + schedule->lag);
}

/* For a client that sees no room in the clock's cycle `now`: whether there is some after all. If
 * not, it is woken when there is. */
bool memory_await_room(memory_link *link, cycle now);

/* A link for memory_clean_l2 alone, with `s` at both of its ends. */
void memory_attach_cleaner(board *b, memory_link *link, const stage *s);

/* Has the L2 write every dirty line to DRAM. Call it in each step until it returns true. */
bool memory_clean_l2(memory_link *link, work_statistics *account, cycle now);

/* The client never awaits more than `most_replies`. */
void memory_attach(board *b, memory_link *link, memory_client client, const stage *requester,
                   uint32_t most_replies);
void memory_connect(board *b, memory_link *link, const stage *server);

/* For a unit with several links of one client, which its name cannot tell apart. */
#define MEMORY_NAME_LINK(link, prefix) \
    ((link).requests.name = prefix "_requests", (link).replies.name = prefix "_replies")

/* ---- For the host, between cycles. ---- */

struct crossbar;

/* Makes the links, cycles and counters of memory right for all cycles before `end`. */
void memory_catch_up(struct crossbar *memory, cycle end);

/* Call whenever streaks are allowed or forbidden. */
void memory_change_pace(struct crossbar *memory, cycle now);

/* For work that has retired. Its writes that still wait will be charged to the next to retire. */
void memory_close_account(struct crossbar *memory, work_statistics *account);

/* Of a ring of at least this many places. */
static inline uint32_t ring_mask(uint32_t places)
{
    return UINT32_MAX >> __builtin_clz((places - 1) | 1);
}
