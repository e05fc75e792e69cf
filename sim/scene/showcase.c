/* The built-in scene: sculptures on a polished floor. The floor is a mirror in the classic way:
 * everything is drawn upside down first, and the floor is blended over that. */
#include <string.h>

#include "sim/model/mesh.h"
#include "sim/scene/description.h"

enum { FLOOR_REPEATS = 16 };

typedef struct {
    const char *name;
    shape_kind shape;
    uint32_t detail;
    float size;
    vec3s position, rotate, spin;
    float color[4];
    pattern pattern; /* of size 0: none */
    shading_model shading;
} sculpture;

static const sculpture sculptures[] = {
    {"knot", SHAPE_KNOT, 48, 1.5f, .position = {{0, 1.62f, -0.2f}}, .rotate = {{-12, 82, 0}},
     .spin = {{2, 0, 0}}, .color = {1, 1, 1, 1},
     .pattern = {PATTERN_STRIPES, 512, {14, 2}, {{1, 0.78f, 0.3f, 1}, {0.98f, 0.36f, 0.12f, 1}}}},
    {"marble", SHAPE_SPHERE, 48, 0.78f, .position = {{-2.35f, 0.78f, 0.1f}},
     .rotate = {{0, -25, 25}}, .spin = {{-3, 0, 0}}, .color = {1, 1, 1, 1},
     .pattern = {PATTERN_MARBLE, 512, {7, 3}, {{0.02f, 0.55f, 0.6f, 1}, {0.85f, 1, 0.95f, 1}}}},
    {"gem", SHAPE_SPHERE, 7, 0.4f, .position = {{-1.2f, 0.4f, 1.7f}}, .spin = {{4, 0, 0}},
     .color = {0.95f, 0.16f, 0.4f, 1}, .shading = SHADING_FLAT},
    {"ring", SHAPE_TORUS, 48, 0.85f, .position = {{2.55f, 0.85f, -0.7f}}, .rotate = {{-35, 90, 0}},
     .spin = {{-2, 0, 0}}, .color = {1, 1, 1, 1},
     .pattern = {PATTERN_CHECKER, 512, {16, 8}, {{0.95f, 0.95f, 1, 1}, {0.2f, 0.25f, 0.8f, 1}}}},
};

static const sculpture bubble = {"bubble",
                                 SHAPE_SPHERE,
                                 48,
                                 0.62f,
                                 .position = {{1.55f, 0.62f, 1.45f}},
                                 .color = {0.45f, 0.8f, 1, 1}};

/* Clear where it faces the eye and bright at its rim, with a glint of the first light. */
static const char GLASS_SHADER[] = "FRAG\n"
                                   "DCL IN[0], GENERIC[1], PERSPECTIVE\n"
                                   "DCL IN[1], GENERIC[2], PERSPECTIVE\n"
                                   "DCL OUT[0], COLOR\n"
                                   "DCL CONST[0..16]\n"
                                   "DCL TEMP[0..3]\n"
                                   "IMM[0] FLT32 {1.0, 0.85, 0.1, 90.0}\n"
                                   "IMM[1] FLT32 {2.0, 0.5, 0.0, 0.0}\n"
                                   "DP3 TEMP[0].w, IN[0], IN[0]\n"
                                   "RSQ TEMP[0].w, TEMP[0].wwww\n"
                                   "MUL TEMP[0].xyz, IN[0], TEMP[0].wwww  # normal\n"
                                   "ADD TEMP[1].xyz, CONST[11], -IN[1]\n"
                                   "DP3 TEMP[1].w, TEMP[1], TEMP[1]\n"
                                   "RSQ TEMP[1].w, TEMP[1].wwww\n"
                                   "MUL TEMP[1].xyz, TEMP[1], TEMP[1].wwww  # to the eye\n"
                                   "DP3 TEMP[2].x, TEMP[0], TEMP[1]\n"
                                   "ADD TEMP[2].y, IMM[0].xxxx, -|TEMP[2].xxxx|\n"
                                   "MUL TEMP[2].y, TEMP[2].yyyy, TEMP[2].yyyy\n"
                                   "MAD TEMP[2].y, TEMP[2].yyyy, IMM[0].yyyy, IMM[0].zzzz  # rim\n"
                                   "MUL TEMP[2].x, TEMP[2].xxxx, IMM[1].xxxx\n"
                                   "MAD TEMP[3].xyz, TEMP[0], TEMP[2].xxxx, -TEMP[1]\n"
                                   "DP3 TEMP[2].z, TEMP[3], CONST[16]\n"
                                   "MAX TEMP[2].z, TEMP[2].zzzz, IMM[1].yyyy\n"
                                   "POW TEMP[2].z, TEMP[2].zzzz, IMM[0].wwww  # glint\n"
                                   "ADD OUT[0].xyz, CONST[10], TEMP[2].zzzz\n"
                                   "ADD OUT[0].w, TEMP[2].yyyy, TEMP[2].zzzz\n"
                                   "END\n";

