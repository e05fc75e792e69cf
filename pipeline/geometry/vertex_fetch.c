#include "pipeline/geometry/vertex_fetch.h"

#include "pipeline/geometry/attribute_loader.h"
#include "pipeline/memory/cache.h"

DEFINE_UNIT_TYPE(vertex_fetch, VERTEX_FETCH_PARAMS, VERTEX_FETCH_COUNTERS,
                 "reads indices and attributes, and reuses shaded vertices");

enum { RUN_INDICES = 48 /* whole groups of 1, 2 or 3 */ };

/* A run with no indices closes a line loop. In a split topology, `first` counts triangles. */
#define INDEX_RUN_FIELDS(F, A)  \
    TICKETED_TOKEN_FIELDS(F, A) \
    F(uint32_t, first, 32)      \
    F(uint32_t, count, 6)
DEFINE_TOKEN(index_run, INDEX_RUN_FIELDS)

typedef enum { SEND_BEGIN, SEND_RUNS, SEND_CLOSING, SEND_END } read_phase;

/* For the host, which has faster code for the first two. */
typedef enum { MATCH_DISTINCT /* no index comes twice */, MATCH_FIFO, MATCH_ANY } match_kind;

typedef struct {
    flow read_indices, match_indices;
    cache index_cache;
    work_item *work;

    read_phase phase;
    uint64_t indices_read, index_count; /* of a split topology, three for each triangle */
    line_list list;
    uint32_t lines[RUN_INDICES * 4 / VERTEX_LINE_BYTES + 1];

    uint32_t indices_matched; /* of the run at the head of the input */
    uint32_t run[RUN_INDICES];
    match_kind matching;
    uint32_t group_size, primitive_step;
    uint32_t primitive_position; /* indices since the last primitive began */
    warp_buffer *warps;
    warp_job *open;
    uint32_t groups_waiting; /* for the open warp */
    fifo indexed_warps;

    vertex_fetch_params param;
    vertex_fetch_counters count;
    vertex_reuse reuse;
} vertex_fetch;

static void list_index_lines(vertex_fetch *unit, const work_item *work, uint32_t count)
{
    const index_stream *indices = &work->indices;
    uint64_t place = unit->indices_read;
    if (topology_is_split(work->topology)) {
        /* A quad has four indices for two triangles. The others share two with their neighbours. */
        const bool apart = work->topology == TOPOLOGY_QUADS;
        place = place / 3 * (apart ? 2 : 1);
        count = apart ? count / 3 * 2 : count / 3 + 2;
    }
    const uint64_t start = indices->address + (indices->first + place) * indices->bytes;
    const uint64_t end = start + (uint64_t)count * indices->bytes;
    unit->list = (line_list){.lines = unit->lines};
    for (uint64_t line = start / VERTEX_LINE_BYTES; line * VERTEX_LINE_BYTES < end; line++) {
        unit->lines[unit->list.count++] = (uint32_t)line;
        prefetch_vertex_line(indices->data, indices->address, line);
    }
}

static void send_run(vertex_fetch *unit, work_item *work, uint8_t slot, cycle now)
{
    const index_stream *indices = &work->indices;
    const uint64_t left = unit->index_count - unit->indices_read;
    const uint32_t count = left < RUN_INDICES ? (uint32_t)left : RUN_INDICES;
    if (unit->list.next == unit->list.count)
        list_index_lines(unit, work, count);
    if (!cache_lookup_list(&unit->index_cache, &unit->list, &work->statistics, now))
        return;
    const uint64_t first = topology_is_split(work->topology) ? unit->indices_read / 3
                                                             : indices->first + unit->indices_read;
    *(index_run *)fifo_push(&unit->read_indices.out, now) =
        (index_run){{.slot = slot}, unit->list.ticket, (uint32_t)first, count};
    unit->indices_read += count;
    if (count == left)
        unit->phase =
            work->topology == TOPOLOGY_LINE_LOOP && indices->count > 1 ? SEND_CLOSING : SEND_END;
}

static stage_state read_indices_step(void *self, cycle now)
{
    vertex_fetch *unit = self;
    flow *f = &unit->read_indices;
    stage_state idle;
    if (!cache_user_can_work(&unit->index_cache, f, now, &idle))
        return idle;
    const token_tag *in = fifo_head(f->in);
    work_item *work = &unit->work[in->slot];
    const read_phase phase = in->kind == MARKER_END ? SEND_END : unit->phase;
    switch (phase) {
    case SEND_BEGIN:
        cache_enter_epoch(&unit->index_cache, work->buffer_epoch);
        push_marker(&f->out, MARKER_BEGIN, in->slot, now);
        work->statistics.pipeline.ia_vertices = work->indices.count;
        unit->indices_read = 0;
        unit->index_count = topology_is_split(work->topology)
                                ? (uint64_t)3 * split_triangles(work->topology, work->indices.count)
                                : work->indices.count;
        unit->phase = unit->index_count ? SEND_RUNS : SEND_END;
        break;
    case SEND_RUNS:
        send_run(unit, work, in->slot, now);
        break;
    case SEND_CLOSING:
        push_marker(&f->out, TOKEN_DATA, in->slot, now);
        unit->phase = SEND_END;
        break;
    case SEND_END:
        push_marker(&f->out, MARKER_END, in->slot, now);
        unit->phase = SEND_BEGIN;
        break;
    }
    return flow_worked(f, phase == SEND_END, now);
}

