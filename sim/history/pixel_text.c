/* A pixel's history as text: a line for each fragment, and then each in full. */
#include "sim/history/fragment_text.h"
#include "sim/history/words.h"

/* A longer history shows only its ends, and the fragment that wrote last. */
enum { MOST_SHOWN = 32, SHOWN_AT_EACH_END = 6 };
enum { NEAR_MISSES_SHOWN = 4, NAME_COLUMNS = 19 };

#define LAST_COLUMNS " %9s  %-10s  %-14s  %s\n" /* triangle, depth, outcome and colour */

typedef struct {
    guint count, last_writer; /* `count` if none wrote */
} selection;

static selection select_fragments(const history *h)
{
    selection s = {h->fragments->len, h->fragments->len};
    for (guint i = 0; i < s.count; i++)
        if (history_fragment(h, i)->outcome == OUTCOME_WRITTEN)
            s.last_writer = i;
    return s;
}

static bool is_shown(selection s, guint index)
{
    return s.count <= MOST_SHOWN || index < SHOWN_AT_EACH_END ||
           index >= s.count - SHOWN_AT_EACH_END || index == s.last_writer;
}

/* The last clear or upload of colour, if no fragment wrote after it. */
static const clear_record *last_cover(const history *h, selection s)
{
    const uint64_t written =
        s.last_writer < s.count ? history_fragment(h, s.last_writer)->draw->sequence : 0;
    for (guint i = h->clears->len; i-- > 0;) {
        const clear_record *clear = &g_array_index(h->clears, clear_record, i);
        if (clear->has_color && clear->sequence > written)
            return clear;
    }
    return NULL;
}

static void print_headline(FILE *out, const history_report *report, selection s)
{
    const history *h = report->history;
    fprintf(out, "Pixel %u,%u of frame %u is %s (RGBA).\n", h->query.pixel.x, h->query.pixel.y,
            report->frame, color_text(report->color, 0).text);
    const clear_record *cover = last_cover(h, s);
    const char *kept = !cover             ? "the colour with which the frame began"
                       : cover->is_upload ? "the uploaded colour"
                                          : "the clear's colour";
    if (!s.count) {
        fprintf(out, "No fragment of the frame's %s draw%s reached it, so it keeps %s.\n",
                grouped(h->draws->len).text, plural(h->draws->len), kept);
        return;
    }
    fprintf(out, "%s fragment%s reached it", grouped(s.count).text, plural(s.count));
    if (s.last_writer == s.count)
        fputs(", and none wrote colour.\n", out);
    else
        fprintf(out, "; the last to write colour was number %u%s%s.\n", s.last_writer,
                cover ? ", before " : "", cover ? kept : "");
}

static void print_clear_line(FILE *out, const clear_record *clear)
{
    char stencil[16] = "";
    if (stencil_value(clear->stored_mask))
        snprintf(stencil, sizeof stencil, "stencil %u", stencil_value(clear->stored));
    fprintf(out, "%6s  %-*s" LAST_COLUMNS, "", NAME_COLUMNS, clear->is_upload ? "upload" : "clear",
            "", clear->stored_mask & DEPTH_MAX ? depth_text(clear->stored).text : "", stencil,
            clear->has_color ? color_text(clear->color, 3).text : "");
}

/* The draw's number and name, cut or padded to the column. */
static void print_draw_cell(FILE *out, const draw_record *draw)
{
    g_autofree char *name = printable_text(draw->name, false);
    g_autofree char *cell = g_strdup_printf("%u %s", draw->number, name);
    const int length = (int)g_utf8_strlen(cell, -1);
    if (length <= NAME_COLUMNS) {
        fprintf(out, "%s%*s", cell, NAME_COLUMNS - length, "");
        return;
    }
    *g_utf8_offset_to_pointer(cell, NAME_COLUMNS - 3) = '\0';
    fprintf(out, "%s...", cell);
}

/* This and print_gap return how many fragments they have dealt with. */
static guint print_fragment_line(FILE *out, const history *h, guint index)
{
    const fragment *f = history_fragment(h, index);
    fprintf(out, "%6u  ", index);
    print_draw_cell(out, f->draw);
    char primitive[16];
    snprintf(primitive, sizeof primitive, "%u", f->primitive);
    fprintf(out, LAST_COLUMNS, primitive, depth_text(f->depth).text,
            outcome_wording(f->outcome).phrase, color_text(f->color_after, 3).text);
    return 1;
}

