/* A real encoder and decoder for the schemes in pipeline/memory/compression.h, a bit at a time. */
#pragma once

#include "pipeline/memory/image.h"

/* Pixels are in rows. Returns the sectors that it has used, and leaves the other bytes alone. */
uint32_t tile_encode(image_format format, const uint32_t rows[TILE_PIXELS],
                     uint8_t stored[TILE_BYTES]);
void tile_decode(image_format format, const uint8_t *stored, uint32_t sectors,
                 uint32_t rows[TILE_PIXELS]);
