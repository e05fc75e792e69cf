#include "pipeline/memory/image.h"

#include <string.h>

static uint32_t level_size(uint32_t size, uint32_t level)
{
    return size >> level ? size >> level : 1;
}

tiled_image image_layout(image_format format, uint32_t width, uint32_t height, uint32_t levels)
{
    tiled_image image = {.format = format, .level_count = levels};
    for (uint32_t i = 0; i < levels; i++) {
        image_level *level = &image.levels[i];
        level->width = level_size(width, i);
        level->height = level_size(height, i);
        level->tiles_across = (level->width + TILE_SIZE - 1) / TILE_SIZE;
        level->tiles_down = (level->height + TILE_SIZE - 1) / TILE_SIZE;
        level->first_pixel = image.pixel_count;
        image.pixel_count += level->tiles_across * level->tiles_down * TILE_PIXELS;
    }
    return image;
}

static uint32_t *row_start(const tiled_image *image, const image_level *level, uint32_t y)
{
    return image->pixels + level->first_pixel + IMAGE_Y_OFFSET(y, level->tiles_across);
}

void image_write(tiled_image *image, uint32_t level, const void *rows)
{
    const image_level shape = image->levels[level];
    const char *from = rows;
    for (uint32_t y = 0; y < shape.height; y++) {
        uint32_t *row = row_start(image, &shape, y);
        for (uint32_t x = 0; x < shape.width; x++, from += 4)
            memcpy(&row[IMAGE_X_OFFSET(x)], from, 4);
    }
}

void image_read(const tiled_image *image, uint32_t level, void *rows)
{
    const image_level shape = image->levels[level];
    char *to = rows;
    for (uint32_t y = 0; y < shape.height; y++) {
        const uint32_t *row = row_start(image, &shape, y);
        for (uint32_t x = 0; x < shape.width; x++, to += 4)
            memcpy(to, &row[IMAGE_X_OFFSET(x)], 4);
    }
}