/* Sums up the fragments that are left out from `index` on. */
static guint print_gap(FILE *out, const history *h, selection s, guint index)
{
    uint64_t outcomes[OUTCOME_COUNT] = {0};
    guint count = 0;
    for (; !is_shown(s, index + count); count++)
        outcomes[history_fragment(h, index + count)->outcome]++;
    fprintf(out, "%6s  %s more", "...", grouped(count).text);
    const char *separator = ": ";
    for (fragment_outcome o = 0; o < OUTCOME_COUNT; o++) {
        if (outcomes[o]) {
            fprintf(out, "%s%s %s", separator, grouped(outcomes[o]).text,
                    outcome_wording(o).phrase);
            separator = ", ";
        }
    }
    fputs(" (--json lists all)\n", out);
    return count;
}

static bool begins_with_color(const history *h)
{
    guint done = 0;
    for (const clear_record *clear; (clear = next_clear_before(h, 0, &done));)
        if (clear->has_color)
            return true;
    return false;
}

static void print_table(FILE *out, const history *h, selection s)
{
    fprintf(out, "\n%6s  %-*s" LAST_COLUMNS, "#", NAME_COLUMNS, "draw", "triangle", "depth",
            "outcome", "colour after");
    if (!begins_with_color(h))
        fprintf(out, "%6s  %-*s" LAST_COLUMNS, "", NAME_COLUMNS, "before the frame", "", "", "",
                color_text(h->first_color, 3).text);
    guint clears_done = 0;
    for (guint i = 0;;) {
        for (const clear_record *clear; (clear = next_clear_before(h, i, &clears_done));)
            print_clear_line(out, clear);
        if (i == s.count)
            return;
        i += is_shown(s, i) ? print_fragment_line(out, h, i) : print_gap(out, h, s, i);
    }
}

static void print_near_misses(FILE *out, const history *h)
{
    const guint count = h->near_misses->len;
    if (count)
        fputs("\nOver this pixel, but dropped without a fragment:\n", out);
    for (guint i = 0; i < MIN(count, NEAR_MISSES_SHOWN); i++) {
        const near_miss *miss = &g_array_index(h->near_misses, near_miss, i);
        g_autofree char *title = draw_title(miss->draw);
        fprintf(out, "  %s, %s %u: ", title, primitive_noun(miss->draw), miss->primitive);
        if (miss->fate == FATE_CULLED)
            fprintf(out, "culled, as it faces %s\n", facing_name(miss->back_facing));
        else
            fprintf(out, "the pixel is outside the %s\n", boundary_name(miss->fate));
    }
    if (count > NEAR_MISSES_SHOWN)
        fprintf(out, "  and %s more\n", grouped(count - NEAR_MISSES_SHOWN).text);
}

static void print_picture_notes(FILE *out, const history *h)
{
    uint32_t elsewhere = 0;
    for (guint i = 0; i < h->draws->len; i++)
        elsewhere += ((const draw_record *)h->draws->pdata[i])->is_elsewhere;
    if (elsewhere)
        fprintf(out, "\nLeft out: %s draw%s to other targets.\n", grouped(elsewhere).text,
                plural(elsewhere));
    if (h->query.picture.source.opaque)
        fputs("\nThe picture is opaque, whatever alpha its target holds.\n", out);
}

static void print_advice(FILE *out, const history_report *report)
{
    fputc('\n', out);
    if (report->culled_draws)
        fprintf(out, "Frustum culling left out %s more draw%s, as out of view.\n",
                grouped(report->culled_draws).text, plural(report->culled_draws));
    fputs("Row 0 is the top. To see why a triangle misses it, add --triangle DRAW:TRIANGLE.\n",
          out);
}

void print_pixel_history(FILE *out, const history_report *report)
{
    const history *h = report->history;
    const selection s = select_fragments(h);
    print_headline(out, report, s);
    print_table(out, h, s);
    print_picture_notes(out, h);
    print_near_misses(out, h);
    if (!s.count)
        print_advice(out, report);
    for (guint i = 0; i < s.count; i++)
        if (is_shown(s, i))
            print_fragment(out, h, i);
}
