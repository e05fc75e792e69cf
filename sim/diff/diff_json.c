/* Whatever has a value on each side is a list of two: A's, then B's. */
#include "sim/diff/diff_report.h"

/* Each side, frame and change takes one line. */
enum { LINE_DEPTH = 2 };

static void put_side(json_writer *w, const diff_side *side, const pixel_hint *hint)
{
    json_open(w, NULL, '{');
    json_put_text(w, "path", side->path);
    json_put_text(w, "kind", side->run ? "run" : "picture");
    json_put_number(w, "width", side->width);
    json_put_number(w, "height", side->height);
    json_put_number(w, "frames", side->run ? side->run->frames->len : 1);
    json_put_boolean(w, "partial", side->run && side->run->partial);
    json_put_text(w, "pixel_command", hint->line);
    json_put_text(w, "note", hint->caveat);
    json_close(w, '}');
}

static void put_place(json_writer *w, const char *key, pixel_place place)
{
    json_open(w, key, '[');
    json_put_number(w, NULL, place.x);
    json_put_number(w, NULL, place.y);
    json_close(w, ']');
}

static void put_whereabouts(json_writer *w, const pixel_difference *d)
{
    put_place(w, "top_left", d->top_left);
    put_place(w, "bottom_right", d->bottom_right);
    put_place(w, "first_pixel", d->first);
    json_open(w, "first_colors", '[');
    for (int side = 0; side < SIDES; side++) {
        json_open(w, NULL, '[');
        for (int c = 0; c < 4; c++)
            json_put_number(w, NULL, d->first_colors[side][c]);
        json_close(w, ']');
    }
    json_close(w, ']');
}

static void put_picture(json_writer *w, const diff_report *report, const frame_comparison *compared)
{
    const pixel_difference *d = &compared->difference;
    json_open(w, NULL, '{');
    json_put_number(w, "frame", compared->frame);
    json_put_number(w, "differing_pixels", d->pixels);
    json_put_number(w, "alpha_only", d->alpha_only);
    json_put_number(w, "largest_difference", d->largest);
    json_put_boolean(w, "alpha_compared", d->with_alpha);
    if (d->pixels) {
        put_whereabouts(w, d);
        g_autofree char *path = difference_picture_path(report, compared->frame);
        json_put_text(w, "file", path);
    }
    json_close(w, '}');
}

static void put_count(json_writer *w, int64_t count)
{
    if (count < 0)
        json_put_text(w, NULL, NULL);
    else
        json_put_number(w, NULL, count);
}

static void put_value(json_writer *w, const json_t *value)
{
    if (json_is_boolean(value)) {
        json_put_boolean(w, NULL, json_is_true(value));
    } else if (json_is_integer(value)) {
        put_count(w, json_integer_value(value));
    } else {
        g_autofree char *text = value && !json_is_null(value) ? saved_value_text(value) : NULL;
        json_put_text(w, NULL, text);
    }
}

static void put_values(json_writer *w, const GArray *changes)
{
    for (guint i = 0; i < changes->len; i++) {
        const value_change *change = &g_array_index(changes, value_change, i);
        json_open(w, NULL, '{');
        json_put_text(w, "name", change->name);
        json_open(w, "values", '[');
        for (int side = 0; side < SIDES; side++)
            put_value(w, change->values[side]);
        json_close(w, ']');
        json_close(w, '}');
    }
}

static void put_counts(json_writer *w, const char *key, int64_t a, int64_t b)
{
    json_open(w, key, '[');
    put_count(w, a);
    put_count(w, b);
    json_close(w, ']');
}

static int64_t index_of(const saved_work *work)
{
    return work ? (int64_t)work->index : NOT_COUNTED;
}

static void put_work(json_writer *w, const work_change *change, bool is_draw)
{
    json_open(w, NULL, '{');
    json_put_number(w, "frame", changed_work(change)->frame);
    if (is_draw) {
        json_put_text(w, "name", changed_work(change)->name);
        put_counts(w, "index", index_of(change->work[SIDE_A]), index_of(change->work[SIDE_B]));
    }
    for (int c = 0; c < SAVED_COUNTERS; c++) {
        const int64_t a = work_counter(change, SIDE_A, c), b = work_counter(change, SIDE_B, c);
        if (a != b)
            put_counts(w, saved_counter_name(c), a, b);
    }
    json_close(w, '}');
}

static void put_work_changes(json_writer *w, const GArray *changes, bool are_draws)
{
    json_open(w, are_draws ? "draws" : "frames", '[');
    for (guint i = 0; i < changes->len; i++)
        put_work(w, &g_array_index(changes, work_change, i), are_draws);
    json_close(w, ']');
}

static void put_changes(json_writer *w, const run_changes *changes)
{
    json_open(w, "settings", '[');
    put_values(w, changes->settings);
    json_close(w, ']');

    json_open(w, "counters", '[');
    put_values(w, changes->totals);
    put_values(w, changes->units);
    put_values(w, changes->links);
    json_close(w, ']');

    json_open(w, "lone_units", '[');
    for (int side = 0; side < SIDES; side++) {
        json_open(w, NULL, '[');
        for (guint i = 0; i < changes->lone_units[side]->len; i++)
            json_put_text(w, NULL, changes->lone_units[side]->pdata[i]);
        json_close(w, ']');
    }
    json_close(w, ']');

    put_work_changes(w, changes->frames.changes, false);
    put_work_changes(w, changes->draws.changes, true);
}

void put_diff_json(json_writer *w, const char *key, const diff_report *report)
{
    static const char *const verdicts[] = {
        [PICTURES_EQUAL] = "equal",
        [PIXELS_DIFFER] = "pixels_differ",
        [SIZES_DIFFER] = "sizes_differ",
        [FRAME_COUNTS_DIFFER] = "frame_counts_differ",
        [PICTURES_MISSING] = "pictures_missing",
        [PICTURES_IGNORED] = "pictures_ignored",
    };
    const comparison *c = report->comparison;
    json_open(w, key, '{');
    json_put_text(w, "verdict", verdicts[c->verdict]);
    json_put_number(w, "tolerance", c->tolerance);
    json_open(w, "sides", '[');
    for (int side = 0; side < SIDES; side++)
        put_side(w, &c->sides[side], &report->hints[side]);
    json_close(w, ']');
    json_open(w, "pictures", '[');
    for (guint i = 0; i < c->frames->len; i++)
        put_picture(w, report, &g_array_index(c->frames, frame_comparison, i));
    json_close(w, ']');
    if (c->changes)
        put_changes(w, c->changes);
    json_close(w, '}');
}

void print_diff_json(FILE *out, const diff_report *report)
{
    put_diff_json(&(json_writer){.file = out, .line_depth = LINE_DEPTH}, NULL, report);
    fputc('\n', out);
}
