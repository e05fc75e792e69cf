/* An in-order buffer of warps: one for vertices, one for fragments.
 *
 * The unit that fills a warp reserves its place here first, so a launched warp always finishes.
 * The place is free again once the unit that reads the outputs is done with them. */
#pragma once

#include "pipeline/command/work.h"
#include "pipeline/flow.h"

/* Lets a reader copy a fixed number of quads from any one on. */
enum { QUAD_SLACK = 8 };

typedef struct warp_job {
    /* Kept by the core that runs it. */
    turn *turns;          /* its program's, by first instruction */
    warp_segment segment; /* executed already; `first` is the next to issue */
    uint32_t open_requests;
    uint32_t instructions;
    bool spill_requested; /* for its next turn */

    cycle finished_at; /* when the dispatcher has its core's notice; 0 until that is sent */
    uint16_t index;
    uint8_t slot;
    uint32_t registers_needed, register_capacity;

    /* Fragment warps. One with no lanes only carries its markers. */
    uint8_t places[MAX_WARP_QUADS + QUAD_SLACK]; /* in their tiles */
    uint8_t masks[MAX_WARP_QUADS + QUAD_SLACK];
    uint32_t tile_changes; /* bit q: quad q lies in another tile than the one before */
    uint32_t releases;     /* MARKER_RELEASEs that follow its quads */
    bool ends_work;        /* and a MARKER_END after those */

    warp warp;
    uint32_t vertices[MAX_WARP_LANES]; /* vertex warps: each lane's index */
} warp_job;

#define WARP_TOKEN_FIELDS(F, A) \
    F(token_tag, tag, 0)        \
    F(uint16_t, job, 14)
DEFINE_TOKEN(warp_token, WARP_TOKEN_FIELDS)

typedef struct {
    warp_job *jobs;
    uint32_t size, next_reserved;
    fifo places; /* filler to reader: a token for each reserved place */
    fifo *ready; /* filler to dispatcher */
    fifo shaded; /* dispatcher to reader, in order */
} warp_buffer;

/* Makes both buffers, indexed by shader_stage, and the board's jobs. */
warp_buffer *warp_buffers_create(board *b);
void warp_buffers_free_registers(warp_buffer *buffers);

void warp_buffer_attach_filler(warp_buffer *buffer, board *b, const stage *filler);
void warp_buffer_attach_reader(warp_buffer *buffer, const stage *reader);

ALWAYS_INLINE bool warp_buffer_has_room(const warp_buffer *buffer, cycle now)
{
    return fifo_await_room(&buffer->places, now);
}

/* The next place, with no lanes. */
warp_job *warp_buffer_reserve(warp_buffer *buffer, uint8_t slot, cycle now);

/* Gives a job its shader, before its first lane. */
void warp_job_bind(warp_job *job, const work_item *work, shader_stage kind);

ALWAYS_INLINE void push_warp(fifo *link, const warp_job *job, cycle now, cycle delay)
{
    *(warp_token *)fifo_push_delayed(link, now, delay) =
        (warp_token){.tag = {.slot = job->slot}, .job = job->index};
}

ALWAYS_INLINE warp_job *job_at_head(warp_job *jobs, const fifo *link)
{
    return &jobs[((const warp_token *)fifo_head(link))->job];
}

/* The reader is done with the oldest warp. */
ALWAYS_INLINE void warp_buffer_release(warp_buffer *buffer, cycle now)
{
    fifo_pop(&buffer->shaded, now);
    fifo_pop(&buffer->places, now);
}