static const pattern TILES = {
    PATTERN_CHECKER, 256, {2, 2}, {{0.62f, 0.6f, 0.74f, 0.7f}, {0.3f, 0.28f, 0.48f, 0.62f}}};

/* Stays valid until the next draw is added. */
static scene_draw *add_mesh(scene_description *d, const char *name, const mesh *m)
{
    scene_draw draw = description_default_draw(d);
    draw.name = name;
    draw.mesh = m;
    g_array_append_val(d->draws, draw);
    return &g_array_index(d->draws, scene_draw, d->draws->len - 1);
}

static scene_draw *add_sculpture(scene_description *d, const sculpture *s, const char *suffix)
{
    const char *name = assets_keep(d->assets, NULL, g_strconcat(s->name, suffix, NULL), g_free);
    scene_draw *draw = add_mesh(d, name, assets_shape(d->assets, s->shape, s->detail));
    draw->placement.scale = glms_vec3_broadcast(s->size);
    draw->placement.translate = s->position;
    draw->placement.rotate = s->rotate;
    draw->placement.spin = s->spin;
    memcpy(draw->color.raw, s->color, sizeof s->color);
    draw->specular = 0.6f;
    draw->shading = s->shading;
    if (s->pattern.size)
        draw->texture = assets_pattern(d->assets, &s->pattern);
    return draw;
}

static void mirror(scene_draw *draw)
{
    draw->placement.matrix.m11 = -1;
    draw->rasterizer.front_ccw = false;
}

static scene_draw *add_glass(scene_description *d, const char *suffix, cull_mode cull)
{
    scene_draw *draw = add_sculpture(d, &bubble, suffix);
    draw->shaders[SHADER_FRAGMENT] = assets_shader(d->assets, GLASS_SHADER, NULL, 1, NULL);
    draw->cull = cull;
    draw->blend = BLENDING_ALPHA;
    draw->depth_write = false;
    draw->color_mask = CHANNELS_ALL & ~CHANNEL_A;
    return draw;
}

/* Blends over whatever is drawn so far, at any depth, and leaves the picture opaque. */
static void paint_over(scene_draw *draw)
{
    draw->blend = BLENDING_ALPHA;
    draw->color_mask = CHANNELS_ALL & ~CHANNEL_A;
    draw->depth_stencil.depth_test = false;
}

/* The sculpture, pressed flat along the first light. The stencil darkens each pixel only once. */
static void add_shadow(scene_description *d, const sculpture *s)
{
    const vec3s light = d->lighting.lights[0].vector;
    scene_draw *draw = add_sculpture(d, s, " shadow");
    draw->placement.matrix.col[1] = (vec4s){{-light.x / light.y, 0, -light.z / light.y, 0}};
    draw->texture = NULL;
    draw->shading = SHADING_UNLIT;
    draw->color = (vec4s){{0.01f, 0.01f, 0.05f, 0.5f}};
    paint_over(draw);
    draw->depth_stencil.stencil_test = true;
    draw->depth_stencil.front.function = COMPARE_EQUAL;
    draw->depth_stencil.front.pass = STENCIL_INCREMENT;
}

