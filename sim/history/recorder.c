#include "sim/history/recorder.h"

#include "pipeline/inspect.h"
#include "pipeline/memory/tile_record.h"
#include "pipeline/raster/quad_lanes.h"
#include "pipeline/rop/exporter.h"
#include "sim/history/hidden.h"
#include "sim/history/primitive.h"
#include "sim/history/reach.h"
#include "sim/history/targets.h"
#include "sim/history/tracker.h"

struct recorder {
    history history;
    gpu *gpu;
    probe probe;
    lineage lineage;
    tracker_client client;
    tracker *tracker;
    const fifo *rop_input;
    uint64_t first_picture; /* the target that had the picture's id as the frame began */
    draw_record *draw_in_slot[MAX_WORK_SLOTS];
};

static void free_draw(void *draw)
{
    g_free(((draw_record *)draw)->name);
    g_free(draw);
}

static void begin_draw(recorder *r, uint8_t slot)
{
    const work_item *work = gpu_work(r->gpu, slot);
    draw_record *draw = r->draw_in_slot[slot] = g_new(draw_record, 1);
    *draw = (draw_record){
        .number = work->number,
        .sequence = work->sequence,
        .name = g_strdup(work->label),
        .topology = work->topology,
        .raster = work->raster,
        .target = {0, 0, work->width, work->height},
        .depth_stage = work->depth_stage,
        .depth_stencil = work->depth_stencil,
        .alpha_test = work->alpha_test,
        .blend = work->blend,
        .targets = targets_of(work),
        .is_smooth = {work->layout.smoothing.applies[0], work->layout.smoothing.applies[1]},
        .user_plane_mask = work->layout.plane_mask,
        .has_color = work->color != NULL,
        .shader_sets_depth = work->depth_output != NULL};
    g_ptr_array_add(r->history.draws, draw);
}

static int compare_with_draw(const void *sequence, const void *draw)
{
    const uint64_t wanted = *(const uint64_t *)sequence;
    const uint64_t own = (*(const draw_record *const *)draw)->sequence;
    return (wanted > own) - (wanted < own);
}

static void begin_replay(recorder *r, uint8_t slot)
{
    const GPtrArray *draws = r->history.draws;
    const uint64_t sequence = work_origin(gpu_work(r->gpu, slot));
    r->draw_in_slot[slot] = *(draw_record **)bsearch(&sequence, draws->pdata, draws->len,
                                                     sizeof *draws->pdata, compare_with_draw);
}

static bool is_followed(const recorder *r, const token_tag *tag)
{
    const history_query *query = &r->history.query;
    return query->has_primitive && tag->primitive_id == query->primitive &&
           r->draw_in_slot[tag->slot]->number == query->draw;
}

/* What would keep the token's triangle from the pixel; FATE_DRAWN if nothing at this stage. */
static fate obstacle_in(const birth *b, const draw_record *draw, pixel_position pixel)
{
    if (b->flow == FLOW_culler_cull || b->flow == FLOW_setup_face)
        return b->output->dead ? FATE_CULLED : FATE_DRAWN;
    return b->flow == FLOW_setup_expand ? fate_of_pixel(draw, pixel) : FATE_DRAWN;
}

static void look_for_near_miss(history *h, const birth *b, const draw_record *draw)
{
    const pixel_position pixel = h->place;
    const fate why = obstacle_in(b, draw, pixel);
    if (why == FATE_DRAWN)
        return;
    const void *token = b->output;
    const pixel_reach reach = b->unit == STEP_culler ? reach_of_culled(token, &draw->raster, pixel)
                                                     : reach_of(token, &draw->raster, pixel);
    if (reach.kind != REACH_INSIDE)
        return;
    const near_miss miss = {draw, b->output->primitive_id, why, faces_back(b, &draw->raster)};
    g_array_append_val(h->near_misses, miss);
}

