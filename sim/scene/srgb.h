/* The sRGB curve of IEC 61966-2-1, as shader code and on the host. */
#pragma once

#include <glib.h>

/* Must follow the declarations of a generated shader, whose numbering it continues. */
extern const char SRGB_DECLARATIONS[];

/* These append TGSI that converts the x, y and z of a temporary in place. */
void srgb_write_decoding(GString *code, const char *color);
void srgb_write_encoding(GString *code, const char *color);

float srgb_encode(float linear);
