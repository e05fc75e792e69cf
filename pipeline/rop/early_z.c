#include "pipeline/rop/early_z.h"

#include "pipeline/raster/math/stipple.h"
#include "pipeline/rop/depth_stencil.h"
#include "pipeline/rop/rop.h"
#include "pipeline/rop/tile_access.h"
#include "pipeline/tiler/tiler.h"

DEFINE_UNIT_TYPE(early_z, EARLY_Z_PARAMS, EARLY_Z_COUNTERS, "tests depth before shading");

/* Tiles this far apart share a record of late tests. */
enum { LATE_MAP_TILES = 64 };

typedef struct {
    flow test;
    cache cache;
    work_item *work;
    fifo *retirements;
    const owner_map *owners; /* in a tiled mode */
    bool is_plain;           /* the present draw needs no more than a depth test in the cache */
    uint64_t target;         /* 1 + the first tile of what the cache holds, or 0 */
    /* Sequence numbers. */
    uint64_t retired;
    uint64_t barrier;     /* on every tile: a clear, or a draw that samples what is to be written */
    uint64_t last_hazard; /* a barrier or a late test */
    early_z_params param;
    early_z_counters count;
    uint64_t last_late_on_tile[LATE_MAP_TILES][LATE_MAP_TILES];
} early_z;

ALWAYS_INLINE uint64_t *late_record(early_z *unit, const quad_group *group)
{
    return &unit->last_late_on_tile[group->tile_y % LATE_MAP_TILES][group->tile_x % LATE_MAP_TILES];
}

ALWAYS_INLINE bool must_wait(early_z *unit, const fragment_bundle *in)
{
    if (LIKELY(unit->last_hazard <= unit->retired))
        return false;
    return unit->work[in->tag.slot].depth_stage == DEPTH_EARLY &&
           later(unit->barrier, *late_record(unit, &in->group)) > unit->retired;
}

/* Tests quads `i` and `i` + 1, and leaves in their masks the pixels that pass. */
ALWAYS_INLINE void test_pair(const depth_stencil_state *state, uint32_t *tile,
                             const fragment_bundle *in, size_t i, uint8_t *passed)
{
    const quad_group *group = &in->group;
    const i32x8 depth = (i32x8)JOIN_HALVES(in->pixels[i].depth, in->pixels[i + 1].depth);
    const uint32_t both = i32x8_signs(depth_pair(
        state, tile + (size_t)group->quads[i] * 4, tile + (size_t)group->quads[i + 1] * 4, depth,
        i32x8_from_bits(group->masks[i] | group->masks[i + 1] << 4)));
    passed[i] = both & 15;
    passed[i + 1] = (uint8_t)(both >> 4);
}

static void test_with_stencil(const work_item *work, uint32_t *tile, const fragment_bundle *in,
                              uint8_t *passed)
{
    for (size_t i = 0; i < in->group.count; i++)
        passed[i] = (uint8_t)stenciled_quad(
            &work->depth_stencil, in->tag.back_facing, tile + (size_t)in->group.quads[i] * 4,
            (const uint32_t *)&in->pixels[i].depth, in->group.masks[i]);
}

static void drop_empty_quads(early_z *unit, tested_bundle *bundle)
{
    quad_group *group = &bundle->group;
    uint32_t kept = 0;
    for (size_t i = 0; i < group->count; i++) {
        group->quads[kept] = group->quads[i];
        group->masks[kept] = group->masks[i];
        bundle->pixels[kept] = bundle->pixels[i];
        kept += group->masks[i] != 0;
    }
    unit->count.quads_rejected += group->count - kept;
    group->count = kept;
    bundle->tag.dead = !kept;
}

ALWAYS_INLINE void test_quads(early_z *unit, const work_item *work,
                              const depth_stencil_state *state, uint32_t *tile,
                              const fragment_bundle *in, tested_bundle *out)
{
    const uint32_t count = in->group.count;
    uint8_t *passed = out->group.masks;
    if (UNLIKELY(state->stencil_test)) {
        test_with_stencil(work, tile, in, passed);
    } else {
        test_pair(state, tile, in, 0, passed);
        if (UNLIKELY(count > 2))
            test_pair(state, tile, in, 2, passed);
    }
    unit->count.quads_tested += count;
    if (UNLIKELY(count > 2 || !passed[0] || !passed[count - 1]))
        drop_empty_quads(unit, out);
}

ALWAYS_INLINE tested_bundle *send_on(early_z *unit, const fragment_bundle *in, cycle now)
{
    tested_bundle *out = push_tagged(&unit->test.out, &in->tag, now);
    out->ticket = 0;
    out->group = in->group;
    memcpy(out->pixels, in->pixels, 2 * sizeof(quad_pixels));
    if (UNLIKELY(in->group.count > 2))
        memcpy(out->pixels + 2, in->pixels + 2, 2 * sizeof(quad_pixels));
    return out;
}

