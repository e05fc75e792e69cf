/* Decoded image files. */
#pragma once

#include <stdint.h>

#include "sim/util/error.h"

/* RGBA bytes, in packed rows from the top. A texture has only its size at first, so that a scene
 * too large for the GPU is refused before any of them takes time or memory. */
typedef struct picture {
    uint32_t width, height;
    uint8_t *pixels;  /* NULL until it is filled */
    bool lacks_alpha; /* its file has none, so every alpha is 255 */

    /* What fills it, and from what. */
    bool (*fill)(struct picture *p, GError **error);
    GBytes *source;
    char *name;       /* begins each message about it */
    const char *hint; /* ends each */
} picture;

picture *picture_new(uint32_t width, uint32_t height);

/* Reads only the header of an image file. It keeps `file`, and `hint` must be static. */
picture *picture_open(GBytes *file, const char *name, const char *hint, GError **error);

/* Gives it pixels, unless it has them. */
bool picture_fill(const picture *p, GError **error);

/* Opens and fills. */
picture *picture_load(const char *path, GError **error);

/* Refuses a size that the GPU cannot hold. */
bool picture_check_size(uint32_t width, uint32_t height, const char *name, GError **error);

/* The next mipmap level: max(1, size / 2) each way, filtered as OpenGL drivers do. */
picture *picture_halve(const picture *p);

void picture_free(picture *p);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(picture, picture_free)
