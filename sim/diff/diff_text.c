/* The pictures come last, where a terminal still shows them after a long table of counters. */
#include "sim/diff/diff_report.h"
#include "sim/report/stats_file.h"
#include "sim/util/text.h"

enum { FRAMES_LISTED = 10 };

char *difference_picture_path(const diff_report *report, uint32_t frame)
{
    g_autofree char *name = g_strdup_printf(DIFF_FILE_FORMAT, frame);
    return g_build_filename(report->folder, name, NULL);
}

static void print_run(FILE *out, const saved_run *run)
{
    g_autofree char *name = printable_text(run->input ? run->input : "the built-in scene", false);
    fprintf(out, "a %srun of %s, %s frame%s of %u x %u", run->partial ? "partial " : "", name,
            grouped(run->frames->len).text, plural(run->frames->len), run->width, run->height);
    if (run->first_frame)
        fprintf(out, ", from frame %u on", run->first_frame);
    if (run->finished_frames < run->frames->len)
        fprintf(out, "\n   It stopped in frame %u, which has no picture; its counters end there",
                run->first_frame + run->finished_frames);
}

static void print_side(FILE *out, const comparison *c, int which)
{
    const diff_side *side = &c->sides[which];
    g_autofree char *path = printable_text(side->path, false);
    fprintf(out, "%s  %s: ", side_name(which), path);
    if (side->run)
        print_run(out, side->run);
    else
        fprintf(out, "a picture of %u x %u", side->width, side->height);
    fputc('\n', out);
}

static void print_frame(FILE *out, const diff_report *report, const frame_comparison *compared)
{
    const pixel_difference *d = &compared->difference;
    const picture_size size = side_size(&report->comparison->sides[SIDE_A], compared->frame);
    const double share = 100.0 * d->pixels / size.width / size.height;
    g_autofree char *path = difference_picture_path(report, compared->frame);
    g_autofree char *printable = printable_text(path, false);
    fprintf(out, "Frame %u: %s pixel%s (%s%.2f%%) differ%s", compared->frame,
            grouped(d->pixels).text, plural(d->pixels), share < 0.01 ? "under " : "",
            MAX(share, 0.01), d->pixels == 1 ? "s" : "");
    if (d->alpha_only)
        fprintf(out, ", %s in alpha alone,", grouped(d->alpha_only).text);
    fprintf(out, " by up to %u, from %u,%u to %u,%u: %s\n", d->largest, d->top_left.x,
            d->top_left.y, d->bottom_right.x, d->bottom_right.y, printable);
}

static void print_differing_frames(FILE *out, const diff_report *report)
{
    const comparison *c = report->comparison;
    for (guint i = 0, listed = 0; i < c->frames->len && listed < FRAMES_LISTED; i++) {
        const frame_comparison *compared = &g_array_index(c->frames, frame_comparison, i);
        if (compared->difference.pixels) {
            print_frame(out, report, compared);
            listed++;
        }
    }
    if (c->differing_frames > FRAMES_LISTED)
        fprintf(out, "And %s more, which --json lists\n",
                grouped(c->differing_frames - FRAMES_LISTED).text);
}

static void print_equal_frames(FILE *out, const comparison *c)
{
    const uint32_t count = c->frames->len - c->differing_frames;
    uint32_t largest = 0;
    for (guint i = 0; i < c->frames->len; i++) {
        const pixel_difference *d = &g_array_index(c->frames, frame_comparison, i).difference;
        largest = d->pixels ? largest : MAX(largest, d->largest);
    }
    if (!count)
        return;
    if (c->frames->len == 1)
        fprintf(out, "Frame %u: the pictures are equal",
                g_array_index(c->frames, frame_comparison, 0).frame);
    else
        fprintf(out, "The pictures are equal in %s of %s frames", grouped(count).text,
                grouped(c->frames->len).text);
    if (largest)
        fprintf(out, " within the tolerance; they are up to %u apart", largest);
    fputs(".\n", out);
}

static void print_alpha_note(FILE *out, const comparison *c)
{
    for (guint i = 0; i < c->frames->len; i++)
        if (!g_array_index(c->frames, frame_comparison, i).difference.with_alpha) {
            fputs("Alpha was not compared, since a picture has none.\n", out);
            return;
        }
}

static void print_first_pixel(FILE *out, const diff_report *report, const frame_comparison *first)
{
    const pixel_difference *d = &first->difference;
    fprintf(out, "\nThe first pixel that differs is %u,%u in frame %u:\n", d->first.x, d->first.y,
            first->frame);
    for (int side = 0; side < SIDES; side++) {
        const pixel_hint *hint = &report->hints[side];
        fprintf(out, "%s  %s", side_name(side), d->with_alpha ? "RGBA" : "RGB");
        for (int c = 0; c < 3 + d->with_alpha; c++)
            fprintf(out, " %3d", d->first_colors[side][c]);
        fputc('\n', out);
        if (hint->line)
            fprintf(out, "   %s\n", hint->line);
        if (hint->caveat) {
            g_autofree char *caveat = printable_text(hint->caveat, false);
            fprintf(out, "   Note: %s\n", caveat);
        }
    }
}

static void print_missing_pictures(FILE *out, const comparison *c, int side)
{
    const saved_run *run = c->sides[side].run;
    if (!lacks_pictures(c, side))
        return;
    if (!run->partial && !saved_frame(run, first_frame(c)))
        fprintf(out, "%s ends before frame %u.\n", side_name(side), first_frame(c));
    else if (c->sides[side].frame_folder || !run->finished_frames)
        fprintf(out, "%s did not finish the frame.\n", side_name(side));
    else if (!run->width)
        fprintf(out, "%s has no frame that shows a picture.\n", side_name(side));
    else
        fprintf(out,
                "%s has no pictures: it ran with --no-images, or its " STATS_FILE_NAME
                " was moved or renamed.\n",
                side_name(side));
}

static void print_other_size(FILE *out, const comparison *c)
{
    const diff_side *a = &c->sides[SIDE_A], *b = &c->sides[SIDE_B];
    if (a->width != b->width || a->height != b->height)
        fputs("The sizes differ. ", out);
    else
        fprintf(out, "The sizes differ in frame %u. ", find_other_size(c));
}

static void print_pictures(FILE *out, const diff_report *report)
{
    const comparison *c = report->comparison;
    fputc('\n', out);
    for (int side = 0; side < SIDES && c->verdict == PICTURES_MISSING; side++)
        print_missing_pictures(out, c, side);
    if (c->verdict == SIZES_DIFFER)
        print_other_size(out, c);
    if (!c->frames->len)
        fputs(c->changes ? "Only the counters were compared.\n" : "No pixel was compared.\n", out);
    print_differing_frames(out, report);
    print_equal_frames(out, c);
    if (c->verdict == FRAME_COUNTS_DIFFER)
        fputs("But the runs differ in how many frames they drew.\n", out);
    print_alpha_note(out, c);
    const frame_comparison *first = first_differing_frame(c);
    if (first)
        print_first_pixel(out, report, first);
}

void print_diff_text(FILE *out, const diff_report *report)
{
    const comparison *c = report->comparison;
    for (int side = 0; side < SIDES; side++)
        print_side(out, c, side);
    if (c->changes) /* a lone frame would repeat the totals */
        print_run_changes(out, c->changes,
                          c->sides[SIDE_A].run->frames->len > 1 ||
                              c->sides[SIDE_B].run->frames->len > 1);
    print_pictures(out, report);
}
