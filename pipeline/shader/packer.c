#include "pipeline/shader/packer.h"

DEFINE_UNIT_TYPE(packer, PACKER_PARAMS, PACKER_COUNTERS, "packs quads into fragment warps");

typedef struct {
    stage stage;
    fifo *in;
    cache *depth_cache;
    warp_buffer *warps;
    warp_job *open;
    cycle deadline, free_at;
    uint32_t last_tile; /* of the open warp's last quad */
    uint32_t next_quad; /* of the bundle at the head of the input */
    work_item *work;
    const float *attributes;
    packer_params param;
    packer_counters count;
    fifo ready;
} packer;

ALWAYS_INLINE void open_warp(packer *unit, uint8_t slot, cycle now)
{
    unit->open = warp_buffer_reserve(unit->warps, slot, now);
    unit->deadline = now + unit->param.timeout;
}

ALWAYS_INLINE void send_warp(packer *unit, cycle now)
{
    const warp_job *job = unit->open;
    unit->work[job->slot].statistics.pipeline.fs_invocations += job->warp.lane_count;
    unit->count.quads += job->warp.lane_count / 4;
    push_warp(&unit->ready, job, now, 0);
    unit->open = NULL;
}

#define PIXEL_IN_TILE(quad)        \
    {                              \
        QUAD_X(quad), QUAD_Y(quad) \
    }

/* Returns whether the warp is full. */
ALWAYS_INLINE bool pack_quads(packer *unit, const tested_bundle *in)
{
    static const uint16_t in_tile[][2] = {FOR_EACH_QUAD(PIXEL_IN_TILE)};
    warp_job *job = unit->open;
    warp *w = &job->warp;
    size_t to = w->lane_count / 4;
    size_t from = unit->next_quad;
    if (to == 0)
        warp_job_bind(job, &unit->work[job->slot], SHADER_FRAGMENT);
    const quad_group *group = &in->group;
    const uint32_t tile = (uint32_t)group->tile_y << 16 | group->tile_x;
    job->tile_changes |= (uint32_t)(tile != unit->last_tile) << to;
    unit->last_tile = tile;

    const warp_quad corner = {unit->attributes + in->tag.attributes, group->tile_x * TILE_SIZE,
                              group->tile_y * TILE_SIZE, in->tag.back_facing};
    const size_t count = group->count;
    const size_t capacity = w->width / 4;
    do {
        const uint8_t place = group->quads[from];
        w->quads[to] = (warp_quad){corner.varyings, corner.x + in_tile[place][0],
                                   corner.y + in_tile[place][1], corner.back_facing};
        job->places[to] = place;
        job->masks[to] = group->masks[from];
        ((u32x4 *)w->depth)[to] = in->pixels[from].depth;
        ((f32x4 *)w->weight1)[to] = in->pixels[from].weight1;
        ((f32x4 *)w->weight2)[to] = in->pixels[from].weight2;
        to++;
    } while (++from < count && to < capacity);
    unit->next_quad = (uint32_t)from;
    w->lane_count = (uint32_t)to * 4;
    return to == capacity;
}

/* Returns whether the bundle is used up. What is left over from a full warp starts the next in the
 * same cycle, if that begins only one warp and sends only one. */
ALWAYS_INLINE bool pack_bundle(packer *unit, const tested_bundle *in, bool just_opened, cycle now)
{
    if (pack_quads(unit, in)) {
        const uint32_t width = unit->open->warp.width;
        const uint32_t left = in->group.count - unit->next_quad;
        send_warp(unit, now);
        if (left && !just_opened && 4 * left < width && warp_buffer_has_room(unit->warps, now)) {
            open_warp(unit, in->tag.slot, now);
            pack_quads(unit, in);
        }
    }
    if (unit->next_quad < in->group.count)
        return false;
    unit->next_quad = 0;
    return true;
}

static void time_out(packer *unit, cycle now)
{
    unit->count.timeouts += unit->open->warp.lane_count != 0;
    send_warp(unit, now);
}

