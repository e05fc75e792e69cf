/* The top level of a scene file. */
#include <string.h>

#include "sim/scene/read/reader.h"
#include "sim/scene/srgb.h"

static const char *const scene_keys[] = {
    "size",    "frames",          "fps",     "convention",  "clip_depth", "clear",
    "camera",  "viewport",        "scissor", "depth_range", "light",      "lights",
    "ambient", "frustum_culling", "srgb",    "define",      "draws",      NULL};

static bool read_extent(reader *r, const yaml_node *root, scene_extent overrides)
{
    scene_description *d = r->description;
    const yaml_node *size = yaml_get(root, "size");
    if (!yaml_list(size, 2, 2, r->error) ||
        (size &&
         !(yaml_integer(&size->items[0], 1, MAX_IMAGE_SIZE, &d->extent.width, r->error) &&
           yaml_integer(&size->items[1], 1, MAX_IMAGE_SIZE, &d->extent.height, r->error))) ||
        !yaml_integer(yaml_get(root, "frames"), 1, UINT32_MAX, &d->extent.frames, r->error))
        return false;
    const scene_extent stated = d->extent;
    description_set_extent(d, overrides);
    r->zoom =
        (vec2s){{(float)d->extent.width / stated.width, (float)d->extent.height / stated.height}};
    return read_float(r, yaml_get(root, "fps"), 0.001f, FLT_MAX, &d->fps);
}

static bool read_convention(reader *r, const yaml_node *root)
{
    unsigned direct3d = false;
    if (!yaml_choice(yaml_get(root, "convention"), WORDS("opengl", "direct3d"), &direct3d,
                     r->error))
        return false;
    unsigned half_z = direct3d;
    if (!yaml_choice(yaml_get(root, "clip_depth"), WORDS("minus_one_to_one", "zero_to_one"),
                     &half_z, r->error))
        return false;
    r->description->direct3d = direct3d;
    r->description->clip_half_z = half_z;
    return true;
}

static bool read_clear(reader *r, const yaml_node *node, clear_command *clear)
{
    return yaml_mapping(node, WORDS("color", "depth", "stencil"), r->error) &&
           read_color(r, yaml_get(node, "color"), clear->color) &&
           read_float(r, yaml_get(node, "depth"), 0, 1, &clear->depth) &&
           read_byte(r, yaml_get(node, "stencil"), &clear->stencil);
}

/* The clear colour is encoded too, so that it matches a draw of the same colour. */
static bool read_srgb(reader *r, const yaml_node *node)
{
    scene_description *d = r->description;
    if (!yaml_boolean(node, &d->srgb, r->error))
        return false;
    for (int i = 0; d->srgb && i < 3; i++)
        d->clear.color[i] = srgb_encode(d->clear.color[i]);
    return true;
}

static bool read_light(reader *r, const yaml_node *node, scene_light *light)
{
    const yaml_node *position = yaml_get(node, "position");
    const yaml_node *attenuation = yaml_get(node, "attenuation");
    vec4s color = glms_vec4(light->color, 1);
    if (!yaml_mapping(node, WORDS("direction", "position", "color", "attenuation"), r->error) ||
        !read_either(r, node, "direction", "position") ||
        !read_floats(r, yaml_get(node, "color"), 3, 4, color.raw))
        return false;
    if (attenuation && !position)
        return yaml_error(r->error, attenuation, "needs a light with a 'position'");
    light->color = glms_vec3(color);
    light->is_point = position;
    return read_direction(r, yaml_get(node, "direction"), &light->vector) &&
           read_vector(r, position, &light->vector) &&
           read_float(r, attenuation, 0, FLT_MAX, &light->attenuation);
}

static bool read_lighting(reader *r, const yaml_node *root, scene_lighting *lighting)
{
    const yaml_node *list = yaml_get(root, "lights");
    if (!read_either(r, root, "light", "lights") || !yaml_list(list, 0, MAX_LIGHTS, r->error) ||
        !read_float(r, yaml_get(root, "ambient"), 0, FLT_MAX, &lighting->ambient))
        return false;
    if (!list)
        return read_light(r, yaml_get(root, "light"), &lighting->lights[0]);
    const scene_light standard = lighting->lights[0];
    lighting->count = list->count;
    for (uint32_t i = 0; i < list->count; i++) {
        lighting->lights[i] = standard;
        if (!read_light(r, &list->items[i], &lighting->lights[i]))
            return false;
    }
    return true;
}

static bool read_draws(reader *r, const yaml_node *root)
{
    const yaml_node *list = yaml_get(root, "draws");
    if (!list)
        return yaml_error(r->error, root, "the scene has no 'draws'");
    if (!yaml_list(list, 0, UINT32_MAX, r->error))
        return false;
    size_t meshes = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        scene_draw draw;
        if (!read_draw(r, &list->items[i], &draw))
            return false;
        meshes += draw.model ? model_draw_count(draw.model) : 1;
        if (MAX(meshes, list->count) > MAX_DRAWS)
            return input_error(r->error, list->file, draw.line,
                               "the scene is past the limit of %d draws", MAX_DRAWS);
        g_array_append_val(r->description->draws, draw);
    }
    return true;
}

/* Aliases are resolved before any setting is applied, so one under `define` would do nothing. */
bool is_scene_key(const char *key)
{
    g_autofree char *first = g_strstrip(g_strndup(key, strcspn(key, ".=")));
    return g_strv_contains(scene_keys, first) && !g_str_equal(first, "define");
}

bool describe_scene_file(scene_description *d, scene_extent overrides, const char *const *settings,
                         GError **error)
{
    yaml_file *file = assets_yaml(d->assets, d->file, error);
    if (!file)
        return false;
    yaml_node edited = *yaml_root(file);
    for (; settings && *settings; settings++)
        if (!yaml_edit(file, &edited, *settings, error))
            return false;
    const yaml_node *root = &edited;
    g_autoptr(file_search) search = file_search_new();
    reader r = {.description = d, .search = search, .error = error};
    return yaml_mapping(root, scene_keys, error) && read_extent(&r, root, overrides) &&
           read_convention(&r, root) && read_clear(&r, yaml_get(root, "clear"), &d->clear) &&
           read_srgb(&r, yaml_get(root, "srgb")) &&
           read_camera(&r, yaml_get(root, "camera"), &d->camera) &&
           read_region(&r, root, &d->region) && read_lighting(&r, root, &d->lighting) &&
           yaml_boolean(yaml_get(root, "frustum_culling"), &d->frustum_culling, error) &&
           read_draws(&r, root);
}
