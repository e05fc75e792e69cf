#include "sim/cli/tracing.h"

#include <inttypes.h>

#include "sim/cli/command_line.h"
#include "sim/cli/open_input.h"
#include "sim/cli/simulation.h"
#include "sim/report/staged_file.h"
#include "sim/report/stats_file.h"
#include "sim/report/summary.h"
#include "sim/timeline/timeline.h"
#include "sim/util/file.h"
#include "sim/util/text.h"
#include "sim/wave/waveform.h"

struct tracing {
    const options *given;
    const trace_options *asked;
    gpu *gpu, *replay_gpu; /* the second is ours */
    scout *scout;
    cycle from, until; /* NEVER if the trigger did not fire */
    cycle first_timed, marker;
    frame_picture picture;    /* for a pixel trigger */
    bool has_cycles, partial; /* known after the run */
    unit_choice units;
    waveform *wave;
    recording recorded;
    staged_file *timeline_file;
    timeline *timeline;
    staged_file *address_file;
    FILE *address_stream;
    address_trace *addresses;
};

static bool open_wave(tracing *t, GError **error)
{
    if (!choose_units(gpu_get_clock(t->gpu), t->asked->units, &t->units, error))
        return false;
    t->wave = waveform_open(t->asked->wave, t->asked->limit, true, error);
    return t->wave;
}

bool is_name_of_other_output(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *extension = file_extension(path);
    return g_str_equal(name, STATS_FILE_NAME) ||
           g_strv_contains((const char *const[]){"vcd", "fst", "gtkw", "gtkw-colors", "png", NULL},
                           extension);
}

/* `--timeline scene.yaml`, with the file's own name forgotten, must not destroy the scene. */
static bool open_timeline(tracing *t, GError **error)
{
    const char *path = t->asked->timeline;
    if (is_name_of_other_output(path))
        return input_error(error, path, 0, "--timeline needs a name of its own, such as run.json");
    if (file_has_contents(path) && !file_start_holds(path, "\"traceEvents\""))
        return input_error(error, path, 0,
                           "--timeline would replace this file, which is no timeline");
    t->timeline_file = staged_file_open(path, error);
    return t->timeline_file;
}

static bool holds_addresses(const char *path)
{
    const char *const signs[] = {" READ ", " WRITE ", "0 R\n", "0 W\n", "LD 0x", "ST 0x"};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (file_start_holds(path, signs[i]) && file_start_holds(path, "0x"))
            return true;
    return false;
}

static bool open_addresses(tracing *t, GError **error)
{
    const char *path = t->asked->dram_trace;
    if (is_name_of_other_output(path) || !g_strcmp0(path, t->asked->timeline))
        return input_error(error, path, 0,
                           "--dram-trace needs a name of its own, such as dram.trace");
    if (file_has_contents(path) && !holds_addresses(path))
        return input_error(error, path, 0,
                           "--dram-trace would replace this file, which is no address trace");
    t->address_file = staged_file_open(path, error);
    return t->address_file &&
           ((t->address_stream = fopen(t->address_file->draft, "we")) || write_error(error, path));
}

static bool close_addresses(tracing *t, GError **error)
{
    g_clear_pointer(&t->addresses, address_trace_free);
    const bool failed = ferror(t->address_stream);
    return (fclose(g_steal_pointer(&t->address_stream)) == 0 && !failed) ||
           write_error(error, t->address_file->path);
}

tracing *tracing_open(const options *given, gpu *g, GError **error)
{
    g_autoptr(tracing) t = g_new0(tracing, 1);
    t->given = given;
    t->asked = &given->trace;
    t->gpu = g;
    if ((t->asked->wave && !open_wave(t, error)) ||
        (t->asked->timeline && !open_timeline(t, error)) ||
        (t->asked->dram_trace && !open_addresses(t, error)))
        return NULL;
    return g_steal_pointer(&t);
}

