#include "sim/wave/trigger.h"

#include <inttypes.h>

#include "pipeline/inspect.h"
#include "pipeline/raster/quad_lanes.h"
#include "sim/input/places.h"

struct scout {
    probe probe;
    gpu *gpu;
    trigger wanted;
    frame_picture picture;
    const fifo *link;
    event found;
    uint32_t draws_retired; /* in the wanted frame */
    uint64_t triangles;     /* of the wanted draw */
};

static bool is_wanted_draw(const scout *s, const work_item *work)
{
    return work && work->kind == WORK_DRAW && work->number == s->wanted.draw;
}

static bool reaches_pixel(const scout *s, const quad_bundle *bundle)
{
    const image_surface *target = gpu_work(s->gpu, bundle->tag.slot)->color;
    return quad_group_lane(&bundle->group, s->wanted.x, picture_row(&s->picture, s->wanted.y)) >=
               0 &&
           target && target->pixels == picture_surface(s->gpu, &s->picture).pixels;
}

static bool happens(scout *s, cycle now)
{
    if (s->wanted.kind == TRIGGER_DRAW || s->wanted.kind == TRIGGER_WHOLE_DRAW)
        return is_wanted_draw(s, gpu_newest_work(s->gpu));
    const token_tag *tag = fifo_popped(s->link, now);
    if (!tag || tag->kind != TOKEN_DATA)
        return false;
    if (s->wanted.kind == TRIGGER_PIXEL)
        return reaches_pixel(s, (const quad_bundle *)tag);
    return tag->primitive_id == s->wanted.triangle &&
           is_wanted_draw(s, gpu_work(s->gpu, tag->slot));
}

static void watch(void *context, gpu_clock *clock, cycle now)
{
    scout *s = context;
    if (!happens(s, now))
        return;
    s->found = (event){now, s->wanted.kind == TRIGGER_WHOLE_DRAW ? NEVER : now};
    s->probe.until = now + 1;
    clock->pause = true; /* so that the units work ahead again at once */
}

/* The probe waits for the wanted frame. */
static void begin_frame(scout *s)
{
    if (s->wanted.kind == TRIGGER_DEADLOCK || gpu_frame(s->gpu) != s->wanted.frame)
        return;
    s->probe.from = gpu_get_clock(s->gpu)->now;
    s->probe.until = NEVER;
}

static const char *option_of(trigger t)
{
    return t.kind == TRIGGER_WHOLE_DRAW ? "--wave-draw" : "--wave-trigger";
}

/* The wanted frame has ended without the event. */
static bool missing_event(const scout *s, GError **error)
{
    const trigger t = s->wanted;
    if (t.kind == TRIGGER_PIXEL)
        return input_error(error, option_of(t), 0, "no fragment reaches pixel %u,%u in frame %u",
                           t.x, t.y, t.frame);
    if (t.draw >= s->draws_retired)
        return input_error(error, option_of(t), 0,
                           "there is no draw %u: draws count from 0, and frame %u has %u in view",
                           t.draw, t.frame, s->draws_retired);
    return input_error(error, option_of(t), 0,
                       "there is no triangle %u: they count from 0, and draw %u has %" PRIu64,
                       t.triangle, t.draw, s->triangles);
}

bool trigger_check(trigger t, input *in, frame_picture *picture, GError **error)
{
    if (t.kind != TRIGGER_PIXEL)
        return input_has_frame(in, t.frame, option_of(t), error);
    return input_find_picture(in, t.frame, option_of(t), picture, error) &&
           picture_has_pixel(picture, t.x, t.y, option_of(t), error);
}

scout *scout_new(trigger t, gpu *g, frame_picture picture)
{
    gpu_clock *clock = gpu_get_clock(g);
    scout *s = g_new(scout, 1);
    *s = (scout){.probe = {.observe = watch, .context = s},
                 .gpu = g,
                 .wanted = t,
                 .picture = picture,
                 .link = t.kind == TRIGGER_PIXEL
                             ? clock_find_link(clock, "scan_converter", "emit")
                             : clock_find_link(clock, "primitive_assembly", "assemble"),
                 .found = {NEVER, NEVER}};
    clock_add_probe_between(clock, &s->probe, NEVER, NEVER);
    begin_frame(s);
    return s;
}

void scout_free(scout *s)
{
    clock_remove_probe(gpu_get_clock(s->gpu), &s->probe);
    g_free(s);
}

void scout_draw_done(scout *s, const work_statistics *draw)
{
    if (gpu_frame(s->gpu) != s->wanted.frame || s->draws_retired++ != s->wanted.draw)
        return;
    s->triangles = draw->pipeline.ia_primitives;
    if (s->wanted.kind == TRIGGER_WHOLE_DRAW)
        s->found.last = gpu_get_clock(s->gpu)->now - 1;
}

bool scout_frame_done(scout *s, gpu_status ending, GError **error)
{
    if (s->wanted.kind == TRIGGER_DEADLOCK && ending != GPU_OK && ending != GPU_INTERRUPTED)
        s->found.first = s->found.last = gpu_failed_at(s->gpu);
    if (ending == GPU_OK && s->probe.from != NEVER && s->found.first == NEVER)
        return missing_event(s, error);
    begin_frame(s);
    return true;
}

event scout_event(const scout *s)
{
    return s->found;
}
