/* What is kept for each 8x8 tile of an image that has been a target.
 *
 * The host does not write a cleared tile's pixels until something needs them. A unit fills the tile
 * as it first touches it, and the rest are filled when their level is sampled, copied or handed to
 * the host. That is no part of the model, and changes no cycle. */
#pragma once

#include "pipeline/kernel/simd.h"
#include "pipeline/memory/compression.h"

/* early_z and a ROP may both hold a tile of depth dirty, and early_z works ahead of the clock. So
 * each settles the size of its own copy before the other can change the pixels. */
typedef enum { HOLDER_EARLY_Z, HOLDER_ROP, HOLDER_ALONE } tile_holder;
enum { UNSETTLED = UINT8_MAX };

typedef struct tile_record {
    uint64_t written; /* the pixels that a colour cache holds without having fetched the tile */
    uint32_t clear_value;
    uint8_t sectors_saved; /* its status in memory: TILE_SECTORS if it is cleared */
    uint8_t held_sectors[HOLDER_ALONE];
    bool is_unfilled; /* every pixel is `clear_value`, whatever the array holds */
} tile_record;

/* Sets the bits of `mask` in every pixel. */
ALWAYS_INLINE void fill_tile(uint32_t *tile, uint32_t value, uint32_t mask)
{
    u32x8 *pixels = (u32x8 *)tile;
#pragma GCC unroll 8
    for (int j = 0; j < TILE_PIXELS / 8; j++)
        pixels[j] = (pixels[j] & ~mask) | (value & mask);
}

/* Makes the tile's pixels safe to read and write. */
ALWAYS_INLINE void tile_open(tile_record *record, uint32_t *pixels)
{
    if (!record->is_unfilled)
        return;
    fill_tile(pixels, record->clear_value, UINT32_MAX);
    record->is_unfilled = false;
}

/* `index` counts the target's tiles. */
ALWAYS_INLINE void tile_clear(const image_surface *target, size_t index, uint32_t value,
                              uint32_t mask)
{
    tile_record *record = &target->records[index];
    record->clear_value ^= (record->clear_value ^ value) & mask;
    record->is_unfilled |= mask == UINT32_MAX;
    if (!record->is_unfilled)
        fill_tile(target->pixels + index * TILE_PIXELS, value, mask);
}

/* For probes, which change nothing. `index` is the pixel's in the surface. */
static inline uint32_t surface_pixel(const image_surface *surface, size_t index)
{
    const tile_record *record = surface->records ? &surface->records[index / TILE_PIXELS] : NULL;
    return record && record->is_unfilled ? record->clear_value : surface->pixels[index];
}

/* Gives the image its records, unless it has them, and puts it first in the list of targets. */
void image_become_target(tiled_image *image, tiled_image **targets);
void image_leave_targets(const tiled_image *image);

/* The host's uploads leave the tiles that they touch plain. */
void image_note_upload(tiled_image *image, uint32_t level, image_box box);

/* Opens every tile of the levels in a set. No work in flight may write them. */
void image_open_levels(tiled_image *image, uint32_t levels);
