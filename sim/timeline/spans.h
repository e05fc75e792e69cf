/* A list of spans of cycles, of bounded length however many are added.
 *
 * Neighbours on a lane merge if together they last at most `grain` cycles. The grain starts at 0,
 * and doubles whenever the list is full. So a span that is longer than the grain stays whole. */
#pragma once

#include "sim/timeline/trace_writer.h"

/* The first field of each of a list's items. */
typedef struct {
    cycle start, end;
    cycle own_start; /* merging counts from here: later than `start`, if the span had to queue */
    uint64_t count;  /* of the spans merged into it */
    uint32_t lane;
    bool began_earlier, unfinished; /* than the timeline, and at its end */
} span;

/* Adds what is not in the span of the later item to the earlier. Their spans are not merged yet. */
typedef void (*span_merger)(void *earlier_item, const void *later_item);

typedef struct {
    uint32_t item_size, limit, lanes; /* fewer lanes than the limit */
    span_merger merge;

    char *items;
    uint32_t count;
    cycle grain;
    span **newest; /* on each lane */
} span_list;

span_list span_list_new(uint32_t item_size, uint32_t limit, uint32_t lanes, span_merger merge);
void span_list_clear(span_list *list);

/* A lane's items come in the order of their ends. */
void span_list_add(span_list *list, const span *item);

static inline void *span_list_at(const span_list *list, uint32_t index)
{
    return list->items + (size_t)index * list->item_size;
}

/* trace_open_slice, with arguments that say if the timeline's ends cut the span. */
void span_open_slice(trace_writer *w, const span *s, uint32_t track, const char *category,
                     const char *name);
