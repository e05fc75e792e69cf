/* What we tell Mesa that the GPU can do. It adds up to OpenGL 2.1 and OpenGL ES 2.0. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Appends the reply to GET_CAPS (version 1) or GET_CAPS2. */
void append_caps(GByteArray *reply, uint32_t version);

/* Extensions that Mesa offers whatever the caps say, and that would not work; as a value for
 * MESA_EXTENSION_OVERRIDE. */
extern const char hidden_extensions[];
