/* A scene as an input. */
#include "sim/scene/scene.h"

typedef struct {
    input input;
    scene *scene;
    uint32_t frame;
} scene_input;

static play_result play_frame(input *in, command_sink sink, void *context, GError **error)
{
    (void)error;
    scene_input *s = (scene_input *)in;
    uint32_t culled = 0;
    const bool whole = scene_play_frame(s->scene, s->frame++, sink, context, &culled);
    in->culled_draws += culled;
    return whole ? PLAY_FRAME : PLAY_STOPPED;
}

static bool rewind_scene(input *in, GError **error)
{
    (void)error;
    scene_input *s = (scene_input *)in;
    s->frame = 0;
    in->culled_draws = 0;
    scene_rewind(s->scene);
    return true;
}

static void free_scene(input *in)
{
    scene_free(((scene_input *)in)->scene);
    g_free(in);
}

input *scene_as_input(scene *loaded)
{
    static const input_type type = {play_frame, rewind_scene, free_scene, NULL};
    if (!loaded)
        return NULL;
    const scene_extent extent = scene_get_extent(loaded);
    scene_input *s = g_new(scene_input, 1);
    *s = (scene_input){.input = {.type = &type,
                                 .name = scene_get_path(loaded),
                                 .frames = extent.frames,
                                 .is_scene = true,
                                 .width = extent.width,
                                 .height = extent.height},
                       .scene = loaded};
    return &s->input;
}
