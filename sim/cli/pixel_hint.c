#include "sim/cli/pixel_hint.h"

#include <sys/stat.h>

#include "sim/cli/command_line.h"
#include "sim/cli/saved_options.h"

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
    options same;
    const bool config_is_whole = saved_options(run, run->input, &same);
    GString *line = command_line_for("pixel", &same);
    g_string_append_printf(line, " %u,%u --frame %u", place.x, place.y, frame);
    return (pixel_hint){g_string_free(line, false), caveat_for(run, config_is_whole)};
}