static void token_made(void *context, const birth *b)
{
    recorder *r = context;
    const token_tag *tag = b->output;
    const bool assembled = b->flow == FLOW_primitive_assembly_assemble;
    if (assembled && tag->kind == MARKER_BEGIN)
        begin_draw(r, tag->slot);
    if (b->unit == STEP_replayer && tag->kind == MARKER_BEGIN)
        begin_replay(r, tag->slot);
    if (tag->kind != TOKEN_DATA || b->unit == STEP_vertex_fetch)
        return;
    draw_record *draw = r->draw_in_slot[tag->slot];
    if (gpu_work(r->gpu, tag->slot)->tiling.sweep == SWEEP_OWNERS) { /* it has come before */
        if (b->unit == STEP_early_z)
            tracker_admit(r->tracker, b, draw);
        return;
    }
    draw->primitives += assembled;
    if (is_followed(r, tag))
        primitive_add_token(&r->history.primitive, b, draw, gpu_work(r->gpu, tag->slot));
    if (b->unit == STEP_early_z)
        tracker_admit(r->tracker, b, draw);
    else if (b->unit == STEP_hiz && tag->dead)
        report_hidden_fragments(b, draw, &r->client);
    else if (r->history.query.has_pixel)
        look_for_near_miss(&r->history, b, draw);
}

static uint32_t choose_fragments(void *context, const fragment_bundle *bundle)
{
    const recorder *r = context;
    const history_query *query = &r->history.query;
    if (is_followed(r, &bundle->tag))
        return UINT32_MAX;
    const int lane = quad_group_lane(&bundle->group, r->history.place.x, r->history.place.y);
    return query->has_pixel && lane >= 0 ? 1U << lane : 0;
}

static void fragment_finished(void *context, const fragment *f)
{
    history *h = &((recorder *)context)->history;
    const history_query *query = &h->query;
    if (is_of_primitive(f, query))
        primitive_add_fragment(&h->primitive, f);
    if (query->has_pixel && f->position.x == h->place.x && f->position.y == h->place.y) {
        g_array_append_vals(h->fragments, f, 1);
        h->primitive.fragments_at_pixel += is_of_primitive(f, query);
    }
}

static uint32_t read_pixel(const image_surface *image, pixel_position pixel)
{
    if (!image || pixel.x >= image->width || pixel.y >= image->height)
        return 0;
    return surface_pixel(image,
                         IMAGE_X_OFFSET(pixel.x) + IMAGE_Y_OFFSET(pixel.y, image->tiles_across));
}

static void note_if_clear(recorder *r, const work_item *work, cycle now)
{
    const pixel_position pixel = r->history.place;
    if (work->kind != WORK_CLEAR || (!work->color && !work->depth) || pixel.x >= work->width ||
        pixel.y >= work->height)
        return;
    const clear_record clear = {.sequence = work->sequence,
                                .done_at = now,
                                .targets = targets_of(work),
                                .has_color = work->color != NULL,
                                .color = work->color ? work->clear_color : 0,
                                .stored = work->depth ? work->clear_depth_stencil : 0,
                                .stored_mask = work->depth ? work->clear_depth_stencil_mask : 0};
    g_array_append_val(r->history.clears, clear);
}

/* A ROP takes a clear's marker once all its tiles are cleared, and before any later draw. */
static void watch_clears(recorder *r, cycle now)
{
    const token_tag *tag = fifo_popped(r->rop_input, now);
    if (tag && tag->kind == MARKER_END)
        note_if_clear(r, gpu_work(r->gpu, tag->slot), now);
}

/* The tile buffer does all of a pass's clears at once, ahead of the tile's draws. */
static void watch_tile_clears(recorder *r, cycle now)
{
    const render_pass *pass = binned_pass_at(&r->lineage.binned, r->history.place, now);
    for (uint32_t i = 0; pass && i < pass->is.member_count; i++)
        note_if_clear(r, pass->members[i].work, now);
}

static bool box_holds(image_box box, pixel_position pixel, uint32_t layer)
{
    return pixel.x - box.x < box.width && pixel.y - box.y < box.height &&
           layer - box.layer < box.layers;
}

