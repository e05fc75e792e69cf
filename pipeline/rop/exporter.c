#include "pipeline/rop/exporter.h"

#include "pipeline/kernel/ahead.h"
#include "pipeline/rop/depth_stencil.h"
#include "pipeline/rop/rop.h"
#include "pipeline/rop/smooth_coverage.h"

_Static_assert((int)QUAD_SLACK >= MAX_RUN_QUADS, "a run is copied whole");

DEFINE_UNIT_TYPE(exporter, EXPORTER_PARAMS, EXPORTER_COUNTERS, "sends shaded quads to their ROPs");

typedef struct {
    stage stage;
    warp_buffer *warps;
    warp_job *jobs;
    const work_item *work;
    fifo *attribute_blocks;
    bool started; /* on the oldest warp */
    uint32_t next_quad, quad_count;
    uint32_t unmeasured; /* quads whose coverage is still to be found */
    uint32_t rop_count;
    exporter_params param;
    exporter_counters count;
    uint32_t colors[MAX_WARP_LANES + 4 * QUAD_SLACK];
    fifo out[MAX_ROPS];
} exporter;

static void read_outputs(exporter *unit, warp_job *job)
{
    const work_item *work = &unit->work[job->slot];
    warp *w = &job->warp;
    unit->started = true;
    unit->next_quad = 0;
    unit->quad_count = w->lane_count / 4;
    if (!unit->quad_count)
        return;
    unit->unmeasured = work->layout.smoothing.any ? unit->quad_count : 0;
    const float *channels[4];
    for (int i = 0; i < 4; i++)
        channels[i] = warp_register(w, work->color_output[i]);
    color_pack(unit->colors, channels, w->width);
    if (work->depth_output)
        for (uint32_t lane = 0; lane < w->width; lane += 8)
            *(i32x8 *)&w->depth[lane] =
                depth_to_unorm24(*(f32x8 *)(warp_register(w, *work->depth_output) + lane));
    for (uint32_t q = 0; w->discarded && q < unit->quad_count; q++) {
        const uint32_t discarded = job->masks[q] & (uint32_t)(w->discarded >> 4 * q);
        job->masks[q] ^= discarded;
        unit->count.discarded += (uint32_t)__builtin_popcount(discarded);
    }
}

static void measure_quad(exporter *unit, warp_job *job)
{
    const uint32_t q = --unit->unmeasured;
    const uint8_t kept = smooth_quad(&unit->work[job->slot].layout, &job->warp, q, job->masks[q],
                                     &unit->colors[(size_t)4 * q]);
    unit->count.missed += (uint32_t)__builtin_popcount(job->masks[q] ^ kept);
    job->masks[q] = kept;
}

static void add_late_test_inputs(quad_run *run, const warp *w, size_t first)
{
    run->back_facing = 0;
    for (size_t i = 0; i < run->count; i++) {
        ((u32x4 *)run->depth)[i] = ((const u32x4 *)w->depth)[first + i];
        run->back_facing |= w->quads[first + i].back_facing << i;
    }
}

/* Returns false if the ROP has no room. */
static bool send_run(exporter *unit, const warp_job *job, cycle now, cycle when)
{
    const size_t first = unit->next_quad;
    const uint16_t tile_x = job->warp.quads[first].x / TILE_SIZE;
    const uint16_t tile_y = job->warp.quads[first].y / TILE_SIZE;
    fifo *out = &unit->out[rop_of_tile(tile_x, tile_y, unit->rop_count)];
    if (!fifo_await_room(out, when))
        return false;

    const uint32_t ends =
        (job->tile_changes | 1U << unit->quad_count) >> first | 1U << MAX_RUN_QUADS;
    quad_run *run = push_tagged(out, &(token_tag){.slot = job->slot}, when);
    run->tile_x = tile_x;
    run->tile_y = tile_y;
    run->count = (uint8_t)__builtin_ctz(ends & ~1U);
    memcpy(run->quads, &job->places[first], sizeof run->quads);
    memcpy(run->masks, &job->masks[first], sizeof run->masks);
    memcpy(run->colors, &unit->colors[4 * first], sizeof run->colors);
    if (unit->work[job->slot].depth_stage == DEPTH_LATE)
        add_late_test_inputs(run, &job->warp, first);
    unit->next_quad += run->count;
    unit->count.runs++;
    fifo_offer(out, now);
    return true;
}

/* Returns false unless every ROP has room. */
static bool send_end(exporter *unit, warp_job *job, cycle now, cycle when)
{
    for (uint32_t i = 0; i < unit->rop_count; i++)
        if (!fifo_await_room(&unit->out[i], when))
            return false;
    for (uint32_t i = 0; i < unit->rop_count; i++) {
        push_marker(&unit->out[i], MARKER_END, job->slot, when);
        fifo_offer(&unit->out[i], now);
    }
    job->ends_work = false;
    return true;
}

/* Cycle `when`'s work on the oldest warp. Returns false if a ROP may have no room for it. */
ALWAYS_INLINE bool export(exporter *unit, cycle now, cycle when)
{
    warp_job *job = job_at_head(unit->jobs, &unit->warps->shaded);
    if (!unit->started)
        read_outputs(unit, job);

    if (UNLIKELY(unit->unmeasured)) {
        measure_quad(unit, job);
    } else if (unit->next_quad < unit->quad_count) {
        if (!send_run(unit, job, now, when))
            return false;
    } else if (job->releases) {
        job->releases--;
        fifo_pop(unit->attribute_blocks, when);
    } else if (job->ends_work && !send_end(unit, job, now, when)) {
        return false;
    }
    if (unit->next_quad == unit->quad_count && !job->releases && !job->ends_work) {
        unit->started = false;
        warp_buffer_release(unit->warps, when);
    }
    return true;
}

static void export_ahead(void *self, cycle now)
{
    exporter *unit = self;
    stage *s = &unit->stage;
    const fifo *in = &unit->warps->shaded;
    while (s->state == STAGE_STARVED && !fifo_is_empty(in)) {
        const cycle start = later(s->since, fifo_head_arrival(in));
        if (!stage_may_book(s, now, start) || !export(unit, now, start)) {
            stage_wake_at(s, now, start);
            return;
        }
        stage_book(s, start, start + 1);
    }
}

static stage_state exporter_step(void *self, cycle now)
{
    exporter *unit = self;
    if (!fifo_await_token(&unit->warps->shaded, now))
        return STAGE_STARVED;
    if (!export(unit, now, now))
        return STAGE_STALLED;
    return stage_go_ahead(&unit->stage, now, now + 1, export_ahead);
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
    fifo_expect_offers(&warps->shaded, &unit->stage, export_ahead);
    unit->attribute_blocks = fifo_connect_credits(&attributes->blocks, &unit->stage);
    for (uint32_t i = 0; i < unit->rop_count; i++)
        clock_add_link(b->clock, &unit->out[i], &unit->stage, "quad_runs", quad_run_format(), 1,
                       unit->param.fifo_depth);
    return unit->out;
}
