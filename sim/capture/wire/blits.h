/* Blits and copies. The GPU has no command for them: between images, each is a textured rectangle
 * for every layer. Depth and stencil move as the bytes of a colour. */
#pragma once

#include "sim/capture/wire/client.h"

bool blit(wire_client *c, packet p);
bool copy_region(wire_client *c, packet p);
