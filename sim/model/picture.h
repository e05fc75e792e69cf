/* Decoded image files. */
#pragma once

#include <stdint.h>

#include "sim/util/error.h"

/* RGBA bytes, in packed rows from the top. */
typedef struct {
    uint32_t width, height;
    uint8_t *pixels;
    bool lacks_alpha; /* its file has none, so every alpha is 255 */
} picture;

picture *picture_new(uint32_t width, uint32_t height);
picture *picture_load(const char *path, GError **error);

/* `name` is for error messages. */
picture *picture_decode(GBytes *file, const char *name, GError **error);

/* Refuses a size that the GPU cannot hold. */
bool picture_check_size(uint32_t width, uint32_t height, const char *name, GError **error);

/* The next mipmap level: max(1, size / 2) each way, filtered as OpenGL drivers do. */
picture *picture_halve(const picture *p);

void picture_free(picture *p);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(picture, picture_free)
