/* A draw's keys: its place in the world, its surface and its shaders. */
#include <string.h>

#include "sim/scene/read/reader.h"
#include "sim/scene/shader_text.h"

enum { MAX_PATTERN_SIZE = 4096 };

static const char *const draw_keys[] = {
    /* geometry */
    "mesh", "animation", "shape", "detail", "positions", "colors", "uvs", "normals", "indices",
    "index_bits", "topology",
    /* place */
    "scale", "rotate", "spin", "translate", "matrix", "camera", "viewport", "scissor",
    "depth_range",
    /* surface */
    "color", "texture", "filter", "wrap", "shading", "specular", "interpolation", "alpha_cutoff",
    "vertex_shader", "fragment_shader", "constants",
    /* state */
    "cull", "double_sided", "front_face", "fill", "line_width", "point_size", "polygon_offset",
    "depth_test", "depth_write", "stencil", "blend", "color_mask",
    /* other */
    "name", NULL};

static bool read_angles(reader *r, const yaml_node *node, vec3s *angles)
{
    const char *const *keys = WORDS("yaw", "pitch", "roll");
    bool read = yaml_mapping(node, keys, r->error);
    for (int i = 0; read && keys[i]; i++)
        read = read_float(r, yaml_get(node, keys[i]), -FLT_MAX, FLT_MAX, &angles->raw[i]);
    return read;
}

static bool read_scale(reader *r, const yaml_node *node, vec3s *scale)
{
    if (node && node->kind == NODE_LIST)
        return read_vector(r, node, scale);
    const bool read = read_float(r, node, -FLT_MAX, FLT_MAX, &scale->x);
    *scale = glms_vec3_broadcast(scale->x);
    return read;
}

static bool read_matrix(reader *r, const yaml_node *node, mat4s *matrix)
{
    mat4s rows = glms_mat4_identity();
    bool read = yaml_list(node, 3, 3, r->error);
    for (int i = 0; read && node && i < 3; i++)
        read = read_floats(r, &node->items[i], 4, 4, rows.raw[i]);
    *matrix = glms_mat4_transpose(rows);
    return read;
}

static bool read_placement(reader *r, const yaml_node *mapping, world_placement *p)
{
    return read_scale(r, yaml_get(mapping, "scale"), &p->scale) &&
           read_angles(r, yaml_get(mapping, "rotate"), &p->rotate) &&
           read_angles(r, yaml_get(mapping, "spin"), &p->spin) &&
           read_vector(r, yaml_get(mapping, "translate"), &p->translate) &&
           read_matrix(r, yaml_get(mapping, "matrix"), &p->matrix);
}

static bool read_own_camera(reader *r, const yaml_node *node, scene_draw *draw)
{
    if (!node)
        return true;
    camera *own = assets_keep(r->description->assets, NULL, g_new(camera, 1), g_free);
    draw->camera = own;
    return read_camera(r, node, own) &&
           (own->has_eye || yaml_error(r->error, node, "a draw's own camera needs an 'eye'"));
}

static bool read_cells(reader *r, const yaml_node *node, pattern *p)
{
    const bool pair = node && node->kind == NODE_LIST;
    bool read = !pair || yaml_list(node, 2, 2, r->error);
    for (int i = 0; read && i < 2; i++)
        read = yaml_integer(pair ? &node->items[i] : node, 1, p->size, &p->cells[i], r->error);
    return read;
}

static bool read_pattern(reader *r, const yaml_node *node, scene_draw *draw)
{
    pattern p = pattern_default();
    const yaml_node *colors = yaml_get(node, "colors");
    if (!yaml_mapping(node, WORDS("pattern", "size", "cells", "colors"), r->error) ||
        !yaml_choice(yaml_get(node, "pattern"), WORDS("checker", "stripes", "marble", "spots"),
                     &p.kind, r->error) ||
        !yaml_integer(yaml_get(node, "size"), 1, MAX_PATTERN_SIZE, &p.size, r->error) ||
        !read_cells(r, yaml_get(node, "cells"), &p) || !yaml_list(colors, 2, 2, r->error))
        return false;
    for (int i = 0; colors && i < 2; i++)
        if (!read_color(r, &colors->items[i], p.colors[i]))
            return false;
    draw->texture = assets_pattern(r->description->assets, &p);
    return true;
}

