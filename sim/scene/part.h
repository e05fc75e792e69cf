/* A part is one mesh of one draw, with the draw's keys and the mesh's material resolved into GPU
 * state. It becomes one draw command in each frame. */
#pragma once

#include "sim/scene/shader_text.h"
#include "sim/scene/uploads.h"

/* The few members of a draw_state that scenes use. A million whole ones would take gigabytes. */
typedef struct {
    resource_id vertex_shader, fragment_shader;
    vertex_element elements[ATTRIBUTE_COUNT];
    texture_binding texture; /* SAMP[0] in both stages */
    viewport_state viewport;
    rasterizer_state rasterizer;
    depth_stencil_state depth_stencil;
    blend_state blend;
} part_state;

typedef struct {
    const mesh *mesh;
    shader_features features;
    part_state state;
    draw_command command; /* without its state and constants */
    vec4s color;
    float uv_transform[2][3];
    float alpha_cutoff;
    bool computed_normals;
    bool sorted; /* drawn after the rest, back to front */
} part;

/* What the parts of a scene share while they are built. */
typedef struct {
    const scene_description *description;
    uploads *uploads;
    framebuffer_state framebuffer;
    GHashTable *generated; /* shader_features, as GBytes, to the ids of both stages' shaders */
    GBytes *white;         /* the colour that own shaders read from a mesh without colours */
} part_builder;

part_builder part_builder_new(const scene_description *d, uploads *u);
void part_builder_clear(part_builder *b);

bool part_build(part_builder *b, const scene_draw *draw, const mesh_instance *instance, part *p,
                GError **error);

/* Sets all that differs between parts. */
void part_write_state(const part *p, draw_state *state);

/* Fills in the part's features from its mesh, state and colour, and then its shaders. */
bool part_choose_shaders(part_builder *b, const scene_draw *draw, uint32_t joint_count, part *p,
                         GError **error);

/* Whether back faces are drawn and lit as if they were front faces. */
bool part_is_two_sided(const part *p, const scene_draw *draw);
