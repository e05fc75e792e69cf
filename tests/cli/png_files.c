#include "tests/cli/png_files.h"

#include <string.h>

#include "tests/cli/harness.h"

test_image flat_image(uint32_t width, uint32_t height, uint8_t grey)
{
    const size_t size = (size_t)width * height * 4;
    const test_image image = {width, height, scratch_keep(g_malloc(size), g_free)};
    for (size_t i = 0; i < size; i++)
        image.rgba[i] = i % 4 == 3 ? 255 : grey;
    return image;
}

uint8_t *image_pixel(test_image image, uint32_t x, uint32_t y)
{
    return image.rgba + ((size_t)y * image.width + x) * 4;
}

static uint8_t *encode_row(test_image image, uint32_t y, png_form form)
{
    uint8_t *row = scratch_keep(g_malloc_n(image.width, 8), g_free), *out = row;
    const bool in_color = (form.color_type & ~PNG_COLOR_MASK_ALPHA) == PNG_COLOR_TYPE_RGB;
    const bool kept[] = {true, in_color, in_color, form.color_type & PNG_COLOR_MASK_ALPHA};
    for (uint32_t i = 0; i < 4 * image.width; i++)
        for (int byte = 0; kept[i % 4] && byte < form.bit_depth / 8; byte++)
            *out++ = image_pixel(image, 0, y)[i];
    return row;
}

void save_png(const char *path, test_image image, png_form form)
{
    FILE *file = fopen(path, "wb");
    cr_assert(file);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, image.width, image.height, form.bit_depth, form.color_type,
                 form.interlaced, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_color greys[256];
    for (int i = 0; i < 256; i++)
        greys[i] = (png_color){i, i, i};
    if (form.color_type == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, greys, 256);
    if (form.with_gamma)
        png_set_gAMA(png, info, 1.0);
    if (form.with_srgb)
        png_set_sRGB_gAMA_and_cHRM(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    g_autofree png_bytep *rows = g_new(png_bytep, image.height);
    for (uint32_t y = 0; y < image.height; y++)
        rows[y] = encode_row(image, y, form);
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_IDENTITY, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
}

test_image load_png(const char *path)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    cr_assert(png_image_begin_read_from_file(&png, path), "%s: %s", path, png.message);
    png.format = PNG_FORMAT_RGBA;
    const test_image image = flat_image(png.width, png.height, 0);
    cr_assert(png_image_finish_read(&png, NULL, image.rgba, 0, NULL));
    return image;
}