static bool read_texture(reader *r, const yaml_node *node, scene_draw *draw)
{
    if (!node)
        return true;
    if (node->kind == NODE_MAPPING)
        return read_pattern(r, node, draw);
    g_autofree char *path = read_path(r, node);
    if (!path)
        return false;
    g_autofree char *place = node->line ? g_strdup_printf("%s:%u: texture", node->file, node->line)
                                        : g_strdup_printf("%s: texture", node->file);
    draw->texture = assets_picture(r->description->assets, path, place, r->error);
    return draw->texture;
}

static bool read_surface(reader *r, const yaml_node *mapping, scene_draw *draw)
{
    return read_color(r, yaml_get(mapping, "color"), draw->color.raw) &&
           read_texture(r, yaml_get(mapping, "texture"), draw) &&
           yaml_choice(yaml_get(mapping, "filter"), WORDS("nearest", "bilinear", "trilinear"),
                       &draw->filter, r->error) &&
           yaml_choice(yaml_get(mapping, "wrap"), WORDS("repeat", "clamp", "mirror"), &draw->wrap,
                       r->error) &&
           yaml_choice(yaml_get(mapping, "shading"), WORDS("phong", "gouraud", "flat", "unlit"),
                       &draw->shading, r->error) &&
           yaml_choice(yaml_get(mapping, "interpolation"), WORDS("perspective", "linear", "flat"),
                       &draw->interpolation, r->error) &&
           read_float(r, yaml_get(mapping, "specular"), 0, FLT_MAX, &draw->specular) &&
           read_float(r, yaml_get(mapping, "alpha_cutoff"), 0, 1, &draw->alpha_cutoff);
}

/* Text of several lines is a shader; one line is the name of its file. NULL after an error. */
static const own_shader *load_shader(reader *r, const yaml_node *node)
{
    assets *store = r->description->assets;
    if (node->kind == NODE_SCALAR && strchr(node->text, '\n'))
        return assets_shader(store, node->text, node->file, node->line + node->literal, r->error);
    g_autofree char *path = read_path(r, node);
    if (!path)
        return NULL;
    g_autoptr(GError) cause = NULL;
    const own_shader *shader = assets_shader_file(store, path, &cause);
    if (!shader)
        blame(r, node, cause);
    return shader;
}

static bool read_shader(reader *r, const yaml_node *node, shader_stage stage, scene_draw *draw)
{
    if (!node)
        return true;
    const own_shader *shader = draw->shaders[stage] = load_shader(r, node);
    if (!shader)
        return false;
    if (shader->program->stage != stage)
        return yaml_error(r->error, node, "must start with %s",
                          stage == SHADER_VERTEX ? "VERT" : "FRAG");
    if (stage == SHADER_VERTEX &&
        !program_output(shader->program, (semantic){SEMANTIC_POSITION, 0}))
        return yaml_error(r->error, node, "has no POSITION output");
    return true;
}

static bool read_constants(reader *r, const yaml_node *node, scene_draw *draw)
{
    if (!yaml_list(node, 0, MAX_CONSTANTS - CONSTANT_OWN, r->error))
        return false;
    if (!node || !node->count)
        return true;
    g_autofree char *key = g_strdup_printf("constants %p", (const void *)node->items);
    draw->constant_count = node->count;
    draw->constants = assets_find(r->description->assets, key);
    if (draw->constants)
        return true;
    g_autofree vec4s *values = g_new0(vec4s, node->count);
    for (uint32_t i = 0; i < node->count; i++)
        if (!read_floats(r, &node->items[i], 1, 4, values[i].raw))
            return false;
    draw->constants = assets_keep(r->description->assets, key, g_steal_pointer(&values), g_free);
    return true;
}

bool read_draw(reader *r, const yaml_node *mapping, scene_draw *draw)
{
    *draw = description_default_draw(r->description);
    draw->line = mapping->line;
    const char *name = NULL;
    if (!yaml_mapping(mapping, draw_keys, r->error) ||
        !yaml_text(yaml_get(mapping, "name"), &name, r->error))
        return false;
    draw->name = assets_keep_text(r->description->assets, name);
    return read_placement(r, mapping, &draw->placement) &&
           read_own_camera(r, yaml_get(mapping, "camera"), draw) &&
           read_region(r, mapping, &draw->region) && read_state(r, mapping, draw) &&
           read_surface(r, mapping, draw) &&
           read_shader(r, yaml_get(mapping, "vertex_shader"), SHADER_VERTEX, draw) &&
           read_shader(r, yaml_get(mapping, "fragment_shader"), SHADER_FRAGMENT, draw) &&
           read_constants(r, yaml_get(mapping, "constants"), draw) &&
           read_geometry(r, mapping, draw);
}
