/* PNG files for tests, written and read by libpng alone. */
#pragma once

#include <png.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t width, height;
    uint8_t *rgba; /* lasts until the test ends */
} test_image;

/* Grey and palette files take the red channel, and need a grey, opaque image. */
typedef struct {
    int color_type, bit_depth;
    bool interlaced, with_gamma, with_srgb;
} png_form;

#define PLAIN_RGBA ((png_form){.color_type = PNG_COLOR_TYPE_RGBA, .bit_depth = 8})

test_image flat_image(uint32_t width, uint32_t height, uint8_t grey);
uint8_t *image_pixel(test_image image, uint32_t x, uint32_t y);
void save_png(const char *path, test_image image, png_form form);
test_image load_png(const char *path);
