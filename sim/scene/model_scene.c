/* The scene around a model file that is given on its own. */
#include "sim/scene/description.h"

static int default_animation(const model *m)
{
    const char *const *names = model_animation_names(m);
    for (int i = 0; names[i]; i++)
        if (g_ascii_strcasecmp(names[i], "walk") == 0)
            return i;
    return names[0] ? 0 : -1;
}

/* From over the viewer's left shoulder, so that little of what the camera sees lies in shade. */
static void light_from_camera(scene_description *d)
{
    const mat4s to_world = glms_mat4_transpose(camera_view(&d->camera, false));
    const vec3s direction = glms_mat4_mulv3(to_world, (vec3s){{-0.25f, 0.5f, 1}}, 0);
    d->lighting.lights[0].vector = direction_of(direction);
    d->lighting.ambient = 0.35f;
}

bool describe_model_file(scene_description *d, scene_extent overrides, GError **error)
{
    description_set_extent(d, overrides);
    scene_draw draw = description_default_draw(d);
    draw.model = assets_model(d->assets, d->file, d->with_materials, error);
    if (!draw.model)
        return false;
    g_autofree char *name = g_filename_display_basename(d->file);
    draw.name = assets_keep_text(d->assets, name);
    draw.animation = default_animation(draw.model);
    g_array_append_val(d->draws, draw);

    const model_camera *own = model_pose_at(draw.model, draw.animation, 0).camera;
    if (own)
        d->camera = camera_of_model(own);
    else
        d->camera.fovy = 30;
    light_from_camera(d);
    return true;
}
