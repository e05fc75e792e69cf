#include "sim/timeline/warp_log.h"

#include "pipeline/inspect.h"
#include "sim/util/text.h"

static void merge(void *earlier_item, const void *later_item)
{
    warp_span *sum = earlier_item;
    const warp_span *part = later_item;
    sum->vertex_warps += part->vertex_warps;
    sum->lanes += part->lanes;
}

void warp_log_init(warp_log *log, const gpu *g, const gpu_config *config)
{
    const gpu_clock *clock = gpu_get_clock(g);
    const shader_params *cores = (const shader_params *)config_values(config, &shader_type);
    const dispatcher_params *buffers =
        (const dispatcher_params *)config_values(config, &dispatcher_type);
    log->gpu = g;
    log->places = cores->warps;
    log->warps =
        span_list_new(sizeof(warp_span), MAX_WARP_SPANS, cores->cores * MAX_RESIDENT_WARPS, merge);
    log->cores = g_new0(core_log, cores->cores);
    log->place_of_job = g_malloc_n(cores->cores, buffers->vertex_warps + buffers->fragment_warps);
    const fifo *launches[MAX_CORES];
    log->core_count = clock_find_links(clock, "launches", launches);
    for (uint32_t i = 0; i < log->core_count; i++) {
        core_log *core = &log->cores[i];
        core->name = clock->units[launches[i]->consumer->unit_index].name;
        core->launches = launches[i];
        core->finished = clock_find_link(clock, core->name, "finished_warps");
        log->dispatcher = launches[i]->producer;
    }
}

void warp_log_clear(warp_log *log)
{
    span_list_clear(&log->warps);
    g_free(log->cores);
    g_free(log->place_of_job);
}

static shader_stage kind_of(const warp_span *s)
{
    return s->vertex_warps ? SHADER_VERTEX : SHADER_FRAGMENT;
}

static const warp_job *job_in(const warp_log *log, const void *token)
{
    return gpu_job(log->gpu, ((const warp_token *)token)->job);
}

/* The warp takes the core's first free place. */
static void begin_warp(warp_log *log, core_log *core, const warp_job *job, cycle start,
                       bool began_earlier)
{
    const work_item *work = gpu_work(log->gpu, job->slot);
    const uint32_t place = (uint32_t)__builtin_ctzll(~core->taken);
    warp_span *s = &core->places[place];
    *s = (warp_span){.span = {.start = start,
                              .own_start = start,
                              .count = 1,
                              .lane = (uint32_t)(core - log->cores) * MAX_RESIDENT_WARPS + place,
                              .began_earlier = began_earlier},
                     .vertex_warps = job->warp.binding == &work->vertex,
                     .lanes = job->warp.lane_count,
                     .frame = gpu_frame(log->gpu),
                     .draw = work->number};
    log->place_of_job[job->index] = (uint8_t)place;
    core->taken |= 1ULL << place;
    core->places_used = MAX(core->places_used, place + 1);
    core->resident[kind_of(s)]++;
    core->ends_less_starts[kind_of(s)] -= start;
}

static void end_warp(warp_log *log, core_log *core, uint32_t place, cycle end)
{
    warp_span *s = &core->places[place];
    s->span.end = end;
    core->taken &= ~(1ULL << place);
    core->resident[kind_of(s)]--;
    core->ends_less_starts[kind_of(s)] += end;
    if (end > s->span.start)
        span_list_add(&log->warps, &s->span);
}

static void begin_warps_on(warp_log *log, core_log *core, const fifo *link, cycle from)
{
    const fifo_slot *slot = link->head;
    for (uint32_t i = 0; i < link->slot_count && !(slot->stamp & SLOT_FREE); i++, slot = slot->next)
        begin_warp(log, core, job_in(log, slot + 1), from, link == core->finished);
}

void warp_log_start(warp_log *log, cycle from)
{
    for (core_log *core = log->cores; core < log->cores + log->core_count; core++) {
        const warp_job *job;
        for (uint32_t i = 0; (job = core_resident_warp(core->launches->consumer, i)); i++)
            begin_warp(log, core, job, from, true);
        begin_warps_on(log, core, core->finished, from);
        begin_warps_on(log, core, core->launches, from);
        core->launched = link_watch_start(core->launches);
        core->finished_count = core->finished->pops;
    }
}

/* Both links take one cycle. So a warp left its core in the cycle before the dispatcher hears of
 * it, and enters in the cycle after its launch. */
void warp_log_observe(warp_log *log, cycle now)
{
    for (core_log *core = log->cores; core < log->cores + log->core_count; core++) {
        if (core->finished_count != core->finished->pops) {
            const warp_token *token = fifo_popped(core->finished, now);
            end_warp(log, core, log->place_of_job[token->job], now);
            core->finished_count++;
        }
        const warp_token *launched = link_watch_pushed(&core->launched);
        if (launched)
            begin_warp(log, core, job_in(log, launched), now + 1, false);
    }
}

void warp_log_finish(warp_log *log, cycle end)
{
    for (core_log *core = log->cores; core < log->cores + log->core_count; core++) {
        if (fifo_has_token(core->finished, end))
            end_warp(log, core, log->place_of_job[job_in(log, fifo_head(core->finished))->index],
                     end);
        while (core->taken) {
            const uint32_t place = (uint32_t)__builtin_ctzll(core->taken);
            core->places[place].span.unfinished = true;
            end_warp(log, core, place, end);
        }
    }
}

static void put_warp(trace_writer *w, const warp_span *s, uint32_t track)
{
    const uint64_t fragment_warps = s->span.count - s->vertex_warps;
    const char *kind = !fragment_warps ? "vertex" : s->vertex_warps ? "mixed" : "fragment";
    if (s->span.count == 1) {
        span_open_slice(w, &s->span, track, "warp", kind);
        json_put_number(&w->json, "frame", s->frame);
        json_put_number(&w->json, "draw", s->draw);
    } else {
        char name[64];
        snprintf(name, sizeof name, "%s x %" G_GUINT64_FORMAT, kind, s->span.count);
        span_open_slice(w, &s->span, track, "warps", name);
        json_put_number(&w->json, "vertex_warps", s->vertex_warps);
        json_put_number(&w->json, "fragment_warps", fragment_warps);
    }
    json_put_number(&w->json, "lanes", s->lanes);
    trace_close_event(w);
}

void warp_log_write(const warp_log *log, uint32_t core, trace_writer *w)
{
    uint32_t tracks[MAX_RESIDENT_WARPS];
    for (uint32_t place = 0; place < log->cores[core].places_used; place++)
        tracks[place] = trace_add_track(w, "warps");
    for (uint32_t i = 0; i < log->warps.count; i++) {
        const warp_span *s = span_list_at(&log->warps, i);
        if (s->span.lane / MAX_RESIDENT_WARPS == core)
            put_warp(w, s, tracks[s->span.lane % MAX_RESIDENT_WARPS]);
    }
}
