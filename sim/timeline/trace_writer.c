#include "sim/timeline/trace_writer.h"

/* Perfetto takes a thread with a process's id for its main thread, so the two never meet. */
enum { FIRST_TRACK_ID = 100 };

/* The format counts microseconds, and Perfetto rounds them to nanoseconds. */
enum { PS_PER_NS = 1000, PS_PER_US = 1000000, PS_DECIMALS = 6, ONE_CYCLE_PER_NS = 1000 };

/* Whole nanoseconds, if they tell the cycles apart. */
static uint64_t picoseconds(const trace_writer *w, cycle when)
{
    const uint64_t exact = when * PS_PER_US / w->clock_mhz;
    return w->clock_mhz > ONE_CYCLE_PER_NS ? exact
                                           : (exact + PS_PER_NS / 2) / PS_PER_NS * PS_PER_NS;
}

/* Perfetto rounds a slice's start and its duration apart. Their sum must not pass the rounded start
 * of the next slice, whichever way a tie goes. */
static uint64_t duration(uint64_t start, uint64_t end)
{
    const uint64_t below_half = PS_PER_NS / 2 - 1;
    const uint64_t room = (end + below_half) / PS_PER_NS - (start + PS_PER_NS / 2) / PS_PER_NS;
    return MIN(end - start, room * PS_PER_NS + below_half);
}

static void open_event(trace_writer *w, const char *phase, const char *name)
{
    json_open(&w->json, NULL, '{');
    json_put_text(&w->json, "ph", phase);
    json_put_text(&w->json, "name", name);
    json_put_number(&w->json, "pid", w->group_count);
}

void trace_close_event(trace_writer *w)
{
    json_close(&w->json, '}');
    json_close(&w->json, '}');
}

static void open_metadata(trace_writer *w, const char *name, uint32_t id)
{
    open_event(w, "M", name);
    json_put_number(&w->json, "tid", id);
    json_open(&w->json, "args", '{');
}

static void put_name_and_place(trace_writer *w, const char *naming, const char *placing,
                               uint32_t id, const char *name)
{
    open_metadata(w, naming, id);
    json_put_text(&w->json, "name", name);
    trace_close_event(w);
    open_metadata(w, placing, id);
    json_put_number(&w->json, "sort_index", id);
    trace_close_event(w);
}

void trace_add_group(trace_writer *w, const char *name)
{
    put_name_and_place(w, "process_name", "process_sort_index", ++w->group_count, name);
}

uint32_t trace_add_track(trace_writer *w, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const uint32_t id = FIRST_TRACK_ID + w->track_count++;
    put_name_and_place(w, "thread_name", "thread_sort_index", id, name);
    return id;
}

void trace_open_slice(trace_writer *w, trace_slice slice)
{
    const uint64_t start = picoseconds(w, slice.start);
    open_event(w, "X", slice.name);
    json_put_number(&w->json, "tid", slice.track);
    json_put_text(&w->json, "cat", slice.category);
    json_put_decimal(&w->json, "ts", start, PS_DECIMALS);
    json_put_decimal(&w->json, "dur", duration(start, picoseconds(w, slice.end)), PS_DECIMALS);
    json_open(&w->json, "args", '{');
    json_put_number(&w->json, "first_cycle", slice.start);
    json_put_number(&w->json, "last_cycle", slice.end - 1);
}

void trace_open_sample(trace_writer *w, const char *name, cycle when)
{
    open_event(w, "C", name);
    json_put_decimal(&w->json, "ts", picoseconds(w, when), PS_DECIMALS);
    json_open(&w->json, "args", '{');
}
