#include "sim/timeline/timeline.h"

#include "pipeline/inspect.h"
#include "sim/timeline/graphs.h"
#include "sim/timeline/state_log.h"
#include "sim/timeline/work_log.h"
#include "sim/util/text.h"

/* Each event takes one line. */
enum { LINE_DEPTH = 2 };

struct timeline {
    probe probe;
    gpu_clock *clock;
    uint32_t clock_mhz;
    cycle from;
    cycle end;       /* NEVER until it is finished */
    cycle milestone; /* the next cycle before which it starts, samples or finishes */
    work_log work;
    warp_log warps;
    state_log states;
    graphs graphs;
};

static void start(timeline *t)
{
    work_log_start(&t->work, t->from);
    warp_log_start(&t->warps, t->from);
    graphs_start(&t->graphs);
}

static void finish(timeline *t, cycle end)
{
    t->end = end;
    graphs_finish(&t->graphs, end);
    work_log_finish(&t->work, end);
    warp_log_finish(&t->warps, end);
    state_log_finish(&t->states, end);
}

/* It is also true in the cycle after a busy one. */
static bool has_stepped(const stage *s, cycle now)
{
    return s->since >= now;
}

static void record(timeline *t, cycle now)
{
    if (now < t->from)
        return;
    if (has_stepped(&t->work.commands->stage, now))
        work_log_observe(&t->work, now);
    if (has_stepped(t->warps.dispatcher, now))
        warp_log_observe(&t->warps, now);
    if (t->states.slices)
        state_log_observe(&t->states, now);
}

static void pass_milestone(timeline *t, cycle next)
{
    if (next == t->from)
        start(t);
    else if (next == t->probe.until)
        finish(t, next);
    else
        graphs_sample(&t->graphs);
    t->milestone = earlier(t->graphs.due, t->probe.until);
}

/* A state changes only in a step, or in the cycle after one. */
static void observe(void *context, gpu_clock *clock, cycle now)
{
    timeline *t = context;
    if (clock->last_stepped + 1 >= now || now == t->from)
        record(t, now);
    if (now + 1 == t->milestone)
        pass_milestone(t, now + 1);
}

timeline *timeline_new(gpu *g, const gpu_config *config, uint64_t from, uint64_t until)
{
    timeline *t = g_new0(timeline, 1);
    t->clock_mhz = config_clock_mhz(config);
    t->clock = gpu_get_clock(g);
    t->from = t->milestone = from;
    t->end = NEVER;
    work_log_init(&t->work, g);
    warp_log_init(&t->warps, g, config);
    state_log_init(&t->states, t->clock);
    graphs_init(&t->graphs, t->clock, gpu_dram(g), &t->warps, from);

    /* It begins a cycle early, to read where the counts start. */
    t->probe = (probe){.observe = observe, .context = t};
    clock_add_probe_between(t->clock, &t->probe, from - earlier(from - t->clock->now, 1), until);
    if (from == t->clock->now)
        pass_milestone(t, from);
    return t;
}

void timeline_free(timeline *t)
{
    if (!t)
        return;
    clock_remove_probe(t->clock, &t->probe);
    work_log_clear(&t->work);
    warp_log_clear(&t->warps);
    state_log_clear(&t->states);
    graphs_clear(&t->graphs);
    g_free(t);
}

static bool is_empty(const timeline *t)
{
    return t->end == NEVER;
}

G_GNUC_PRINTF(3, 4)
static void put_note(const timeline *t, trace_writer *w, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const uint32_t track = trace_add_track(w, "note");
    trace_put_slice(w, is_empty(t) ? (trace_slice){track, "note", text, 0, later(t->clock->now, 1)}
                                   : (trace_slice){track, "note", text, t->from, t->end});
}

static void note_merging(const timeline *t, trace_writer *w, const span_list *list,
                         const char *what)
{
    if (list->grain)
        put_note(t, w,
                 "More than %s %s: neighbours that together take at most %s cycles are merged. A "
                 "shorter --wave-cycles A:B shows each.",
                 grouped(list->limit).text, what, grouped(list->grain).text);
}

static void put_notes(const timeline *t, trace_writer *w, bool partial)
{
    if (partial)
        put_note(t, w, "Partial: the run stopped after %s cycles.", grouped(t->clock->now).text);
    if (is_empty(t)) {
        put_note(t, w, "Empty: none of the run's %s cycles lies in the window.",
                 grouped(t->clock->now).text);
        return;
    }
    const cycle width = t->graphs.buckets.width;
    put_note(t, w, "Cycles %s to %s at %u MHz. Graphs have a value for every %s cycle%s.",
             grouped(t->from).text, grouped(t->end - 1).text, t->clock_mhz, grouped(width).text,
             plural(width));
    note_merging(t, w, &t->work.frames, "frames");
    note_merging(t, w, &t->work.work, "draws, clears and flushes");
    note_merging(t, w, &t->warps.warps, "warps");
    if (!t->states.slices)
        put_note(t, w,
                 "The stages' exact states are left out: they passed %s slices after %s cycles. A "
                 "shorter --wave-cycles A:B shows them.",
                 grouped(MAX_STATE_SLICES).text, grouped(t->states.dropped_at - t->from).text);
}

static void put_events(const timeline *t, trace_writer *w, bool partial)
{
    trace_add_group(w, "Frames and draws");
    put_notes(t, w, partial);
    if (is_empty(t))
        return;
    work_log_write(&t->work, w);
    trace_add_group(w, "Unit activity");
    graphs_write_activity(&t->graphs, w);
    trace_add_group(w, "Memory bandwidth, in bytes a cycle");
    graphs_write_bandwidth(&t->graphs, w);
    trace_add_group(w, "FIFO fill");
    graphs_write_fill(&t->graphs, w);
    if (t->states.slices) {
        trace_add_group(w, "Stage states");
        state_log_write(&t->states, w);
    }
    for (uint32_t core = 0; core < t->warps.core_count; core++) {
        g_autofree char *name = g_strdup_printf("Warps (%s)", t->warps.cores[core].name);
        trace_add_group(w, name);
        graphs_write_warps(&t->graphs, core, w);
        warp_log_write(&t->warps, core, w);
    }
}

static void put_metadata(const timeline *t, json_writer *json, bool partial)
{
    json_open(json, "metadata", '{');
    json_put_text(json, "rastrum_version", RASTRUM_VERSION);
    json_put_boolean(json, "partial", partial);
    json_put_number(json, "clock_mhz", t->clock_mhz);
    json_put_number(json, "first_cycle", is_empty(t) ? 0 : t->from);
    json_put_number(json, "cycles", is_empty(t) ? 0 : t->end - t->from);
    json_put_number(json, "bucket_cycles", t->graphs.buckets.width);
    json_close(json, '}');
}

bool timeline_write(timeline *t, FILE *file, bool partial)
{
    if (is_empty(t) && earlier(t->clock->now, t->probe.until) > t->from)
        finish(t, t->clock->now);
    trace_writer w = {.json = {.file = file, .line_depth = LINE_DEPTH}, .clock_mhz = t->clock_mhz};
    json_open(&w.json, NULL, '{');
    json_open(&w.json, "traceEvents", '[');
    put_events(t, &w, partial);
    json_close(&w.json, ']');
    json_put_text(&w.json, "displayTimeUnit", "ns");
    put_metadata(t, &w.json, partial);
    json_close(&w.json, '}');
    fputc('\n', file);
    return fflush(file) == 0 && !ferror(file);
}
