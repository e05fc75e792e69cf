#include "sim/report/summary.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "sim/report/frame_files.h"
#include "sim/report/parameters.h"
#include "sim/report/stats_file.h"
#include "sim/util/text.h"

enum { BAR_WIDTH = 30, SETTING_WIDTH = 29 /* besides the group's name */ };

static short_text byte_size(double bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
    size_t unit = 0;
    for (; bytes >= 1000 && unit + 1 < G_N_ELEMENTS(units); unit++)
        bytes /= 1000;
    short_text result;
    snprintf(result.text, sizeof result.text, "%.*f %s", unit > 0, bytes, units[unit]);
    return result;
}

static uint32_t parameter(const run_record *run, const char *key)
{
    gpu_config config = *run->config;
    return *config_find(&config, key, NULL);
}

static void print_heading(FILE *out, const run_record *run)
{
    const char *name = run->input->name;
    g_autofree char *shown = printable_text(name ? name : "Built-in scene", false);
    fprintf(out, "%s: %s frame%s", shown, grouped(run->whole_frames).text,
            plural(run->whole_frames));
    if (run->pictures)
        fprintf(out, " of %u x %u%s", run->width, run->height,
                run->sizes_vary ? " and other sizes" : "");
    if (run->first_frame)
        fprintf(out, ", from frame %u on", run->first_frame);
    fprintf(out, ", %s draw%s", grouped(run->draws).text, plural(run->draws));
    if (run->culled_draws)
        fprintf(out, " (and %s culled, out of view)", grouped(run->culled_draws).text);
    fputc('\n', out);
}

static void print_unit(FILE *out, const unit_statistics *unit, uint64_t cycles)
{
    const double busy = (double)unit->activity.busy / cycles;
    const double stalled = (double)unit->activity.stalled / cycles;
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '.', BAR_WIDTH);
    memset(bar, '-', lround(BAR_WIDTH * (busy + stalled)));
    memset(bar, '#', lround(BAR_WIDTH * busy));
    fprintf(out, "  %-19s %6.1f%% %7.1f%% %7.1f%%  %s\n", unit->name, 100 * busy, 100 * stalled,
            100.0 * unit->activity.starved / cycles, bar);
}

static void print_units(FILE *out, const run_record *run, uint64_t cycles)
{
    fprintf(out, "\n  %-19s %7s %8s %8s  # busy  - stalled  . starved\n", "unit", "busy", "stalled",
            "starved");
    for (size_t i = 0; i < gpu_unit_count(run->gpu); i++) {
        const unit_statistics unit = tally_unit(run->tally, i);
        print_unit(out, &unit, cycles);
    }
}

static void print_counts(FILE *out, const pipeline_counters *count)
{
    fputc('\n', out);
    print_row(out, LABEL_WIDTH, "Geometry", "%s primitive%s, %s %s shaded",
              grouped(count->ia_primitives).text, plural(count->ia_primitives),
              grouped(count->vs_invocations).text,
              count->vs_invocations == 1 ? "vertex" : "vertices");
    print_row(out, LABEL_WIDTH, "Fragments", "%s covered, %s passed, %s shader lanes launched",
              grouped(count->fragments).text, grouped(count->samples_passed).text,
              grouped(count->fs_invocations).text);
}

static uint64_t unit_counter(const run_record *run, const char *unit_name, const char *name)
{
    for (size_t i = 0; i < gpu_unit_count(run->gpu); i++) {
        const unit_statistics unit = tally_unit(run->tally, i);
        for (size_t c = 0; g_str_equal(unit.name, unit_name) && c < unit.type->counter_count; c++)
            if (g_str_equal(unit.type->counters[c].name, name))
                return unit.counters[c];
    }
    return 0;
}

/* Blames the last stage that lost work. */
static const char *why_nothing_was_drawn(const run_record *run, const pipeline_counters *count)
{
    if (count->fragments)
        return "every fragment was discarded, or failed the depth or stencil test";
    if (!run->input->is_scene && count->ia_primitives)
        return "every primitive was clipped or culled, or covers the centre of no pixel";
    if (unit_counter(run, "culler", "culled"))
        return "the triangles in view were culled; check their winding, or try `cull: none`";
    if (run->culled_draws || unit_counter(run, "clipper", "rejected"))
        return "the draws lie out of view; check the camera, and its `near` and `far`";
    return count->ia_primitives ? "no primitive covers the centre of a pixel"
                                : "there are no primitives";
}

