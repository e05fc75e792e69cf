/* Events in the Trace Event Format. Its processes are our groups, and its threads our tracks. */
#pragma once

#include <glib.h>

#include "pipeline/kernel/stage.h"
#include "sim/report/json_writer.h"

/* `json` is inside the list of events. */
typedef struct {
    json_writer json;
    uint32_t clock_mhz;
    uint32_t group_count, track_count;
} trace_writer;

/* Tracks and graphs belong to the group added last. Viewers keep the order of adding. */
void trace_add_group(trace_writer *w, const char *name);

/* Returns the track's id. Those of later tracks count up from it. */
uint32_t trace_add_track(trace_writer *w, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Covers the cycles from `start` to before `end`. Slices on a track must be disjoint or nested. */
typedef struct {
    uint32_t track;
    const char *category, *name;
    cycle start, end;
} trace_slice;

/* These two leave the event's arguments open, until trace_close_event. Each argument of a sample is
 * a graph, which holds its value until the next sample of that name. */
void trace_open_slice(trace_writer *w, trace_slice slice);
void trace_open_sample(trace_writer *w, const char *name, cycle when);
void trace_close_event(trace_writer *w);

static inline void trace_put_slice(trace_writer *w, trace_slice slice)
{
    trace_open_slice(w, slice);
    trace_close_event(w);
}
