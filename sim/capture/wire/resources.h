/* Mesa's buffers and textures. */
#pragma once

#include "sim/capture/wire/client.h"
#include "sim/capture/wire/formats.h"

typedef enum {
    WIRE_BUFFER,
    WIRE_IMAGE,
    WIRE_SIGNAL, /* a fence or a query's result, which the GPU does not hold */
} wire_resource_kind;

struct wire_resource {
    wire_device *device;
    wire_resource_kind kind;
    uint32_t handle;
    resource_id id;
    uint32_t bytes; /* of a buffer or signal */
    uint32_t query; /* of a signal: the handle of the query that it reports, or 0 */
    create_image_command image;
    const wire_format *format;
    bool displayed; /* it belongs to a window or pbuffer, and so has its top row first */
    /* What front_buffer.h knows of a displayed image. */
    bool was_used, was_drawn_to;
    uint32_t bound_color, bound_depth; /* at its last draw, or else at its first use */
    uint64_t swap_held;
};

/* The body of a CREATE_RESOURCE. */
typedef struct {
    uint32_t handle, target, format, bind, width, height, depth, layers, last_level, samples;
} resource_request;

bool create_resource(wire_client *c, const resource_request *request);
bool destroy_resource(wire_client *c, uint32_t handle);

/* They are counted with g_rc_box_acquire. The last release destroys the GPU's resource. */
void release_resource(void *resource);

/* NULL if the handle names none of that kind. `need_resource` then also refuses. */
wire_resource *find_resource(const wire_client *c, uint32_t handle, wire_resource_kind kind);
wire_resource *need_resource(wire_client *c, uint32_t handle, wire_resource_kind kind);

/* Refuses, and returns NULL, unless we have the format. */
const wire_format *need_format(wire_client *c, uint32_t number);

/* A whole level; all zeros if the image has no such level. */
image_box level_box(const wire_resource *image, uint32_t level);

/* Each refuses what does not lie inside the resource. */
bool check_box(wire_client *c, const wire_resource *image, uint32_t level, image_box box);
bool check_range(wire_client *c, const wire_resource *buffer, uint32_t offset, uint32_t bytes);
