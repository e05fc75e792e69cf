#include "sim/cli/tracing.h"

#include <inttypes.h>

#include "pipeline/inspect.h"
#include "sim/cli/command_line.h"
#include "sim/cli/terminal.h"
#include "sim/report/staged_file.h"
#include "sim/report/stats_file.h"
#include "sim/report/summary.h"
#include "sim/report/text.h"
#include "sim/timeline/timeline.h"
#include "sim/util/file.h"
#include "sim/wave/waveform.h"

struct tracing {
    const options *given;
    const trace_options *asked;
    gpu *gpu;
    cycle from, until; /* NEVER if the trigger did not fire */
    cycle marker;
    bool has_cycles, partial; /* known after the run */
    unit_choice units;
    waveform *wave;
    recording recorded;
    staged_file *timeline_file;
    timeline *timeline;
};

static bool open_wave(tracing *t, GError **error)
{
    g_auto(GStrv) names = t->asked->units ? g_strsplit(t->asked->units, ",", -1) : NULL;
    for (char **name = names; name && *name; name++)
        g_strstrip(*name);
    if (!choose_units(gpu_get_clock(t->gpu), names, &t->units, error))
        return false;
    t->wave = waveform_open(t->asked->wave, t->asked->limit, error);
    return t->wave;
}

/* `--timeline scene.yaml`, with the file's own name forgotten, must not destroy the scene. */
static bool open_timeline(tracing *t, GError **error)
{
    const char *path = t->asked->timeline;
    g_autofree char *extension = file_extension(path);
    g_autofree char *name = g_path_get_basename(path);
    if (g_str_equal(name, STATS_FILE_NAME) || !g_strcmp0(path, t->asked->wave))
        return input_error(error, path, 0, "--timeline needs a name of its own");
    if (!g_str_equal(extension, "json") && file_has_contents(path) &&
        !file_start_holds(path, "\"traceEvents\""))
        return input_error(error, path, 0,
                           "--timeline would replace this file, which is no timeline");
    t->timeline_file = staged_file_open(path, error);
    return t->timeline_file;
}

tracing *tracing_open(const options *given, gpu *g, GError **error)
{
    g_autoptr(tracing) t = g_new0(tracing, 1);
    t->given = given;
    t->asked = &given->trace;
    t->gpu = g;
    if ((t->asked->wave && !open_wave(t, error)) ||
        (t->asked->timeline && !open_timeline(t, error)))
        return NULL;
    return g_steal_pointer(&t);
}

void tracing_free(tracing *t)
{
    g_clear_pointer(&t->timeline, timeline_free);
    staged_file_free(t->timeline_file);
    g_clear_pointer(&t->wave, waveform_free);
    g_free(t);
}

typedef struct {
    progress_line line;
    const gpu *gpu;
    uint32_t frames;
} search_progress;

static void show_search(void *context, uint64_t now)
{
    search_progress *p = context;
    progress_update(&p->line, (uint32_t)gpu_frame(p->gpu), p->frames, now);
}

static bool find_window(tracing *t, scene *s, GError **error)
{
    const trace_options *asked = t->asked;
    g_autoptr(gpu) g = gpu_create(&t->given->config);
    gpu_set_cycle_limit(g, t->given->max_cycles);
    search_progress progress = {progress_start(), g, scene_get_extent(s).frames};
    event found;
    const bool possible = find_event(asked->trigger, s, g, show_search, &progress, &found, error);
    progress_erase(&progress.line);
    if (!possible) {
        g_prefix_error(error, "%s: ", asked->window_option);
        return false;
    }
    t->marker = found.first;
    t->from = found.first == NEVER ? NEVER : found.first - earlier(asked->before, found.first);
    t->until = found.last == NEVER ? NEVER : found.last + 1 + asked->after;
    return true;
}