static void send_warp(vertex_fetch *unit, cycle now)
{
    const warp_job *job = unit->open;
    unit->work[job->slot].statistics.pipeline.vs_invocations += job->warp.lane_count;
    unit->count.reuse_misses += job->warp.lane_count;
    push_warp(&unit->indexed_warps, job, now, 0);
    unit->open = NULL;
    unit->groups_waiting = 0;
}

static void pass_marker(vertex_fetch *unit, const token_tag *marker, cycle now)
{
    push_marker(&unit->match_indices.out, marker->kind, marker->slot, now);
    if (unit->open)
        send_warp(unit, now);
    if (marker->kind == MARKER_BEGIN) {
        const work_item *work = &unit->work[marker->slot];
        const uint32_t step = topology_step(work->topology);
        const uint32_t rate = unit->param.indices_per_cycle;
        unit->primitive_step = step;
        unit->primitive_position = 0;
        unit->group_size = step < rate ? step : rate;
        unit->matching = !work->indices.data && !topology_is_split(work->topology) ? MATCH_DISTINCT
                         : unit->reuse.policy == REUSE_FIFO                        ? MATCH_FIFO
                                                                                   : MATCH_ANY;
        vertex_reuse_forget(&unit->reuse);
    }
}

ALWAYS_INLINE void widen_indices(uint32_t *restrict to, const uint8_t *restrict data,
                                 uint32_t bytes, const index_run *run)
{
    const uint8_t *from = data + (size_t)run->first * bytes;
    const uint32_t count = run->count;
    if (LIKELY(count == RUN_INDICES)) /* a fixed count lets the compiler use vectors */
        for (uint32_t i = 0; i < RUN_INDICES; i++)
            to[i] = index_at(from, bytes, i);
    else
        for (uint32_t i = 0; i < count; i++)
            to[i] = index_at(from, bytes, i);
}

static void split_run(vertex_fetch *unit, const work_item *work, const index_run *run)
{
    for (uint32_t i = 0; i < run->count; i++)
        unit->run[i] = vertex_at(&work->indices, split_corner(work->topology, work->provoking_first,
                                                              run->first + i / 3, i % 3));
}

static void load_run(vertex_fetch *unit, const index_run *run)
{
    const work_item *work = &unit->work[run->tag.slot];
    const index_stream *indices = &work->indices;
    if (topology_is_split(work->topology)) {
        split_run(unit, work, run);
        return;
    }
    if (indices->bytes == 4)
        memcpy(unit->run, (const uint32_t *)indices->data + run->first,
               run->count * sizeof(uint32_t));
    else if (indices->bytes == 2)
        widen_indices(unit->run, indices->data, 2, run);
    else if (indices->bytes == 1)
        widen_indices(unit->run, indices->data, 1, run);
    else
        for (uint32_t i = 0; i < RUN_INDICES; i++)
            unit->run[i] = run->first + i;
    if (indices->bias)
        for (uint32_t i = 0; i < RUN_INDICES; i++)
            unit->run[i] += (uint32_t)indices->bias;
}

static void follow_primitives(vertex_fetch *unit)
{
    if (unit->primitive_position == 0)
        vertex_reuse_begin_primitive(&unit->reuse, unit->primitive_step);
    unit->primitive_position = (unit->primitive_position + 1) % unit->primitive_step;
}

/* Returns whether it is a hit. */
ALWAYS_INLINE bool find_entry(vertex_fetch *unit, match_kind kind, uint32_t index, uint16_t *entry)
{
    vertex_reuse *reuse = &unit->reuse;
    if (kind == MATCH_DISTINCT) {
        *entry = vertex_reuse_take_oldest(reuse);
        return false;
    }
    if (kind == MATCH_ANY && reuse->policy == REUSE_BATCH)
        follow_primitives(unit);
    const uint16_t found = vertex_reuse_find(reuse, index);
    if (found != NO_ENTRY && kind == MATCH_ANY && reuse->policy == REUSE_LRU)
        vertex_reuse_touch(reuse, found);
    *entry = found != NO_ENTRY ? found : vertex_reuse_insert(reuse, index);
    return found != NO_ENTRY;
}

