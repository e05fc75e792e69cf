/* The one GPU that all of a capture's connections share: where their commands go, and which ids are
 * free. The first failure sticks, and nothing is sent after it. */
#pragma once

#include "sim/input/input.h"

typedef struct wire_resource wire_resource;

/* What has been drawn since the last frame ended. */
typedef struct {
    bool any;
    wire_resource *target; /* the last colour target, with a reference; may be NULL */
    image_slice slice;
} drawing;

/* Our own shaders and buffer, made on first use. The first three follow image_shape. */
typedef enum {
    HELPER_COPY_2D,
    HELPER_COPY_3D,
    HELPER_COPY_CUBE,
    HELPER_FILTER_DEPTH,
    HELPER_NO_COLOR,
    HELPER_RECTANGLE,
    HELPER_CORNERS,
    HELPER_COUNT,
} helper;

typedef struct {
    command_sink sink; /* while it is NULL, commands are dropped */
    void *sink_context;
    bool stopped;  /* by the sink */
    GError *error; /* a connection's fault */
    uint64_t frames;
    drawing drawn;

    GArray *free_ids;
    resource_id last_id;
    resource_id helpers[HELPER_COUNT];
    void *scratch;
    size_t scratch_bytes;
} wire_device;

wire_device *device_new(command_sink sink, void *context);

/* Its clients must be gone. It sends nothing. */
void device_free(wire_device *d);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wire_device, device_free)

static inline bool device_has_failed(const wire_device *d)
{
    return d->stopped || d->error;
}

/* Each returns false once the device has failed. */
bool device_send(wire_device *d, const command *c);
bool device_refuse(wire_device *d, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sends a command that creates something, with a free id. Returns that, or 0 on failure. */
resource_id device_create(wire_device *d, command create);

/* The id may be 0. */
void device_destroy(wire_device *d, resource_id id);

resource_id device_helper(wire_device *d, helper which);

/* Memory that lasts until the next call. */
void *device_scratch(wire_device *d, size_t bytes);
