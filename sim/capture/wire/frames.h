/* Where frames end: at a swap or, until a connection has swapped, at a finish or read-back that
 * follows drawing. */
#pragma once

#include "sim/capture/wire/resources.h"

/* `target` may be NULL. */
void frame_note_drawing(wire_client *c, wire_resource *target, image_slice slice);

/* Each ends a frame if one is due. They return false if the device fails. */
bool frame_swap(wire_client *c, const wire_resource *window, image_slice slice);
bool frame_read(wire_client *c, const wire_resource *image, image_slice slice);
bool frame_finish(wire_client *c);

/* Makes a frame of whatever has been drawn since the last. */
bool frame_end_last(wire_device *d);

void drawing_forget(drawing *drawn);