static void print_memory(FILE *out, const work_statistics *totals, double seconds)
{
    const memory_traffic total = total_traffic(totals);
    print_row(out, LABEL_WIDTH, "Memory", "%s read, %s written, %s/s",
              byte_size(total.read_bytes).text, byte_size(total.write_bytes).text,
              byte_size((total.read_bytes + total.write_bytes) / seconds).text);
    g_autoptr(GString) clients = g_string_new(NULL);
    for (int client = 0; client < CLIENT_COUNT; client++) {
        const memory_traffic traffic = totals->memory[client];
        g_string_append_printf(clients, "%s%s %s", client ? ", " : "", client_name(client),
                               byte_size(traffic.read_bytes + traffic.write_bytes).text);
    }
    print_row(out, LABEL_WIDTH, "", "%s", clients->str);
    if (total.read_requests)
        print_row(out, LABEL_WIDTH, "",
                  "%s read from the L2 and %s written to it; a read takes %.0f cycles on average",
                  byte_size(total.l2_read_bytes).text, byte_size(total.l2_write_bytes).text,
                  (double)total.read_cycles / total.read_requests);
}

static void print_time(FILE *out, const run_record *run, uint64_t cycles, uint32_t clock_mhz)
{
    const uint32_t frames = run->whole_frames;
    g_autofree char *each = g_strdup_printf(" (%s a frame)", grouped(cycles / frames).text);
    const double rate = 1e6 * clock_mhz * frames / cycles;
    print_row(out, LABEL_WIDTH, "Time", "%s cycles%s, %.*f frames a second at %u MHz",
              grouped(cycles).text, frames > 1 ? each : "", rate < 10 ? 3 : 1, rate, clock_mhz);
}

static void print_estimates(FILE *out, const run_record *run)
{
    const estimate e = estimate_run(run->coefficients, run->gpu, run->config, run->tally, NULL);
    g_autofree char *name = printable_text(coefficients_name(run->coefficients), false);
    print_row(out, LABEL_WIDTH, "Estimates",
              "%.3g mm2, %.3g mJ a frame (%s; for comparing designs)", e.area_mm2,
              e.energy_mj / run->whole_frames, name);
}

static void print_settings(FILE *out, const run_record *run, const unit_type *type)
{
    for (size_t p = 0; p < type->param_count; p++) {
        const param_info *param = &type->params[p];
        g_autofree char *key = g_strconcat(type->name, ".", param->name, NULL);
        g_autofree char *value = param_value_text(param, config_values(run->config, type)[p]);
        g_autofree char *setting = g_strconcat("  ", key, "=", value, NULL);
        print_row(out, (int)strlen(type->name) + SETTING_WIDTH, setting, "%s", param->meaning);
    }
}

static void print_bottleneck(FILE *out, const run_record *run, const work_statistics *totals)
{
    for (size_t i = 0; i < gpu_unit_count(run->gpu); i++) {
        const unit_statistics unit = tally_unit(run->tally, i);
        if (!g_str_equal(unit.name, totals->bottleneck))
            continue;
        print_row(out, LABEL_WIDTH, "Bottleneck",
                  "%s, busy %.1f%% of the time. Its parameters, for --set:", unit.name,
                  100.0 * unit.activity.busy / totals->cycles);
        print_settings(out, run, unit.type);
    }
}

void print_results(FILE *out, const run_record *run, const char *folder, bool with_images)
{
    const uint32_t images = with_images ? run->pictures : 0;
    g_autofree char *path = g_build_filename(folder, "/", NULL);
    g_autofree char *prefix = printable_text(path, false);
    fprintf(out, "%-*s", LABEL_WIDTH, run->ending == GPU_OK ? "Results" : "Partial");
    if (images)
        fprintf(out, "%s" FRAME_FILE_FORMAT "%s", prefix, run->first_picture,
                images > 1 ? " to " : ", ");
    if (images > 1)
        fprintf(out, FRAME_FILE_FORMAT ", ", run->last_picture);
    fprintf(out, "%s" STATS_FILE_NAME "\n", prefix);
}

void print_summary(FILE *out, const run_record *run)
{
    const work_statistics totals = tally_totals(run->tally);
    const uint32_t clock_mhz = parameter(run, "gpu.clock_mhz");
    print_heading(out, run);
    print_units(out, run, totals.cycles);
    print_counts(out, &totals.pipeline);
    print_memory(out, &totals, totals.cycles / (1e6 * clock_mhz));
    print_time(out, run, totals.cycles, clock_mhz);
    print_estimates(out, run);
    print_bottleneck(out, run, &totals);
    fputc('\n', out);
    if (!totals.pipeline.samples_passed)
        print_row(out, LABEL_WIDTH, "Note", "Nothing was drawn: %s.",
                  why_nothing_was_drawn(run, &totals.pipeline));
}
