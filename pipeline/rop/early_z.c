#include "pipeline/rop/early_z.h"

#include "pipeline/rop/depth_stencil.h"
#include "pipeline/rop/tile_access.h"

DEFINE_UNIT_TYPE(early_z, EARLY_Z_PARAMS, EARLY_Z_COUNTERS, "tests depth before shading");

/* Tiles this far apart share a record of late tests. */
enum { LATE_MAP_TILES = 64 };

typedef struct {
    flow test;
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

/* Keeps the quads that have a pixel left. */
ALWAYS_INLINE void test_quads(early_z *unit, work_item *work, const fragment_bundle *in,
                              tested_bundle *out, cycle now)
{
    const quad_group group = in->group;
    const target_tile tile = tile_of(work->depth, group.tile_x, group.tile_y);
    size_t kept = 0;
    size_t i = 0;
    do {
        const uint8_t place = in->group.quads[i];
        const uint32_t passed = depth_stencil_quad(
            &work->depth_stencil, in->tag.back_facing, tile.pixels + (size_t)place * 4,
            (const uint32_t *)&in->pixels[i].depth, in->group.masks[i]);
        out->group.quads[kept] = place;
        out->group.masks[kept] = (uint8_t)passed;
        out->pixels[kept] = in->pixels[i];
        kept += passed != 0;
    } while (++i < group.count);
    out->group.count = (uint32_t)kept;
    out->tag.dead = !kept;
    out->ticket =
        cache_lookup(&unit->cache, tile.line, depth_access(work, kept), &work->statistics, now);
    unit->count.quads_tested += i;
    unit->count.quads_rejected += i - kept;
}

ALWAYS_INLINE void pass_quads(early_z *unit, const work_item *work, const fragment_bundle *in,
                              tested_bundle *out)
{
    out->ticket = 0;
    memcpy(out->pixels, in->pixels, 2 * sizeof(quad_pixels));
    if (UNLIKELY(in->group.count > 2))
        memcpy(out->pixels + 2, in->pixels + 2, 2 * sizeof(quad_pixels));
    if (work->depth_stage == DEPTH_LATE)
        unit->last_late = *late_record(unit, &in->group) = work->sequence;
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
    out->group = in->group;
    if (work->depth_stage == DEPTH_EARLY)
        test_quads(unit, work, in, out, now);
    else
        pass_quads(unit, work, in, out);
    f->free_at = now + f->interval;
    return flow_worked(f, true, now);
}

tested_output early_z_create(board *b, fifo *in, fifo *retirements)
{
    BOARD_ADD_UNIT(b, early_z, early_z, SINGLE_UNIT);
    unit->work = b->work;
    fifo *tested = ADD_FLOW(b, test, in, tested_bundle, TIMING_OF(unit->param));
    unit->retirements = fifo_connect(retirements, &unit->test.stage);
    cache_init(&unit->cache, b,
               (cache_shape){unit->param.cache_kb, TILE_BYTES, CLIENT_depth,
                             &unit->count.cache_hits, &unit->count.cache_misses},
               &unit->test.stage);
    return (tested_output){tested, &unit->cache};
}
