#include "pipeline/memory/tile_record.h"

#include "pipeline/kernel/allocate.h"

void image_leave_targets(const tiled_image *image)
{
    if (!image->records)
        return;
    *image->link_to_it = image->older_target;
    if (image->older_target)
        image->older_target->link_to_it = image->link_to_it;
}

void image_become_target(tiled_image *image, tiled_image **targets)
{
    image_leave_targets(image);
    image->older_target = *targets;
    image->link_to_it = targets;
    if (*targets)
        (*targets)->link_to_it = &image->older_target;
    *targets = image;
    if (!image->records)
        image->records = allocate(image->pixel_count / TILE_PIXELS, sizeof(tile_record));
}

void image_note_upload(tiled_image *image, uint32_t level, image_box box)
{
    image_open_levels(image, 1U << level);
    box = image_box_resolve(&image->levels[level], box);
    if (!image->records || !box.width || !box.height)
        return;
    for (uint32_t layer = box.layer; layer < box.layer + box.layers; layer++) {
        const image_surface surface = image_surface_of(image, (image_slice){level, layer});
        for (size_t y = box.y / TILE_SIZE; y * TILE_SIZE < box.y + box.height; y++)
            for (size_t x = box.x / TILE_SIZE; x * TILE_SIZE < box.x + box.width; x++)
                surface.records[y * surface.tiles_across + x].sectors_saved = 0;
    }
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
