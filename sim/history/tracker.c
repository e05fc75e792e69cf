#include "sim/history/tracker.h"

#include "pipeline/inspect.h"
#include "pipeline/raster/quad_lanes.h"
#include "sim/history/replay.h"

enum { MAX_JOBS = 1 << 14 };

typedef struct {
    fragment fragment;
    uint64_t quad;  /* among all that early_z has sent on */
    uint64_t run;   /* among its ROP's */
    uint32_t place; /* 4 * quad + lane in that run; before, just the lane */
} traveller;

typedef struct {
    cycle dispatched, started, finished;
    uint32_t core;
} warp_trip;

typedef struct {
    link_watch runs;
    const fifo *pending;
    GQueue arriving, committing;
    tile_copy tile;
} rop_watch;

struct tracker {
    const gpu *gpu;
    tracker_client client;
    const fifo *interpolated, *tested, *shaded;
    link_watch filled;
    uint32_t core_count, rop_count;
    const fifo *launches[MAX_CORES], *finishes[MAX_CORES];

    /* Quads that have passed each place. */
    uint64_t quads_tested, quads_taken, quads_sent, quads_exported;
    uint64_t warp_start; /* the first quad of the warp being exported */
    GQueue packing, shading;
    GHashTable *deferred; /* by pixel: the last chosen fragment to pass in the present run */
    sweep_kind last_sweep;
    tile_copy early_tile;
    rop_watch rops[MAX_ROPS];
    warp_trip trips[MAX_JOBS];
};

tracker *tracker_new(const gpu *g, const tracker_client *client)
{
    const gpu_clock *clock = gpu_get_clock(g);
    tracker *t = g_aligned_alloc0(1, sizeof *t, _Alignof(tracker));
    t->gpu = g;
    t->client = *client;
    t->deferred = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    const token_path path = gpu_token_path(g);
    t->interpolated = clock->links[path.links[path.length - 2]];
    t->tested = clock->links[path.links[path.length - 1]];
    t->filled = link_watch_start(clock_find_link(clock, "packer", "fragment_warps"));
    t->shaded = clock_find_link(clock, "dispatcher", "shaded_fragments");
    t->core_count = clock_find_links(clock, "launches", t->launches);
    clock_find_links(clock, "finished_warps", t->finishes);
    const fifo *runs[MAX_ROPS] = {0}, *pending[MAX_ROPS] = {0};
    t->rop_count = clock_find_links(clock, "quad_runs", runs);
    clock_find_links(clock, "operate", pending);
    for (uint32_t i = 0; i < t->rop_count; i++)
        t->rops[i] = (rop_watch){.runs = link_watch_start(runs[i]), .pending = pending[i]};
    return t;
}

void tracker_free(tracker *t)
{
    g_hash_table_unref(t->deferred);
    g_queue_clear_full(&t->packing, g_free);
    g_queue_clear_full(&t->shading, g_free);
    for (uint32_t i = 0; i < t->rop_count; i++) {
        g_queue_clear_full(&t->rops[i].arriving, g_free);
        g_queue_clear_full(&t->rops[i].committing, g_free);
    }
    g_aligned_free(t);
}

const fifo *tracker_rop_input(const tracker *t, pixel_position pixel)
{
    return t->rops[rop_of_tile(pixel.x / TILE_SIZE, pixel.y / TILE_SIZE, t->rop_count)].runs.link;
}

/* Each takes the oldest traveller out of the queue if its number is below `end`. */
static traveller *take_quad_before(GQueue *queue, uint64_t end)
{
    const traveller *first = g_queue_peek_head(queue);
    return first && first->quad < end ? g_queue_pop_head(queue) : NULL;
}

static traveller *take_run_before(GQueue *queue, uint64_t end)
{
    const traveller *first = g_queue_peek_head(queue);
    return first && first->run < end ? g_queue_pop_head(queue) : NULL;
}

static void finish(const tracker *t, traveller *done)
{
    t->client.finished(t->client.context, &done->fragment);
    g_free(done);
}

static traveller *traveller_new(const birth *b, const draw_record *draw, uint32_t place)
{
    traveller *made = g_new(traveller, 1);
    made->place = place % 4;
    made->fragment =
        fragment_in((const fragment_bundle *)b->input, place, draw, b->heritage->trail);
    return made;
}

