#include "sim/wave/layout.h"

#include <inttypes.h>
#include <math.h>

#include "sim/util/file.h"

#define FIRST_LINE "[*] Written by Rastrum, which replaces this file unless GTKWave has saved it.\n"
#define FAILURE_FIRST_LINE "[*] Written by Rastrum, whose next cosim replaces or removes it.\n"

/* GTKWave finds the other files from where the layout is now, by the way that led to them from
 * `savefile`. So any one folder will do for all. */
#define SOME_FOLDER "/beside/"

/* From GTKWave's analyzer.h. */
enum {
    TR_HEX = 0x2,
    TR_DEC = 0x4,
    TR_BIN = 0x8,
    TR_RJUSTIFY = 0x20,
    TR_BLANK = 0x200,
    TR_SIGNED = 0x400,
    TR_COLLAPSED = 0x1000,
    TR_FTRANSLATED = 0x2000,
    TR_ANALOG_STEP = 0x8000,
    TR_ANALOG_FULLSCALE = 0x80000,
    TR_CLOSED = 0x400000,
    TR_GRP_BEGIN = 0x800000,
    TR_GRP_END = 0x1000000,
};

enum { MAX_NESTING = 4, VISIBLE_CYCLES = 64, CYCLES_OF_FAILURE = 16, WAVE_PANE_PIXELS = 830 };
enum { PICOSECONDS_PER_CYCLE = 1000 }; /* GTKWave counts in the timescale's unit */

struct layout {
    const char *wave_name, *colors_name;
    GString *sections[SECTIONS];
    GString *units_without_bulky;
    group_kind groups[MAX_NESTING];
    uint32_t depth;
};

layout *layout_new(const char *wave_name, const char *colors_name)
{
    layout *l = g_new0(layout, 1);
    l->wave_name = wave_name;
    l->colors_name = colors_name;
    for (section s = 0; s < SECTIONS; s++)
        l->sections[s] = g_string_new(NULL);
    l->units_without_bulky = g_string_new(NULL);
    return l;
}

void layout_free(layout *l)
{
    for (section s = 0; s < SECTIONS; s++)
        g_string_free(l->sections[s], true);
    g_string_free(l->units_without_bulky, true);
    g_free(l);
}

static void append(layout *l, section where, const char *lines)
{
    g_string_append(l->sections[where], lines);
    if (where == SECTION_UNITS && !(l->depth && l->groups[l->depth - 1] == GROUP_BULKY))
        g_string_append(l->units_without_bulky, lines);
}

static uint32_t flags_of(layout_row row)
{
    if (row.style == STYLE_ANALOG)
        return TR_DEC | TR_ANALOG_STEP | TR_ANALOG_FULLSCALE;
    if (row.style == STYLE_STATE)
        return TR_DEC | TR_FTRANSLATED;
    if (row.kind >= SIGNAL_REAL)
        return 0;
    if (row.kind == SIGNAL_SIGNED)
        return TR_SIGNED;
    return row.bits == 1 ? TR_BIN : row.style == STYLE_HEX ? TR_HEX : TR_DEC;
}

void layout_add(layout *l, section where, layout_row row)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    g_string_printf(lines, "@%x\n", TR_RJUSTIFY | flags_of(row));
    if (row.style == STYLE_ANALOG)
        g_string_append(lines, "[color] 3\n"); /* yellow */
    if (row.style == STYLE_STATE)
        g_string_append_printf(lines, "^1 " SOME_FOLDER "%s\n", l->colors_name);
    g_string_append_printf(lines, "+{%s} %s", row.label, row.path);
    if (row.kind < SIGNAL_REAL && row.bits > 1)
        g_string_append_printf(lines, "[%u:0]", row.bits - 1);
    g_string_append_c(lines, '\n');
    append(l, where, lines->str);
}

static char *group_start(const char *label, group_kind kind)
{
    return g_strdup_printf("@%x\n-%s\n",
                           TR_BLANK | TR_GRP_BEGIN | (kind == GROUP_OPEN ? 0 : TR_CLOSED), label);
}

static char *group_end(group_kind kind)
{
    return g_strdup_printf("@%x\n-\n", TR_BLANK | TR_GRP_END |
                                           (kind == GROUP_OPEN ? 0 : TR_CLOSED | TR_COLLAPSED));
}

void layout_begin_group(layout *l, const char *label, group_kind kind)
{
    g_autofree char *lines = group_start(label, kind);
    l->groups[l->depth++] = kind;
    append(l, SECTION_UNITS, lines);
}

void layout_end_group(layout *l)
{
    g_autofree char *lines = group_end(l->groups[l->depth - 1]);
    append(l, SECTION_UNITS, lines);
    l->depth--;
}

static void write_group(FILE *file, const char *label, const GString *rows)
{
    g_autofree char *start = group_start(label, GROUP_OPEN);
    g_autofree char *end = group_end(GROUP_OPEN);
    if (rows->len)
        fprintf(file, "%s%s%s", start, rows->str, end);
}

static void write_view(const layout *l, layout_view view, FILE *file)
{
    const uint64_t cycles =
        MIN(view.last - view.first + 1, view.of_failure ? CYCLES_OF_FAILURE : VISIBLE_CYCLES);
    const uint64_t lead = MIN(view.marker - view.first, view.of_failure ? cycles / 2 : cycles / 8);
    const uint64_t start = MIN(view.marker - lead, view.last + 1 - cycles);
    /* At zoom z, 200 pixels show 2^-z picoseconds. */
    const double zoom = -log2((double)(cycles * PICOSECONDS_PER_CYCLE) * 200 / WAVE_PANE_PIXELS);
    fputs(view.of_failure ? FAILURE_FIRST_LINE : FIRST_LINE, file);
    fprintf(file,
            "[dumpfile] \"" SOME_FOLDER "%s\"\n[savefile] \"" SOME_FOLDER "layout.gtkw\"\n"
            "[timestart] %" PRIu64 "\n[size] 1500 940\n*%f %" PRIu64 "\n"
            "[treeopen] gpu.\n[sst_width] 210\n[signals_width] 400\n",
            l->wave_name, start * PICOSECONDS_PER_CYCLE, zoom, view.marker * PICOSECONDS_PER_CYCLE);
}

void layout_write(const layout *l, layout_view view, FILE *file)
{
    write_view(l, view, file);
    fputs(l->sections[SECTION_POSITION]->str, file);
    write_group(file, "states", l->sections[SECTION_STATES]);
    write_group(file, "FIFO fill", l->sections[SECTION_FILLS]);
    fputs((view.with_bulky ? l->sections[SECTION_UNITS] : l->units_without_bulky)->str, file);
}

bool is_users_layout(const char *path)
{
    return file_has_contents(path) && !file_start_holds(path, FIRST_LINE);
}
