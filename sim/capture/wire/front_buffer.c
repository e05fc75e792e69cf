#include "sim/capture/wire/front_buffer.h"

#include "sim/capture/wire/context.h"
#include "sim/capture/wire/transfers.h"

void front_note_shown(wire_client *c, const transfer *t)
{
    /* An empty box is answered with no bytes, whatever was asked for. */
    if (!t->box.width || !t->box.height || !t->box.layers)
        return;
    size_t place = 0;
    while (place < MOST_SHOWN_WINDOWS - 1 && c->shown[place].transfer.handle != t->handle)
        place++;
    const shown_picture latest = {c->shown[0].swap + 1, *t, c->shown[place].bytes};
    memmove(c->shown + 1, c->shown, place * sizeof latest);
    c->shown[0] = latest;
    g_byte_array_append(g_byte_array_set_size(latest.bytes, 0),
                        c->reply->data + c->reply->len - t->bytes, t->bytes);
}

static void note_bindings(const wire_client *c, wire_resource *image)
{
    image->was_used = true;
    image->bound_color = c->context ? c->context->colors[0].resource : 0;
    image->bound_depth = c->context ? c->context->depth.resource : 0;
}

static bool could_be_front(const wire_resource *image, const wire_resource *back)
{
    return back && back != image && back->format == image->format &&
           back->image.width == image->image.width && back->image.height == image->image.height;
}

/* NULL if the image is no front buffer. */
static const shown_picture *picture_for(const wire_client *c, const wire_resource *image)
{
    const shown_picture *guess = NULL;
    for (const shown_picture *s = c->shown; s < c->shown + MOST_SHOWN_WINDOWS && s->swap; s++) {
        const uint32_t back = s->transfer.handle;
        if (!could_be_front(image, find_resource(c, back, WIRE_IMAGE)))
            continue;
        if (image->bound_depth == back + 1)
            return s;
        if (!guess || back == image->bound_color)
            guess = s;
    }
    return image->was_drawn_to ? NULL : guess;
}

bool front_before_read(wire_client *c, wire_resource *image)
{
    if (!image || !image->displayed)
        return true;
    /* Mesa sends the reader's context only before the first read. */
    if (!image->was_used)
        note_bindings(c, image);
    const shown_picture *shown = picture_for(c, image);
    if (!shown || image->swap_held == shown->swap)
        return true;
    image->swap_held = shown->swap;
    transfer upload = shown->transfer;
    upload.handle = image->handle;
    return transfer_put(c, &upload, shown->bytes->data);
}

bool front_before_drawing(wire_client *c, wire_resource *image)
{
    if (image) {
        image->was_drawn_to = true;
        note_bindings(c, image);
    }
    return front_before_read(c, image);
}
