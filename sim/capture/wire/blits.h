/* Blits and copies. The GPU has no command for them: between images, each is a textured rectangle
 * for every layer. Depth and stencil move as the bytes of a colour. */
#pragma once

#include "sim/capture/wire/resources.h"

bool blit(wire_client *c, packet p);
bool copy_region(wire_client *c, packet p);

/* A new 2D image, for the caller to destroy; or 0 on failure. */
resource_id copy_of_slice(wire_client *c, wire_resource *image, image_slice slice);
