/* Gallium's state objects, decoded into our state. */
#pragma once

#include "sim/capture/wire/resources.h"

/* Without the scissor, the planes and the polygon stipple's rows, which are set apart. */
typedef struct {
    rasterizer_state rasterizer;
    varying_state varyings;
    stipple_state stipple;
} raster_object;

/* Without the stencil references. */
typedef struct {
    depth_stencil_state depth_stencil;
    alpha_test_state alpha;
    bool two_sided_stencil;
} tests_object;

enum { MAX_VERTEX_BUFFERS = 32 };

typedef struct {
    uint32_t count;
    struct {
        uint32_t slot, offset;
        vertex_format format;
    } element[MAX_VERTEX_ELEMENTS];
} elements_object;

/* Objects name resources by their handles, which Mesa never reuses. */
typedef struct {
    uint32_t resource;
    texture_binding binding; /* without its image and sampler */
} view_object;

typedef struct {
    uint32_t resource;
    image_slice slice;
    bool opaque;
} surface_object;

typedef struct {
    wire_device *device;
    const gl_context *owner;
    object_type type;
    resource_id id; /* of a shader once it has been used, or of a query once it has begun */
    union {
        blend_state blend; /* without its constant */
        raster_object raster;
        tests_object tests;
        elements_object elements;
        view_object view;
        sampler_state sampler;
        surface_object surface;
        bool is_predicate; /* a query says only whether any sample passed */
        struct {
            GString *text;
            uint32_t whole_length;
        } shader;
    };
} wire_object;

bool create_object(wire_client *c, packet p);
bool destroy_object(wire_client *c, packet p);
void free_object(void *object);

/* Refuses, and returns NULL, if the handle names none of that type. */
wire_object *need_object(wire_client *c, uint32_t handle, object_type type);

/* The same, but handle 0 gives one that is all zeros. */
const wire_object *object_or_none(wire_client *c, uint32_t handle, object_type type);

/* Loads the shader on its first use, since Mesa makes many that it never draws with. Returns 0 on
 * failure. */
resource_id load_shader(wire_client *c, uint32_t handle);
