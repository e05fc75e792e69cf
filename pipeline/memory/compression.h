/* The size of an 8x8 tile under lossless compression. Caches hold no data, so nothing is encoded.
 *
 * Both schemes split each pixel into fields. For each field a header gives the tile's least value
 * and a width, and each pixel its offset from that value, in that many bits.
 *
 *   colour  four bytes, each with a header of 8 + 4 bits
 *   depth   the stencil byte, likewise; and depth - x dx - y dy, with a header of 27 + 5 bits.
 *           dx and dy are a seventh of the rise along the first row and column, rounded towards 0,
 *           and take 23 bits each.
 *
 * A tile that would need more than 3 sectors stays as it is, in 4. */
#pragma once

#include "pipeline/memory/image.h"

enum { TILE_SECTORS = 4 };

/* 0 if every pixel is `blank`, unless that is NULL. */
uint32_t compressed_sectors(image_format format, const uint32_t pixels[TILE_PIXELS],
                            const uint32_t *blank);
