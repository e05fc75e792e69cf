#include "sim/capture/wire/resources.h"

const wire_format *need_format(wire_client *c, uint32_t number)
{
    const wire_format *format = find_format(number);
    if (!format)
        device_refuse(c->device, "virgl image format %u is not supported", number);
    return format;
}

static bool describe_image(wire_client *c, const resource_request *asked, wire_resource *r)
{
    if (asked->target > TARGET_RECTANGLE)
        return device_refuse(c->device, "array textures (target %u) are not supported",
                             asked->target);
    if (asked->samples > 1)
        return device_refuse(c->device, "multisampled images are not supported");
    r->format = need_format(c, asked->format);
    if (!r->format)
        return false;
    r->displayed = asked->bind & BIND_DISPLAY;
    r->image = (create_image_command){.format = r->format->encoding == TEXEL_DEPTH ? FORMAT_Z24S8
                                                                                   : FORMAT_RGBA8,
                                      .width = asked->width,
                                      .height = asked->height,
                                      .levels = asked->last_level + 1,
                                      .shape = asked->target == TARGET_3D     ? IMAGE_3D
                                               : asked->target == TARGET_CUBE ? IMAGE_CUBE
                                                                              : IMAGE_2D,
                                      .depth = asked->target == TARGET_3D ? asked->depth : 0};
    r->id = device_create(c->device, (command){COMMAND_CREATE_IMAGE, .create_image = r->image});
    return r->id;
}

bool create_resource(wire_client *c, const resource_request *request)
{
    if (!check_new_handle(c, c->resources, request->handle, MAX_WIRE_HANDLES, "resource"))
        return false;
    wire_resource r = {.device = c->device, .handle = request->handle};
    if (request->target != TARGET_BUFFER) {
        r.kind = WIRE_IMAGE;
        describe_image(c, request, &r);
    } else {
        r.kind = request->bind == BIND_CUSTOM ? WIRE_SIGNAL : WIRE_BUFFER;
        r.bytes = request->width;
    }
    if (r.kind == WIRE_BUFFER)
        r.id = device_create(c->device,
                             (command){COMMAND_CREATE_BUFFER, .create_buffer.bytes = r.bytes});
    return !device_has_failed(c->device) &&
           g_hash_table_insert(c->resources, GUINT_TO_POINTER(request->handle),
                               g_rc_box_dup(sizeof r, &r));
}

bool destroy_resource(wire_client *c, uint32_t handle)
{
    return g_hash_table_remove(c->resources, GUINT_TO_POINTER(handle)) ||
           device_refuse(c->device, "there is no resource %u to destroy", handle);
}

static void destroy_on_gpu(void *resource)
{
    const wire_resource *r = resource;
    device_destroy(r->device, r->id);
}

void release_resource(void *resource)
{
    g_rc_box_release_full(resource, destroy_on_gpu);
}

wire_resource *find_resource(const wire_client *c, uint32_t handle, wire_resource_kind kind)
{
    wire_resource *r = handle ? g_hash_table_lookup(c->resources, GUINT_TO_POINTER(handle)) : NULL;
    return r && r->kind == kind ? r : NULL;
}

wire_resource *need_resource(wire_client *c, uint32_t handle, wire_resource_kind kind)
{
    static const char *const names[] = {"buffer", "image", "query buffer"};
    wire_resource *r = find_resource(c, handle, kind);
    if (!r)
        device_refuse(c->device, "resource %u is no %s", handle, names[kind]);
    return r;
}

image_box level_box(const wire_resource *image, uint32_t level)
{
    const create_image_command *made = &image->image;
    if (level >= MIN(made->levels, MAX_IMAGE_LEVELS))
        return (image_box){0};
    return (image_box){.width = MAX(1, made->width >> level),
                       .height = MAX(1, made->height >> level),
                       .layers = made->shape == IMAGE_CUBE ? 6 : MAX(1, made->depth >> level)};
}

static bool fits(uint32_t first, uint32_t count, uint32_t size)
{
    return (uint64_t)first + count <= size;
}

bool check_box(wire_client *c, const wire_resource *image, uint32_t level, image_box box)
{
    const image_box whole = level_box(image, level);
    return (whole.width && fits(box.x, box.width, whole.width) &&
            fits(box.y, box.height, whole.height) && fits(box.layer, box.layers, whole.layers)) ||
           device_refuse(c->device,
                         "a box of %ux%ux%u at %u,%u,%u is outside level %u of its image",
                         box.width, box.height, box.layers, box.x, box.y, box.layer, level);
}

bool check_range(wire_client *c, const wire_resource *buffer, uint32_t offset, uint32_t bytes)
{
    return fits(offset, bytes, buffer->bytes) ||
           device_refuse(c->device, "%u bytes from %u on are outside their buffer of %u", bytes,
                         offset, buffer->bytes);
}
