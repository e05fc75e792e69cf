/* What a scene holds, whether a file or code describes it. docs/scenes.md explains each field. */
#pragma once

#include "sim/scene/assets.h"
#include "sim/scene/camera.h"
#include "sim/scene/scene.h"

enum { MAX_LIGHTS = 8 };

/* The value of a choice that a draw leaves to its meshes and their materials. */
#define UNSET UINT_MAX

typedef enum { SHADING_PHONG, SHADING_GOURAUD, SHADING_FLAT, SHADING_UNLIT } shading_model;
typedef enum { VARY_PERSPECTIVE, VARY_LINEAR, VARY_FLAT } varying_interpolation;
typedef enum { FILTERING_NEAREST, FILTERING_BILINEAR, FILTERING_TRILINEAR } filtering;
typedef enum { BLENDING_NONE, BLENDING_ALPHA, BLENDING_ADD, BLENDING_MULTIPLY } blending;

typedef struct {
    bool is_point;
    vec3s vector; /* a point light's position, or the unit direction towards the light */
    vec3s color;
    float attenuation;
} scene_light;

typedef struct {
    scene_light lights[MAX_LIGHTS];
    uint32_t count;
    float ambient;
} scene_lighting;

/* Where a draw lands. Rectangles count pixels from the top left. */
typedef struct {
    vec4s viewport; /* x, y, width, height */
    float depth_range[2];
    bool scissored;
    rectangle scissor;
} screen_region;

typedef struct {
    world_placement placement;
    screen_region region;
    vec4s color;

    const char *name; /* may be NULL */
    uint32_t line;    /* in the scene's file; 0 without one */

    /* One of the two. */
    model *model;
    const mesh *mesh;
    int animation; /* negative: the rest pose */

    const camera *camera;   /* NULL: the scene's */
    const picture *texture; /* NULL: the material's */
    float specular;
    varying_interpolation interpolation;

    /* Each may be UNSET. */
    unsigned topology;
    unsigned shading; /* shading_model */
    unsigned filter;  /* filtering */
    unsigned wrap;    /* wrap_mode */
    unsigned cull;    /* cull_mode */
    unsigned blend;   /* blending */
    unsigned depth_write, two_sided;
    float alpha_cutoff; /* negative: the material's */

    /* Without what the choices above and the region decide. */
    rasterizer_state rasterizer;
    depth_stencil_state depth_stencil;
    uint8_t color_mask;

    const own_shader *shaders[2]; /* by shader_stage; NULL: generated */
    const vec4s *constants;
    uint32_t constant_count;
} scene_draw;

typedef struct {
    const char *file; /* NULL for the built-in scene */
    scene_extent extent;
    float fps;
    bool direct3d, clip_half_z, frustum_culling, srgb;
    bool with_materials; /* of models */
    clear_command clear;
    camera camera;
    screen_region region;
    scene_lighting lighting;
    GArray *draws;  /* scene_draw */
    assets *assets; /* owns all that the draws point to */
} scene_description;

/* A scene with every default, and no draws. `shared` may be NULL. */
void description_init(scene_description *d, const char *file, assets *shared);
void description_clear(scene_description *d);

/* Applies the overrides to the extent, and makes the region the whole picture. */
void description_set_extent(scene_description *d, scene_extent overrides);

/* A draw with every default, and no mesh. */
scene_draw description_default_draw(const scene_description *d);

const camera *description_camera(const scene_description *d, const scene_draw *draw);

/* The draw's meshes in a frame. `single` is room for the instance of a draw without a model. */
model_pose description_pose(const scene_description *d, const scene_draw *draw, uint32_t frame,
                            mesh_instance *single);

/* The three sources of a description. Each fills one that holds the defaults. */
bool describe_scene_file(scene_description *d, scene_extent overrides, const char *const *settings,
                         GError **error);
bool describe_model_file(scene_description *d, scene_extent overrides, GError **error);
void describe_showcase(scene_description *d, scene_extent overrides);

/* Places a camera without an eye so that it sees every draw in every frame. */
void description_frame_draws(scene_description *d);
