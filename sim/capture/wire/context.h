/* What is bound in an OpenGL context. Objects are bound by value, but for shaders and queries. */
#pragma once

#include "sim/capture/wire/objects.h"

/* glDrawBuffer can name the front and back, left and right, which all get the same colour. */
enum { MAX_COLOR_TARGETS = 4 };

typedef struct {
    uint32_t shader;
    GArray *constants; /* of float[4] */
    view_object views[MAX_TEXTURES];
    sampler_state samplers[MAX_TEXTURES];
} stage_bindings;

struct gl_context {
    stage_bindings stages[STAGE_COUNT];
    surface_object colors[MAX_COLOR_TARGETS], depth; /* those that are bound come first */
    elements_object elements;
    struct {
        uint32_t stride, offset, resource;
    } vertex_buffers[MAX_VERTEX_BUFFERS];
    struct {
        uint32_t resource, bytes, offset;
    } indices;
    raster_object raster;
    tests_object tests;
    blend_state blend;
    viewport_state viewport;
    rectangle scissor;
    float user_planes[MAX_USER_PLANES][4];
    uint32_t stipple_rows[STIPPLE_SIZE];
    float blend_color[4];
    uint32_t stencil_references; /* front | back << 8 */
    uint32_t query;
};

bool create_context(wire_client *c, packet p);
bool set_context(wire_client *c, packet p);
bool destroy_context(wire_client *c, packet p);
void free_context(void *context);

/* These need a current context. */
bool bind_object(wire_client *c, packet p);
bool bind_shader(wire_client *c, packet p);
bool bind_samplers(wire_client *c, packet p);
bool set_views(wire_client *c, packet p);
bool set_constants(wire_client *c, packet p);
bool set_framebuffer(wire_client *c, packet p);
bool set_vertex_buffers(wire_client *c, packet p);
bool set_index_buffer(wire_client *c, packet p);
bool set_viewport(wire_client *c, packet p);
bool set_scissor(wire_client *c, packet p);

/* Two words of x | y << 16. */
rectangle decode_rectangle(const uint32_t *word);
