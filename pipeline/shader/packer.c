#include "pipeline/shader/packer.h"

DEFINE_UNIT_TYPE(packer, PACKER_PARAMS, PACKER_COUNTERS, "packs quads into fragment warps");

typedef struct {
    stage stage;
    fifo *in;
    cache *depth_cache;
    warp_buffer *warps;
    warp_job *open;
    cycle deadline;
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

#define PIXEL_IN_TILE(quad) (QUAD_Y(quad) << 16 | QUAD_X(quad))

/* Copies two quads, whether or not the second is wanted: the warp has room past its end. */
ALWAYS_INLINE void copy_pair(warp *w, size_t to, const tested_bundle *in, size_t from,
                             warp_quad corner)
{
    static const uint64_t in_tile[] = {FOR_EACH_QUAD(PIXEL_IN_TILE)};
    const size_t next = (from + 1) % MAX_BUNDLE_QUADS;
    const quad_pixels *a = &in->pixels[from], *b = &in->pixels[next];
    const uint64_t first = corner.packed + in_tile[in->group.quads[from]];
    const uint64_t second = corner.packed + in_tile[in->group.quads[next]];
    w->quads[to] = (warp_quad){corner.varyings, .packed = first};
    w->quads[to + 1] = (warp_quad){corner.varyings, .packed = second};
    *(u32x8 *)&w->depth[4 * to] = JOIN_HALVES(a->depth, b->depth);
    *(f32x8 *)&w->weight1[4 * to] = JOIN_HALVES(a->weight1, b->weight1);
    *(f32x8 *)&w->weight2[4 * to] = JOIN_HALVES(a->weight2, b->weight2);
}

ALWAYS_INLINE void copy_bytes_from(uint8_t *to, const uint8_t bytes[MAX_BUNDLE_QUADS], size_t from)
{
    uint32_t all;
    memcpy(&all, bytes, sizeof all);
    all >>= 8 * from;
    memcpy(to, &all, sizeof all);
}

/* Puts `count` of the bundle's quads in the warp, from its quad `to` on. */
ALWAYS_INLINE void copy_quads(packer *unit, warp_job *job, size_t to, const tested_bundle *in,
                              size_t from, size_t count)
{
    const uint32_t tile = tile_of_group(&in->group);
    job->tile_changes |= (uint32_t)(tile != unit->last_tile) << to;
    unit->last_tile = tile;
    const warp_quad corner = {unit->attributes + in->tag.attributes,
                              .packed = (uint64_t)in->tag.back_facing << 32 | tile * TILE_SIZE};
    copy_pair(&job->warp, to, in, from, corner);
    if (UNLIKELY(count > 2))
        copy_pair(&job->warp, to + 2, in, from + 2, corner);
    copy_bytes_from(&job->places[to], in->group.quads, from);
    copy_bytes_from(&job->masks[to], in->group.masks, from);
}

/* Takes the bundle's quads from `from` on. Returns how many have found room. */
ALWAYS_INLINE uint32_t pack_quads(packer *unit, const tested_bundle *in, uint32_t from)
{
    warp_job *job = unit->open;
    warp *w = &job->warp;
    const uint32_t to = w->lane_count / 4;
    if (to == 0)
        warp_job_bind(job, &unit->work[job->slot], SHADER_FRAGMENT);
    const uint32_t count = (uint32_t)earlier(in->group.count - from, w->width / 4 - to);
    w->lane_count += 4 * count;
    copy_quads(unit, job, to, in, from, count);
    return count;
}

/* Returns whether the bundle is used up. What is left over from a full warp starts the next in the
 * same cycle, if that begins only one warp and sends only one. */
ALWAYS_INLINE bool pack_bundle(packer *unit, const tested_bundle *in, bool just_opened, cycle now)
{
    const warp *w = &unit->open->warp;
    const uint32_t from = unit->next_quad;
    const uint32_t done = from + pack_quads(unit, in, from);
    const uint32_t left = in->group.count - done;
    unit->next_quad = 0;
    if (w->lane_count == w->width)
        send_warp(unit, now);
    if (LIKELY(!left))
        return true;
    if (just_opened || 4 * left >= w->width || !warp_buffer_has_room(unit->warps, now)) {
        unit->next_quad = done;
        return false;
    }
    open_warp(unit, in->tag.slot, now);
    pack_quads(unit, in, done);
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

/* Whether the oldest input is certain to be packed in cycle `start`. If not, it will be woken. */
ALWAYS_INLINE bool will_pack(packer *unit, cycle now, cycle start)
{
    stage *s = &unit->stage;
    const tested_bundle *in = fifo_head(unit->in);
    if (UNLIKELY(!cache_will_serve(unit->depth_cache, in->ticket, start)))
        cache_book_wait(unit->depth_cache, s, in->ticket, now, start);
    else if (LIKELY(fits_open_warp(unit, in) || warp_buffer_has_room(unit->warps, start)))
        return true;
    else if (needs_warp(unit, in))
        stage_book_wait(s, start, STAGE_STALLED);
    else
        stage_wake_at(s, now, start);
    return false;
}

/* Takes the bundles that follow a cycle apart, while they go whole into the warp that has begun. */
ALWAYS_INLINE void pack_streak(packer *unit, cycle now)
{
    warp_job *job = unit->open;
    const size_t capacity = job->warp.width / 4;
    size_t to = job->warp.lane_count / 4;
    streak k = streak_begin(&unit->stage, unit->in, now);
    for (; to < capacity && streak_has_token(&k); streak_pop(&k)) {
        const tested_bundle *in = fifo_head(&k.in);
        const size_t count = in->group.count;
        if (in->tag.kind != TOKEN_DATA || to + count > capacity ||
            !cache_will_serve(unit->depth_cache, in->ticket, k.time))
            break;
        if (count)
            copy_quads(unit, job, to, in, 0, count);
        to += count;
    }
    streak_end(&k, &unit->stage, unit->in);
    job->warp.lane_count = 4 * (uint32_t)to;
    if (to == capacity)
        send_warp(unit, k.time - 1);
}

ALWAYS_INLINE void pack_what_is_certain(packer *unit, cycle now)
{
    stage *s = &unit->stage;
    for (;;) {
        const cycle start = later(s->since, fifo_head_arrival(unit->in));
        const bool times_out = start > later(s->since, unit->deadline) && unit->open;
        if (UNLIKELY(times_out || !stage_may_book(s, now, start))) {
            if (!fifo_is_empty(unit->in))
                stage_wake_at(s, now, start);
            return;
        }
        if (!will_pack(unit, now, start))
            return;
        pack(unit, start);
        stage_book(s, start, start + 1);
        if (unit->open && unit->open->warp.lane_count && !unit->next_quad)
            pack_streak(unit, now);
    }
}

static void pack_ahead(void *self, cycle now)
{
    packer *unit = self;
    stage *s = &unit->stage;
    if (s->state == STAGE_STARVED) {
        if (unit->open && unit->deadline > s->since)
            stage_cancel_wake(s, unit->deadline);
        pack_what_is_certain(unit, now);
        if (unit->open)
            stage_wake_at(s, now, later(unit->deadline, s->since));
    }
    cache_watch_queue(s, unit->in, now);
}

static stage_state packer_step(void *self, cycle now)
{
    packer *unit = self;
    cache_receive(unit->depth_cache, now);
    if (!fifo_await_token(unit->in, now))
        return wait_for_quads(unit, STAGE_STARVED, now);
    const tested_bundle *in = fifo_head(unit->in);
    if (!cache_has_served(unit->depth_cache, in->ticket, now))
        return wait_for_quads(unit, cache_wait_state(unit->in, now), now);
    if (needs_warp(unit, in) && !warp_buffer_has_room(unit->warps, now))
        return STAGE_STALLED;
    pack(unit, now);
    return stage_go_ahead(&unit->stage, now, now + 1, pack_ahead);
}

void packer_create(board *b, tested_output in, warp_buffer *warps, const float *attributes)
{
    BOARD_ADD_UNIT(b, packer, packer, SINGLE_UNIT);
    unit->work = b->work;
    unit->warps = warps;
    unit->attributes = attributes;
    clock_add_stage(b->clock, &unit->stage, "pack", packer_step, unit);
    unit->in = fifo_connect_input(in.bundles, &unit->stage);
    fifo_expect_offers(unit->in, &unit->stage, pack_ahead);
    unit->depth_cache = in.cache;
    cache_connect(in.cache, &unit->stage);
    warp_buffer_attach_filler(warps, b, &unit->stage);
    clock_add_link(b->clock, &unit->ready, &unit->stage, "fragment_warps", warp_token_format(), 1,
                   warps->size);
    warps->ready = &unit->ready;
}
