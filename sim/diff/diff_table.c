/* The settings and counters that differ between two runs, in the columns A, B and change. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/diff/diff_report.h"
#include "sim/util/text.h"

enum { NAME_WIDTH = 46, VALUE_WIDTH = 14, CHANGE_WIDTH = 8 };
enum { WORK_LISTED = 5, LONE_UNITS_NAMED = 8 };

static void print_line(FILE *out, const char *line)
{
    g_autofree char *printable = printable_text(line, false);
    fprintf(out, "%s\n", g_strchomp(printable));
}

static void print_columns(FILE *out, const char *name, const char *a, const char *b,
                          const char *change)
{
    const bool fits = strlen(name) <= NAME_WIDTH;
    if (!fits)
        print_line(out, name);
    g_autofree char *row = g_strdup_printf("%-*s %*s %*s %*s", NAME_WIDTH, fits ? name : "",
                                           VALUE_WIDTH, a, VALUE_WIDTH, b, CHANGE_WIDTH, change);
    print_line(out, row);
}

static void print_heading(FILE *out, const char *title, const char *last_column)
{
    fputc('\n', out);
    print_columns(out, title, side_name(SIDE_A), side_name(SIDE_B), last_column);
}

static short_text percent_change(int64_t a, int64_t b)
{
    short_text result = {""};
    if (a <= 0 || b < 0 || a == b)
        return result;
    const double percent = 100 * ((double)(b - a) / a);
    snprintf(result.text, sizeof result.text, "%+.*f%%", fabs(percent) < 1000, percent);
    return result;
}

static short_text count_text(int64_t count)
{
    return count == NOT_COUNTED ? (short_text){"-"} : grouped(count);
}

static void print_counts(FILE *out, const char *name, int64_t a, int64_t b)
{
    print_columns(out, name, count_text(a).text, count_text(b).text, percent_change(a, b).text);
}

static char *value_text(const json_t *value)
{
    if (json_is_null(value))
        return g_strdup("none");
    return value ? saved_value_text(value) : g_strdup("-");
}

static bool is_count(const json_t *value)
{
    return !value || (json_is_integer(value) && json_integer_value(value) >= 0);
}

static int64_t count_of(const json_t *value)
{
    return value ? json_integer_value(value) : NOT_COUNTED;
}

static void print_values(FILE *out, const GArray *changes, bool are_counters)
{
    for (guint i = 0; i < changes->len; i++) {
        const value_change *change = &g_array_index(changes, value_change, i);
        const json_t *a = change->values[SIDE_A], *b = change->values[SIDE_B];
        g_autofree char *name = g_strconcat("  ", change->name, NULL);
        g_autofree char *text_a = value_text(a), *text_b = value_text(b);
        if (are_counters && is_count(a) && is_count(b))
            print_counts(out, name, count_of(a), count_of(b));
        else
            print_columns(out, name, text_a, text_b, "");
    }
}

static void print_lone_units(FILE *out, const GPtrArray *names, int side)
{
    if (!names->len)
        return;
    fprintf(out, "  Units only in %s:", side_name(side));
    for (guint i = 0; i < MIN(names->len, LONE_UNITS_NAMED); i++) {
        g_autofree char *name = printable_text(names->pdata[i], false);
        fprintf(out, "%s %s", i ? "," : "", name);
    }
    if (names->len > LONE_UNITS_NAMED)
        fprintf(out, " and %u more", names->len - LONE_UNITS_NAMED);
    fputc('\n', out);
}

static void print_counters(FILE *out, const run_changes *changes)
{
    if (!changes->totals->len && !changes->units->len && !changes->links->len &&
        !changes->lone_units[SIDE_A]->len && !changes->lone_units[SIDE_B]->len) {
        fputs("\nThe runs' counters are equal.\n", out);
        return;
    }
    print_heading(out, "Counters of the whole runs", "change");
    print_values(out, changes->totals, true);
    print_values(out, changes->units, true);
    for (int side = 0; side < SIDES; side++)
        print_lone_units(out, changes->lone_units[side], side);
    if (changes->links->len)
        fprintf(out, "  The handshakes on %u link%s, which --json lists\n", changes->links->len,
                plural(changes->links->len));
}

static int64_t cycles_moved(const work_change *change)
{
    return llabs(work_counter(change, SIDE_A, SAVED_CYCLES) -
                 work_counter(change, SIDE_B, SAVED_CYCLES));
}

/* Other work explains a wrong picture, and the earliest is the likeliest cause. The sort is stable,
 * so that keeps its order. */
static int most_telling_first(const void *a, const void *b)
{
    if (does_other_work(a) || does_other_work(b))
        return does_other_work(b) - does_other_work(a);
    return (cycles_moved(a) < cycles_moved(b)) - (cycles_moved(a) > cycles_moved(b));
}

static char *work_title(const work_change *change, bool is_draw)
{
    const saved_work *work = changed_work(change), *in_b = change->work[SIDE_B];
    GString *title = g_string_new(NULL);
    g_string_printf(title, "  frame %u", work->frame);
    if (is_draw)
        g_string_append_printf(title, ", draw %u", work->index);
    if (is_draw && *work->name)
        g_string_append_printf(title, " (%s)", work->name);
    if (!in_b || !change->work[SIDE_A])
        g_string_append_printf(title, ", only in %s", side_name(in_b ? SIDE_B : SIDE_A));
    else if (in_b->index != work->index)
        g_string_append_printf(title, ", B's %u", in_b->index);
    return g_string_free(title, false);
}

static void print_work(FILE *out, const work_change *change, bool is_draw)
{
    g_autofree char *title = work_title(change, is_draw);
    print_counts(out, title, work_counter(change, SIDE_A, SAVED_CYCLES),
                 work_counter(change, SIDE_B, SAVED_CYCLES));
    if (!change->work[SIDE_A] || !change->work[SIDE_B])
        return;
    for (int c = 0; c < SAVED_COUNTERS; c++) {
        const int64_t a = work_counter(change, SIDE_A, c), b = work_counter(change, SIDE_B, c);
        g_autofree char *name = g_strconcat("    ", saved_counter_name(c), NULL);
        if (c != SAVED_CYCLES && a != b)
            print_counts(out, name, a, b);
    }
}

static void print_work_changes(FILE *out, const work_changes *list, bool are_draws)
{
    const guint count = list->changes->len;
    if (!count)
        return;
    g_autofree char *title =
        g_strdup_printf("Cycles of %s: %s of %s changed", are_draws ? "draws" : "frames",
                        grouped(count).text, grouped(list->count).text);
    print_heading(out, title, "change");
    g_autoptr(GArray) sorted = g_array_copy(list->changes);
    g_array_sort(sorted, most_telling_first);
    for (guint i = 0; i < MIN(count, WORK_LISTED); i++)
        print_work(out, &g_array_index(sorted, work_change, i), are_draws);
    if (count > WORK_LISTED)
        fprintf(out, "  And %s more, which --json lists\n", grouped(count - WORK_LISTED).text);
}

void print_run_changes(FILE *out, const run_changes *changes, bool with_frames)
{
    if (changes->settings->len)
        print_heading(out, "Settings", "");
    print_values(out, changes->settings, false);
    print_counters(out, changes);
    if (with_frames)
        print_work_changes(out, &changes->frames, false);
    print_work_changes(out, &changes->draws, true);
}
