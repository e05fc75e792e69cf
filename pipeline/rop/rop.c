#include "pipeline/rop/rop.h"

#include "pipeline/rop/depth_stencil.h"
#include "pipeline/rop/exporter.h"
#include "pipeline/rop/tile_access.h"
#include "pipeline/rop/tile_sweep.h"

DEFINE_UNIT_TYPE(rop, ROP_PARAMS, ROP_COUNTERS, "tests, blends and writes pixels");

/* `ticket` is the colour cache's. */
#define PENDING_RUN_FIELDS(F, A)  \
    TICKETED_TOKEN_FIELDS(F, A)   \
    F(uint64_t, depth_ticket, 64) \
    F(uint32_t, quads, 4)
DEFINE_TOKEN(pending_run, PENDING_RUN_FIELDS)

typedef struct {
    flow operate, commit;
    cache color_cache, depth_cache;
    work_item *work;
    tile_sweep sweep;
    uint64_t samples; /* that have passed here, of the present draw */
    bool wrote_query; /* of the end marker at the head of the input */
    rop_params param;
    rop_counters count;
} rop;

ALWAYS_INLINE uint32_t count_pixels(const uint8_t masks[MAX_RUN_QUADS], uint32_t quads)
{
    uint64_t all;
    memcpy(&all, masks, sizeof all);
    return (uint32_t)__builtin_popcountll(all << 8 * (MAX_RUN_QUADS - quads));
}

static void test_alpha(rop *unit, const work_item *work, const quad_run *run, uint8_t *passed)
{
    for (size_t i = 0; i < run->count; i++)
        passed[i] &= alpha_test_quad(&work->alpha_test, &run->colors[4 * i]);
    unit->count.alpha_failed +=
        count_pixels(run->masks, run->count) - count_pixels(passed, run->count);
}

static cache_ticket test_late(rop *unit, work_item *work, const quad_run *run, uint8_t *passed,
                              cycle now)
{
    const target_tile tile = opened_tile(work->depth, run->tile_x, run->tile_y);
    for (size_t i = 0; i < run->count; i++)
        passed[i] = (uint8_t)depth_stencil_quad(&work->depth_stencil, run->back_facing >> i & 1,
                                                tile.pixels + (size_t)run->quads[i] * 4,
                                                &run->depth[i * 4], passed[i]);
    unit->count.quads_tested += run->count;
    const cache_ticket ticket = look_up_depth(&unit->depth_cache, HOLDER_ROP, work, tile,
                                              count_pixels(passed, run->count), now);
    settle_depth(&unit->depth_cache, tile);
    return ticket;
}

/* It matters to a codec whether a tile that was never fetched has been written whole. */
ALWAYS_INLINE void note_written(tile_record *record, const quad_run *run, const uint8_t *passed)
{
    if (record->sectors_saved == TILE_SECTORS)
        return;
    uint64_t written = record->written;
    for (size_t i = 0; i < run->count; i++)
        written |= (uint64_t)passed[i] << 4 * run->quads[i];
    record->written = written;
}

static bool operate(void *self, const void *input, cycle now)
{
    rop *unit = self;
    const quad_run *run = input;
    work_item *work = &unit->work[run->tag.slot];
    pending_run *out = fifo_push(&unit->operate.out, now);
    *out = (pending_run){.tag = run->tag, .quads = run->count};
    uint8_t passed[MAX_RUN_QUADS];
    memcpy(passed, run->masks, sizeof passed);
    if (UNLIKELY(work->alpha_test.enabled))
        test_alpha(unit, work, run, passed);
    if (work->depth_stage == DEPTH_LATE)
        out->depth_ticket = test_late(unit, work, run, passed, now);

    const uint32_t samples = count_pixels(passed, run->count);
    work->statistics.pipeline.samples_passed += samples;
    unit->samples += samples;
    unit->count.quads += run->count;
    if (!samples || !work->color || !work->blend.written_bits)
        return true;
    const target_tile tile = opened_tile(work->color, run->tile_x, run->tile_y);
    blend_quads(&work->blend, tile.pixels, run->quads, passed, run->colors, run->count);
    if (unit->color_cache.codec && !work->blend.reads_target)
        note_written(tile.record, run, passed);
    out->ticket = look_up_tile(&unit->color_cache, work, tile,
                               work->blend.reads_target ? ACCESS_UPDATE : ACCESS_WRITE, now);
    return true;
}

/* One cycle of a clear or a copy. Returns false, having done nothing, once it is complete. */
static bool move_tiles(rop *unit, work_item *work, cycle now)
{
    sweep_step step = {0};
    if (work->kind == WORK_CLEAR) {
        step = tile_sweep_clear(&unit->sweep, work, &unit->color_cache, &unit->depth_cache, now);
        unit->count.tiles_cleared += step.tiles;
    } else if (work->kind == WORK_COPY) {
        step = tile_sweep_copy(&unit->sweep, work, &unit->color_cache, now);
        unit->count.tiles_copied += step.tiles;
    }
    unit->operate.free_at = now + step.cycles;
    return step.cycles;
}

/* Adds this ROP's share of a draw's samples to its query, if it has one. Returns whether it has. */
static bool write_query(rop *unit, work_item *work, cycle now)
{
    const uint64_t samples = unit->samples;
    unit->samples = 0;
    if (work->query)
        query_add(work, samples, &unit->depth_cache, now);
    return work->query;
}

