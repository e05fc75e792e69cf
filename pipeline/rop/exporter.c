#include "pipeline/rop/exporter.h"

#include "pipeline/rop/depth_stencil.h"
#include "pipeline/rop/rop.h"

DEFINE_UNIT_TYPE(exporter, EXPORTER_PARAMS, EXPORTER_COUNTERS, "sends shaded quads to their ROPs");

typedef struct {
    stage stage;
    warp_buffer *warps;
    warp_job *jobs;
    const work_item *work;
    fifo *attribute_blocks;
    bool started;        /* on the oldest warp */
    lane_mask remaining; /* its live pixels that have not been sent */
    uint32_t rop_count;
    exporter_params param;
    exporter_counters count;
    uint32_t colors[MAX_WARP_LANES];
    fifo out[MAX_ROPS];
} exporter;

static void read_outputs(exporter *unit, warp_job *job)
{
    const work_item *work = &unit->work[job->slot];
    warp *w = &job->warp;
    const float *channels[4];
    for (int i = 0; i < 4; i++)
        channels[i] = warp_register(w, work->color_output[i]);
    color_pack(unit->colors, channels, w->width);
    if (work->depth_output)
        for (uint32_t lane = 0; lane < w->width; lane += 8)
            *(i32x8 *)&w->depth[lane] =
                depth_to_unorm24(*(f32x8 *)(warp_register(w, *work->depth_output) + lane));
    unit->remaining = job->covered & ~w->discarded;
    unit->count.discarded += (uint32_t)__builtin_popcountll(job->covered & w->discarded);
}

ALWAYS_INLINE size_t first_quad_lane(lane_mask lanes)
{
    return (size_t)__builtin_ctzll(lanes) & ~3U;
}

ALWAYS_INLINE bool in_same_tile(const warp_quad *a, const warp_quad *b)
{
    return ((a->x ^ b->x) | (a->y ^ b->y)) < TILE_SIZE;
}

/* Returns false if the ROP has no room. */
static bool send_run(exporter *unit, const warp_job *job, cycle now)
{
    const warp *w = &job->warp;
    lane_mask remaining = unit->remaining;
    size_t lane = first_quad_lane(remaining);
    const warp_quad first = w->quads[lane / 4];
    const uint16_t tile_x = first.x / TILE_SIZE;
    const uint16_t tile_y = first.y / TILE_SIZE;
    fifo *out = &unit->out[rop_of_tile(tile_x, tile_y, unit->rop_count)];
    if (!fifo_has_room(out, now))
        return false;

    const bool with_depth = unit->work[job->slot].depth_stage == DEPTH_LATE;
    quad_run *run = push_tagged(out, &(token_tag){.slot = job->slot}, now);
    size_t count = 0;
    uint32_t back_facing = 0;
    do {
        const warp_quad *quad = &w->quads[lane / 4];
        run->quads[count] = (uint8_t)QUAD_AT(quad->x, quad->y);
        run->masks[count] = remaining >> lane & 15;
        *(u32x4 *)&run->colors[count * 4] = *(const u32x4 *)&unit->colors[lane];
        if (with_depth)
            *(u32x4 *)&run->depth[count * 4] = *(const u32x4 *)&w->depth[lane];
        back_facing |= (uint32_t)quad->back_facing << count;
        remaining &= ~((lane_mask)15 << lane);
    } while (++count < MAX_RUN_QUADS && remaining &&
             in_same_tile(&first, &w->quads[(lane = first_quad_lane(remaining)) / 4]));
    run->tile_x = tile_x;
    run->tile_y = tile_y;
    run->count = (uint8_t)count;
    run->back_facing = (uint8_t)back_facing;
    unit->remaining = remaining;
    unit->count.runs++;
    return true;
}

/* Returns false unless every ROP has room. */
static bool send_end(exporter *unit, warp_job *job, cycle now)
{
    for (uint32_t i = 0; i < unit->rop_count; i++)
        if (!fifo_has_room(&unit->out[i], now))
            return false;
    for (uint32_t i = 0; i < unit->rop_count; i++)
        push_marker(&unit->out[i], MARKER_END, job->slot, now);
    job->ends_work = false;
    return true;
}

static stage_state exporter_step(void *self, cycle now)
{
    exporter *unit = self;
    if (!fifo_has_token(&unit->warps->shaded, now))
        return STAGE_STARVED;
    warp_job *job = job_at_head(unit->jobs, &unit->warps->shaded);
    if (!unit->started && job->warp.lane_count)
        read_outputs(unit, job);
    unit->started = true;

    if (unit->remaining) {
        if (!send_run(unit, job, now))
            return STAGE_STALLED;
    } else if (job->releases) {
        job->releases--;
        fifo_pop(unit->attribute_blocks, now);
    } else if (job->ends_work && !send_end(unit, job, now)) {
        return STAGE_STALLED;
    }
    if (unit->remaining || job->releases || job->ends_work)
        return STAGE_BUSY;
    unit->started = false;
    warp_buffer_release(unit->warps, now);
    return fifo_has_token(&unit->warps->shaded, now + 1) ? STAGE_BUSY : STAGE_BUSY_THEN_STARVED;
}

fifo *exporter_create(board *b, warp_buffer *warps, attribute_buffer *attributes)
{
    BOARD_ADD_UNIT(b, exporter, exporter, SINGLE_UNIT);
    unit->work = b->work;
    unit->jobs = b->jobs;
    unit->warps = warps;
    unit->rop_count = BOARD_PARAMS(b, rop).count;
    clock_add_stage(b->clock, &unit->stage, "route", exporter_step, unit);
    warp_buffer_attach_reader(warps, &unit->stage);
    unit->attribute_blocks = fifo_connect_credits(&attributes->blocks, &unit->stage);
    for (uint32_t i = 0; i < unit->rop_count; i++)
        clock_add_link(b->clock, &unit->out[i], &unit->stage, "quad_runs", quad_run_format(), 1,
                       unit->param.fifo_depth);
    return unit->out;
}
