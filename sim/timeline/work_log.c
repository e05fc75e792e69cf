#include "sim/timeline/work_log.h"

#include "pipeline/inspect.h"

static void add_counts(work_span *sum, const work_span *part)
{
    for (size_t kind = 0; kind < COUNT_OF(sum->kinds); kind++)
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
    log->passes =
        span_list_new(sizeof(work_span), log->commands->is_tiled ? MAX_WORK_SPANS : 1, 1, merge);
    log->in_slots = g_array_new(false, false, sizeof(span));
}

void work_log_clear(work_log *log)
{
    span_list_clear(&log->frames);
    span_list_clear(&log->work);
    span_list_clear(&log->passes);
    g_array_unref(log->in_slots);
}

static bool is_between_frames(const command_processor *commands)
{
    return !commands->pending && commands->issued == commands->last_frame_end &&
           commands->retired == commands->issued;
}

static void open_frame(work_log *log, cycle start)
{
    const uint64_t frame = gpu_frame(log->gpu);
    log->frame = (work_span){.span = {.start = start, .own_start = start, .count = 1},
                             .frame = frame,
                             .last_frame = frame};
    log->frame_is_over = false;
}

static void note_issue(work_log *log, cycle start, bool began_earlier)
{
    const span in_slot = {.start = start, .count = 1, .began_earlier = began_earlier};
    g_array_append_val(log->in_slots, in_slot);
    log->issued++;
}

static void note_freeing(work_log *log, cycle end)
{
    span *in_slot = &g_array_index(log->in_slots, span, log->freed++ - log->retired);
    in_slot->own_start = log->last_freeing;
    in_slot->end = log->last_freeing = end;
    in_slot->unfinished = log->freed > log->commands->freed;
}

void work_log_start(work_log *log, cycle from)
{
    log->from = log->last_freeing = log->last_retirement = from;
    log->issued = log->freed = log->retired = log->commands->retired;
    while (log->issued < log->commands->issued)
        note_issue(log, from, true);
    while (log->freed < log->commands->freed)
        note_freeing(log, from);
    log->issued_earlier = log->issued;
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

static work_span oldest_work(const work_log *log, const span *in_slot)
{
    const work_item *work = gpu_issued_work(log->gpu, log->retired);
    work_span made = {.span = *in_slot,
                      .frame = log->frame.frame,
                      .last_frame = log->frame.frame,
                      .draw = work->number,
                      .longest = in_slot->end - in_slot->own_start,
                      .statistics = gpu_work_so_far(log->gpu, log->retired)};
    made.kinds[work->kind] = 1;
    if (work->kind == WORK_DRAW)
        copy_name(made.name, work->label);
    return made;
}

static work_span empty_pass(const work_log *log, uint64_t last, cycle end)
{
    return (work_span){.span = {.start = log->last_retirement,
                                .end = end,
                                .own_start = log->last_retirement,
                                .count = 1,
                                .began_earlier = log->retired < log->issued_earlier &&
                                                 log->last_retirement == log->from,
                                .unfinished = last > log->commands->retired},
                       .frame = log->frame.frame,
                       .last_frame = log->frame.frame,
                       .longest = end - log->last_retirement};
}

/* Makes the oldest work in flight, up to the sequence number `last`, the newest span. */
static void end_work(work_log *log, uint64_t last, cycle end)
{
    const guint count = last - log->retired;
    log->newest = empty_pass(log, last, end);
    for (guint i = 0; i < count; i++) {
        log->retired++;
        const work_span work = oldest_work(log, &g_array_index(log->in_slots, span, i));
        add_counts(&log->frame, &work);
        if (!log->commands->is_tiled) {
            log->newest = work;
            continue;
        }
        add_counts(&log->newest, &work);
        if (work.span.start < work.span.end)
            span_list_add(&log->work, &work.span);
    }
    g_array_remove_range(log->in_slots, 0, count);
    log->last_retirement = end;
}

/* The GPU has left the bottleneck in the work's slot, but may have filled that again at once. So
 * the log measures too, which it can if it has seen the work before retire. */
static const char *newest_bottleneck(work_log *log)
{
    const gpu_clock *clock = gpu_get_clock(log->gpu);
    const work_item *work = command_processor_work(log->commands, log->retired);
    const bool is_pass = log->commands->is_tiled;
    const span *s = &log->newest.span;
    if (s->unfinished || clock->now != s->end)
        return NULL;
    const bool seen_whole = log->work_start.start == s->own_start;
    work_statistics measured;
    activity_close(clock, &log->work_start,
                   is_pass ? slot_of_pass(log->commands->passes_retired)
                           : (int)(work - log->commands->work),
                   &measured);
    return seen_whole ? measured.bottleneck : is_pass ? NULL : work->statistics.bottleneck;
}

static void file_newest_work(work_log *log)
{
    if (!log->newest.span.count)
        return;
    log->newest.statistics.bottleneck = newest_bottleneck(log);
    span_list_add(log->commands->is_tiled ? &log->passes : &log->work, &log->newest.span);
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
        note_issue(log, now, false);
    if (log->freed < commands->freed)
        note_freeing(log, now + 1);
    if (log->retired < commands->retired) {
        end_work(log, commands->retired, now + 1);
        log->frame_is_over = is_between_frames(commands);
    }
}

void work_log_finish(work_log *log, cycle end)
{
    file_newest_work(log);
    while (log->freed < log->issued)
        note_freeing(log, end);
    while (log->retired < log->issued) {
        end_work(log, log->commands->is_tiled ? log->issued : log->retired + 1, end);
        file_newest_work(log);
    }
    file_frame(log, end);
}
