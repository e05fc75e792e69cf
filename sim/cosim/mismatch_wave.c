#include "sim/cosim/mismatch_wave.h"

#include "sim/wave/token_signals.h"
#include "sim/wave/wave_file.h"

enum { MOST_DIFFERENCES_ON_TOP = 6, HANDSHAKE_ROWS = 2 };

static const char *const side_scopes[] = {"c", "rtl"};
static const char *const side_labels[] = {"C", "RTL"};

typedef struct {
    wave_signal valid, ready;
    token_signals data;
    GArray *rows; /* of layout_row: valid, ready, then each number of the token */
} shown_link;

typedef struct {
    const bench *bench;
    const lockstep *lockstep;
    GStringChunk *strings;
    signal_list list;
    wave_signal clock, cycle, failure;
    shown_link links[SIDES][MAX_BENCH_LINKS];
    GArray *new_rows; /* NULL while a link gets its second name */
    layout_view view;
} mismatch_wave;

static void keep_row(void *context, layout_row row)
{
    mismatch_wave *w = context;
    row.path = g_string_chunk_insert(w->strings, row.path);
    row.label = g_string_chunk_insert(w->strings, row.label);
    if (w->new_rows)
        g_array_append_val(w->new_rows, row);
}

static void declare_wire(mismatch_wave *w, wave_signal *s, const char *port, const char *wire,
                         const char *direction)
{
    g_autofree char *name = g_strconcat(port, "_", wire, direction, NULL);
    layout_row row = signal_declare(&w->list, s, name, SIGNAL_UNSIGNED, 1);
    row.label = wire;
    keep_row(w, row);
}

static void declare_port(mismatch_wave *w, lockstep_side side, uint32_t index, const char *port,
                         const char *forth, const char *back)
{
    shown_link *link = &w->links[side][index];
    w->new_rows = link->rows ? NULL : (link->rows = g_array_new(false, false, sizeof(layout_row)));
    declare_wire(w, &link->valid, port, "valid", forth);
    declare_wire(w, &link->ready, port, "ready", back);
    g_autofree char *data = g_strconcat(port, "_data", forth, NULL);
    token_signals_declare(&link->data, &w->list, w->bench->links[index].layout->format, data,
                          (row_sink){keep_row, w});
}

static void declare_side(mismatch_wave *w, lockstep_side side)
{
    signal_list_enter(&w->list, side_scopes[side]);
    for (uint32_t i = 0; i < w->bench->link_count; i++) {
        const bench_link *link = &w->bench->links[i];
        if (link->stage) {
            declare_port(w, side, i, link->stage, "", "");
            continue;
        }
        if (link->producer) {
            declare_port(w, side, i, "out", "_o", "_i");
            signal_list_leave(&w->list);
        }
        if (link->consumer) {
            signal_list_enter(&w->list, link->consumer);
            declare_port(w, side, i, "in", "_i", "_o");
        }
    }
    signal_list_leave(&w->list);
}

static void declare(mismatch_wave *w)
{
    signal_list *list = &w->list;
    signal_list_enter(list, "gpu");
    layout_add(list->layout, SECTION_POSITION,
               signal_declare(list, &w->clock, "clk_i", SIGNAL_UNSIGNED, 1));
    layout_add(list->layout, SECTION_POSITION,
               signal_declare(list, &w->cycle, "cycle", SIGNAL_UNSIGNED, 64));
    layout_add(list->layout, SECTION_POSITION,
               signal_declare(list, &w->failure, "failure", SIGNAL_UNSIGNED, 1));
    for (lockstep_side side = 0; side < SIDES; side++)
        declare_side(w, side);
    signal_list_leave(list);
}

/* The C model's row, then the RTL's. */
static void show_pair(mismatch_wave *w, section where, uint32_t link, uint32_t index,
                      const char *prefix)
{
    for (lockstep_side side = 0; side < SIDES; side++) {
        layout_row row = g_array_index(w->links[side][link].rows, layout_row, index);
        g_autofree char *label = g_strdup_printf("%s%s %s", prefix, row.label, side_labels[side]);
        row.label = g_strdelimit(label, ".", '/');
        layout_add(w->list.layout, where, row);
    }
}

static void show_differences(mismatch_wave *w, const GArray *differences)
{
    for (guint i = 0; differences && i < MIN(differences->len, MOST_DIFFERENCES_ON_TOP); i++) {
        const difference *d = &g_array_index(differences, difference, i);
        g_autofree char *prefix = g_strconcat(w->bench->links[d->link].name, " ", NULL);
        show_pair(w, SECTION_POSITION, d->link, d->wire + d->number, prefix);
    }
}