static stage_state wait_for_quads(packer *unit, stage_state idle, cycle now)
{
    if (!unit->open)
        return idle;
    if (now < unit->deadline) {
        stage_wake_at(&unit->stage, now, unit->deadline);
        return idle;
    }
    time_out(unit, now);
    return STAGE_BUSY;
}

/* A released block comes free when the warp has been exported. Behind hidden triangles the input
 * never runs dry, and primitive assembly would run out of blocks first. */
static void add_marker(packer *unit, token_kind kind, cycle now)
{
    if (kind == MARKER_END) {
        unit->open->ends_work = true;
        send_warp(unit, now);
    } else if (kind == MARKER_RELEASE && ++unit->open->releases > 1 && now >= unit->deadline) {
        time_out(unit, now);
    }
}

ALWAYS_INLINE bool needs_warp(const packer *unit, const tested_bundle *in)
{
    return !unit->open && in->tag.kind != MARKER_BEGIN && !in->tag.dead;
}

/* One cycle's work on the oldest input. There is room for a warp if it needs one. */
ALWAYS_INLINE void pack(packer *unit, cycle now)
{
    const tested_bundle *in = fifo_head(unit->in);
    const bool opens = needs_warp(unit, in);
    if (opens)
        open_warp(unit, in->tag.slot, now);
    if (UNLIKELY(in->tag.kind != TOKEN_DATA))
        add_marker(unit, in->tag.kind, now);
    else if (!in->tag.dead && !pack_bundle(unit, in, opens, now))
        return;
    fifo_pop(unit->in, now);
}

ALWAYS_INLINE bool fits_open_warp(const packer *unit, const tested_bundle *in)
{
    return unit->open &&
           unit->open->warp.lane_count + 4 * in->group.count <= unit->open->warp.width;
}

/* Whether what `pack` does in cycle `when` is certain already. */
ALWAYS_INLINE bool can_pack(const packer *unit, cycle when)
{
    const tested_bundle *in = fifo_head(unit->in);
    return fifo_has_token(unit->in, when) &&
           cache_will_serve(unit->depth_cache, in->ticket, when) &&
           (fifo_has_room(&unit->warps->places, when) || fits_open_warp(unit, in));
}

static stage_state packer_step(void *self, cycle now)
{
    packer *unit = self;
    cache_receive(unit->depth_cache, now);
    if (now < unit->free_at)
        return STAGE_OCCUPIED;
    if (!fifo_has_token(unit->in, now))
        return wait_for_quads(unit, STAGE_STARVED, now);
    const tested_bundle *in = fifo_head(unit->in);
    if (!cache_has_served(unit->depth_cache, in->ticket, now))
        return wait_for_quads(unit, cache_wait_state(unit->in, now), now);
    if (needs_warp(unit, in) && !warp_buffer_has_room(unit->warps, now))
        return STAGE_STALLED;

    const cycle end = now + unit->stage.longest_streak;
    cycle time = now;
    do
        pack(unit, time);
    while (++time < end && can_pack(unit, time));
    if (time > now + 1 || fifo_has_token(unit->in, time))
        return stage_busy_until(&unit->stage, now, unit->free_at = time);
    if (unit->open)
        stage_wake_at(&unit->stage, now, later(unit->deadline, time));
    return STAGE_BUSY_THEN_STARVED;
}

void packer_create(board *b, tested_output in, warp_buffer *warps, const float *attributes)
{
    BOARD_ADD_UNIT(b, packer, packer, SINGLE_UNIT);
    unit->work = b->work;
    unit->warps = warps;
    unit->attributes = attributes;
    clock_add_stage(b->clock, &unit->stage, "pack", packer_step, unit);
    unit->in = fifo_connect_input(in.bundles, &unit->stage);
    unit->depth_cache = in.cache;
    cache_connect(in.cache, &unit->stage);
    warp_buffer_attach_filler(warps, b, &unit->stage);
    clock_add_link(b->clock, &unit->ready, &unit->stage, "fragment_warps", warp_token_format(), 1,
                   warps->size);
    warps->ready = &unit->ready;
}
