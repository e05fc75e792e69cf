#include "sim/wave/trigger.h"

#include <inttypes.h>

#include "pipeline/inspect.h"
#include "sim/history/tokens.h"

typedef struct {
    probe probe;
    gpu *gpu;
    trigger wanted;
    const fifo *link;
    event found;
    uint32_t draws_retired; /* in the wanted frame */
    uint64_t triangles;     /* of the wanted draw */
    void (*progress)(void *context, uint64_t cycle);
    void *context;
} scout;

static bool is_wanted_draw(const scout *s, const work_item *work)
{
    return work && work->kind == WORK_DRAW && work->number == s->wanted.draw;
}

static bool happens(scout *s, cycle now)
{
    if (s->wanted.kind == TRIGGER_DRAW || s->wanted.kind == TRIGGER_WHOLE_DRAW)
        return is_wanted_draw(s, gpu_newest_work(s->gpu));
    const token_tag *tag = fifo_popped(s->link, now);
    if (!tag || tag->kind != TOKEN_DATA)
        return false;
    if (s->wanted.kind == TRIGGER_PIXEL)
        return quad_group_lane(&((const quad_bundle *)tag)->group, s->wanted.x, s->wanted.y) >= 0;
    return tag->primitive == s->wanted.triangle && is_wanted_draw(s, gpu_work(s->gpu, tag->slot));
}

static void watch(void *context, gpu_clock *clock, cycle now)
{
    scout *s = context;
    if (!happens(s, now))
        return;
    s->found.first = now;
    s->probe.until = now + 1;
    clock->pause = true;
    if (s->wanted.kind != TRIGGER_WHOLE_DRAW) {
        s->found.last = now;
        gpu_interrupt(s->gpu);
    }
}

static void draw_done(void *context, const char *label, const work_statistics *draw)
{
    (void)label;
    scout *s = context;
    if (gpu_frame(s->gpu) != s->wanted.frame || s->draws_retired++ != s->wanted.draw)
        return;
    s->triangles = draw->pipeline.ia_primitives;
    if (s->wanted.kind == TRIGGER_WHOLE_DRAW)
        s->found.last = gpu_get_clock(s->gpu)->now - 1;
    if (s->wanted.kind == TRIGGER_WHOLE_DRAW || s->wanted.kind == TRIGGER_TRIANGLE)
        gpu_interrupt(s->gpu);
}

static void pass_on_progress(void *context, uint64_t now)
{
    const scout *s = context;
    s->progress(s->context, now);
}

static bool is_in_scene(trigger t, scene_extent extent, GError **error)
{
    if (t.frame >= extent.frames)
        return input_error(error, NULL, 0,
                           "there is no frame %u: frames count from 0, and --frames is %u", t.frame,
                           extent.frames);
    if (t.kind == TRIGGER_PIXEL && (t.x >= extent.width || t.y >= extent.height))
        return input_error(error, NULL, 0, "pixel %u,%u lies outside the picture of %ux%u", t.x,
                           t.y, extent.width, extent.height);
    return true;
}

/* The wanted frame has ended without the event. */
static bool missing_event(const scout *s, GError **error)
{
    const trigger t = s->wanted;
    if (t.kind == TRIGGER_PIXEL)
        return input_error(error, NULL, 0, "no fragment reaches pixel %u,%u in frame %u", t.x, t.y,
                           t.frame);
    if (t.draw >= s->draws_retired)
        return input_error(error, NULL, 0,
                           "there is no draw %u: draws count from 0, and frame %u has %u in view",
                           t.draw, t.frame, s->draws_retired);
    return input_error(error, NULL, 0,
                       "there is no triangle %u: they count from 0, and draw %u has %" PRIu64,
                       t.triangle, t.draw, s->triangles);
}

/* Returns how the last of them ended. */
static gpu_status play_frames(gpu *g, scene *played, uint32_t from, uint32_t until)
{
    g_autoptr(GError) error = NULL;
    for (uint32_t frame = from; frame < until; frame++)
        if (!play_frame_on(g, played, frame, NULL, NULL, &error))
            return error->domain == SIMULATION_ERROR ? (gpu_status)error->code : GPU_BAD_COMMAND;
    return GPU_OK;
}

static void find_failure(scout *s, scene *played)
{
    const gpu_clock *clock = gpu_get_clock(s->gpu);
    const gpu_status status = play_frames(s->gpu, played, 0, scene_get_extent(played).frames);
    if (status != GPU_OK)
        s->found.first = s->found.last =
            status == GPU_DEADLOCK ? clock_still_since(clock) : clock->now - 1;
}

static bool find_in_frame(scout *s, scene *played, GError **error)
{
    gpu_clock *clock = gpu_get_clock(s->gpu);
    if (play_frames(s->gpu, played, 0, s->wanted.frame) != GPU_OK)
        return true;
    s->link = s->wanted.kind == TRIGGER_PIXEL
                  ? clock_find_link(clock, "scan_converter", "emit")
                  : clock_find_link(clock, "primitive_assembly", "assemble");
    clock_add_probe(clock, &s->probe);
    const gpu_status status = play_frames(s->gpu, played, s->wanted.frame, s->wanted.frame + 1);
    clock_remove_probe(clock, &s->probe);
    return s->found.first != NEVER || (status != GPU_OK && status != GPU_INTERRUPTED) ||
           missing_event(s, error);
}

bool find_event(trigger t, scene *s, gpu *g, void (*progress)(void *context, uint64_t cycle),
                void *context, event *found, GError **error)
{
    scout search = {.probe = {.observe = watch, .context = &search},
                    .gpu = g,
                    .wanted = t,
                    .found = {NEVER, NEVER},
                    .progress = progress,
                    .context = context};
    if (!is_in_scene(t, scene_get_extent(s), error))
        return false;
    gpu_set_listener(
        g, &(gpu_listener){&search, .draw_done = draw_done, .progress = pass_on_progress});
    bool possible = true;
    if (t.kind == TRIGGER_DEADLOCK)
        find_failure(&search, s);
    else
        possible = find_in_frame(&search, s, error);
    scene_rewind(s);
    *found = search.found;
    return possible;
}
