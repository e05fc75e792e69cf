#include <criterion/criterion.h>

#include "pipeline/memory/image.h"
#include "tests/pixel/random.h"

TestSuite(image, .init = seed_random);

static void random_span(uint32_t size, uint32_t *first, uint32_t *count)
{
    *first = random_below(size);
    *count = 1 + random_below(size - *first);
}

/* Compares a box's packed pixels with a plain array of the whole level, or writes them there. */
static bool match_box(const image_level *size, uint32_t *plain, image_box box,
                      const uint8_t *packed, bool write)
{
    const size_t row_bytes = (size_t)box.width * 4;
    bool same = true;
    for (uint32_t layer = box.layer; layer < box.layer + box.layers; layer++) {
        for (uint32_t y = box.y; y < box.y + box.height; y++, packed += row_bytes) {
            uint32_t *row = plain + (layer * size->height + y) * size->width + box.x;
            if (write)
                memcpy(row, packed, row_bytes);
            same &= !memcmp(row, packed, row_bytes);
        }
    }
    return same;
}

Test(image, boxes_of_every_shape_and_level_behave_like_plain_arrays)
{
    enum { SIDE = 45, MOST = SIDE * SIDE * CUBE_FACES };
    static uint8_t noise[4 * MOST + 256], read[4 * MOST + 1];
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = random_byte();
    for (int trial = 0; trial < 60; trial++) {
        create_image_command c = {.shape = trial % 3, .width = 1 + random_below(SIDE)};
        c.height = c.shape == IMAGE_CUBE ? c.width : 1 + random_below(SIDE);
        c.depth = c.shape == IMAGE_3D ? 1 + random_below(CUBE_FACES) : 0;
        c.levels = g_bit_storage(c.width | c.height | c.depth);
        tiled_image image = image_layout(&c);
        g_autofree uint32_t *pixels = g_new0(uint32_t, image.pixel_count);
        image.pixels = pixels;
        g_autofree uint32_t *plain = g_new0(uint32_t, c.levels * MOST);
        for (int i = 0; i < 200; i++) {
            const uint32_t level = random_below(c.levels);
            const image_level size = {MAX(c.width >> level, 1), MAX(c.height >> level, 1),
                                      .layers =
                                          c.shape == IMAGE_CUBE ? 6 : MAX(c.depth >> level, 1)};
            image_box box = {0, 0, 0, size.width, size.height, size.layers}, given = {0};
            if (random_below(8)) {
                random_span(size.width, &box.x, &box.width);
                random_span(size.height, &box.y, &box.height);
                random_span(size.layers, &box.layer, &box.layers);
                given = box;
            }
            const bool write = random_below(2);
            uint8_t *packed = write ? noise + random_byte() : read + 1; /* mostly misaligned */
            if (write)
                image_write(&image, level, given, packed);
            else
                image_read(&image, level, given, packed);
            if (!match_box(&size, plain + level * MOST, box, packed, write))
                cr_assert_fail("%ux%u, shape %u, level %u", c.width, c.height, c.shape, level);
        }
    }
}

Test(image, tiles_lie_in_rows_and_their_pixels_in_morton_order)
{
    enum { WIDTH = 24, HEIGHT = 16 };
    uint32_t rows[WIDTH * HEIGHT], pixels[WIDTH * HEIGHT];
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++)
        rows[i] = i;
    tiled_image image =
        image_layout(&(create_image_command){.width = WIDTH, .height = HEIGHT, .levels = 1});
    cr_assert_eq(image.pixel_count, WIDTH * HEIGHT);
    image.pixels = pixels;
    image_write(&image, 0, (image_box){0}, rows);

    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
        uint32_t x = 0, y = 0;
        for (int bit = 0; bit < 3; bit++) {
            x |= (i >> 2 * bit & 1) << bit;
            y |= (i >> (2 * bit + 1) & 1) << bit;
        }
        const uint32_t tile = i / TILE_PIXELS, quad = i % TILE_PIXELS / 4;
        cr_assert_eq(pixels[i], (tile / 3 * 8 + y) * WIDTH + tile % 3 * 8 + x);
        cr_assert(QUAD_X(quad) == x / 2 * 2 && QUAD_Y(quad) == y / 2 * 2);
    }
}
