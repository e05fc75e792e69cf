#include "sim/cli/open_input.h"

#include "sim/cosim/case_file.h"
#include "sim/input/places.h"
#include "sim/scene/assets.h"
#include "sim/trace/reader.h"
#include "sim/util/file.h"
#include "sim/util/text.h"

/* A store has the whole file in memory, where forked processes do not share one file position. */
static input *open_stored_trace(const options *given, GError **error)
{
    GBytes *file = assets_bytes(given->store, given->input, error);
    if (!file)
        return NULL;
    FILE *stream = fmemopen((void *)g_bytes_get_data(file, NULL), g_bytes_get_size(file), "rb");
    return rtrace_open_stream(stream, given->input, given->extent.frames, error);
}

static input *open_trace(const options *given, GError **error)
{
    const char *of_scene = given->extent.width   ? "--size"
                           : given->no_materials ? "--no-materials"
                                                 : given->scene_settings[0];
    if (of_scene) {
        input_error(error, of_scene, 0,
                    "applies to scenes and models, but %s is a trace, whose commands are fixed",
                    given->input);
        return NULL;
    }
    return given->store && file_has_contents(given->input)
               ? open_stored_trace(given, error)
               : rtrace_open(given->input, given->extent.frames, error);
}

static input *open_scene(const options *given, GError **error)
{
    const scene_variant variant = {given->scene_settings, given->store};
    return scene_as_input(
        scene_load_variant(given->input, given->extent, !given->no_materials, variant, error));
}

input *open_input(const options *given, GError **error)
{
    g_autoptr(input) in = given->input && is_rtrace(given->input) ? open_trace(given, error)
                                                                  : open_scene(given, error);
    return in && input_has_frame(in, given->first_frame, "--frames", error) ? g_steal_pointer(&in)
                                                                            : NULL;
}

bool refuse_frame_range(const options *given, GError **error)
{
    return !given->first_frame ||
           input_error(error, "--frames", 0,
                       "this command begins at frame 0; give a number of frames, as in --frames 3");
}

static bool is_case_file(const char *path)
{
    g_autofree char *extension = path ? file_extension(path) : NULL;
    return extension && g_str_equal(extension, CASE_FILE_EXTENSION);
}

bool refuse_both(const char *one, const char *other, GError **error)
{
    return !one || !other || input_error(error, NULL, 0, "%s does not go with %s", one, other);
}

const char *scene_option_given(const options *given)
{
    return given->extent.width    ? "--size"
           : given->extent.frames ? "--frames"
           : given->no_materials  ? "--no-materials"
                                  : given->scene_settings[0];
}

bool check_stimulus_options(const options *given, GError **error)
{
    const char *random = given->cosim.random ? "--random" : NULL;
    const char *of_scene = scene_option_given(given);
    return refuse_frame_range(given, error) &&
           refuse_both(random, given->input ? "an input" : NULL, error) &&
           refuse_both(of_scene, random, error) &&
           refuse_both(of_scene, is_case_file(given->input) ? "a case file" : NULL, error);
}

bool open_stimulus(const options *given, input **in, stimulus **tokens, GError **error)
{
    if (given->cosim.random)
        *tokens = stimulus_random(given->cosim.random, given->cosim.seed);
    else if (is_case_file(given->input))
        *tokens = case_file_read(given->input, error);
    else
        *in = open_input(given, error);
    return *in || *tokens;
}

char *name_of_stimulus(const options *given)
{
    const cosim_options *cosim = &given->cosim;
    if (cosim->operators)
        return g_strdup_printf("%s sets of operands", grouped(cosim->operators).text);
    if (cosim->random)
        return g_strdup_printf("%s random triangle%s", grouped(cosim->random).text,
                               plural(cosim->random));
    return printable_text(given->input ? given->input : "the built-in scene", false);
}