/* The links around the first that differs are unfolded. */
static void show_links(mismatch_wave *w, const GArray *differences)
{
    layout *l = w->list.layout;
    for (uint32_t i = 0; i < w->bench->link_count; i++) {
        const bool is_near =
            !differences || abs((int)i - (int)g_array_index(differences, difference, 0).link) <= 1;
        layout_begin_group(l, w->bench->links[i].name, is_near ? GROUP_OPEN : GROUP_FOLDED);
        for (uint32_t row = 0; row < w->links[SIDE_C][i].rows->len; row++) {
            if (row == HANDSHAKE_ROWS)
                layout_begin_group(l, "data", GROUP_FOLDED);
            show_pair(w, SECTION_UNITS, i, row, "");
        }
        layout_end_group(l);
        layout_end_group(l);
    }
}

static void set_handshake(changes *c, wave_signal *s, bool known, bool value)
{
    if (known)
        set_bit(c, s, value);
    else
        set_optional(c, s, false, 0);
}

static void sample_link(mismatch_wave *w, changes *c, lockstep_side side, uint32_t i, cycle now)
{
    const cycle_wires *wires = lockstep_wires(w->lockstep, side, now);
    shown_link *link = &w->links[side][i];
    const bool valid = wires && wires->valid >> i & 1;
    uint64_t token[MAX_TOKEN_WORDS] __attribute__((aligned(32))) = {0};
    if (valid)
        token_unpack(w->bench->links[i].layout, wires->data[i], token);
    set_handshake(c, &link->valid, wires, valid);
    set_handshake(c, &link->ready, wires, wires && wires->ready >> i & 1);
    token_signals_set(&link->data, c, token);
}

static void sample(void *context, changes *c, cycle now)
{
    mismatch_wave *w = context;
    set_vector(c, &w->cycle, now);
    set_bit(c, &w->failure, now == w->view.marker);
    for (lockstep_side side = 0; side < SIDES; side++)
        for (uint32_t i = 0; i < w->bench->link_count; i++)
            sample_link(w, c, side, i, now);
}

static bool write_cycles(mismatch_wave *w, const staged_file *place, GError **error)
{
    wave_file *file = wave_file_open(place, UINT64_MAX, error);
    if (!file)
        return false;
    g_autofree char *text = g_malloc(signal_list_cycle_bytes(&w->list));
    for (cycle now = w->view.first; now <= w->view.last; now++) {
        changes c = {text, now == w->view.first};
        put_cycle(&c, &w->list, &w->clock, now, sample, w);
        wave_file_write(file, text, (size_t)(c.at - text));
    }
    const uint64_t end = (w->view.last + 1) * VCD_TICKS_PER_CYCLE;
    wave_file_write(file, text, (size_t)(vcd_put_time(text, end) - text));
    const bool written = wave_file_close(file, end, error);
    wave_file_free(file);
    return written;
}

static bool write_layout(FILE *file, void *context)
{
    const mismatch_wave *w = context;
    layout_write(w->list.layout, w->view, file);
    return true;
}

static void mismatch_wave_clear(mismatch_wave *w)
{
    for (lockstep_side side = 0; side < SIDES; side++)
        for (uint32_t i = 0; i < w->bench->link_count; i++) {
            token_signals_clear(&w->links[side][i].data);
            g_array_unref(w->links[side][i].rows);
        }
    layout_free(w->list.layout);
    signal_list_clear(&w->list);
    g_string_chunk_free(w->strings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mismatch_wave, mismatch_wave_clear)

bool add_mismatch_wave(output *o, const char *name, const bench *b, const lockstep *failed,
                       GError **error)
{
    const lockstep_failure *failure = lockstep_failed(failed);
    const cycle cycles = lockstep_cycles(failed);
    g_auto(mismatch_wave) w = {.bench = b,
                               .lockstep = failed,
                               .strings = g_string_chunk_new(BUFSIZ),
                               .list = signal_list_new(layout_new(name, NULL)),
                               .view = {.first = cycles - earlier(cycles, HISTORY_CYCLES),
                                        .last = cycles - 1,
                                        .marker = failure->at,
                                        .with_bulky = true,
                                        .of_failure = true}};
    declare(&w);
    show_differences(&w, failure->differences);
    show_links(&w, failure->differences);
    g_autofree char *path = g_build_filename(output_folder(o), name, NULL);
    g_autofree char *draft = output_reserve(o, name);
    return write_cycles(&w, &(staged_file){path, draft, o}, error) &&
           output_add(o, MISMATCH_LAYOUT, write_layout, &w, error);
}
