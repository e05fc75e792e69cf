#include "sim/capture/wire/device.h"

#include "sim/capture/wire/frames.h"

#define COPY_SHADER(target)                                                      \
    "FRAG\nDCL IN[0], GENERIC[0], PERSPECTIVE\nDCL OUT[0], COLOR\nDCL SAMP[0]\n" \
    "TEX OUT[0], IN[0], SAMP[0], " target "\nEND\n"

static const char *const helper_shaders[HELPER_COUNT] = {
    [HELPER_COPY_2D] = COPY_SHADER("2D"),
    [HELPER_COPY_3D] = COPY_SHADER("3D"),
    [HELPER_COPY_CUBE] = COPY_SHADER("CUBE"),
    [HELPER_FILTER_DEPTH] = "FRAG\nDCL IN[0], GENERIC[0], PERSPECTIVE\nDCL OUT[0], POSITION\n"
                            "DCL SAMP[0]\nTEX OUT[0].z, IN[0], SAMP[0], 2D\nEND\n",
    [HELPER_NO_COLOR] = "FRAG\nEND\n",
    [HELPER_RECTANGLE] = "VERT\nDCL IN[0]\nDCL OUT[0], POSITION\nDCL OUT[1], GENERIC[0]\n"
                         "DCL CONST[0..2]\nDCL TEMP[0]\n"
                         "MOV OUT[0], IN[0]\n"
                         "MAD TEMP[0], IN[0].x, CONST[0], CONST[2]\n"
                         "MAD OUT[1], IN[0].y, CONST[1], TEMP[0]\nEND\n",
};

wire_device *device_new(command_sink sink, void *context)
{
    wire_device *d = g_new0(wire_device, 1);
    d->sink = sink;
    d->sink_context = context;
    d->free_ids = g_array_new(false, false, sizeof(resource_id));
    return d;
}

void device_free(wire_device *d)
{
    d->sink = NULL;
    drawing_forget(&d->drawn);
    g_clear_error(&d->error);
    g_array_unref(d->free_ids);
    g_free(d->scratch);
    g_free(d);
}

bool device_send(wire_device *d, const command *c)
{
    if (d->sink && !device_has_failed(d))
        d->stopped = !d->sink(d->sink_context, c);
    return !device_has_failed(d);
}

bool device_refuse(wire_device *d, const char *format, ...)
{
    if (device_has_failed(d))
        return false;
    va_list arguments;
    va_start(arguments, format);
    d->error = g_error_new_valist(INPUT_ERROR, 0, format, arguments);
    va_end(arguments);
    return false;
}

static resource_id take_id(wire_device *d)
{
    if (!d->free_ids->len)
        return ++d->last_id;
    const resource_id id = g_array_index(d->free_ids, resource_id, d->free_ids->len - 1);
    g_array_set_size(d->free_ids, d->free_ids->len - 1);
    return id;
}

resource_id device_create(wire_device *d, command create)
{
    const resource_id id = take_id(d);
    if (create.kind == COMMAND_CREATE_BUFFER)
        create.create_buffer.id = id;
    else if (create.kind == COMMAND_CREATE_IMAGE)
        create.create_image.id = id;
    else if (create.kind == COMMAND_CREATE_SHADER)
        create.create_shader.id = id;
    else
        create.create_query = id;
    return device_send(d, &create) ? id : 0;
}

void device_destroy(wire_device *d, resource_id id)
{
    if (id && device_send(d, &(command){COMMAND_DESTROY, .destroy = id}))
        g_array_append_val(d->free_ids, id);
}

static resource_id create_corners(wire_device *d)
{
    static const float corners[4][2] = {{-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    const resource_id id =
        device_create(d, (command){COMMAND_CREATE_BUFFER, .create_buffer.bytes = sizeof corners});
    device_send(d,
                &(command){COMMAND_WRITE_BUFFER, .write_buffer = {id, 0, sizeof corners, corners}});
    return id;
}

resource_id device_helper(wire_device *d, helper which)
{
    const command shader = {COMMAND_CREATE_SHADER, .create_shader.text = helper_shaders[which]};
    if (!d->helpers[which])
        d->helpers[which] = which == HELPER_CORNERS ? create_corners(d) : device_create(d, shader);
    return d->helpers[which];
}

void *device_scratch(wire_device *d, size_t bytes)
{
    if (bytes >= d->scratch_bytes) {
        g_free(d->scratch);
        d->scratch_bytes = bytes + 1;
        d->scratch = g_malloc0(d->scratch_bytes);
    }
    return d->scratch;
}
