#include "pipeline/shader/packer.h"

#include "pipeline/raster/tokens.h"

DEFINE_UNIT_TYPE(packer, PACKER_PARAMS, PACKER_COUNTERS, "packs quads into fragment warps");

typedef struct {
    stage stage;
    fifo *in;
    warp_buffer *warps;
    warp_job *open;
    cycle deadline;
    uint32_t next_quad; /* of the bundle at the head of the input */
    work_item *work;
    const float *attributes;
    packer_params param;
    packer_counters count;
    fifo ready;
} packer;

ALWAYS_INLINE bool open_warp(packer *unit, uint8_t slot, cycle now)
{
    if (!warp_buffer_has_room(unit->warps, now))
        return false;
    unit->open = warp_buffer_reserve(unit->warps, slot, now);
    unit->deadline = now + unit->param.timeout;
    return true;
}

ALWAYS_INLINE void send_warp(packer *unit, cycle now)
{
    const warp_job *job = unit->open;
    unit->work[job->slot].statistics.pipeline.fs_invocations += job->warp.lane_count;
    unit->count.quads += job->warp.lane_count / 4;
    push_warp(&unit->ready, job, now, 0);
    unit->open = NULL;
}

/* Returns whether the warp is full. */
ALWAYS_INLINE bool pack_quads(packer *unit, const fragment_bundle *in)
{
    warp_job *job = unit->open;
    warp *w = &job->warp;
    if (w->lane_count == 0)
        warp_job_bind(job, &unit->work[job->slot], SHADER_FRAGMENT);
    const quad_group *group = &in->group;
    const float *varyings = unit->attributes + in->tag.attributes;
    size_t lane = w->lane_count;
    size_t i = unit->next_quad;
    do {
        const quad_pair *pair = &in->pairs[i / 2];
        const uint32_t quad = group->quads[i];
        w->quads[lane / 4] =
            (warp_quad){varyings, group->tile_x * TILE_SIZE + QUAD_X(quad),
                        group->tile_y * TILE_SIZE + QUAD_Y(quad), in->tag.back_facing};
        *(u32x4 *)&w->depth[lane] = *(const u32x4 *)&pair->depth[i % 2 * 4];
        *(f32x4 *)&w->weight1[lane] = *(const f32x4 *)&pair->weight1[i % 2 * 4];
        *(f32x4 *)&w->weight2[lane] = *(const f32x4 *)&pair->weight2[i % 2 * 4];
        job->covered |= (lane_mask)group->masks[i] << lane;
        lane += 4;
    } while (++i < group->count && lane < w->width);
    unit->next_quad = (uint32_t)i;
    w->lane_count = (uint32_t)lane;
    return lane == w->width;
}

/* Returns whether the bundle is used up. What is left over from a full warp starts the next in the
 * same cycle, if that begins only one warp and sends only one. */
ALWAYS_INLINE bool pack_bundle(packer *unit, const fragment_bundle *in, bool just_opened, cycle now)
{
    if (pack_quads(unit, in)) {
        const uint32_t width = unit->open->warp.width;
        const uint32_t left = in->group.count - unit->next_quad;
        send_warp(unit, now);
        if (left && !just_opened && 4 * left < width && open_warp(unit, in->tag.slot, now))
            pack_quads(unit, in);
    }
    if (unit->next_quad < in->group.count)
        return false;
    unit->next_quad = 0;
    return true;
}

static stage_state wait_for_quads(packer *unit, cycle now)
{
    if (!unit->open)
        return STAGE_STARVED;
    if (now < unit->deadline) {
        stage_wake_at(&unit->stage, now, unit->deadline);
        return STAGE_STARVED;
    }
    unit->count.timeouts += unit->open->warp.lane_count != 0;
    send_warp(unit, now);
    return STAGE_BUSY;
}

static stage_state packer_step(void *self, cycle now)
{
    packer *unit = self;
    if (!fifo_has_token(unit->in, now))
        return wait_for_quads(unit, now);
    const fragment_bundle *in = fifo_head(unit->in);
    const bool needs_warp = !unit->open && in->tag.kind != MARKER_BEGIN;
    if (needs_warp && !open_warp(unit, in->tag.slot, now))
        return STAGE_STALLED;

    if (LIKELY(in->tag.kind == TOKEN_DATA)) {
        if (!pack_bundle(unit, in, needs_warp, now))
            return STAGE_BUSY;
    } else if (in->tag.kind == MARKER_RELEASE) {
        unit->open->releases++;
    } else if (in->tag.kind == MARKER_END) {
        unit->open->ends_work = true;
        send_warp(unit, now);
    }
    fifo_pop(unit->in, now);
    if (fifo_has_token(unit->in, now + 1))
        return STAGE_BUSY;
    if (unit->open)
        stage_wake_at(&unit->stage, now, unit->deadline > now ? unit->deadline : now + 1);
    return STAGE_BUSY_THEN_STARVED;
}

void packer_create(board *b, fifo *in, warp_buffer *warps, const float *attributes)
{
    BOARD_ADD_UNIT(b, packer, packer, SINGLE_UNIT);
    unit->work = b->work;
    unit->warps = warps;
    unit->attributes = attributes;
    clock_add_stage(b->clock, &unit->stage, "pack", packer_step, unit);
    unit->in = fifo_connect(in, &unit->stage);
    warp_buffer_attach_filler(warps, b, &unit->stage);
    clock_add_link(b->clock, &unit->ready, &unit->stage, "fragment_warps", warp_token_format(), 1,
                   warps->size);
    warps->ready = &unit->ready;
}