/* A codec looks at a tile as it goes out, when the host may have changed a former target. */
static bool changes_target(const early_z *unit, const work_item *work)
{
    return unit->cache.codec && work->depth_stage == DEPTH_EARLY && unit->target &&
           unit->target != work->depth->first_tile + 1ULL;
}

/* Returns whether the marker has gone on. Work that is no draw flushes the cache first. */
__attribute__((cold)) static bool pass_marker(early_z *unit, const token_tag *marker, cycle now)
{
    work_item *work = &unit->work[marker->slot];
    const bool flushes = work->kind != WORK_DRAW || changes_target(unit, work);
    if (flushes && !cache_flush(&unit->cache, &work->statistics, now))
        return false;
    tested_bundle *out = push_marker(&unit->test.out, marker->kind, marker->slot, now);
    if (flushes) {
        out->ticket = cache_fence(&unit->cache, now);
        unit->target = 0;
    }
    if (work->kind == WORK_DRAW && work->depth_stage == DEPTH_EARLY)
        unit->target = work->depth->first_tile + 1ULL;
    if (work->kind == WORK_CLEAR && work->depth)
        unit->barrier = work->sequence;
    else if (work->kind == WORK_DRAW && work->depth_stage == DEPTH_EARLY)
        unit->barrier = later(unit->barrier, work->depth_last_sampled);
    unit->last_hazard = later(unit->last_hazard, unit->barrier);
    unit->is_plain = unit->test.interval == 1 && !work->tiling.is_on_chip && !work->is_stippled &&
                     !work->depth_stencil.stencil_test && work->depth_stage != DEPTH_LATE;
    return true;
}

ALWAYS_INLINE void leave_to_rop(early_z *unit, const work_item *work, const quad_group *group)
{
    unit->last_hazard = *late_record(unit, group) = work->sequence;
    settle_depth(&unit->cache, tile_of(work->depth, group->tile_x, group->tile_y));
}

ALWAYS_INLINE tested_bundle *test_bundle(early_z *unit, work_item *work, const fragment_bundle *in,
                                         cycle now)
{
    tested_bundle *out = send_on(unit, in, now);
    if (work->depth_stage == DEPTH_EARLY) {
        const target_tile tile = opened_tile(work->depth, in->group.tile_x, in->group.tile_y);
        test_quads(unit, work, &work->depth_stencil, tile.pixels, in, out);
        out->ticket = look_up_depth(&unit->cache, HOLDER_EARLY_Z, work, tile, !out->tag.dead, now);
    } else if (work->depth_stage == DEPTH_LATE) {
        leave_to_rop(unit, work, &in->group);
    }
    return out;
}

__attribute__((noinline)) static tested_bundle *test_stippled(early_z *unit, work_item *work,
                                                              const fragment_bundle *in, cycle now)
{
    fragment_bundle kept = *in;
    unit->count.stippled += stipple_apply(&work->stipple, &work->raster, &in->tag, &kept.group);
    tested_bundle *out = test_bundle(unit, work, &kept, now);
    drop_empty_quads(unit, out);
    return out;
}

__attribute__((noinline)) static void test_deferred(early_z *unit, work_item *work,
                                                    const fragment_bundle *in, cycle now)
{
    if (work->tiling.sweep == SWEEP_OWNERS) {
        tested_bundle *out = send_on(unit, in, now);
        owners_collect(unit->owners, &out->group, owner_of_token(unit->owners, &in->tag));
        drop_empty_quads(unit, out);
        return;
    }
    tested_bundle *out =
        work->is_stippled ? test_stippled(unit, work, in, now) : test_bundle(unit, work, in, now);
    work->statistics.pipeline.samples_passed +=
        owners_claim(unit->owners, &out->group, in->tag.attributes);
    out->group.count = 0;
    out->tag.dead = true;
}

ALWAYS_INLINE bool test(void *self, const void *input, cycle now)
{
    early_z *unit = self;
    const fragment_bundle *in = input;
    work_item *work = &unit->work[in->tag.slot];
    if (UNLIKELY(work->tiling.sweep))
        test_deferred(unit, work, in, now);
    else if (UNLIKELY(work->is_stippled))
        test_stippled(unit, work, in, now);
    else
        test_bundle(unit, work, in, now);
    return true;
}

ALWAYS_INLINE bool can_test(void *self, const void *input, cycle when)
{
    early_z *unit = self;
    return cache_will_be_ready(&unit->cache, when) && !must_wait(unit, input);
}

