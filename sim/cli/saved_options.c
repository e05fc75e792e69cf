#include "sim/cli/saved_options.h"

#include "sim/cli/settings.h"
#include "sim/trace/reader.h"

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

bool saved_options(const saved_run *run, const char *path, options *same)
{
    *same = options_default();
    same->input = path;
    /* The number of frames matters: automatic framing keeps all of them in view. */
    same->extent = (scene_extent){run->width, run->height, run->planned_frames};
    same->first_frame = run->first_frame;
    same->warmup = run->warmup;
    same->no_materials = !run->with_materials;
    if (path && is_rtrace(path))
        same->extent.width = 0;
    const json_t *settings = json_object_get(json_object_get(run->members, "scene"), "settings");
    for (size_t i = 0; i < MIN(json_array_size(settings), MAX_SCENE_SETTINGS); i++)
        same->scene_settings[i] = json_string_value(json_array_get(settings, i));
    const bool is_whole = apply_saved_config(&same->config, run);
    if (config_check(&same->config, &(config_conflict){0}))
        return is_whole;
    same->config = config_default();
    return false;
}
