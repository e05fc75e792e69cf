#include "sim/capture/wire/front_buffer.h"

#include "sim/capture/wire/context.h"
#include "sim/capture/wire/transfers.h"

void front_note_shown(wire_client *c, const transfer *t)
{
    /* An empty box is answered with no bytes, whatever was asked for. */
    if (!t->box.width || !t->box.height || !t->box.layers)
        return;
    c->shown.count++;
    c->shown.transfer = *t;
    g_byte_array_append(g_byte_array_set_size(c->shown.bytes, 0),
                        c->reply->data + c->reply->len - t->bytes, t->bytes);
}

static bool is_front_of_shown(const wire_client *c, const wire_resource *image)
{
    const uint32_t handle = c->shown.transfer.handle;
    const wire_resource *back = find_resource(c, handle, WIRE_IMAGE);
    return back && back != image && back->format == image->format &&
           back->image.width == image->image.width && back->image.height == image->image.height &&
           (!image->was_drawn_to || image->drawn_with_depth == handle + 1);
}

bool front_before_read(wire_client *c, wire_resource *image)
{
    if (!image || !image->displayed || image->swaps_seen == c->shown.count ||
        !is_front_of_shown(c, image))
        return true;
    image->swaps_seen = c->shown.count;
    transfer upload = c->shown.transfer;
    upload.handle = image->handle;
    return transfer_put(c, &upload, c->shown.bytes->data);
}

bool front_before_drawing(wire_client *c, wire_resource *image)
{
    if (image) {
        image->was_drawn_to = true;
        image->drawn_with_depth = c->context ? c->context->depth.resource : 0;
    }
    return front_before_read(c, image);
}
