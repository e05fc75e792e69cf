#include "sim/capture/wire/transfers.h"

#include "sim/capture/wire/queries.h"

enum { MOST_ROW_PADDING = 256 };

typedef struct {
    uint64_t row, layer;
} strides;

/* A stride counts only where there is a second row or layer. */
static bool measure(wire_client *c, const wire_resource *image, const transfer *t, strides *s)
{
    if (!check_box(c, image, t->level, t->box))
        return false;
    const uint64_t packed = (uint64_t)t->box.width * image->format->bytes;
    s->row = t->row_stride && t->box.height > 1 ? t->row_stride : packed;
    s->layer = t->layer_stride && t->box.layers > 1 ? t->layer_stride : s->row * t->box.height;
    if (s->row < packed || s->row > 4 * image->image.width + MOST_ROW_PADDING ||
        s->layer < s->row * t->box.height || s->layer * t->box.layers != t->bytes)
        return device_refuse(c->device, "the strides %u and %u and %u bytes do not suit %ux%ux%u",
                             t->row_stride, t->layer_stride, t->bytes, t->box.width, t->box.height,
                             t->box.layers);
    return true;
}

static size_t box_bytes(image_box box)
{
    return (size_t)4 * box.width * box.height * box.layers;
}

static bool put_image(wire_client *c, const wire_resource *image, const transfer *t,
                      const uint8_t *data)
{
    strides s;
    if (!measure(c, image, t, &s) || !box_bytes(t->box))
        return !device_has_failed(c->device);
    uint8_t *const pixels = device_scratch(c->device, box_bytes(t->box));
    uint8_t *row = pixels;
    for (uint32_t layer = 0; layer < t->box.layers; layer++)
        for (uint32_t y = 0; y < t->box.height; y++, row += 4 * t->box.width)
            texels_from_wire(image->format, row, data + layer * s.layer + y * s.row, t->box.width);
    return device_send(c->device, &(command){COMMAND_WRITE_IMAGE,
                                             .write_image = {image->id, t->level, t->box, pixels}});
}

static bool check_buffer_transfer(wire_client *c, const wire_resource *buffer, const transfer *t)
{
    if (t->bytes != t->box.width)
        return device_refuse(c->device, "%u bytes do not suit a range of %u", t->bytes,
                             t->box.width);
    return check_range(c, buffer, t->box.x, t->bytes);
}

bool transfer_put(wire_client *c, const transfer *t, const uint8_t *data)
{
    const wire_resource *r = find_resource(c, t->handle, WIRE_IMAGE);
    if (r)
        return put_image(c, r, t, data);
    r = need_resource(c, t->handle, WIRE_BUFFER);
    return r && check_buffer_transfer(c, r, t) &&
           device_send(c->device, &(command){COMMAND_WRITE_BUFFER,
                                             .write_buffer = {r->id, t->box.x, t->bytes, data}});
}

static uint8_t *extend_reply(wire_client *c, size_t bytes)
{
    const size_t start = c->reply->len;
    return memset(g_byte_array_set_size(c->reply, start + bytes)->data + start, 0, bytes);
}

/* Mesa reads only one layer's rows, whatever it has asked for. */
static bool get_image(wire_client *c, const wire_resource *image, const transfer *t)
{
    strides s;
    if (!measure(c, image, t, &s) || !box_bytes(t->box))
        return !device_has_failed(c->device);
    if (t->box.layers > 1)
        return device_refuse(c->device, "Mesa cannot read several layers back at once");
    uint8_t *pixels = device_scratch(c->device, box_bytes(t->box));
    if (!device_send(c->device, &(command){COMMAND_READ_IMAGE,
                                           .read_image = {image->id, t->level, t->box, pixels}}))
        return false;
    uint8_t *rows = extend_reply(c, t->bytes);
    for (size_t y = 0; y < t->box.height; y++)
        texels_to_wire(image->format, rows + y * s.row, pixels + y * 4 * t->box.width,
                       t->box.width);
    return true;
}

static bool get_buffer(wire_client *c, const wire_resource *buffer, const transfer *t)
{
    if (!check_buffer_transfer(c, buffer, t))
        return false;
    if (t->bytes > MAX_WIRE_UPLOAD_BYTES)
        return device_refuse(c->device, "at most %d bytes can be read at once",
                             MAX_WIRE_UPLOAD_BYTES);
    return !t->bytes ||
           device_send(c->device, &(command){COMMAND_READ_BUFFER,
                                             .read_buffer = {buffer->id, t->box.x, t->bytes,
                                                             extend_reply(c, t->bytes)}});
}

static bool get_query(wire_client *c, const wire_resource *signal, const transfer *t)
{
    query_result result;
    if (t->box.x || t->bytes != sizeof result)
        return device_refuse(c->device, "a query's result has %zu bytes", sizeof result);
    return read_query(c, signal->query, &result) &&
           g_byte_array_append(c->reply, (const uint8_t *)&result, sizeof result);
}

bool transfer_get(wire_client *c, const transfer *t)
{
    const wire_resource *r = find_resource(c, t->handle, WIRE_IMAGE);
    if (r)
        return get_image(c, r, t);
    r = find_resource(c, t->handle, WIRE_SIGNAL);
    if (r)
        return get_query(c, r, t);
    r = need_resource(c, t->handle, WIRE_BUFFER);
    return r && get_buffer(c, r, t);
}
