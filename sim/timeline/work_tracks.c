/* Writes a work log as tracks. */
#include <inttypes.h>

#include "pipeline/inspect.h"
#include "sim/report/run_record.h"
#include "sim/timeline/work_log.h"
#include "sim/util/text.h"

static const char *const plural_names[] = {[WORK_DRAW] = "draws",
                                           [WORK_CLEAR] = "clears",
                                           [WORK_COPY] = "copies",
                                           [WORK_FLUSH] = "flushes"};

static void put_counts(json_writer *json, const work_span *s)
{
    const memory_traffic traffic = total_traffic(&s->statistics);
    if (s->statistics.bottleneck)
        json_put_text(json, "bottleneck", s->statistics.bottleneck);
#define PUT_COUNTER(name, meaning) json_put_number(json, #name, s->statistics.pipeline.name);
    if (s->kinds[WORK_DRAW]) {
        PIPELINE_COUNTERS(PUT_COUNTER)
    }
    json_put_number(json, "dram_read_bytes", traffic.read_bytes);
    json_put_number(json, "dram_write_bytes", traffic.write_bytes);
}

static void put_contents(json_writer *json, const work_span *s)
{
    json_put_number(json, "frame", s->frame);
    if (s->last_frame != s->frame)
        json_put_number(json, "last_frame", s->last_frame);
    for (size_t kind = 0; kind < COUNT_OF(plural_names); kind++)
        json_put_number(json, plural_names[kind], s->kinds[kind]);
}

static void put_frames(const span_list *frames, trace_writer *w)
{
    const uint32_t track = trace_add_track(w, "frames");
    for (uint32_t i = 0; i < frames->count; i++) {
        const work_span *s = span_list_at(frames, i);
        g_autofree char *name =
            s->span.count == 1
                ? g_strdup_printf("frame %" PRIu64, s->frame)
                : g_strdup_printf("frames %" PRIu64 " to %" PRIu64, s->frame, s->last_frame);
        span_open_slice(w, &s->span, track, "frame", name);
        put_contents(&w->json, s);
        put_counts(&w->json, s);
        trace_close_event(w);
    }
}

/* That of the oldest work. Equal neighbours are joined. */
static void put_bottlenecks(const span_list *work, trace_writer *w)
{
    trace_slice slice = {.track = trace_add_track(w, "bottleneck"), .category = "bottleneck"};
    for (uint32_t i = 0; i <= work->count; i++) {
        const work_span *s = i < work->count ? span_list_at(work, i) : &(work_span){0};
        if (s->statistics.bottleneck != slice.name) {
            if (slice.name)
                trace_put_slice(w, slice);
            slice.name = s->statistics.bottleneck;
            slice.start = s->span.own_start;
        }
        slice.end = s->span.end;
    }
}

static const char *category_of(const work_span *s)
{
    if (s->span.count > 1)
        return "merged";
    work_kind kind = WORK_DRAW;
    while (!s->kinds[kind])
        kind++;
    return work_kind_name(kind);
}

static void open_work(trace_writer *w, const work_span *s, const span *cycles, uint32_t track,
                      const char *category)
{
    if (s->span.count > 1) {
        g_autofree char *name = g_strdup_printf("%" PRIu64 " merged", s->span.count);
        span_open_slice(w, cycles, track, category, name);
        put_contents(&w->json, s);
        return;
    }
    span_open_slice(w, cycles, track, category, s->name[0] ? s->name : category_of(s));
    json_put_number(&w->json, "frame", s->frame);
    if (s->kinds[WORK_DRAW])
        json_put_number(&w->json, "draw", s->draw);
}

/* Most of a draw's time in flight may be spent behind others. This track shows what each adds. */
static void put_oldest_work(const work_log *log, trace_writer *w)
{
    const uint32_t track = trace_add_track(w, "oldest work");
    for (uint32_t i = 0; i < log->work.count; i++) {
        const work_span *s = span_list_at(&log->work, i);
        span own = s->span;
        own.start = own.own_start;
        own.began_earlier &= own.start == log->from;
        if (own.start == own.end)
            continue;
        open_work(w, s, &own, track, "oldest");
        trace_close_event(w);
    }
}

static char *name_of_pass(const work_span *s)
{
    const uint64_t draws = s->kinds[WORK_DRAW];
    if (s->span.count > 1)
        return g_strdup_printf("%" PRIu64 " passes", s->span.count);
    return draws ? g_strdup_printf("pass of %" PRIu64 " draw%s", draws, plural(draws))
                 : g_strdup("no draw");
}

static void put_passes(const span_list *passes, trace_writer *w)
{
    const uint32_t track = trace_add_track(w, "passes");
    for (uint32_t i = 0; i < passes->count; i++) {
        const work_span *s = span_list_at(passes, i);
        g_autofree char *name = name_of_pass(s);
        span_open_slice(w, &s->span, track, "pass", name);
        put_contents(&w->json, s);
        put_counts(&w->json, s);
        trace_close_event(w);
    }
}

/* Each takes the first lane that is free. There are never more than the GPU has slots. */
static void put_work_on_lanes(const span_list *work, const char *name, trace_writer *w)
{
    cycle free_at[MAX_WORK_SLOTS] = {0};
    uint32_t tracks[MAX_WORK_SLOTS] = {0};
    for (uint32_t i = 0; i < work->count; i++) {
        const work_span *s = span_list_at(work, i);
        uint32_t lane = 0;
        while (free_at[lane] > s->span.start)
            lane++;
        if (!tracks[lane])
            tracks[lane] = trace_add_track(w, "%s", name);
        free_at[lane] = s->span.end;
        open_work(w, s, &s->span, tracks[lane], category_of(s));
        put_counts(&w->json, s);
        trace_close_event(w);
    }
}

void work_log_write(const work_log *log, trace_writer *w)
{
    put_frames(&log->frames, w);
    const bool is_tiled = log->commands->is_tiled;
    if (is_tiled)
        put_passes(&log->passes, w);
    else
        put_oldest_work(log, w);
    put_bottlenecks(is_tiled ? &log->passes : &log->work, w);
    put_work_on_lanes(&log->work, is_tiled ? "work being binned" : "work in flight", w);
}
