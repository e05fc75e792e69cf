#include "pipeline/geometry/attribute_loader.h"

#include "pipeline/geometry/vertex_format.h"
#include "pipeline/kernel/simd_lists.h"
#include "pipeline/memory/cache.h"

#define PENDING_WARP_FIELDS(F, A) \
    TICKETED_TOKEN_FIELDS(F, A)   \
    F(uint16_t, job, 14)
DEFINE_TOKEN(pending_warp, PENDING_WARP_FIELDS)

typedef struct {
    flow read_attributes, load_attributes;
    cache cache;
    work_item *work;
    warp_job *jobs;
    uint32_t attributes_per_cycle;
    bool started; /* on the warp at the head of the input */
    line_list list;
    uint32_t lines[MAX_VERTEX_ELEMENTS * MAX_WARP_LANES * 2 + 8 /* for i32x8_append */];
} attribute_loader;

/* Neighbouring lanes that share a line look it up once. A vector holds the first and the last line
 * of four lanes. A buffer is under 4 GB, so their offsets from `start` fit. */
static uint32_t list_lines(const attribute_stream *stream, const warp_job *job, uint32_t *lines)
{
    const uint32_t start = (uint32_t)(stream->address / VERTEX_LINE_BYTES), stride = stream->stride;
    const u32x8 ends = (uint32_t)(stream->address % VERTEX_LINE_BYTES) +
                       ((u32x8){0, ~0U, 0, ~0U, 0, ~0U, 0, ~0U} & (stream->bytes - 1));
    i32x8 previous = i32x8_splat(-1);
    int32_t *end = (int32_t *)lines;
    const uint32_t count = job->warp.lane_count;
    for (uint32_t lane = 0; lane < count; lane += 4) {
        const u32x4 vertices = *(const u32x4 *)&job->vertices[lane];
        const u32x8 offsets =
            __builtin_shufflevector(vertices, vertices, 0, 0, 1, 1, 2, 2, 3, 3) * stride + ends;
        const i32x8 touched = (i32x8)(start + offsets / VERTEX_LINE_BYTES);
        const i32x8 before = __builtin_shufflevector(touched, previous, 15, 0, 1, 2, 3, 4, 5, 6);
        const uint32_t in_warp = (1U << 2 * earlier(count - lane, 4)) - 1;
        end = i32x8_append(end, touched, ~i32x8_signs(i32x8_equal(touched, before)) & in_warp);
        previous = touched;
    }
    return (uint32_t)(end - (int32_t *)lines);
}

static void want_lines(attribute_loader *unit, const attribute_stream *stream, const warp_job *job)
{
    uint32_t *lines = unit->lines + unit->list.count;
    const uint32_t count = list_lines(stream, job, lines);
    unit->list.count += count;
    for (uint32_t i = 0; i < count; i++)
        prefetch_vertex_line(stream->data, stream->address, lines[i]);
}

static stage_state read_attributes_step(void *self, cycle now)
{
    attribute_loader *unit = self;
    flow *f = &unit->read_attributes;
    stage_state idle;
    if (!cache_user_can_work(&unit->cache, f, now, &idle))
        return idle;
    const warp_job *job = job_at_head(unit->jobs, f->in);
    work_item *work = &unit->work[job->slot];
    if (!unit->started) {
        cache_enter_epoch(&unit->cache, work->buffer_epoch);
        unit->list = (line_list){.lines = unit->lines};
        for (uint32_t i = 0; i < work->attribute_count; i++)
            if (work->attributes[i].bytes)
                want_lines(unit, &work->attributes[i], job);
    }
    unit->started = !cache_lookup_list(&unit->cache, &unit->list, &work->statistics, now);
    if (unit->started)
        return STAGE_BUSY;
    *(pending_warp *)fifo_push(&f->out, now) =
        (pending_warp){{.slot = job->slot}, unit->list.ticket, job->index};
    return flow_worked(f, true, now);
}

static void load(const attribute_stream *stream, const warp_job *job)
{
    float *rows[4];
    for (int i = 0; i < 4; i++)
        rows[i] = warp_register(&job->warp, stream->registers[i]);
    vertex_decode(stream->format, stream->data, stream->stride, job->vertices, job->warp.lane_count,
                  rows);
}

static stage_state load_attributes_step(void *self, cycle now)
{
    attribute_loader *unit = self;
    flow *f = &unit->load_attributes;
    stage_state idle;
    if (!cache_gate_is_open(&unit->cache, f, now, &idle))
        return idle;
    warp_job *job = &unit->jobs[((const pending_warp *)fifo_head(f->in))->job];
    const work_item *work = &unit->work[job->slot];
    warp_job_bind(job, work, SHADER_VERTEX);
    for (uint32_t i = 0; i < work->attribute_count; i++)
        load(&work->attributes[i], job);
    const uint32_t attributes = job->warp.lane_count * work->attribute_count;
    const uint32_t cycles = attributes ? divide_up(attributes, unit->attributes_per_cycle) : 1;
    push_warp(&f->out, job, now, cycles - 1);
    f->free_at = now + cycles;
    return flow_worked(f, true, now);
}

fifo *attribute_loader_create(board *b, fifo *in, vertex_fetch_counters *count)
{
    const vertex_fetch_params param = BOARD_PARAMS(b, vertex_fetch);
    attribute_loader *unit = clock_allocate(b->clock, 1, sizeof *unit);
    unit->work = b->work;
    unit->jobs = b->jobs;
    unit->attributes_per_cycle = param.attributes_per_cycle;
    fifo *pending =
        ADD_FLOW(b, read_attributes, in, pending_warp, ITERATOR_TIMING(param.prefetch_depth));
    fifo *ready =
        ADD_FLOW(b, load_attributes, pending, warp_token, ((flow_timing){param.latency, 1, 2}));
    cache_init(
        &unit->cache, b,
        (cache_shape){CACHE_DESIGN(param, cache_kb, cache_, param.cache_line_bytes, WRITE_BACK),
                      VERTEX_LINE_BYTES, CLIENT_vertex, &count->attribute_hits,
                      &count->attribute_misses},
        &unit->read_attributes.stage);
    cache_connect(&unit->cache, &unit->load_attributes.stage);
    return ready;
}
