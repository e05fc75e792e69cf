/* The GPU resources of a scene. Each gets its id at once, and is created before the next frame. */
#pragma once

#include "sim/model/picture.h"
#include "sim/scene/scene.h"

typedef struct uploads uploads;

uploads *uploads_new(void);
void uploads_free(uploads *u);

resource_id uploads_target(uploads *u, image_format format, uint32_t width, uint32_t height);

/* Asking for the same thing again gives the same id. Buffers and pictures must last until sent. */
resource_id uploads_buffer(uploads *u, GBytes *buffer);
resource_id uploads_texture(uploads *u, const picture *p, bool upside_down, bool mipmapped);
resource_id uploads_shader(uploads *u, const char *text);

/* How many ids are taken. */
uint32_t uploads_count(const uploads *u);

/* What the buffers and images will take of the GPU's memory. */
uint64_t uploads_bytes(const uploads *u);

/* Must come before they are sent. */
bool uploads_fill_pictures(const uploads *u, GError **error);

/* Sends what has not been sent yet. Returns false if the sink did. */
bool uploads_send(uploads *u, command_sink sink, void *context);

/* Counts none as sent. */
void uploads_rewind(uploads *u);
