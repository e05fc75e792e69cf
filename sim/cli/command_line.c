#include "sim/cli/command_line.h"

#include <errno.h>

#include "sim/report/parameters.h"

G_GNUC_PRINTF(3, 4)
static void add_option(GStrvBuilder *words, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add_many(words, name, value, NULL);
}

static void add_settings(GStrvBuilder *words, const gpu_config *config)
{
    for (size_t g = 0; g < config_group_count(); g++) {
        const unit_type *group = config_group(g);
        for (size_t p = 0; p < group->param_count; p++) {
            if (config->values[g][p] == group->params[p].initial)
                continue;
            g_autofree char *value = param_value_text(&group->params[p], config->values[g][p]);
            add_option(words, "--set", "%s.%s=%s", group->name, group->params[p].name, value);
        }
    }
}

static void add_frames(GStrvBuilder *words, const options *given)
{
    const uint32_t first = given->first_frame, frames = given->extent.frames;
    if (first && frames)
        add_option(words, "--frames", "%u:%u", first, frames - 1);
    else if (first)
        add_option(words, "--frames", "%u:", first);
    else if (frames)
        add_option(words, "--frames", "%u", frames);
    if (given->warmup)
        add_option(words, "--warmup", "%u", given->warmup);
}

void add_input_options(GStrvBuilder *words, const options *given)
{
    if (given->extent.width)
        add_option(words, "--size", "%ux%u", given->extent.width, given->extent.height);
    add_frames(words, given);
    if (given->no_materials)
        g_strv_builder_add(words, "--no-materials");
    for (const char *const *setting = given->scene_settings; *setting; setting++)
        add_option(words, "--set", "%s", *setting);
}

void add_simulation_options(GStrvBuilder *words, const options *given)
{
    add_input_options(words, given);
    add_settings(words, &given->config);
}

GString *command_line_of(const char *name, const char *path, char *const *words)
{
    GString *line = g_string_new(NULL);
    append_shell_word(line, program_invocation_name);
    g_string_erase(line, 0, 1);
    append_shell_word(line, name);
    if (path)
        append_shell_path(line, path);
    for (; *words; words++)
        append_shell_word(line, *words);
    return line;
}

GString *command_line_for(const char *name, const options *given)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    add_simulation_options(builder, given);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return command_line_of(name, given->input, words);
}
