#include "sim/report/stats_file.h"

#include <string.h>
#include <unistd.h>

#include "sim/report/json_writer.h"
#include "sim/report/ports.h"
#include "sim/util/file.h"

/* Each unit, group of parameters, frame and draw takes one line. */
enum { LINE_DEPTH = 2 };

struct stats_file {
    output *output;
    json_writer frames, draws;
    uint32_t frame, draws_in_frame;
    off_t draws_end; /* of those whose frame was added */
    const run_record *run;
};

static bool open_list(json_writer *list, output *o, GError **error)
{
    *list = (json_writer){output_scratch_file(o, error), LINE_DEPTH, LINE_DEPTH, false};
    return list->file != NULL;
}

stats_file *stats_file_new(output *o, uint32_t first_frame, GError **error)
{
    g_autoptr(stats_file) stats = g_new0(stats_file, 1);
    stats->output = o;
    stats->frame = first_frame;
    if (!open_list(&stats->frames, o, error) || !open_list(&stats->draws, o, error))
        return NULL;
    return g_steal_pointer(&stats);
}

void stats_file_free(stats_file *stats)
{
    if (!stats)
        return;
    g_clear_pointer(&stats->frames.file, fclose);
    g_clear_pointer(&stats->draws.file, fclose);
    g_free(stats);
}

static void put_traffic(json_writer *w, memory_traffic traffic)
{
    json_put_number(w, "dram_read_bytes", traffic.read_bytes);
    json_put_number(w, "dram_write_bytes", traffic.write_bytes);
}

static void put_l2_traffic(json_writer *w, memory_traffic traffic)
{
    json_put_number(w, "l2_read_bytes", traffic.l2_read_bytes);
    json_put_number(w, "l2_write_bytes", traffic.l2_write_bytes);
    json_put_number(w, "read_requests", traffic.read_requests);
    json_put_number(w, "read_cycles", traffic.read_cycles);
}

static void put_work(json_writer *w, const work_statistics *work, bool is_draw)
{
    json_put_number(w, "cycles", work->cycles);
    json_put_text(w, "bottleneck", work->bottleneck);

    json_open(w, "pipeline", '{');
#define PUT_COUNTER(name, meaning) json_put_number(w, #name, work->pipeline.name);
    PIPELINE_COUNTERS(PUT_COUNTER)
    json_close(w, '}');

    json_open(w, "memory", '{');
    put_traffic(w, total_traffic(work));
    json_open(w, "clients", '{');
    for (int client = 0; client < CLIENT_COUNT; client++) {
        json_open(w, client_name(client), '{');
        put_traffic(w, work->memory[client]);
        if (!is_draw)
            put_l2_traffic(w, work->memory[client]);
        json_close(w, '}');
    }
    json_close(w, '}');
    json_close(w, '}');
}

void stats_file_add_draw(stats_file *stats, const char *label, const work_statistics *draw)
{
    json_writer *w = &stats->draws;
    json_open(w, NULL, '{');
    json_put_number(w, "frame", stats->frame);
    json_put_number(w, "index", stats->draws_in_frame++);
    json_put_text(w, "name", label);
    put_work(w, draw, true);
    json_close(w, '}');
}

bool stats_file_add_frame(stats_file *stats, const frame_record *frame, GError **error)
{
    json_writer *w = &stats->frames;
    json_open(w, NULL, '{');
    json_put_number(w, "frame", stats->frame++);
    if (frame->partial)
        json_put_boolean(w, "partial", true);
    json_put_number(w, "width", frame->width);
    json_put_number(w, "height", frame->height);
    json_put_number(w, "culled_draws", frame->culled_draws);
    put_work(w, frame->work, false);
    json_close(w, '}');
    stats->draws_in_frame = 0;
    stats->draws_end = ftello(stats->draws.file);
    return (!ferror(w->file) && !ferror(stats->draws.file)) ||
           output_error(stats->output, STATS_FILE_NAME, error);
}

static void put_units(json_writer *w, const run_record *run)
{
    json_open(w, "units", '{');
    for (size_t i = 0; i < gpu_unit_count(run->gpu); i++) {
        const unit_statistics unit = tally_unit(run->tally, i);
        json_open(w, unit.name, '{');
        json_put_number(w, "busy", unit.activity.busy);
        json_put_number(w, "stalled", unit.activity.stalled);
        json_put_number(w, "starved", unit.activity.starved);
        for (size_t c = 0; c < unit.type->counter_count; c++)
            json_put_number(w, unit.type->counters[c].name, unit.counters[c]);
        json_close(w, '}');
    }
    json_close(w, '}');
}

static void put_links(json_writer *w, const run_record *run)
{
    const gpu_clock *clock = gpu_get_clock(run->gpu);
    json_open(w, "links", '{');
    for (uint32_t unit = 0; unit < clock->unit_count; unit++) {
        json_open(w, clock->units[unit].name, '{');
        for (uint32_t i = 0; i < clock->link_count; i++) {
            const fifo *link = clock->links[i];
            if (link->producer->unit_index != unit)
                continue;
            g_autofree char *port = port_name(clock, link, PRODUCER_END);
            json_put_number(w, port, tally_handshakes(run->tally, i));
        }
        json_close(w, '}');
    }
    json_close(w, '}');
}

