/* The images that a stream of commands has made. A write does not say how many bytes it moves,
 * so writer and reader work that out from these. */
#pragma once

#include <glib.h>

#include "pipeline/command/command.h"

typedef GHashTable image_sizes;

image_sizes *image_sizes_new(void);

/* Takes every command that was accepted. */
void image_sizes_follow(image_sizes *sizes, const command *c);

/* Spells out a box of zeros. It stays empty if there is no such image or level. */
image_box image_sizes_resolve(image_sizes *sizes, resource_id id, uint32_t level, image_box box);

/* UINT64_MAX if that overflows. */
uint64_t image_box_bytes(image_box box);