void tracing_free(tracing *t)
{
    g_clear_pointer(&t->timeline, timeline_free);
    staged_file_free(t->timeline_file);
    g_clear_pointer(&t->addresses, address_trace_free);
    g_clear_pointer(&t->address_stream, fclose);
    staged_file_free(t->address_file);
    g_clear_pointer(&t->wave, waveform_free);
    g_clear_pointer(&t->scout, scout_free);
    gpu_destroy(t->replay_gpu);
    g_free(t);
}

static void attach_probes(tracing *t, gpu *g)
{
    if (t->wave)
        waveform_record(t->wave, g, &t->units, t->from, t->until, t->marker);
    if (t->timeline_file)
        t->timeline = timeline_new(g, &t->given->config, t->from, t->until);
    if (t->address_file)
        t->addresses =
            address_trace_new(g, t->address_stream, t->asked->dram_format, t->from, t->until);
}

bool tracing_check(tracing *t, input *in, GError **error)
{
    return t->asked->trigger.kind == TRIGGER_NONE ||
           trigger_check(t->asked->trigger, in, &t->picture, error);
}

bool tracing_start(tracing *t, GError **error)
{
    t->first_timed = gpu_get_clock(t->gpu)->now;
    if (t->asked->trigger.kind != TRIGGER_NONE) {
        t->scout = scout_new(t->asked->trigger, t->gpu, t->picture);
        return true;
    }
    t->marker = t->from = later(t->asked->from, t->first_timed);
    t->until = t->asked->until;
    if (t->until <= t->from)
        return input_error(error, "--wave-cycles", 0,
                           "the window ends in cycle %" PRIu64 ", but frame %u, the first that is "
                           "timed, begins in cycle %" PRIu64,
                           t->until - 1, t->given->first_frame, t->first_timed);
    attach_probes(t, t->gpu);
    return true;
}

scout *tracing_scout(const tracing *t)
{
    return t->scout;
}

/* `end` is where the run ended. Returns where the replay did. */
static cycle replay_event(tracing *t, input *in, cycle end)
{
    const event found = scout_event(t->scout);
    t->from = t->marker = found.first;
    if (found.first == NEVER)
        return end;
    t->from -= earlier(t->asked->before, found.first - t->first_timed);
    t->until = found.last == NEVER ? NEVER : found.last + 1 + t->asked->after;
    t->replay_gpu = gpu_create(&t->given->config);
    attach_probes(t, t->replay_gpu);
    const player again = {.gpu = t->replay_gpu, .input = in, .cold_frame = cold_frame(t->given)};
    t->partial |= !replay(again, earlier(t->until, end));
    return gpu_get_clock(t->replay_gpu)->now;
}

static bool write_timeline(FILE *file, void *context)
{
    tracing *t = context;
    return timeline_write(t->timeline, file, t->partial);
}

bool tracing_finish(tracing *t, input *in, bool partial, GError **error)
{
    t->partial = partial;
    const cycle run_end = gpu_get_clock(t->gpu)->now;
    const cycle end = t->scout ? replay_event(t, in, run_end) : run_end;
    t->has_cycles = t->from < end;
    if (!t->has_cycles)
        return t->partial || t->scout || input_is_live(in) ||
               input_error(error, "--wave-cycles", 0,
                           "the window begins in cycle %" PRIu64
                           ", but the run's last cycle is %" PRIu64,
                           t->from, end - 1);
    return (!t->wave || waveform_finish(t->wave, &t->recorded, error)) &&
           (!t->timeline || staged_file_write(t->timeline_file, write_timeline, t, error)) &&
           (!t->address_file || close_addresses(t, error));
}

static bool descend_file(staged_file *f, const char *folder, const char *name, GError **error)
{
    return !f || !staged_file_replaces_in(f, folder) || staged_file_descend(f, name, error);
}

bool tracing_descend(tracing *t, const char *folder, const char *name, GError **error)
{
    return !t->has_cycles || ((!t->wave || waveform_descend(t->wave, folder, name, error)) &&
                              descend_file(t->timeline_file, folder, name, error) &&
                              descend_file(t->address_file, folder, name, error));
}

