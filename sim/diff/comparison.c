#include "sim/diff/comparison.h"

#include "sim/report/frame_files.h"
#include "sim/report/png_file.h"
#include "sim/util/text.h"

static bool check_frame(const diff_side *side, uint32_t frame, GError **error)
{
    if (!side->run || frame == EVERY_FRAME || saved_frame(side->run, frame))
        return true;
    const uint32_t count = side->run->frames->len;
    return input_error(error, side->path, 0,
                       "there is no frame %u: the run has %u frame%s, counted from %u", frame,
                       count, plural(count), side->run->first_frame);
}

/* A picture that is named like one of the run's frames stands for that frame. */
static uint32_t frame_meant(const diff_side *png, const saved_run *run)
{
    uint32_t frame;
    if (!run)
        return 0;
    return has_numbered_name(png->path, FRAME_FILE_FORMAT, &frame) && has_finished(run, frame)
               ? frame
               : run->first_frame;
}

static bool open_sides(comparison *c, const comparison_request *request, GError **error)
{
    for (int i = 0; i < SIDES; i++) {
        diff_side *side = &c->sides[i];
        if (!side_open(side, request->paths[i], error) || !check_frame(side, request->frame, error))
            return false;
        if (!side->run && request->counters_only)
            return input_error(
                error, side->path, 0,
                "a picture has no counters, so --no-images leaves nothing to compare");
    }
    if (c->frame == EVERY_FRAME && !(c->sides[SIDE_A].run && c->sides[SIDE_B].run))
        c->frame = c->sides[SIDE_A].run ? frame_meant(&c->sides[SIDE_B], c->sides[SIDE_A].run)
                                        : frame_meant(&c->sides[SIDE_A], c->sides[SIDE_B].run);
    return c->sides[SIDE_A].run || c->sides[SIDE_B].run || c->frame == 0 ||
           input_error(error, "--frame", 0, "picks a run's frame, but both sides are pictures");
}

uint32_t first_frame(const comparison *c)
{
    return c->frame != EVERY_FRAME
               ? c->frame
               : MAX(c->sides[SIDE_A].run->first_frame, c->sides[SIDE_B].run->first_frame);
}

bool lacks_pictures(const comparison *c, int side)
{
    return !side_has_picture(&c->sides[side], first_frame(c));
}

static bool is_to_compare(const comparison *c, uint32_t frame)
{
    return (c->frame == EVERY_FRAME || frame == c->frame) &&
           side_has_picture(&c->sides[SIDE_A], frame) && side_has_picture(&c->sides[SIDE_B], frame);
}

static bool compare_frame(comparison *c, const comparison_request *request, uint32_t frame,
                          GError **error)
{
    if (!side_size(&c->sides[SIDE_A], frame).width)
        return true;
    g_autoptr(picture) a = side_take_picture(&c->sides[SIDE_A], frame, error);
    g_autoptr(picture) b = a ? side_take_picture(&c->sides[SIDE_B], frame, error) : NULL;
    if (!b)
        return false;
    const frame_comparison compared = {frame, compare_pixels(a, b, c->tolerance)};
    g_array_append_val(c->frames, compared);
    if (!compared.difference.pixels)
        return true;
    c->differing_frames++;
    c->verdict = PIXELS_DIFFER;
    paint_difference(a, b, c->tolerance);
    return request->take_picture(request->context, frame, a, error);
}

uint32_t find_other_size(const comparison *c)
{
    for (uint32_t frame = first_frame(c); is_to_compare(c, frame); frame++) {
        const picture_size a = side_size(&c->sides[SIDE_A], frame);
        const picture_size b = side_size(&c->sides[SIDE_B], frame);
        if (a.width != b.width || a.height != b.height)
            return frame;
    }
    return EVERY_FRAME;
}

/* What can be said before a pixel is read. */
static picture_verdict first_verdict(const comparison *c, bool counters_only)
{
    const diff_side *a = &c->sides[SIDE_A], *b = &c->sides[SIDE_B];
    if (counters_only)
        return PICTURES_IGNORED;
    if (lacks_pictures(c, SIDE_A) || lacks_pictures(c, SIDE_B))
        return PICTURES_MISSING;
    if (find_other_size(c) != EVERY_FRAME)
        return SIZES_DIFFER;
    if (c->frame == EVERY_FRAME && (a->run->first_frame != b->run->first_frame ||
                                    a->run->finished_frames != b->run->finished_frames ||
                                    a->run->frames->len != b->run->frames->len))
        return FRAME_COUNTS_DIFFER;
    return PICTURES_EQUAL;
}

comparison *compare(const comparison_request *request, GError **error)
{
    g_autoptr(comparison) c = g_new(comparison, 1);
    *c = (comparison){.frame = request->frame,
                      .tolerance = request->tolerance,
                      .frames = g_array_new(false, false, sizeof(frame_comparison))};
    if (!open_sides(c, request, error))
        return NULL;
    if (c->sides[SIDE_A].run && c->sides[SIDE_B].run)
        c->changes = compare_runs(c->sides[SIDE_A].run, c->sides[SIDE_B].run, c->frame);
    c->verdict = first_verdict(c, request->counters_only);
    if (c->verdict == PICTURES_EQUAL || c->verdict == FRAME_COUNTS_DIFFER)
        for (uint32_t frame = first_frame(c); is_to_compare(c, frame); frame++)
            if (!compare_frame(c, request, frame, error))
                return NULL;
    if (c->verdict == PICTURES_EQUAL && !c->frames->len)
        c->verdict = PICTURES_MISSING;
    return g_steal_pointer(&c);
}

void comparison_free(comparison *c)
{
    if (!c)
        return;
    run_changes_free(c->changes);
    for (int side = 0; side < SIDES; side++)
        side_close(&c->sides[side]);
    g_array_unref(c->frames);
    g_free(c);
}

const frame_comparison *first_differing_frame(const comparison *c)
{
    for (guint i = 0; i < c->frames->len; i++)
        if (g_array_index(c->frames, frame_comparison, i).difference.pixels)
            return &g_array_index(c->frames, frame_comparison, i);
    return NULL;
}
