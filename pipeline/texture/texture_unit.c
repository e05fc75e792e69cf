#include "pipeline/texture/texture_unit.h"

#include "pipeline/memory/cache.h"
#include "pipeline/shader/core.h"

DEFINE_UNIT_TYPE(texture, TEXTURE_PARAMS, TEXTURE_COUNTERS, "samples and filters textures");

enum { SPILL_BYTES_PER_CORE = (UINT16_MAX + 1) * MAX_WARP_LANES * 4 };

#define PENDING_SAMPLE_FIELDS(F, A) \
    TICKETED_TOKEN_FIELDS(F, A)     \
    F(uint16_t, job, 14)            \
    F(uint16_t, filter_passes, 7)
DEFINE_TOKEN(pending_sample, PENDING_SAMPLE_FIELDS)

typedef struct {
    flow look_up, filter;
    cache cache;
    tile_codec *codec; /* which the cache has only while it reads a target */
    work_item *work;
    warp_job *jobs;
    bool started; /* on the request at the head of the input */
    line_list lines;
    uint32_t line_shift; /* of the footprint, which lists a longer line by its tiles */
    uint32_t first_spilled;
    uint64_t spill_address;
    texture_params param;
    texture_counters count;
    sample_footprint footprint;
} texture_unit;

/* A long line may reach into a level that is being drawn. That part counts as plain. */
static void choose_codec(texture_unit *unit, const texture_view *view)
{
    unit->cache.codec = view->image && view->target_tiles ? unit->codec : NULL;
    if (unit->cache.codec) {
        unit->codec->targets = &view->image;
        unit->codec->first_tile = view->first_tile;
        unit->codec->tile_count = view->target_tiles;
    }
}

static void sample(texture_unit *unit, const texture_request *request)
{
    const warp *w = &unit->jobs[request->job].warp;
    const texture_operands *operands = program_texture_operands(w->binding->program, request->pc);
    sample_request lanes = {
        .width = w->width,
        .active = request->active,
        .lod_mode = operands->lod_mode,
        .target = operands->target,
        .u = warp_register(w, operands->u),
        .v = warp_register(w, operands->v),
        .w = warp_register(w, operands->w),
        .lod = warp_register(w, operands->lod),
        .in_rows = unit->param.layout == LAYOUT_LINEAR,
        .line_shift = unit->line_shift,
    };
    for (int i = 0; i < 4; i++)
        lanes.results[i] = warp_register(w, operands->results[i]);
    const texture_view *view =
        &unit->work[request->tag.slot].textures[w->binding->program->stage][operands->sampler];
    choose_codec(unit, view);
    if (UNLIKELY(operands->asks_size))
        sampler_tell_size(view, &lanes, &unit->footprint);
    else
        sampler_sample(view, &lanes, &unit->footprint);
    unit->count.lines += unit->footprint.line_count;
    unit->count.cache_hits +=
        unit->footprint.texels - unit->footprint.line_count; /* they share one */
    unit->lines = (line_list){.lines = unit->footprint.lines, .count = unit->footprint.line_count};
}

/* A core with a spilling warp holds no other, so each core needs one place for each register. */
static uint32_t add_spilled_register(texture_unit *unit, register_id id, uint32_t width)
{
    if (id < unit->first_spilled)
        return 0;
    const uint32_t bytes = width * sizeof(float);
    const uint64_t first = (unit->spill_address + (uint64_t)id * bytes) / TEXTURE_SECTOR_BYTES;
    const uint32_t count = divide_up(bytes, TEXTURE_SECTOR_BYTES);
    for (uint32_t i = 0; i < count; i++)
        unit->footprint.lines[unit->lines.count++] = (uint32_t)(first + i);
    return count;
}

static void list_spilled_registers(texture_unit *unit, const texture_request *request)
{
    const warp *w = &unit->jobs[request->job].warp;
    const issue_info *info = &w->binding->program->issue[request->pc];
    unit->lines = (line_list){.lines = unit->footprint.lines};
    for (int i = 0; i < 4; i++)
        add_spilled_register(unit, info->reads[i], w->width);
    unit->lines.written = add_spilled_register(unit, info->writes, w->width);
    unit->footprint.filter_passes = 0;
    unit->cache.codec = NULL;
}

