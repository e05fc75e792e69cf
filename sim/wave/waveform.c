#include "sim/wave/waveform.h"

#include "sim/report/staged_file.h"
#include "sim/util/shell.h"
#include "sim/wave/unit_signals.h"

/* GTKWave loads every signal of a layout, even in a folded group. Past this many bytes of VCD that
 * takes too long, so the tokens' fields are left for the user to add. */
enum { MOST_BYTES_FOR_ALL_FIELDS = 100 << 20 };

struct waveform {
    char *name, *colors_name, *layout_path;
    wave_file *file;
    staged_file *staged;
    staged_file *colors_file; /* NULL without states */
    staged_file *layout_file; /* NULL if the user's is kept */
    layout *layout;
    wave_probe *probe;
    layout_view view;
};

static char *with_extension(const char *path, const char *extension)
{
    return g_strdup_printf("%.*s.%s", (int)(strrchr(path, '.') - path), path, extension);
}

static bool open_layout(waveform *w, const char *wave_path, bool with_states, GError **error)
{
    g_autofree char *colors_path = with_extension(wave_path, "gtkw-colors");
    w->name = g_path_get_basename(wave_path);
    w->colors_name = g_path_get_basename(colors_path);
    w->layout_path = with_extension(wave_path, "gtkw");
    w->layout = layout_new(w->name, w->colors_name);
    if (with_states && !(w->colors_file = staged_file_open(colors_path, error)))
        return false;
    if (is_users_layout(w->layout_path))
        return true;
    w->layout_file = staged_file_open(w->layout_path, error);
    return w->layout_file;
}

waveform *waveform_open(const char *path, uint64_t limit, bool with_states, GError **error)
{
    waveform *w = g_new0(waveform, 1);
    w->staged = staged_file_open(path, error);
    w->file = w->staged ? wave_file_open(w->staged, limit, error) : NULL;
    if (!w->file || !open_layout(w, path, with_states, error))
        g_clear_pointer(&w, waveform_free);
    return w;
}

void waveform_free(waveform *w)
{
    g_clear_pointer(&w->probe, wave_probe_free);
    g_clear_pointer(&w->layout, layout_free);
    staged_file_free(w->layout_file);
    staged_file_free(w->colors_file);
    g_clear_pointer(&w->file, wave_file_free);
    staged_file_free(w->staged);
    g_free(w->layout_path);
    g_free(w->colors_name);
    g_free(w->name);
    g_free(w);
}

void waveform_record(waveform *w, gpu *g, const unit_choice *units, cycle from, cycle until,
                     cycle marker)
{
    w->probe = wave_probe_new(g, units, from, until, w->file, w->layout);
    w->view.marker = marker;
}

static bool write_layout(FILE *file, void *context)
{
    const waveform *w = context;
    layout_write(w->layout, w->view, file);
    return true;
}

bool waveform_finish(waveform *w, recording *recorded, GError **error)
{
    *recorded = wave_probe_finish(w->probe);
    return waveform_close(w,
                          (layout_view){.first = recorded->from,
                                        .last = recorded->until - 1,
                                        .marker = earlier(w->view.marker, recorded->until - 1),
                                        .with_bulky = recorded->bytes <= MOST_BYTES_FOR_ALL_FIELDS},
                          error);
}

wave_file *waveform_file(const waveform *w)
{
    return w->file;
}

layout *waveform_layout(const waveform *w)
{
    return w->layout;
}

bool waveform_close(waveform *w, layout_view view, GError **error)
{
    w->view = view;
    return wave_file_close(w->file, (view.last + 1) * VCD_TICKS_PER_CYCLE, error) &&
           (!w->colors_file ||
            staged_file_write(w->colors_file, write_state_colors, NULL, error)) &&
           (!w->layout_file || staged_file_write(w->layout_file, write_layout, w, error));
}

bool waveform_descend(waveform *w, const char *folder, const char *name, GError **error)
{
    return !staged_file_replaces_in(w->staged, folder) ||
           (staged_file_descend(w->staged, name, error) &&
            (!w->colors_file || staged_file_descend(w->colors_file, name, error)) &&
            (!w->layout_file || staged_file_descend(w->layout_file, name, error)));
}

bool waveform_commit(waveform *w, GError **error)
{
    return staged_file_commit(w->staged, error) &&
           (!w->colors_file || staged_file_commit(w->colors_file, error)) &&
           (!w->layout_file || staged_file_commit(w->layout_file, error));
}

const char *waveform_path(const waveform *w)
{
    return w->staged->path;
}

const char *waveform_layout_path(const waveform *w)
{
    return w->layout_file ? w->layout_file->path : w->layout_path;
}

bool waveform_keeps_layout(const waveform *w)
{
    return !w->layout_file;
}

void waveform_append_files(const waveform *w, GString *line)
{
    if (waveform_keeps_layout(w))
        append_shell_path(line, waveform_path(w));
    append_shell_path(line, waveform_layout_path(w));
}