static void put_estimate(json_writer *w, estimate e)
{
    json_put_real(w, "area_mm2", e.area_mm2);
    json_put_real(w, "energy_mj", e.energy_mj);
}

static void put_estimates(json_writer *w, const run_record *run)
{
    g_autofree estimate *units = g_new(estimate, gpu_unit_count(run->gpu));
    json_open(w, "estimates", '{');
    json_put_text(w, "coefficients", coefficients_name(run->coefficients));
    put_estimate(w, estimate_run(run->coefficients, run->gpu, run->config, run->tally, units));
    json_open(w, "units", '{');
    for (size_t i = 0; i < gpu_unit_count(run->gpu); i++) {
        json_open(w, tally_unit(run->tally, i).name, '{');
        put_estimate(w, units[i]);
        json_close(w, '}');
    }
    json_close(w, '}');
    json_close(w, '}');
}

static void put_param(json_writer *w, const param_info *param, uint32_t value)
{
    if (param->kind == PARAM_CHOICE)
        json_put_text(w, param->name, param->choices[value]);
    else if (param->kind == PARAM_BOOLEAN)
        json_put_boolean(w, param->name, value);
    else
        json_put_number(w, param->name, value);
}

static void put_config(json_writer *w, const gpu_config *config)
{
    json_open(w, "config", '{');
    for (size_t g = 0; g < config_group_count(); g++) {
        const unit_type *group = config_group(g);
        if (!group->param_count)
            continue;
        json_open(w, group->name, '{');
        for (size_t p = 0; p < group->param_count; p++)
            put_param(w, &group->params[p], config->values[g][p]);
        json_close(w, '}');
    }
    json_close(w, '}');
}

static void put_scene_settings(json_writer *w, const char *const *settings)
{
    if (!*settings)
        return;
    json_open(w, "scene", '{');
    json_open(w, "settings", '[');
    for (; *settings; settings++)
        json_put_text(w, NULL, *settings);
    json_close(w, ']');
    json_close(w, '}');
}

static bool put_list(json_writer *w, const char *key, const json_writer *list)
{
    json_open(w, key, '[');
    const bool copied = json_append(w, list);
    json_close(w, ']');
    return copied;
}

static void put_ending(json_writer *w, const run_record *run)
{
    static const char *const causes[] = {[GPU_DEADLOCK] = "deadlock",
                                         [GPU_CYCLE_LIMIT] = "cycle_limit",
                                         [GPU_RUNAWAY_SHADER] = "endless_shader",
                                         [GPU_INTERRUPTED] = "interrupt"};
    json_put_boolean(w, "partial", run->ending != GPU_OK);
    if (run->ending == GPU_OK)
        return;
    json_put_text(w, "stopped_by", causes[run->ending]);
    json_put_number(w, "planned_frames", run->input->frames);
}

bool is_partial_stats_file(const char *path)
{
    return file_start_holds(path, "\n  \"partial\": true,");
}

char *stats_text_without_draws(const char *path)
{
    static const char start[] = "\n  \"draws\": [\n";
    char *text = NULL;
    char *draws = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, start) : NULL;
    const char *end = draws ? strstr(draws, "\n  ]") : NULL;
    if (end)
        memmove(draws + strlen(start) - 1, end, strlen(end) + 1);
    return text;
}

static bool write_stats(FILE *file, void *context)
{
    const stats_file *stats = context;
    const run_record *run = stats->run;
    const work_statistics totals = tally_totals(run->tally);
    json_writer w = {.file = file, .line_depth = LINE_DEPTH};
    json_open(&w, NULL, '{');
    json_put_number(&w, "format_version", STATS_FORMAT_VERSION);
    json_put_text(&w, "rastrum_version", RASTRUM_VERSION);
    put_ending(&w, run);
    json_put_text(&w, "input", run->input->name);
    if (input_is_live(run->input))
        json_put_boolean(&w, "captured", true);
    if (run->trace)
        json_put_text(&w, "trace", run->trace);
    json_put_number(&w, "input_digest", run->digest);
    json_put_number(&w, "width", run->width);
    json_put_number(&w, "height", run->height);
    json_put_boolean(&w, "materials", run->with_materials);
    put_scene_settings(&w, run->scene_settings);
    json_put_number(&w, "first_frame", run->first_frame);
    json_put_number(&w, "warmup_frames", run->warmup);
    json_put_number(&w, "first_cycle", tally_first_cycle(run->tally));
    json_put_number(&w, "culled_draws", run->culled_draws);
    put_work(&w, &totals, false);
    put_units(&w, run);
    put_links(&w, run);
    put_estimates(&w, run);
    put_config(&w, run->config);
    if (!put_list(&w, "frames", &stats->frames) || !put_list(&w, "draws", &stats->draws))
        return false;
    json_close(&w, '}');
    return fputc('\n', file) != EOF;
}

bool stats_file_finish(stats_file *stats, const run_record *run, GError **error)
{
    stats->run = run;
    FILE *draws = stats->draws.file;
    if (fflush(draws) != 0 ||
        (ftello(draws) > stats->draws_end && ftruncate(fileno(draws), stats->draws_end) != 0))
        return output_error(stats->output, STATS_FILE_NAME, error);
    stats->draws.needs_comma = stats->draws_end > 0;
    return output_add(stats->output, STATS_FILE_NAME, write_stats, stats, error);
}