static bool look_up(void *self, const void *input, cycle now)
{
    texture_unit *unit = self;
    const texture_request *request = input;
    work_item *work = &unit->work[request->tag.slot];
    if (!unit->started) {
        unit->cache.codec = unit->codec;
        cache_enter_epoch(&unit->cache, work->epoch);
        (request->is_spill ? list_spilled_registers : sample)(unit, request);
    }
    unit->started = !cache_lookup_list(&unit->cache, &unit->lines, &work->statistics, now);
    unit->look_up.free_at = now + (unit->started ? 1 : unit->param.interval);
    if (unit->started)
        return false;
    *(pending_sample *)fifo_push(&unit->look_up.out, now) = (pending_sample){
        request->tag, unit->lines.ticket, request->job, (uint16_t)unit->footprint.filter_passes};
    unit->count.requests++;
    return true;
}

static stage_state look_up_step(void *self, cycle now)
{
    texture_unit *unit = self;
    flow *f = &unit->look_up;
    stage_state idle;
    if (!cache_user_can_work(&unit->cache, f, now, &idle))
        return idle;
    return flow_go_ahead(f, look_up(unit, fifo_head(f->in), now), now);
}

ALWAYS_INLINE bool can_look_up(void *self, const void *input, cycle when)
{
    (void)input;
    return cache_will_take_list(&((texture_unit *)self)->cache, when);
}

static void look_up_ahead(void *self, cycle now)
{
    flow_work_ahead(&((texture_unit *)self)->look_up, self, now, look_up, can_look_up);
}

ALWAYS_INLINE bool filter(void *self, const void *input, cycle now)
{
    texture_unit *unit = self;
    const pending_sample *in = input;
    const uint32_t cycles =
        in->filter_passes ? divide_up(in->filter_passes, unit->param.quads_per_cycle) : 1;
    push_warp(&unit->filter.out, &unit->jobs[in->job], now, cycles - 1);
    unit->filter.free_at = now + cycles;
    unit->count.filter_passes += in->filter_passes;
    return true;
}

static stage_state filter_step(void *self, cycle now)
{
    texture_unit *unit = self;
    flow *f = &unit->filter;
    stage_state idle;
    if (!cache_gate_is_open(&unit->cache, f, now, &idle))
        return idle;
    return flow_go_ahead(f, filter(unit, fifo_head(f->in), now), now);
}

ALWAYS_INLINE bool can_filter(void *self, const void *input, cycle when)
{
    texture_unit *unit = self;
    return cache_will_serve(&unit->cache, ((const pending_sample *)input)->ticket, when);
}

static void filter_ahead(void *self, cycle now)
{
    texture_unit *unit = self;
    cache_gate_work_ahead(&unit->cache, &unit->filter, unit, now, filter, can_filter);
}

fifo *texture_unit_create(board *b, int number, fifo *requests)
{
    BOARD_ADD_UNIT(b, texture_unit, texture, number);
    unit->work = b->work;
    unit->jobs = b->jobs;
    unit->line_shift =
        log2_of((uint32_t)earlier(unit->param.cache_line_bytes, TILE_BYTES) / SECTOR_BYTES);
    unit->first_spilled = first_spilled_register(&BOARD_PARAMS(b, shader));
    unit->spill_address = SPILL_ADDRESS + (uint64_t)number * SPILL_BYTES_PER_CORE;
    fifo *pending =
        ADD_FLOW(b, look_up, requests, pending_sample, ITERATOR_TIMING(unit->param.fifo_depth));
    fifo *replies = ADD_FLOW(b, filter, pending, warp_token,
                             ((flow_timing){unit->param.latency, 1, requests->capacity}));
    fifo_never_queues(replies);
    fifo_expect_offers(requests, &unit->look_up.stage, look_up_ahead);
    fifo_expect_offers(pending, &unit->filter.stage, filter_ahead);
    cache_init(
        &unit->cache, b,
        (cache_shape){CACHE_DESIGN(unit->param, cache_kb, cache_, unit->param.cache_line_bytes,
                                   unit->param.cache_write_policy),
                      TEXTURE_SECTOR_BYTES, CLIENT_texture, &unit->count.cache_hits,
                      &unit->count.cache_misses},
        &unit->look_up.stage);
    unit->codec = codec_create(b, HOLDER_ALONE, NULL);
    cache_connect(&unit->cache, &unit->filter.stage);
    return replies;
}
