#include "sim/timeline/work_log.h"

#include <inttypes.h>

#include "pipeline/inspect.h"
#include "sim/report/run_record.h"

static const char *const plural_names[] = {[WORK_DRAW] = "draws",
                                           [WORK_CLEAR] = "clears",
                                           [WORK_COPY] = "copies",
                                           [WORK_FLUSH] = "flushes"};

static void add_counts(work_span *sum, const work_span *part)
{
    for (size_t kind = 0; kind < COUNT_OF(plural_names); kind++)
        sum->kinds[kind] += part->kinds[kind];
    statistics_add(&sum->statistics, &part->statistics);
}

static void merge(void *earlier_item, const void *later_item)
{
    work_span *sum = earlier_item;
    const work_span *part = later_item;
    add_counts(sum, part);
    sum->last_frame = part->last_frame;
    if (part->longest > sum->longest) {
        sum->longest = part->longest;
        sum->statistics.bottleneck = part->statistics.bottleneck;
    }
}

void work_log_init(work_log *log, const gpu *g)
{
    log->gpu = g;
    log->commands = clock_find_link(gpu_get_clock(g), "command_processor", "work")->producer->unit;
    log->frames = span_list_new(sizeof(work_span), MAX_WORK_SPANS, 1, merge);
    log->work = span_list_new(sizeof(work_span), MAX_WORK_SPANS, 1, merge);
}

void work_log_clear(work_log *log)
{
    span_list_clear(&log->frames);
    span_list_clear(&log->work);
}

/* A flush that a draw has caused retires while that draw is pending. */
static bool is_between_frames(const command_processor *commands)
{
    return !commands->pending && commands->issued == commands->last_retired_flush;
}

static void open_frame(work_log *log, cycle start)
{
    const uint64_t frame = gpu_frame(log->gpu);
    log->frame = (work_span){.span = {.start = start, .own_start = start, .count = 1},
                             .frame = frame,
                             .last_frame = frame};
    log->frame_is_over = false;
}

void work_log_start(work_log *log, cycle from)
{
    log->from = log->last_retirement = from;
    log->issued = log->issued_earlier = log->commands->issued;
    log->retired = log->commands->retired;
    log->frame_is_over = is_between_frames(log->commands);
    if (log->frame_is_over)
        return;
    open_frame(log, from);
    log->frame.span.began_earlier = true;
}

/* A long name is cut between two characters. */
static void copy_name(char *name, const char *label)
{
    size_t length = strnlen(label, LONGEST_NAME);
    while (length > LONGEST_NAME - 3 && (label[length] & 0xC0) == 0x80)
        length--;
    g_strlcpy(mempcpy(name, label, length), label[length] ? "..." : "", sizeof "...");
}

/* Makes the oldest work in flight the newest span. */
static void end_work(work_log *log, cycle end)
{
    const work_item *work = command_processor_work(log->commands, ++log->retired);
    const bool began_earlier = work->sequence <= log->issued_earlier;
    log->newest = (work_span){
        .span = {.start =
                     began_earlier ? log->from : log->issued_at[work->sequence % MAX_WORK_SLOTS],
                 .end = end,
                 .own_start = log->last_retirement,
                 .count = 1,
                 .began_earlier = began_earlier,
                 .unfinished = work->sequence > log->commands->retired},
        .frame = log->frame.frame,
        .last_frame = log->frame.frame,
        .draw = work->number,
        .longest = end - log->last_retirement,
        .statistics = work->statistics,
    };
    log->newest.kinds[work->kind] = 1;
    if (work->kind == WORK_DRAW)
        copy_name(log->newest.name, work->label);
    add_counts(&log->frame, &log->newest);
    log->last_retirement = end;
}

/* The GPU has left the bottleneck in the work's slot, but may have filled that again at once. So
 * the log measures too, which it can if it has seen the work before retire. */
static const char *newest_bottleneck(work_log *log)
{
    const gpu_clock *clock = gpu_get_clock(log->gpu);
    const work_item *work = command_processor_work(log->commands, log->retired);
    const span *s = &log->newest.span;
    if (s->unfinished || clock->now != s->end)
        return NULL;
    const bool seen_whole = log->work_start.start == s->own_start;
    work_statistics measured;
    activity_close(clock, &log->work_start, (int)(work - log->commands->work), &measured);
    return seen_whole ? measured.bottleneck : work->statistics.bottleneck;
}

static void file_newest_work(work_log *log)
{
    if (!log->newest.span.count)
        return;
    log->newest.statistics.bottleneck = newest_bottleneck(log);
    span_list_add(&log->work, &log->newest.span);
    log->newest.span.count = 0;
}

static void file_frame(work_log *log, cycle end)
{
    const gpu_clock *clock = gpu_get_clock(log->gpu);
    work_span *frame = &log->frame;
    if (clock->now == end)
        activity_close(clock, &log->frame_start, NO_SLOT, &frame->statistics);
    frame->span.end = end;
    frame->span.unfinished = !log->frame_is_over;
    frame->longest = end - frame->span.start;
    if (frame->span.began_earlier || frame->span.unfinished)
        frame->statistics.bottleneck = NULL;
    if (frame->span.count)
        span_list_add(&log->frames, &frame->span);
}

void work_log_observe(work_log *log, cycle now)
{
    const command_processor *commands = log->commands;
    file_newest_work(log);
    if (log->frame_is_over) {
        file_frame(log, now);
        open_frame(log, now);
    }
    if (log->issued < commands->issued)
        log->issued_at[++log->issued % MAX_WORK_SLOTS] = now;
    if (log->retired < commands->retired) {
        end_work(log, now + 1);
        log->frame_is_over = is_between_frames(commands);
    }
}

void work_log_finish(work_log *log, cycle end)
{
    file_newest_work(log);
    while (log->retired < log->issued) {
        end_work(log, end);
        file_newest_work(log);
    }
    file_frame(log, end);
}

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

/* Each takes the first lane that is free. There are never more than the GPU has slots. */
static void put_work_on_lanes(const span_list *work, trace_writer *w)
{
    cycle free_at[MAX_WORK_SLOTS] = {0};
    uint32_t tracks[MAX_WORK_SLOTS] = {0};
    for (uint32_t i = 0; i < work->count; i++) {
        const work_span *s = span_list_at(work, i);
        uint32_t lane = 0;
        while (free_at[lane] > s->span.start)
            lane++;
        if (!tracks[lane])
            tracks[lane] = trace_add_track(w, "work in flight");
        free_at[lane] = s->span.end;
        open_work(w, s, &s->span, tracks[lane], category_of(s));
        put_counts(&w->json, s);
        trace_close_event(w);
    }
}

void work_log_write(const work_log *log, trace_writer *w)
{
    put_frames(&log->frames, w);
    put_oldest_work(log, w);
    put_bottlenecks(&log->work, w);
    put_work_on_lanes(&log->work, w);
}