static void add_floor(scene_description *d)
{
    mesh m = shape_build(SHAPE_PLANE, 1);
    m.material.uv_transform[0][0] *= FLOOR_REPEATS;
    m.material.uv_transform[1][1] *= FLOOR_REPEATS;
    scene_draw *floor = add_mesh(d, "floor", assets_keep_mesh(d->assets, NULL, m));
    floor->placement.scale = glms_vec3_broadcast(15);
    floor->placement.rotate.x = 45;
    floor->texture = assets_pattern(d->assets, &TILES);
    floor->specular = 0;
    paint_over(floor);
}

/* A dusk sky, which thins into a haze over the floor. `at` is in clip coordinates. */
static vec4s sky_color(vec2s at)
{
    const vec3s night = {{0.03f, 0.04f, 0.13f}}, dusk = {{0.27f, 0.15f, 0.4f}};
    const vec3s glow = {{0.72f, 0.33f, 0.42f}};
    const float from_glow = glms_vec2_norm((vec2s){{0.62f * at.x, 1.15f * (at.y - 0.25f)}});
    const vec3s inner = glms_vec3_lerp(glow, dusk, glm_smoothstep(-0.15f, 0.62f, from_glow));
    const vec3s color = glms_vec3_lerp(inner, night, glm_smoothstep(0.2f, 1.15f, from_glow));
    const float haze = glm_smoothstep(-0.4f, 0.36f, at.y);
    const float vignette = glm_smoothstep(0.55f, 1.75f, glms_vec2_norm(at));
    return glms_vec4(color, 1 - (1 - haze) * (1 - vignette));
}

/* A plane over the whole picture, with a colour at each vertex. */
static void add_sky(scene_description *d)
{
    mesh m = shape_build(SHAPE_PLANE, 32);
    vec4s *colors = g_new(vec4s, m.vertex_count);
    for (uint32_t i = 0; i < m.vertex_count; i++) {
        vec3s p;
        mesh_position(&m, i, p.raw);
        colors[i] = sky_color((vec2s){{p.x, -p.z}});
    }
    m.streams[ATTRIBUTE_COLOR] = stream_of_floats(colors->raw, m.vertex_count, 4);

    const camera none = camera_none();
    scene_draw *sky = add_mesh(d, "sky", assets_keep_mesh(d->assets, NULL, m));
    sky->camera = assets_keep(d->assets, NULL, g_memdup2(&none, sizeof none), g_free);
    sky->placement.rotate.y = 90;
    sky->shading = SHADING_UNLIT;
    paint_over(sky);
}

static void set_stage(scene_description *d)
{
    d->camera.fovy = 33;
    d->camera.target = (vec3s){{0, 0.85f, 0}};
    camera_set_eye(&d->camera, (vec3s){{0, 2.9f, 8.6f}});
    d->lighting = (scene_lighting){
        .lights = {{.vector = direction_of((vec3s){{-0.6f, 1, 0.5f}}), .color = {{1, 0.92f, 0.8f}}},
                   {true, {{4, 2.5f, 1.5f}}, {{0.35f, 0.6f, 1.3f}}, 0.04f},
                   {true, {{-4, 1.5f, -1.5f}}, {{1.3f, 0.35f, 0.7f}}, 0.06f}},
        .count = 3,
        .ambient = 0.24f,
    };
}

void describe_showcase(scene_description *d, scene_extent overrides)
{
    description_set_extent(d, overrides);
    set_stage(d);
    for (size_t i = 0; i < G_N_ELEMENTS(sculptures); i++)
        mirror(add_sculpture(d, &sculptures[i], " reflection"));
    mirror(add_glass(d, " reflection", CULL_BACK));
    add_floor(d);
    for (size_t i = 0; i < G_N_ELEMENTS(sculptures); i++)
        add_shadow(d, &sculptures[i]);
    add_sky(d);
    for (size_t i = 0; i < G_N_ELEMENTS(sculptures); i++)
        add_sculpture(d, &sculptures[i], "");
    add_glass(d, " inside", CULL_FRONT);
    add_glass(d, "", CULL_BACK);
}