/* Takes the bundles that follow `first` a cycle apart, and would only repeat its look-up. */
ALWAYS_INLINE void test_streak(early_z *unit, const fragment_bundle *first, bool tests, cycle now)
{
    flow *f = &unit->test;
    const work_item *work = &unit->work[first->tag.slot];
    const depth_stencil_state state = {.depth_test = true,
                                       .depth_function = work->depth_stencil.depth_function,
                                       .depth_write = work->depth_stencil.depth_write};
    const uint32_t place = tile_of_group(&first->group);
    uint32_t *tile =
        tests ? tile_of(work->depth, first->group.tile_x, first->group.tile_y).pixels : NULL;
    streak k = streak_begin(&f->stage, f->in, now);
    for (; streak_has_token(&k) && fifo_has_room(&f->out, k.time); streak_pop(&k)) {
        const fragment_bundle *in = fifo_head(&k.in);
        if (in->tag.kind != TOKEN_DATA || (tests && tile_of_group(&in->group) != place))
            break;
        tested_bundle *out = send_on(unit, in, k.time);
        if (tests) {
            test_quads(unit, work, &state, tile, in, out);
            out->ticket = unit->cache.newest_ticket;
        }
    }
    const uint64_t taken = streak_end(&k, &f->stage, f->in);
    unit->count.cache_hits += tests ? taken : 0;
    f->free_at = k.time;
}

/* After a bundle of a plain draw, which has gone on as `tested`. */
ALWAYS_INLINE void follow_up(early_z *unit, const fragment_bundle *in, const tested_bundle *tested,
                             cycle now)
{
    const work_item *work = &unit->work[in->tag.slot];
    const fragment_bundle *next = fifo_head(unit->test.in);
    const bool tests = work->depth_stage == DEPTH_EARLY;
    if ((tests && tile_of_group(&next->group) != tile_of_group(&in->group)) ||
        !cache_will_be_ready(&unit->cache, unit->test.free_at))
        return;
    if (!tests)
        test_streak(unit, in, false, now);
    else if (!work->writes_depth_stencil ||
             (!tested->tag.dead && unit->cache.newest_access == ACCESS_UPDATE))
        test_streak(unit, in, true, now);
}

static void test_ahead(void *self, cycle now)
{
    early_z *unit = self;
    flow *f = &unit->test;
    if (f->stage.state != STAGE_STARVED)
        return;
    cycle start;
    while ((start = flow_next_start(f, now)) != NEVER && can_test(unit, fifo_head(f->in), start)) {
        const fragment_bundle *in = fifo_head(f->in);
        const tested_bundle *out = fifo_next_token(&f->out);
        flow_take_at(f, unit, start, test);
        if (LIKELY(unit->is_plain))
            follow_up(unit, in, out, now);
    }
    fifo_offer(&f->out, now);
    if (start != NEVER)
        stage_wake_at(&f->stage, now, start);
}

static stage_state test_step(void *self, cycle now)
{
    early_z *unit = self;
    flow *f = &unit->test;
    for (; UNLIKELY(fifo_has_token(unit->retirements, now)); unit->retired++)
        fifo_remove(unit->retirements, fifo_head_arrival(unit->retirements));
    stage_state idle;
    if (!cache_user_can_work(&unit->cache, f, now, &idle))
        return idle;
    const fragment_bundle *in = fifo_head(f->in);
    if (UNLIKELY(in->tag.kind != TOKEN_DATA))
        return flow_go_ahead(f, pass_marker(unit, &in->tag, now), now);
    if (must_wait(unit, in))
        return STAGE_STALLED;
    f->free_at = now + f->interval;
    return flow_go_ahead(f, test(unit, in, now), now);
}

tested_output early_z_create(board *b, fifo *in, fifo *retirements)
{
    BOARD_ADD_UNIT(b, early_z, early_z, SINGLE_UNIT);
    unit->work = b->work;
    unit->owners = b->tiler ? &b->tiler->owners : NULL;
    fifo *tested = ADD_FLOW(b, test, in, tested_bundle, TIMING_OF(unit->param));
    fifo_expect_offers(in, &unit->test.stage, test_ahead);
    unit->retirements = fifo_connect(retirements, &unit->test.stage);
    fifo_never_queues(retirements);
    cache_init(&unit->cache, b,
               (cache_shape){CACHE_DESIGN(unit->param, cache_kb, cache_,
                                          BOARD_PARAMS(b, rop).cache_line_bytes,
                                          unit->param.cache_write_policy),
                             TILE_BYTES, CLIENT_depth, &unit->count.cache_hits,
                             &unit->count.cache_misses},
               &unit->test.stage);
    if (!b->tiler)
        unit->cache.codec = codec_create(b, HOLDER_EARLY_Z, &unit->count.tiles_encoded);
    return (tested_output){tested, &unit->cache};
}
