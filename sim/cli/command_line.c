#include "sim/cli/command_line.h"

#include <errno.h>

#include "sim/report/parameters.h"

static void append_settings(GString *line, const gpu_config *config)
{
    for (size_t g = 0; g < config_group_count(); g++) {
        const unit_type *group = config_group(g);
        for (size_t p = 0; p < group->param_count; p++) {
            g_autofree char *value = param_value_text(&group->params[p], config->values[g][p]);
            if (config->values[g][p] != group->params[p].initial)
                g_string_append_printf(line, " --set %s.%s=%s", group->name, group->params[p].name,
                                       value);
        }
    }
}

static void append_frames(GString *line, const options *given)
{
    const uint32_t frames = given->extent.frames;
    if (given->first_frame)
        g_string_append_printf(line, " --frames %u:", given->first_frame);
    else if (frames)
        g_string_append(line, " --frames ");
    if (frames)
        g_string_append_printf(line, "%u", given->first_frame ? frames - 1 : frames);
    if (given->warmup)
        g_string_append_printf(line, " --warmup %u", given->warmup);
}

GString *command_line_for(const char *name, const options *given)
{
    GString *line = g_string_new(NULL);
    append_shell_word(line, program_invocation_name);
    g_string_erase(line, 0, 1);
    append_shell_word(line, name);
    if (given->input)
        append_shell_path(line, given->input);
    if (given->extent.width)
        g_string_append_printf(line, " --size %ux%u", given->extent.width, given->extent.height);
    append_frames(line, given);
    if (given->no_materials)
        g_string_append(line, " --no-materials");
    append_settings(line, &given->config);
    return line;
}