/* Whether a fragment goes on is what early_z's output says, whatever the replay made of it. */
static void send_on(tracker *t, traveller *one, const tested_bundle *out)
{
    fragment *f = &one->fragment;
    const int place = quad_group_lane(&out->group, f->position.x, f->position.y);
    f->unconfirmed |= (place >= 0) != (f->outcome == OUTCOME_WRITTEN);
    if (place < 0) {
        finish(t, one);
        return;
    }
    one->quad = t->quads_tested + place / 4;
    g_queue_push_tail(&t->packing, one);
}

static void *key_of(pixel_position pixel)
{
    return GUINT_TO_POINTER(pixel.y * MAX_IMAGE_SIZE + pixel.x);
}

static gboolean report_overdrawn(void *key, void *one, void *self)
{
    (void)key;
    const tracker *t = self;
    fragment *f = &((traveller *)one)->fragment;
    f->outcome = OUTCOME_OVERDRAWN;
    t->client.finished(t->client.context, f);
    return true;
}

void tracker_end_run(tracker *t)
{
    g_hash_table_foreach_remove(t->deferred, report_overdrawn, t);
}

static void defer(tracker *t, traveller *one)
{
    if (one->fragment.outcome != OUTCOME_WRITTEN) {
        finish(t, one);
        return;
    }
    void *key = key_of(one->fragment.position);
    traveller *older = g_hash_table_lookup(t->deferred, key);
    if (older)
        report_overdrawn(key, older, t);
    g_hash_table_insert(t->deferred, key, one);
}

/* In the sweep that shades, early_z sends on only the pixels' owners. */
static void resume_chosen(tracker *t, const birth *b, uint32_t chosen)
{
    const quad_group *in = &((const fragment_bundle *)b->input)->group;
    const tested_bundle *out = (const tested_bundle *)b->output;
    for (uint32_t i = 0; i < 4 * in->count; i++) {
        const pixel_position at = pixel_of_lane(in->tile_x, in->tile_y, in->quads[i / 4], i % 4);
        void *one;
        if (!(chosen >> i & 1) || quad_group_lane(&out->group, at.x, at.y) < 0 ||
            !g_hash_table_steal_extended(t->deferred, key_of(at), NULL, &one))
            continue;
        ((traveller *)one)->fragment.trail.at[STEP_early_z_again] =
            b->heritage->trail.at[STEP_early_z];
        send_on(t, one, out);
    }
}

static void admit_chosen(tracker *t, const birth *b, const draw_record *draw, uint32_t chosen)
{
    const fragment_bundle *in = (const fragment_bundle *)b->input;
    token_fragments followed = {0};
    const uint32_t places = 4 * in->group.count;
    for (uint32_t i = 0; i < places; i++)
        if (chosen >> i & in->group.masks[i / 4] >> i % 4 & 1)
            followed.lanes[i] = &traveller_new(b, draw, i)->fragment;
    replay_early_z(&t->early_tile, gpu_work(t->gpu, in->tag.slot), in, &followed);
    for (uint32_t i = 0; i < places; i++)
        if (followed.lanes[i] && t->last_sweep == SWEEP_DEPTH)
            defer(t, (traveller *)followed.lanes[i]);
        else if (followed.lanes[i])
            send_on(t, (traveller *)followed.lanes[i], (const tested_bundle *)b->output);
}

void tracker_admit(tracker *t, const birth *b, const draw_record *draw)
{
    const uint32_t chosen = t->client.choose(t->client.context, (const fragment_bundle *)b->input);
    const sweep_kind sweep = gpu_work(t->gpu, b->output->slot)->tiling.sweep;
    if (t->last_sweep == SWEEP_OWNERS && sweep != SWEEP_OWNERS)
        tracker_end_run(t);
    t->last_sweep = sweep;
    if (chosen && sweep == SWEEP_OWNERS)
        resume_chosen(t, b, chosen);
    else if (chosen)
        admit_chosen(t, b, draw, chosen);
    t->quads_tested += ((const tested_bundle *)b->output)->group.count;
}

/* A quad has been packed once its bundle is used up, or its warp has gone. */
static void watch_packer(tracker *t, cycle now)
{
    const tested_bundle *taken = fifo_popped(t->tested, now);
    const warp_token *sent = link_watch_pushed(&t->filled);
    if (taken && taken->tag.kind == TOKEN_DATA)
        t->quads_taken += taken->group.count;
    if (sent)
        t->quads_sent += gpu_job(t->gpu, sent->job)->warp.lane_count / 4;
    const uint64_t packed = MAX(t->quads_taken, t->quads_sent);
    for (traveller *one; t->packing.length && (one = take_quad_before(&t->packing, packed));) {
        one->fragment.trail.at[STEP_packer] = now;
        g_queue_push_tail(&t->shading, one);
    }
}

