#include "sim/history/replay.h"

#include "pipeline/raster/math/stipple.h"
#include "pipeline/rop/depth_stencil.h"
#include "pipeline/rop/tile_access.h"

/* One quad of a token. */
typedef struct {
    size_t place; /* in the tile */
    uint32_t mask;
    bool back_facing;
    const uint32_t *depth;
    fragment *const *lanes;
} quad;

static void read_tile(uint32_t *pixels, target_tile tile)
{
    tile_record record = *tile.record;
    tile_open(&record, memcpy(pixels, tile.pixels, TILE_BYTES));
}

void tile_copy_take(tile_copy *copy, const work_item *work, uint32_t tile_x, uint32_t tile_y)
{
    if (work->depth)
        read_tile(copy->depth, tile_of(work->depth, tile_x, tile_y));
    if (work->color)
        read_tile(copy->color, tile_of(work->color, tile_x, tile_y));
}

static void confirm(const uint32_t *derived, target_tile real, const token_fragments *followed)
{
    uint32_t pixels[TILE_PIXELS];
    read_tile(pixels, real);
    if (memcmp(derived, pixels, TILE_BYTES) == 0)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(followed->lanes); i++)
        if (followed->lanes[i])
            followed->lanes[i]->unconfirmed = true;
}

static void note_failures(fragment *const *lanes, uint32_t failed, fragment_outcome outcome)
{
    for (uint32_t lane = 0; lane < 4; lane++)
        if (lanes[lane] && failed >> lane & 1)
            lanes[lane]->outcome = outcome;
}

/* Of the pixels that the exporter left out. */
static void note_dropped(fragment *const *lanes, uint32_t dropped)
{
    for (uint32_t lane = 0; lane < 4; lane++)
        if (lanes[lane] && dropped >> lane & 1)
            lanes[lane]->outcome =
                lanes[lane]->shader_discarded ? OUTCOME_DISCARDED : OUTCOME_UNTOUCHED;
}

static uint32_t pass_stencil_alone(depth_stencil_state state, u32x4 stored, const quad *q)
{
    state.depth_test = false;
    return depth_stencil_quad(&state, q->back_facing, (uint32_t *)&stored, q->depth, q->mask);
}

/* Returns the lanes that pass. */
static uint32_t test_quad(tile_copy *copy, const depth_stencil_state *state, const quad *q)
{
    uint32_t *stored = &copy->depth[4 * q->place];
    const u32x4 before = *(const u32x4 *)stored;
    const uint32_t stencil_passed = pass_stencil_alone(*state, before, q);
    const uint32_t passed = depth_stencil_quad(state, q->back_facing, stored, q->depth, q->mask);
    for (uint32_t lane = 0; lane < 4; lane++) {
        fragment *f = q->lanes[lane];
        if (!f || !(q->mask >> lane & 1))
            continue;
        f->tested = true;
        f->stored_before = before[lane];
        f->stored_after = stored[lane];
        if (!(passed >> lane & 1))
            f->outcome = stencil_passed >> lane & 1 ? OUTCOME_DEPTH_FAILED : OUTCOME_STENCIL_FAILED;
    }
    return passed;
}

void replay_early_z(tile_copy *copy, const work_item *work, const fragment_bundle *bundle,
                    const token_fragments *followed)
{
    quad_group kept = bundle->group;
    const quad_group *group = &kept;
    stipple_apply(&work->stipple, &work->raster, &bundle->tag, &kept);
    for (size_t i = 0; i < group->count; i++)
        note_failures(&followed->lanes[4 * i], ~group->masks[i], OUTCOME_STIPPLED);
    if (work->depth_stage != DEPTH_EARLY)
        return;
    for (size_t i = 0; i < group->count; i++)
        test_quad(copy, &work->depth_stencil,
                  &(quad){group->quads[i], group->masks[i], bundle->tag.back_facing,
                          (const uint32_t *)&bundle->pixels[i].depth, &followed->lanes[4 * i]});
    confirm(copy->depth, tile_of(work->depth, group->tile_x, group->tile_y), followed);
}

static void write_quad(tile_copy *copy, const work_item *work, const quad *q, uint8_t passed,
                       const uint32_t *colors)
{
    const uint32_t *stored = &copy->color[4 * q->place];
    const u32x4 before = *(const u32x4 *)stored;
    const bool writes = work->color && work->blend.written_bits;
    if (writes)
        blend_quads(&work->blend, copy->color, &(uint8_t){q->place}, &passed, colors, 1);
    for (uint32_t lane = 0; lane < 4; lane++) {
        fragment *f = q->lanes[lane];
        if (!f)
            continue;
        f->source = colors[lane];
        f->color_before = before[lane];
        f->color_after = stored[lane];
        if (passed >> lane & 1 && !writes)
            f->outcome = OUTCOME_MASKED;
    }
}

void replay_rop(tile_copy *copy, const work_item *work, const quad_run *run,
                const token_fragments *followed)
{
    const bool late = work->depth_stage == DEPTH_LATE;
    for (size_t i = 0; i < run->count; i++) {
        quad q = {run->quads[i], run->masks[i], run->back_facing >> i & 1, &run->depth[4 * i],
                  &followed->lanes[4 * i]};
        if (work->alpha_test.enabled)
            q.mask &= alpha_test_quad(&work->alpha_test, &run->colors[4 * i]);
        note_failures(q.lanes, ~q.mask, OUTCOME_ALPHA_FAILED);
        note_dropped(q.lanes, ~run->masks[i]);
        write_quad(copy, work, &q, late ? test_quad(copy, &work->depth_stencil, &q) : q.mask,
                   &run->colors[4 * i]);
    }
    if (late)
        confirm(copy->depth, tile_of(work->depth, run->tile_x, run->tile_y), followed);
    if (work->color)
        confirm(copy->color, tile_of(work->color, run->tile_x, run->tile_y), followed);
}