ALWAYS_INLINE void match_index(vertex_fetch *unit, match_kind kind, uint32_t index,
                               vertex_group *group, uint32_t i, cycle now)
{
    if (find_entry(unit, kind, index, &group->entries[i])) {
        unit->count.reuse_hits++;
        return;
    }
    group->fresh |= 1U << i;
    if (UNLIKELY(!unit->open))
        unit->open = warp_buffer_reserve(unit->warps, group->tag.slot, now);
    unit->open->vertices[unit->open->warp.lane_count++] = index;
}

/* Returns whether the run is used up. */
ALWAYS_INLINE bool match_group(vertex_fetch *unit, match_kind kind, const index_run *run, cycle now)
{
    if (UNLIKELY(unit->indices_matched == 0))
        load_run(unit, run);
    const uint32_t *indices = &unit->run[unit->indices_matched];
    const uint32_t left = run->count - unit->indices_matched;
    const uint32_t count = left < unit->group_size ? left : unit->group_size;
    vertex_group *group = fifo_push(&unit->match_indices.out, now);
    *group = (vertex_group){run->tag, {FIRST_VERTEX_ENTRY}, count ? count : 1, 0};
#pragma GCC unroll 3
    for (uint32_t i = 0; i < 3; i++)
        if (LIKELY(i < count))
            match_index(unit, kind, indices[i], group, i, now);

    const warp_job *job = unit->open;
    if (job && (job->warp.lane_count + unit->group_size > job->warp.width ||
                ++unit->groups_waiting > unit->param.fifo_depth / 2))
        send_warp(unit, now);
    unit->indices_matched = count == left ? 0 : unit->indices_matched + count;
    return count == left;
}

ALWAYS_INLINE bool match_distinct(void *self, const void *input, cycle now)
{
    return match_group(self, MATCH_DISTINCT, input, now);
}

ALWAYS_INLINE bool match_fifo(void *self, const void *input, cycle now)
{
    return match_group(self, MATCH_FIFO, input, now);
}

ALWAYS_INLINE bool match_any(void *self, const void *input, cycle now)
{
    return match_group(self, MATCH_ANY, input, now);
}

ALWAYS_INLINE bool can_match(void *self, const void *input, cycle when)
{
    vertex_fetch *unit = self;
    return (unit->indices_matched ||
            cache_will_serve(&unit->index_cache, ((const index_run *)input)->ticket, when)) &&
           (unit->open || warp_buffer_has_room(unit->warps, when));
}

static stage_state match_indices_step(void *self, cycle now)
{
    vertex_fetch *unit = self;
    flow *f = &unit->match_indices;
    stage_state idle;
    if (!cache_gate_is_open(&unit->index_cache, f, now, &idle))
        return idle;
    const index_run *run = fifo_head(f->in);
    if (UNLIKELY(run->tag.kind != TOKEN_DATA)) {
        f->free_at = now + f->interval;
        pass_marker(unit, &run->tag, now);
        return flow_worked(f, true, now);
    }
    if (!can_match(unit, run, now))
        return STAGE_STALLED;
    if (unit->matching == MATCH_DISTINCT)
        return flow_streak(f, unit, now, match_distinct, can_match);
    return unit->matching == MATCH_FIFO ? flow_streak(f, unit, now, match_fifo, can_match)
                                        : flow_streak(f, unit, now, match_any, can_match);
}

fifo *vertex_fetch_create(board *b, fifo *in, warp_buffer *warps)
{
    BOARD_ADD_UNIT(b, vertex_fetch, vertex_fetch, SINGLE_UNIT);
    const vertex_fetch_params *param = &unit->param;
    unit->work = b->work;
    unit->warps = warps;
    vertex_reuse_init(&unit->reuse, param->reuse, param->cache_entries);
    fifo *runs = ADD_FLOW(b, read_indices, in, index_run, ITERATOR_TIMING(param->prefetch_depth));
    fifo *groups = ADD_FLOW(b, match_indices, runs, vertex_group,
                            ((flow_timing){1, param->interval, param->fifo_depth}));
    cache_init(&unit->index_cache, b,
               (cache_shape){CACHE_DESIGN(*param, index_cache_kb, index_cache_,
                                          param->index_cache_line_bytes, WRITE_BACK),
                             VERTEX_LINE_BYTES, CLIENT_index, &unit->count.index_hits,
                             &unit->count.index_misses},
               &unit->read_indices.stage);
    cache_connect(&unit->index_cache, &unit->match_indices.stage);
    warp_buffer_attach_filler(warps, b, &unit->match_indices.stage);
    clock_add_link(b->clock, &unit->indexed_warps, &unit->match_indices.stage, "indexed_warps",
                   warp_token_format(), 1, warps->size);
    warps->ready = attribute_loader_create(b, &unit->indexed_warps, &unit->count);
    return groups;
}
