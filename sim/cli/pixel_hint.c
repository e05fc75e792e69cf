#include "sim/cli/pixel_hint.h"

#include <sys/stat.h>

#include "sim/cli/command_line.h"
#include "sim/cli/settings.h"
#include "sim/trace/reader.h"

/* Returns false if this version refuses a parameter, which then keeps its default. */
static bool apply_saved_config(gpu_config *config, const saved_run *run)
{
    bool all_applied = true;
    const char *group, *name;
    json_t *params, *value;
    json_object_foreach (json_object_get(run->members, "config"), group, params)
        json_object_foreach (params, name, value) {
            g_autofree char *text = saved_value_text(value);
            g_autofree char *setting = g_strdup_printf("%s.%s=%s", group, name, text);
            gpu_config changed = *config;
            if (apply_setting(&changed, setting, NULL))
                *config = changed;
            else
                all_applied = false;
        }
    return all_applied;
}

static char *caveat_for(const saved_run *run, bool config_is_whole)
{
    struct stat source, stats;
    if (run->input && stat(run->input, &source) != 0)
        return g_strdup_printf("%s is not here; go to the folder in which the run was started.",
                               run->input);
    if (run->input && stat(run->path, &stats) == 0 && source.st_mtime > stats.st_mtime)
        return g_strdup_printf("%s was modified after the run, and is drawn as it is now.",
                               run->input);
    if (!config_is_whole)
        return g_strdup("parameters of the run that this Rastrum does not accept are left out.");

    return NULL;
}

pixel_hint pixel_hint_for(const saved_run *run, uint32_t frame, pixel_place place)
{
    if (json_is_true(json_object_get(run->members, "captured")))
        return (pixel_hint){.caveat = g_strdup("'rastrum pixel' needs this capture's trace, which "
                                               "'rastrum capture -o' records.")};
    /* The number of frames matters: automatic framing keeps all of them in view. */
    options same = {.input = run->input,
                    .config = config_default(),
                    .extent = {run->width, run->height, run->planned_frames},
                    .first_frame = run->first_frame,
                    .warmup = run->warmup,
                    .no_materials = !run->with_materials};
    if (run->input && is_rtrace(run->input))
        same.extent.width = 0;
    const json_t *settings = json_object_get(json_object_get(run->members, "scene"), "settings");
    for (size_t i = 0; i < MIN(json_array_size(settings), MAX_SCENE_SETTINGS); i++)
        same.scene_settings[i] = json_string_value(json_array_get(settings, i));
    const bool config_is_whole = apply_saved_config(&same.config, run);
    GString *line = command_line_for("pixel", &same);
    g_string_append_printf(line, " %u,%u --frame %u", place.x, place.y, frame);
    return (pixel_hint){g_string_free(line, false), caveat_for(run, config_is_whole)};
}
