#include <criterion/criterion.h>

#include "pipeline/memory/image.h"
#include "tests/pixel/random.h"

TestSuite(image, .init = seed_random);

Test(image, all_levels_survive_a_round_trip)
{
    for (int trial = 0; trial < 50; trial++) {
        const uint32_t width = 1 + random_below(70), height = 1 + random_below(70);
        const uint32_t levels = g_bit_storage(MAX(width, height));
        tiled_image image = image_layout(
            &(create_image_command){.width = width, .height = height, .levels = levels});
        g_autofree uint32_t *pixels = g_new0(uint32_t, image.pixel_count);
        image.pixels = pixels;

        /* Level n comes from byte n on, so levels differ and most are misaligned. */
        const size_t size = width * height * 4 + levels;
        g_autofree uint8_t *written = g_malloc(size);
        for (size_t i = 0; i < size; i++)
            written[i] = random_byte();
        for (uint32_t level = 0; level < levels; level++)
            image_write(&image, level, (image_box){0}, written + level);

        for (uint32_t level = 0; level < levels; level++) {
            const size_t bytes = MAX(width >> level, 1) * MAX(height >> level, 1) * 4;
            g_autofree uint8_t *read = g_malloc(bytes);
            image_read(&image, level, (image_box){0}, read);
            cr_assert(!memcmp(read, written + level, bytes), "%ux%u, level %u", width, height,
                      level);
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
