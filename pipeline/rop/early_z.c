#include "pipeline/rop/early_z.h"

#include "pipeline/raster/tokens.h"
#include "pipeline/rop/depth_stencil.h"
#include "pipeline/rop/tile_access.h"

DEFINE_UNIT_TYPE(early_z, EARLY_Z_PARAMS, EARLY_Z_COUNTERS, "tests depth before shading");

/* Tiles this far apart share a record of late tests. */
enum { LATE_MAP_TILES = 64, RELEASE_FIFO_DEPTH = 4 };

#define TESTED_BUNDLE_FIELDS(F, A) \
    TICKETED_TOKEN_FIELDS(F, A)    \
    F(quad_group, group, 0)        \
    A(quad_pair, pairs, MAX_BUNDLE_QUADS / 2, 0)
DEFINE_TOKEN(tested_bundle, TESTED_BUNDLE_FIELDS)

typedef struct {
    flow test, release;
    cache cache;
    work_item *work;
    fifo *retirements;
    /* Sequence numbers. */
    uint64_t retired, last_clear, last_late;
    early_z_params param;
    early_z_counters count;
    uint64_t last_late_on_tile[LATE_MAP_TILES][LATE_MAP_TILES];
} early_z;

ALWAYS_INLINE uint64_t *late_record(early_z *unit, const quad_group *group)
{
    return &unit->last_late_on_tile[group->tile_y % LATE_MAP_TILES][group->tile_x % LATE_MAP_TILES];
}

ALWAYS_INLINE bool must_wait(early_z *unit, const quad_group *group)
{
    return unit->last_clear > unit->retired ||
           (unit->last_late > unit->retired && *late_record(unit, group) > unit->retired);
}

ALWAYS_INLINE void copy_pixels(quad_pair *to, const quad_pair *from, uint32_t quads)
{
    to[0] = from[0];
    if (UNLIKELY(quads > 2))
        to[1] = from[1];
}

/* Moves the quads that have a pixel left to the front. */
static void close_gaps(tested_bundle *bundle)
{
    const quad_group before = bundle->group;
    quad_group *group = &bundle->group;
    *group = (quad_group){.tile_x = before.tile_x, .tile_y = before.tile_y};
    for (size_t from = 0; from < before.count; from++) {
        if (!before.masks[from])
            continue;
        const size_t to = group->count++;
        const quad_pair *source = &bundle->pairs[from / 2];
        quad_pair *target = &bundle->pairs[to / 2];
        group->quads[to] = before.quads[from];
        group->masks[to] = before.masks[from];
        *(u32x4 *)&target->depth[to % 2 * 4] = *(const u32x4 *)&source->depth[from % 2 * 4];
        *(f32x4 *)&target->weight1[to % 2 * 4] = *(const f32x4 *)&source->weight1[from % 2 * 4];
        *(f32x4 *)&target->weight2[to % 2 * 4] = *(const f32x4 *)&source->weight2[from % 2 * 4];
    }
}

ALWAYS_INLINE void test_quads(early_z *unit, work_item *work, const fragment_bundle *in,
                              tested_bundle *out, cycle now)
{
    const quad_group *group = &in->group;
    const target_tile tile = tile_of(work->depth, group->tile_x, group->tile_y);
    uint32_t rejected = 0;
    for (size_t i = 0; i < group->count; i++) {
        const uint32_t passed = depth_stencil_quad(
            &work->depth_stencil, in->tag.back_facing, tile.pixels + (size_t)group->quads[i] * 4,
            &in->pairs[i / 2].depth[i % 2 * 4], group->masks[i]);
        out->group.masks[i] = (uint8_t)passed;
        rejected += !passed;
    }
    const bool any_passed = rejected < group->count;
    out->ticket = cache_lookup(&unit->cache, tile.line, depth_access(work, any_passed),
                               &work->statistics, now);
    unit->count.quads_tested += group->count;
    unit->count.quads_rejected += rejected;
    out->tag.dead = !any_passed;
    if (rejected && any_passed)
        close_gaps(out);
}

/* Returns whether the marker has gone on. Work that is no draw flushes the cache first. */
static bool pass_marker(early_z *unit, const token_tag *marker, cycle now)
{
    work_item *work = &unit->work[marker->slot];
    const bool flushes = work->kind != WORK_DRAW;
    if (flushes && !cache_flush(&unit->cache, &work->statistics, now))
        return false;
    tested_bundle *out = push_marker(&unit->test.out, marker->kind, marker->slot, now);
    if (flushes)
        out->ticket = cache_fence(&unit->cache, now);
    if (work->kind == WORK_CLEAR && work->depth)
        unit->last_clear = work->sequence;
    return true;
}

static stage_state test_step(void *self, cycle now)
{
    early_z *unit = self;
    flow *f = &unit->test;
    if (UNLIKELY(fifo_has_token(unit->retirements, now))) {
        fifo_pop(unit->retirements, now);
        unit->retired++;
    }
    stage_state idle;
    if (!cache_user_can_work(&unit->cache, f, now, &idle))
        return idle;
    const fragment_bundle *in = fifo_head(f->in);
    if (UNLIKELY(in->tag.kind != TOKEN_DATA))
        return flow_worked(f, pass_marker(unit, &in->tag, now), now);

    work_item *work = &unit->work[in->tag.slot];
    if (work->depth_stage == DEPTH_EARLY && UNLIKELY(must_wait(unit, &in->group)))
        return STAGE_STALLED;
    tested_bundle *out = push_tagged(&f->out, &in->tag, now);
    out->ticket = 0;
    out->group = in->group;
    copy_pixels(out->pairs, in->pairs, in->group.count);
    if (work->depth_stage == DEPTH_EARLY)
        test_quads(unit, work, in, out, now);
    else if (work->depth_stage == DEPTH_LATE)
        unit->last_late = *late_record(unit, &in->group) = work->sequence;
    f->free_at = now + f->interval;
    return flow_worked(f, true, now);
}

ALWAYS_INLINE bool release(void *self, const void *input, cycle now)
{
    early_z *unit = self;
    const tested_bundle *in = input;
    fragment_bundle *out = push_tagged(&unit->release.out, &in->tag, now);
    out->group = in->group;
    copy_pixels(out->pairs, in->pairs, in->group.count);
    return true;
}

static stage_state release_step(void *self, cycle now)
{
    early_z *unit = self;
    stage_state idle;
    if (!cache_gate_is_open(&unit->cache, &unit->release, now, &idle))
        return idle;
    return flow_work(&unit->release, unit, now, release);
}

fifo *early_z_create(board *b, fifo *in, fifo *retirements)
{
    BOARD_ADD_UNIT(b, early_z, early_z, SINGLE_UNIT);
    unit->work = b->work;
    fifo *tested = ADD_FLOW(b, test, in, tested_bundle, TIMING_OF(unit->param));
    fifo *out = ADD_FLOW(b, release, tested, fragment_bundle, ITERATOR_TIMING(RELEASE_FIFO_DEPTH));
    unit->retirements = fifo_connect(retirements, &unit->test.stage);
    cache_init(&unit->cache, b,
               (cache_shape){unit->param.cache_kb, TILE_BYTES, CLIENT_depth,
                             &unit->count.cache_hits, &unit->count.cache_misses},
               &unit->test.stage, &unit->release.stage);
    return out;
}