/* One cycle of the work that an end marker stands for. Returns whether the marker has gone on. */
static bool end_work(rop *unit, uint8_t slot, cycle now)
{
    work_item *work = &unit->work[slot];
    const bool flushes = work->kind != WORK_DRAW;
    if (flushes) {
        const bool color_empty = cache_flush(&unit->color_cache, &work->statistics, now);
        const bool depth_empty = cache_flush(&unit->depth_cache, &work->statistics, now);
        if (!color_empty || !depth_empty || move_tiles(unit, work, now))
            return false;
    } else if (!unit->wrote_query && write_query(unit, work, now)) {
        unit->wrote_query = true;
        return false;
    }
    pending_run *out = push_marker(&unit->operate.out, MARKER_END, slot, now);
    if (flushes)
        out->ticket = cache_fence(&unit->color_cache, now);
    if (flushes || unit->wrote_query)
        out->depth_ticket = cache_fence(&unit->depth_cache, now);
    unit->wrote_query = false;
    return true;
}

static stage_state operate_step(void *self, cycle now)
{
    rop *unit = self;
    flow *f = &unit->operate;
    stage_state idle;
    if (!cache_user_can_work(&unit->color_cache, f, now, &idle))
        return idle;
    if (!cache_is_ready(&unit->depth_cache, now))
        return STAGE_WAITING;
    const quad_run *run = fifo_head(f->in);
    if (UNLIKELY(run->tag.kind != TOKEN_DATA))
        return flow_go_ahead(f, end_work(unit, run->tag.slot, now), now);
    f->free_at = now + f->interval;
    return flow_go_ahead(f, operate(unit, run, now), now);
}

ALWAYS_INLINE bool can_operate(void *self, const void *input, cycle when)
{
    (void)input;
    rop *unit = self;
    return cache_will_be_ready(&unit->color_cache, when) &&
           cache_will_be_ready(&unit->depth_cache, when);
}

static void operate_ahead(void *self, cycle now)
{
    flow_work_ahead(&((rop *)self)->operate, self, now, operate, can_operate);
}

ALWAYS_INLINE bool commit(void *self, const void *input, cycle now)
{
    rop *unit = self;
    const pending_run *run = input;
    unit->commit.free_at = now + divide_up(run->quads, unit->param.quads_per_cycle);
    return true;
}

static stage_state commit_step(void *self, cycle now)
{
    rop *unit = self;
    flow *f = &unit->commit;
    stage_state idle;
    cache_receive(&unit->depth_cache, now);
    if (!cache_gate_is_open(&unit->color_cache, f, now, &idle))
        return idle;
    if (!cache_has_served(&unit->depth_cache, ((const pending_run *)fifo_head(f->in))->depth_ticket,
                          now))
        return cache_wait_state(f->in, now);
    return flow_go_ahead(f, flow_take(f, unit, fifo_head(f->in), now, commit), now);
}

ALWAYS_INLINE bool can_commit(void *self, const void *input, cycle when)
{
    rop *unit = self;
    const pending_run *run = input;
    return cache_will_serve(&unit->color_cache, run->ticket, when) &&
           cache_will_serve(&unit->depth_cache, run->depth_ticket, when);
}

static void commit_ahead(void *self, cycle now)
{
    rop *unit = self;
    cache_gate_work_ahead(&unit->color_cache, &unit->commit, unit, now, commit, can_commit);
}

fifo *rop_create(board *b, int number, fifo *in)
{
    BOARD_ADD_UNIT(b, rop, rop, number);
    const rop_params *param = &unit->param;
    rop_counters *count = &unit->count;
    unit->work = b->work;
    unit->sweep = (tile_sweep){.rop = (uint32_t)number,
                               .rop_count = unit->param.count,
                               .clears_fast = unit->param.fast_clear};
    fifo *pending = ADD_FLOW(b, operate, in, pending_run, TIMING_OF(unit->param));
    fifo *finished = ADD_FLOW(b, commit, pending, token_tag, ITERATOR_TIMING(MAX_WORK_SLOTS));
    fifo_expect_offers(in, &unit->operate.stage, operate_ahead);
    fifo_expect_offers(pending, &unit->commit.stage, commit_ahead);
    cache_init(&unit->color_cache, b,
               (cache_shape){CACHE_DESIGN(*param, color_cache_kb, color_cache_,
                                          param->cache_line_bytes, param->color_cache_write_policy),
                             TILE_BYTES, CLIENT_color, &count->color_hits, &count->color_misses},
               &unit->operate.stage);
    cache_connect(&unit->color_cache, &unit->commit.stage);
    cache_init(&unit->depth_cache, b,
               (cache_shape){CACHE_DESIGN(*param, depth_cache_kb, depth_cache_,
                                          param->cache_line_bytes, param->depth_cache_write_policy),
                             TILE_BYTES, CLIENT_depth, &count->depth_hits, &count->depth_misses},
               &unit->operate.stage);
    cache_connect(&unit->depth_cache, &unit->commit.stage);
    if (!b->tiler) {
        unit->color_cache.codec = codec_create(b, HOLDER_ALONE, &count->tiles_encoded);
        unit->depth_cache.codec = codec_create(b, HOLDER_ROP, &count->tiles_encoded);
    }
    return finished;
}
