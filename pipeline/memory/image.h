/* How images lie in memory: rows of 8x8 tiles, each in Morton order.
 *
 * So a quad is 16 consecutive bytes, a 4x4 block 64 and a tile 256. A level's layers follow each
 * other, and the next level follows them. */
#pragma once

#include "pipeline/command/command.h"

enum {
    TILE_SIZE = 8,
    TILE_PIXELS = TILE_SIZE * TILE_SIZE,
    TILE_QUADS = TILE_PIXELS / 4,
    TILE_BYTES = TILE_PIXELS * 4,
    CUBE_FACES = 6,
};

typedef struct {
    uint32_t width, height, layers;
    uint32_t tiles_across, tiles_down;
    uint32_t layer_pixels; /* padding included */
    uint32_t first_pixel;  /* a multiple of TILE_PIXELS */
} image_level;

typedef struct tiled_image {
    image_format format;
    image_shape shape;
    uint32_t level_count;
    image_level levels[MAX_IMAGE_LEVELS];
    uint64_t pixel_count; /* of all levels, padding included */
    uint32_t *pixels;
    uint64_t address;            /* of pixels[0] in the GPU's memory; a multiple of TILE_BYTES */
    struct tile_record *records; /* one for each tile, once it has been a target */
    struct tiled_image *older_target, **link_to_it; /* in the list of targets */
    uint32_t cleared_levels; /* a bit for each whose pixels may not be filled in */
} tiled_image;

/* One layer of one level, as a target. */
typedef struct {
    uint32_t *pixels;
    struct tile_record *records;
    uint32_t first_tile; /* address / TILE_BYTES */
    uint32_t tiles_across, tiles_down;
    uint32_t width, height;
} image_surface;

/* A pixel's index in its layer is the sum of these two. They work on vectors too. */
#define IMAGE_X_OFFSET(x) (((x)&1) | ((x)&2) << 1 | ((x)&4) << 2 | ((x) >> 3) << 6)
#define IMAGE_Y_OFFSET(y, tiles_across) \
    (((y)&1) << 1 | ((y)&2) << 2 | ((y)&4) << 3 | (((y) >> 3) * (tiles_across)) << 6)

/* The place of quad 0..15 in its tile, in pixels. */
#define QUAD_X(quad) (((quad)&1) << 1 | ((quad)&4))
#define QUAD_Y(quad) (((quad)&2) | ((quad)&8) >> 1)
#define FOR_EACH_QUAD(F)                                                                           \
    F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7), F(8), F(9), F(10), F(11), F(12), F(13), F(14), \
        F(15)

/* Everything but `pixels` and `address`. The levels' places hold for up to 2^32 pixels. */
tiled_image image_layout(const create_image_command *create);

/* The first of the image's tiles past the level. */
static inline uint32_t level_end_tile(const image_level *level)
{
    return (level->first_pixel + level->layers * level->layer_pixels) / TILE_PIXELS;
}

static inline bool image_has_slice(const tiled_image *image, image_slice slice)
{
    return slice.level < image->level_count && slice.layer < image->levels[slice.level].layers;
}

image_surface image_surface_of(const tiled_image *image, image_slice slice);

/* The box itself, or the whole level for a box of zeros. */
image_box image_box_resolve(const image_level *level, image_box box);

/* Copy a box from and to packed rows, which need no alignment. */
void image_write(tiled_image *image, uint32_t level, image_box box, const void *rows);
void image_read(const tiled_image *image, uint32_t level, image_box box, void *rows);
