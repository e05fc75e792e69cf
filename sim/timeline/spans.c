#include "sim/timeline/spans.h"

span_list span_list_new(uint32_t item_size, uint32_t limit, uint32_t lanes, span_merger merge)
{
    return (span_list){.item_size = item_size,
                       .limit = limit,
                       .lanes = lanes,
                       .merge = merge,
                       .items = g_malloc_n(limit, item_size),
                       .newest = g_new0(span *, lanes)};
}

void span_list_clear(span_list *list)
{
    g_free(list->items);
    g_free(list->newest);
}

static void merge_or_append(span_list *list, const span *item)
{
    span *before = list->newest[item->lane];
    if (!before || !list->grain || item->end - before->own_start > list->grain) {
        list->newest[item->lane] =
            memmove(span_list_at(list, list->count++), item, list->item_size);
        return;
    }
    list->merge(before, item);
    before->end = item->end;
    before->count += item->count;
    before->unfinished = item->unfinished;
}

static void double_grain(span_list *list)
{
    const uint32_t count = list->count;
    list->grain = later(2 * list->grain, 2);
    list->count = 0;
    memset(list->newest, 0, list->lanes * sizeof(span *));
    for (uint32_t i = 0; i < count; i++)
        merge_or_append(list, span_list_at(list, i));
}

void span_list_add(span_list *list, const span *item)
{
    while (list->count == list->limit)
        double_grain(list);
    merge_or_append(list, item);
}

void span_open_slice(trace_writer *w, const span *s, uint32_t track, const char *category,
                     const char *name)
{
    trace_open_slice(w, (trace_slice){track, category, name, s->start, s->end});
    if (s->began_earlier)
        json_put_boolean(&w->json, "began_earlier", true);
    if (s->unfinished)
        json_put_boolean(&w->json, "unfinished", true);
}