char *tracing_overflow(const tracing *t)
{
    if (!t->recorded.out_of_room)
        return NULL;
    const bool at_limit = t->recorded.bytes >= t->asked->limit;
    g_autofree char *path = printable_text(waveform_path(t->wave), false);
    g_autofree char *size = g_format_size_full(t->asked->limit, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *cause = at_limit ? g_strconcat("reached its limit of ", size, " as VCD", NULL)
                                      : g_strdup("might fill the disk");
    return g_strdup_printf(
        "%s: the waveform %s after cycle %" PRIu64 ". Choose what to record:\n"
        "  --wave-cycles A:B      a window of cycles\n"
        "  --wave-draw N          one draw\n"
        "  --wave-units A,B       some units\n"
        "  --wave-trigger EVENT   around draw=N, triangle=DRAW:N, pixel=X,Y or deadlock%s",
        path, cause, t->recorded.until - 1,
        at_limit ? "\n  --wave-limit SIZE      or allow more" : "");
}

static void print_wave(const tracing *t, FILE *out)
{
    g_autofree char *path = printable_text(waveform_path(t->wave), false);
    g_autoptr(GString) viewer = g_string_new("gtkwave");
    waveform_append_files(t->wave, viewer);
    fprintf(out, "%-*s%s, cycles %" PRIu64 " to %" PRIu64, LABEL_WIDTH, "Waveform", path,
            t->recorded.from, t->recorded.until - 1);
    if (t->asked->trigger.kind != TRIGGER_NONE && t->asked->trigger.kind != TRIGGER_WHOLE_DRAW)
        fprintf(out, ", with the trigger in cycle %" PRIu64, t->marker);
    if (waveform_keeps_layout(t->wave))
        fputs("; the layout that you saved is kept", out);
    fprintf(out, "\n%*s%s\n", LABEL_WIDTH, "", viewer->str);
}

static void print_nothing_recorded(const tracing *t, FILE *out)
{
    const char *asked = t->wave            ? t->asked->wave
                        : t->timeline_file ? t->asked->timeline
                                           : t->asked->dram_trace;
    g_autofree char *path = printable_text(asked, false);
    const bool for_deadlock = t->asked->trigger.kind == TRIGGER_DEADLOCK && t->from == NEVER;
    print_row(out, LABEL_WIDTH, "Note", "Nothing was recorded, as %s.%s%s",
              for_deadlock ? "there was no deadlock" : "the run stopped before the chosen cycles",
              file_has_contents(asked) ? " An earlier run left " : "",
              file_has_contents(asked) ? path : "");
    if (for_deadlock && t->partial)
        print_row(out, LABEL_WIDTH, "", "--max-cycles %" PRIu64 " would record where it stopped.",
                  gpu_get_clock(t->gpu)->now);
}

void tracing_print(const tracing *t, FILE *out)
{
    if (!t->has_cycles && (t->wave || t->timeline_file || t->address_file))
        print_nothing_recorded(t, out);
    if (t->has_cycles && t->wave)
        print_wave(t, out);
    if (t->has_cycles && t->timeline) {
        g_autofree char *path = printable_text(t->timeline_file->path, false);
        fprintf(out, "%-*s%s, for https://ui.perfetto.dev\n", LABEL_WIDTH, "Timeline", path);
    }
    if (t->has_cycles && t->address_file) {
        g_autofree char *path = printable_text(t->address_file->path, false);
        fprintf(out, "%-*s%s, for %s\n", LABEL_WIDTH, "Addresses", path,
                ADDRESS_FORMAT_NAMES[t->asked->dram_format]);
    }
}

bool tracing_commit(tracing *t, GError **error)
{
    return !t->has_cycles || ((!t->wave || waveform_commit(t->wave, error)) &&
                              (!t->timeline || staged_file_commit(t->timeline_file, error)) &&
                              (!t->address_file || staged_file_commit(t->address_file, error)));
}
