#include "sim/capture/wire/frames.h"

void drawing_forget(drawing *drawn)
{
    g_clear_pointer(&drawn->target, release_resource);
    drawn->any = false;
}

static void note(drawing *drawn, wire_resource *target, image_slice slice)
{
    if (target ? target != drawn->target : !drawn->any) {
        drawing_forget(drawn);
        drawn->target = target ? g_rc_box_acquire(target) : NULL;
    }
    drawn->any = true;
    if (target)
        drawn->slice = slice;
}

void frame_note_drawing(wire_client *c, wire_resource *target, image_slice slice)
{
    note(&c->drawn, target, slice);
    note(&c->device->drawn, target, slice);
}

static bool end_frame(wire_device *d, const wire_resource *image, image_slice slice)
{
    command end = {.kind = COMMAND_END_FRAME};
    if (image && image->image.format == FORMAT_RGBA8)
        end.end_frame = (end_frame_command){image->id, slice, .bottom_up = !image->displayed,
                                            .opaque = image->displayed || image->format->opaque};
    d->drawn.any = false;
    d->frames++;
    return device_send(d, &end);
}

/* Mesa finishes before it swaps, so the first swap finds its frame ended already. */
bool frame_swap(wire_client *c, const wire_resource *window, image_slice slice)
{
    const bool has_ended = !c->has_swapped && !c->drawn.any && c->drawn.target == window;
    c->has_swapped = true;
    c->drawn.any = false;
    return has_ended || end_frame(c->device, window, slice);
}

static bool end_unswapped(wire_client *c, const wire_resource *image, image_slice slice)
{
    if (c->has_swapped || !c->drawn.any)
        return true;
    c->drawn.any = false;
    return end_frame(c->device, image, slice);
}

bool frame_read(wire_client *c, const wire_resource *image, image_slice slice)
{
    return image->image.format == FORMAT_RGBA8 ? end_unswapped(c, image, slice) : frame_finish(c);
}

bool frame_finish(wire_client *c)
{
    return end_unswapped(c, c->drawn.target, c->drawn.slice);
}

bool frame_end_last(wire_device *d)
{
    return !d->drawn.any || end_frame(d, d->drawn.target, d->drawn.slice);
}
