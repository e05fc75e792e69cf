/* The timeline's frames, and their draws, clears and flushes, each from its issue to its
 * retirement. In a tiled mode work retires by passes, which are logged too, and its span ends when
 * it has been binned. */
#pragma once

#include "pipeline/activity.h"
#include "pipeline/command/command_processor.h"
#include "pipeline/gpu.h"
#include "sim/timeline/spans.h"

enum { MAX_WORK_SPANS = 1 << 14, LONGEST_NAME = 120 /* bytes */ };

/* A frame, or a piece of work; or several of either. */
typedef struct {
    span span;
    uint64_t frame, last_frame;
    uint64_t kinds[WORK_FLUSH + 1]; /* pieces of work, by work_kind */
    uint32_t draw;                  /* if it is one: its number */
    cycle longest;                  /* the part whose bottleneck is kept */
    work_statistics statistics;     /* the bottleneck is NULL where it is not known */
    char name[LONGEST_NAME + sizeof "..."];
} work_span;

typedef struct {
    const gpu *gpu;
    const command_processor *commands;
    span_list frames, work, passes;

    cycle from;
    uint64_t issued, freed, retired, issued_earlier; /* sequence numbers */
    GArray *in_slots; /* a span for all work that has not retired, from the oldest */
    cycle last_freeing, last_retirement;

    /* A bottleneck is known only once the clock has paused, so these two wait a cycle. */
    work_span newest, frame; /* the first is a pass, in a tiled mode */
    bool frame_is_over;
    activity_mark work_start, frame_start;
} work_log;

void work_log_init(work_log *log, const gpu *g);
void work_log_clear(work_log *log);

/* Starting and finishing happen between cycles. */
void work_log_start(work_log *log, cycle from);
void work_log_finish(work_log *log, cycle end);

/* For each cycle in which the command processor has stepped. */
void work_log_observe(work_log *log, cycle now);

void work_log_write(const work_log *log, trace_writer *w);