static void watch_cores(tracker *t, cycle now)
{
    const warp_token *token = fifo_popped(t->filled.link, now);
    if (token)
        t->trips[token->job].dispatched = now;
    for (uint32_t core = 0; core < t->core_count; core++) {
        if ((token = fifo_popped(t->launches[core], now))) {
            t->trips[token->job].started = now;
            t->trips[token->job].core = core;
        }
        if ((token = fifo_popped(t->finishes[core], now)))
            t->trips[token->job].finished = now;
    }
}

static void read_shading(const tracker *t, traveller *one, cycle now)
{
    const warp_token *token = token_at_work(t->shaded, now);
    const warp *w = &gpu_job(t->gpu, token->job)->warp;
    const work_item *work = gpu_work(t->gpu, token->tag.slot);
    const warp_trip *trip = &t->trips[token->job];
    fragment *f = &one->fragment;
    f->core = trip->core;
    f->warp = token->job;
    f->lane = 4 * (one->quad - t->warp_start) + one->place;
    f->depth = w->depth[f->lane];
    f->shader_discarded = w->discarded >> f->lane & 1;
    for (int i = 0; i < 4; i++)
        f->output[i] = warp_register(w, work->color_output[i])[f->lane];
    f->trail.at[STEP_dispatcher] = trip->dispatched;
    f->trail.at[STEP_shader] = trip->started;
    f->trail.at[STEP_shader_done] = trip->finished;
    f->trail.at[STEP_exporter] = now;
}

static void watch_exporter(tracker *t, uint32_t number, cycle now)
{
    rop_watch *rop = &t->rops[number];
    const quad_run *run = link_watch_pushed(&rop->runs);
    if (!run || run->tag.kind != TOKEN_DATA)
        return;
    for (traveller *one; (one = take_quad_before(&t->shading, t->quads_exported + run->count));) {
        read_shading(t, one, now);
        one->fragment.rop = number;
        one->run = rop->runs.pushes - 1;
        one->place += 4 * (one->quad - t->quads_exported);
        g_queue_push_tail(&rop->arriving, one);
    }
    t->quads_exported += run->count;
}

static void watch_operate(const tracker *t, rop_watch *rop, cycle now)
{
    const fifo *runs = rop->runs.link;
    if (((const traveller *)g_queue_peek_head(&rop->arriving))->run < runs->pops) {
        token_fragments followed = {0};
        for (traveller *one; (one = take_run_before(&rop->arriving, runs->pops));) {
            one->fragment.trail.at[STEP_rop] = now;
            followed.lanes[one->place] = &one->fragment;
            g_queue_push_tail(&rop->committing, one);
        }
        const quad_run *run = fifo_popped(runs, now);
        replay_rop(&rop->tile, gpu_work(t->gpu, run->tag.slot), run, &followed);
    }
    const traveller *next = g_queue_peek_head(&rop->arriving);
    const quad_run *head = fifo_head(runs);
    if (next && next->run == runs->pops)
        tile_copy_take(&rop->tile, gpu_work(t->gpu, head->tag.slot), head->tile_x, head->tile_y);
}

/* The first stage gives one token for each that it takes, so both links number a run alike. */
static void watch_commit(const tracker *t, rop_watch *rop, cycle now)
{
    for (traveller *one; (one = take_run_before(&rop->committing, rop->pending->pops));) {
        one->fragment.trail.at[STEP_commit] = now;
        finish(t, one);
    }
}

static void prepare_early_test(tracker *t, cycle now)
{
    const fragment_bundle *next = fifo_head(t->interpolated);
    if (fifo_has_token(t->interpolated, now + 1) && next->tag.kind == TOKEN_DATA &&
        t->client.choose(t->client.context, next))
        tile_copy_take(&t->early_tile, gpu_work(t->gpu, next->tag.slot), next->group.tile_x,
                       next->group.tile_y);
}

void tracker_observe(tracker *t, cycle now)
{
    prepare_early_test(t, now);
    watch_packer(t, now);
    if (t->shading.length)
        watch_cores(t, now);
    for (uint32_t i = 0; i < t->rop_count; i++) {
        watch_exporter(t, i, now);
        if (t->rops[i].arriving.length)
            watch_operate(t, &t->rops[i], now);
        if (t->rops[i].committing.length)
            watch_commit(t, &t->rops[i], now);
    }
    if (fifo_popped(t->shaded, now))
        t->warp_start = t->quads_exported;
}
