#include <math.h>

#include "tests/model/harness.h"

MODEL_SUITE(picture);

static const char *decode_error(const void *data, size_t size)
{
    g_autoptr(GBytes) file = g_bytes_new(data, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(picture) p = picture_open(file, "x", "", &error);
    return p && picture_fill(p, &error) ? "" : scratch_format("%s", error->message);
}

Test(picture, loads_as_rgba_from_the_top)
{
    static const char gray[] = "P5 1 2 255 \x10\x20";
    g_autoptr(picture) p = picture_load(scratch_write_text("a.pgm", gray), NULL);
    cr_assert(p && p->width == 1 && p->height == 2);
    cr_expect_arr_eq(p->pixels, "\x10\x10\x10\xFF\x20\x20\x20\xFF", 8);
}

Test(picture, a_file_cut_anywhere_is_refused)
{
    const uint8_t tga[18 + 8 * 8 * 3] = {[2] = 2, [12] = 8, [14] = 8, [16] = 24};
    const uint8_t bmp[54 + 8 * 8 * 3] = {
        'B', 'M', [10] = 54, [14] = 40, [18] = 8, [22] = 8, [26] = 1, [28] = 24};
    GBytes *png = small_png(1);
    const struct {
        const void *data;
        size_t size;
    } files[] = {
        {tga, sizeof tga}, {bmp, sizeof bmp}, {g_bytes_get_data(png, NULL), g_bytes_get_size(png)}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        cr_expect_str_empty(decode_error(files[i].data, files[i].size));
        for (size_t size = 1; size < files[i].size; size++)
            cr_expect(*decode_error(files[i].data, size), "file %zu, %zu bytes", i, size);
    }
}

Test(picture, an_oversized_image_is_refused_by_its_header_alone)
{
    static const char header[] = "P5 8193 4000 255 ";
    cr_expect_str_eq(decode_error(header, strlen(header)),
                     "x: the image is 8193 x 4000; each side must be 1 to 8192");
}

/* OpenGL's linear filter with clamped edges, at the centre of a texel of the half. */
static double bilinear(const picture *p, const picture *half, uint32_t x, uint32_t y, int channel)
{
    const double u = (x + 0.5) * p->width / half->width - 0.5;
    const double v = (y + 0.5) * p->height / half->height - 0.5;
    double sum = 0;
    for (uint32_t row = (uint32_t)v; row <= (uint32_t)v + 1; row++)
        for (uint32_t column = (uint32_t)u; column <= (uint32_t)u + 1; column++)
            sum += (1 - fabs(u - column)) * (1 - fabs(v - row)) *
                   p->pixels[(MIN(row, p->height - 1) * p->width + MIN(column, p->width - 1)) * 4 +
                             channel];
    return sum;
}

Test(picture, halving_is_a_linear_blit_at_any_size)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 200; trial++) {
        g_autoptr(picture) p =
            picture_new(g_rand_int_range(random, 1, 24), g_rand_int_range(random, 1, 24));
        for (uint32_t i = 0; i < p->width * p->height * 4; i++)
            p->pixels[i] = (uint8_t)g_rand_int(random);
        g_autoptr(picture) half = picture_halve(p);
        cr_assert(half->width == MAX(1, p->width / 2) && half->height == MAX(1, p->height / 2));
        double worst = 0;
        for (uint32_t i = 0; i < half->width * half->height * 4; i++)
            worst = fmax(worst, fabs(half->pixels[i] - bilinear(p, half, i / 4 % half->width,
                                                                i / 4 / half->width, i % 4)));
        /* Each of two passes rounds its weight and its result by half a step. */
        cr_assert_leq(worst, 2, "%u x %u", p->width, p->height);
    }
}