bool tracing_start(tracing *t, scene *s, GError **error)
{
    t->marker = t->from = t->asked->from;
    t->until = t->asked->until;
    if (t->asked->trigger.kind != TRIGGER_NONE && !find_window(t, s, error))
        return false;
    if (t->wave)
        waveform_record(t->wave, t->gpu, &t->units, t->from, t->until, t->marker);
    if (t->timeline_file && t->from != NEVER)
        t->timeline = timeline_new(t->gpu, &t->given->config, t->from, t->until);
    return true;
}

static bool write_timeline(FILE *file, void *context)
{
    tracing *t = context;
    return timeline_write(t->timeline, file, t->partial);
}

bool tracing_finish(tracing *t, bool partial, GError **error)
{
    const cycle end = gpu_get_clock(t->gpu)->now;
    t->partial = partial;
    t->has_cycles = t->from < end;
    if (!t->has_cycles)
        return partial || t->from == NEVER ||
               input_error(error, "--wave-cycles", 0,
                           "the window begins in cycle %" PRIu64
                           ", but the run's last cycle is %" PRIu64,
                           t->from, end - 1);
    return (!t->wave || waveform_finish(t->wave, &t->recorded, error)) &&
           (!t->timeline || staged_file_write(t->timeline_file, write_timeline, t, error));
}

char *tracing_overflow(const tracing *t)
{
    if (!t->recorded.out_of_room)
        return NULL;
    g_autofree char *path = printable_text(t->asked->wave, false);
    g_autofree char *size = g_format_size_full(t->asked->limit, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *cause = t->recorded.bytes >= t->asked->limit
                                 ? g_strconcat("reached its limit of ", size, " as VCD", NULL)
                                 : g_strdup("would fill the disk");
    return g_strdup_printf(
        "%s: the waveform %s after cycle %" PRIu64 ". Choose what to record:\n"
        "  --wave-cycles A:B      a window of cycles\n"
        "  --wave-draw N          one draw\n"
        "  --wave-units A,B       some units\n"
        "  --wave-trigger EVENT   around draw=N, triangle=DRAW:N, pixel=X,Y or deadlock\n"
        "  --wave-limit SIZE      or allow more, if the disk has room",
        path, cause, t->recorded.until - 1);
}

static void print_wave(const tracing *t, FILE *out)
{
    g_autofree char *path = printable_text(t->asked->wave, false);
    g_autoptr(GString) viewer = g_string_new("gtkwave");
    if (waveform_keeps_layout(t->wave))
        append_shell_path(viewer, t->asked->wave);
    append_shell_path(viewer, waveform_layout_path(t->wave));
    fprintf(out, "%-*s%s, cycles %" PRIu64 " to %" PRIu64, LABEL_WIDTH, "Waveform", path,
            t->recorded.from, t->recorded.until - 1);
    if (t->asked->trigger.kind != TRIGGER_NONE && t->asked->trigger.kind != TRIGGER_WHOLE_DRAW)
        fprintf(out, ", with the trigger in cycle %" PRIu64, t->marker);
    if (waveform_keeps_layout(t->wave))
        fputs("; the layout that you saved is kept", out);
    fprintf(out, "\n%*s%s\n", LABEL_WIDTH, "", viewer->str);
}

void tracing_print(const tracing *t, FILE *out)
{
    if (!t->has_cycles && (t->wave || t->timeline_file))
        print_row(out, LABEL_WIDTH, "Note", "No %s was written: %s.",
                  t->wave ? "waveform" : "timeline",
                  t->partial ? "the run ended before its first cycle" : "there was no deadlock");
    if (t->has_cycles && t->wave)
        print_wave(t, out);
    if (t->has_cycles && t->timeline) {
        g_autofree char *path = printable_text(t->asked->timeline, false);
        fprintf(out, "%-*s%s, for https://ui.perfetto.dev\n", LABEL_WIDTH, "Timeline", path);
    }
}

bool tracing_commit(tracing *t, GError **error)
{
    return !t->has_cycles || ((!t->wave || waveform_commit(t->wave, error)) &&
                              (!t->timeline || staged_file_commit(t->timeline_file, error)));
}
