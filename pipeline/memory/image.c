#include "pipeline/memory/image.h"

#include "pipeline/kernel/simd_channels.h"
#include "pipeline/memory/tile_record.h"

static uint32_t level_size(uint32_t size, uint32_t level)
{
    return size >> level ? size >> level : 1;
}

tiled_image image_layout(const create_image_command *create)
{
    tiled_image image = {
        .format = create->format, .shape = create->shape, .level_count = create->levels};
    for (uint32_t i = 0; i < image.level_count; i++) {
        image_level *level = &image.levels[i];
        level->width = level_size(create->width, i);
        level->height = level_size(create->height, i);
        level->layers = image.shape == IMAGE_CUBE ? CUBE_FACES : level_size(create->depth, i);
        level->tiles_across = (level->width + TILE_SIZE - 1) / TILE_SIZE;
        level->tiles_down = (level->height + TILE_SIZE - 1) / TILE_SIZE;
        level->layer_pixels = level->tiles_across * level->tiles_down * TILE_PIXELS;
        level->first_pixel = (uint32_t)image.pixel_count;
        image.pixel_count += (uint64_t)level->layers * level->layer_pixels;
    }
    return image;
}

image_surface image_surface_of(const tiled_image *image, image_slice slice)
{
    const image_level *level = &image->levels[slice.level];
    const uint32_t first = level->first_pixel + slice.layer * level->layer_pixels;
    return (image_surface){
        .pixels = image->pixels + first,
        .records = image->records ? image->records + first / TILE_PIXELS : NULL,
        .first_tile = (uint32_t)(image->address / TILE_BYTES) + first / TILE_PIXELS,
        .tiles_across = level->tiles_across,
        .tiles_down = level->tiles_down,
        .width = level->width,
        .height = level->height,
    };
}

image_box image_box_resolve(const image_level *level, image_box box)
{
    if (box.x | box.y | box.layer | box.width | box.height | box.layers)
        return box;
    return (image_box){.width = level->width, .height = level->height, .layers = level->layers};
}

typedef enum { TO_IMAGE, TO_ROWS } direction;

/* Pixels x0 <= x < x1 of one row. `packed` is at the first of them. */
ALWAYS_INLINE void move_pixels(direction way, uint32_t *row, char *packed, uint32_t x0, uint32_t x1)
{
    for (uint32_t x = x0; x < x1; x++, packed += 4) {
        if (way == TO_IMAGE)
            memcpy(&row[IMAGE_X_OFFSET(x)], packed, 4);
        else
            memcpy(packed, &row[IMAGE_X_OFFSET(x)], 4);
    }
}

/* Two rows of a tile are four quads, in two runs. Each element here is two pixels. */
ALWAYS_INLINE void move_four_quads(direction way, uint32_t *quads, char *upper, char *lower)
{
    u64x4 *left = (u64x4 *)quads, *right = (u64x4 *)(quads + IMAGE_X_OFFSET(4));
    u64x4 top, bottom;
    if (way == TO_IMAGE) {
        memcpy(&top, upper, sizeof top);
        memcpy(&bottom, lower, sizeof bottom);
        *left = __builtin_shufflevector(top, bottom, 0, 4, 1, 5);
        *right = __builtin_shufflevector(top, bottom, 2, 6, 3, 7);
    } else {
        top = __builtin_shufflevector(*left, *right, 0, 2, 4, 6);
        bottom = __builtin_shufflevector(*left, *right, 1, 3, 5, 7);
        memcpy(upper, &top, sizeof top);
        memcpy(lower, &bottom, sizeof bottom);
    }
}

/* An even row and the next. */
ALWAYS_INLINE void move_row_pair(direction way, uint32_t *row, char *packed, image_box box)
{
    const size_t pitch = (size_t)box.width * 4;
    const uint32_t end = box.x + box.width;
    for (uint32_t x = box.x, next; x < end; packed += (size_t)(next - x) * 4, x = next) {
        next = (x | (TILE_SIZE - 1)) + 1;
        next = next < end ? next : end;
        if (LIKELY(next - x == TILE_SIZE)) {
            move_four_quads(way, row + (size_t)x * TILE_SIZE, packed, packed + pitch);
        } else {
            move_pixels(way, row, packed, x, next);
            move_pixels(way, row + IMAGE_Y_OFFSET(1, 0), packed + pitch, x, next);
        }
    }
}

ALWAYS_INLINE void move_box(direction way, const tiled_image *image, uint32_t level, image_box box,
                            char *packed)
{
    box = image_box_resolve(&image->levels[level], box);
    const uint32_t end = box.y + box.height;
    for (uint32_t layer = box.layer; layer < box.layer + box.layers; layer++) {
        const image_surface surface = image_surface_of(image, (image_slice){level, layer});
        for (uint32_t y = box.y, rows; y < end; y += rows, packed += (size_t)rows * box.width * 4) {
            uint32_t *row = surface.pixels + IMAGE_Y_OFFSET(y, surface.tiles_across);
            rows = y % 2 || y + 1 == end ? 1 : 2;
            if (rows == 2)
                move_row_pair(way, row, packed, box);
            else
                move_pixels(way, row, packed, box.x, box.x + box.width);
        }
    }
}

void image_write(tiled_image *image, uint32_t level, image_box box, const void *rows)
{
    move_box(TO_IMAGE, image, level, box, (char *)rows);
}

void image_read(const tiled_image *image, uint32_t level, image_box box, void *rows)
{
    move_box(TO_ROWS, image, level, box, rows);
}
