/* A window's front buffer, which after a swap must hold what the window shows.
 *
 * Mesa shows the back buffer through the host and never copies it, nor does it say which window an
 * image belongs to. But it makes a window's depth buffer right after the back buffer. So a
 * displayed image of the same size is the front buffer if it is drawn to with that depth buffer. If
 * nothing has drawn to it, it either is the front buffer of the window that was bound at its first
 * read, or may hold anything. */
#pragma once

#include "sim/capture/wire/resources.h"

/* Call after the reply to a swap. */
void front_note_shown(wire_client *c, const transfer *t);

/* Call before an image is read or written by the host, or drawn to. They take NULL, and upload
 * the picture if it is due. */
bool front_before_read(wire_client *c, wire_resource *image);
bool front_before_drawing(wire_client *c, wire_resource *image);
