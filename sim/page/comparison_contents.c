#include <stdlib.h>

#include "sim/diff/diff_report.h"
#include "sim/page/contents.h"
#include "sim/page/rows.h"

typedef struct {
    page *page;
    bool taken;
} first_difference;

static bool take_difference(void *context, uint32_t frame, const picture *p, GError **error)
{
    (void)frame;
    (void)error;
    first_difference *first = context;
    if (!first->taken)
        page_put_picture(first->page, "difference_picture", p);
    first->taken = true;
    return true;
}

static int64_t change_of_cycles(const void *change)
{
    return llabs(work_counter(change, SIDE_B, SAVED_CYCLES) -
                 work_counter(change, SIDE_A, SAVED_CYCLES));
}

static void put_count(json_writer *w, const char *key, const work_changes *work)
{
    json_open(w, key, '{');
    json_put_number(w, "compared", work->count);
    json_put_number(w, "changed", work->changes->len);
    json_close(w, '}');
    keep_heaviest_rows(work->changes, change_of_cycles);
}

static bool put_sides(page *p, comparison *c, uint32_t frame, GError **error)
{
    json_writer *w = page_data(p);
    json_open(w, "sides", '[');
    for (diff_side *side = c->sides; side < c->sides + SIDES; side++) {
        if (!side->run)
            return input_error(error, side->path, 0,
                               "a report compares two runs; 'rastrum diff' takes pictures too");
        json_open(w, NULL, '{');
        json_put_tree(w, "stats", side->run->members);
        json_put_number(w, "finished_frames", side->run->finished_frames);
        if (!put_saved_picture(p, "picture", side, frame, error))
            return false;
        json_close(w, '}');
    }
    json_close(w, ']');
    return true;
}

bool put_comparison(page *p, comparison_request request, GError **error)
{
    request.take_picture = take_difference;
    request.context = &(first_difference){.page = p};
    g_autoptr(comparison) c = compare(&request, error);
    if (!c)
        return false;
    const frame_comparison *differing = first_differing_frame(c);
    const uint32_t frame = differing ? differing->frame : first_frame(c);
    if (!put_sides(p, c, frame, error))
        return false;
    json_writer *w = page_data(p);
    json_put_number(w, "frame", frame);
    put_count(w, "frames", &c->changes->frames);
    put_count(w, "draws", &c->changes->draws);
    put_diff_json(w, "diff", &(diff_report){.comparison = c, .folder = "."});
    return true;
}