bool recorder_tap(void *context, const command *c, GError **error)
{
    (void)error;
    const recorder *r = context;
    const history *h = &r->history;
    const end_frame_command *shown = &h->query.picture.source;
    const write_image_command *write = &c->write_image;
    if (c->kind != COMMAND_WRITE_IMAGE || write->id != shown->image ||
        write->level != shown->slice.level)
        return true;
    const image_level *level = &gpu_image(r->gpu, write->id)->levels[write->level];
    if (!box_holds(image_box_resolve(level, write->box), h->place, shown->slice.layer))
        return true;
    const image_surface picture = picture_surface(r->gpu, &h->query.picture);
    const clear_record upload = {.sequence = gpu_next_sequence(r->gpu),
                                 .done_at = gpu_get_clock(r->gpu)->now,
                                 .targets = {.color = target_key(&picture)},
                                 .is_upload = true,
                                 .has_color = true,
                                 .color = read_pixel(&picture, h->place)};
    g_array_append_val(h->clears, upload);
    return true;
}

static void observe(void *context, gpu_clock *clock, cycle now)
{
    (void)clock;
    recorder *r = context;
    lineage_observe(&r->lineage, now, token_made, r);
    tracker_observe(r->tracker, now);
    if (r->history.query.has_pixel)
        (r->lineage.binned.passes ? watch_tile_clears : watch_clears)(r, now);
}

recorder *recorder_attach(gpu *g, const history_query *query)
{
    recorder *r = g_new0(recorder, 1);
    r->history.query = *query;
    r->history.draws = g_ptr_array_new_with_free_func(free_draw);
    r->history.fragments = g_array_new(false, false, sizeof(fragment));
    r->history.clears = g_array_new(false, false, sizeof(clear_record));
    r->history.near_misses = g_array_new(false, false, sizeof(near_miss));
    r->history.place =
        (pixel_position){query->pixel.x, picture_row(&query->picture, query->pixel.y)};
    r->history.began_at = gpu_get_clock(g)->now;
    const image_surface picture = picture_surface(g, &query->picture);
    r->history.first_color = read_pixel(&picture, r->history.place);
    r->first_picture = target_key(&picture);
    r->gpu = g;
    r->probe = (probe){.observe = observe, .context = r};
    lineage_start(&r->lineage, g);
    r->client = (tracker_client){r, choose_fragments, fragment_finished};
    r->tracker = tracker_new(g, &r->client);
    r->rop_input = tracker_rop_input(r->tracker, r->history.place);
    clock_add_probe(gpu_get_clock(g), &r->probe);
    return r;
}

void recorder_free(recorder *r)
{
    clock_remove_probe(gpu_get_clock(r->gpu), &r->probe);
    tracker_free(r->tracker);
    lineage_clear(&r->lineage);
    g_ptr_array_unref(r->history.draws);
    g_array_unref(r->history.fragments);
    g_array_unref(r->history.clears);
    g_array_unref(r->history.near_misses);
    g_free(r);
}

static int in_order_of_walk(const void *a, const void *b)
{
    const cycle first = ((const fragment *)a)->trail.at[STEP_tile_walker];
    const cycle second = ((const fragment *)b)->trail.at[STEP_tile_walker];
    return (first > second) - (first < second);
}

static int in_order_of_issue(const void *a, const void *b)
{
    const uint64_t first = ((const clear_record *)a)->sequence;
    const uint64_t second = ((const clear_record *)b)->sequence;
    return (first > second) - (first < second);
}

/* A fragment that never met the colour target leaves the colour of the work before it. */
static void carry_colors(history *h)
{
    uint32_t color = h->first_color;
    guint clears_done = 0;
    for (guint i = 0; i < h->fragments->len; i++) {
        fragment *f = &g_array_index(h->fragments, fragment, i);
        for (const clear_record *clear; (clear = next_clear_before(h, i, &clears_done));)
            color = clear->has_color ? clear->color : color;
        if (!fragment_was_shaded(f) || !f->draw->has_color)
            f->color_before = f->color_after = color;
        color = f->color_after;
    }
}

const history *recorder_conclude(recorder *r)
{
    history *h = &r->history;
    tracker_end_run(r->tracker);
    const image_surface picture = picture_surface(r->gpu, &h->query.picture);
    history_keep_target(h, target_key(&picture));
    h->first_color = r->first_picture == target_key(&picture) ? h->first_color : 0;
    g_array_sort(h->clears, in_order_of_issue);
    g_array_sort(h->fragments, in_order_of_walk); /* those that fail on the way finish sooner */
    carry_colors(h);
    primitive_conclude(&h->primitive, h->query.has_pixel ? &h->place : NULL);
    return h;
}
