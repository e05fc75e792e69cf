/* The scene around a model file that is given on its own. */
#include "sim/scene/shader_text.h"

static int default_animation(const model *m)
{
    const char *const *names = model_animation_names(m);
    for (int i = 0; names[i]; i++)
        if (g_ascii_strcasecmp(names[i], "walk") == 0)
            return i;
    return names[0] ? 0 : -1;
}

/* The greatest channel of the meshes that are lit in one plain colour. */
static float brightest_paint(model_pose pose)
{
    float brightest = 0;
    for (size_t i = 0; i < pose.instance_count; i++) {
        const mesh *m = pose.instances[i].mesh;
        const bool plain = !m->material.texture && !m->streams[ATTRIBUTE_COLOR].buffer;
        for (int c = 0; plain && !m->material.unlit && c < 3; c++)
            brightest = fmaxf(brightest, m->material.color[c]);
    }
    return brightest;
}

/* From over the viewer's left shoulder, so that little of what the camera sees lies in shade. It
 * is dimmed where it would wash out the shape of a white model. */
static void light_from_camera(scene_description *d, model_pose pose)
{
    const float ambient = 0.35f, brightest_result = 0.9f;
    const float peak = (ambient + DIFFUSE_SHARE) * fminf(brightest_paint(pose), 1);
    const float exposure = brightest_result / fmaxf(peak, brightest_result);
    const mat4s to_world = glms_mat4_transpose(camera_view(&d->camera, false));
    const vec3s direction = glms_mat4_mulv3(to_world, (vec3s){{-0.25f, 0.5f, 1}}, 0);
    d->lighting.lights[0].vector = direction_of(direction);
    d->lighting.lights[0].color = glms_vec3_broadcast(exposure);
    d->lighting.ambient = ambient * exposure;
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

    const model_pose pose = model_pose_at(draw.model, draw.animation, 0);
    if (pose.camera)
        d->camera = camera_of_model(pose.camera);
    else
        d->camera.fovy = 30;
    light_from_camera(d, pose);
    return true;
}
