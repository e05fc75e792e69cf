#include "pipeline/memory/tile_record.h"

#include "pipeline/kernel/allocate.h"

void image_become_target(tiled_image *image)
{
    if (!image->records)
        image->records = allocate(image->pixel_count / TILE_PIXELS, sizeof(tile_record));
}

void image_open_levels(tiled_image *image, uint32_t levels)
{
    for (uint32_t left = levels & image->cleared_levels; left; left &= left - 1) {
        const image_level *level = &image->levels[__builtin_ctz(left)];
        for (size_t i = level->first_pixel / TILE_PIXELS; i < level_end_tile(level); i++)
            tile_open(&image->records[i], image->pixels + i * TILE_PIXELS);
    }
    image->cleared_levels &= ~levels;
}
