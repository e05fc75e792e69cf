#include "sim/cli/open_input.h"

#include "sim/input/places.h"
#include "sim/trace/reader.h"

static input *open_trace(const options *given, GError **error)
{
    if (!given->extent.width && !given->no_materials)
        return rtrace_open(given->input, given->extent.frames, error);
    input_error(error, given->extent.width ? "--size" : "--no-materials", 0,
                "applies to scenes and models, but %s is a trace, whose commands are fixed",
                given->input);
    return NULL;
}

input *open_input(const options *given, GError **error)
{
    g_autoptr(input) in =
        given->input && is_rtrace(given->input)
            ? open_trace(given, error)
            : scene_open(given->input, given->extent, !given->no_materials, error);
    return in && input_has_frame(in, given->first_frame, "--frames", error) ? g_steal_pointer(&in)
                                                                            : NULL;
}

bool refuse_frame_range(const options *given, GError **error)
{
    return !given->first_frame ||
           input_error(error, "--frames", 0,
                       "this command begins at frame 0; give a number of frames, as in --frames 3");
}
