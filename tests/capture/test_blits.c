/* Blits and copies, against texels that tell where they came from. */
#include <math.h>

#include "tests/capture/bench.h"

enum { SIDE = 8, RGBA_MASK = 15, DEPTH_MASK = 16, STENCIL_MASK = 32, LINEAR = 256, SCISSOR = 1024 };

static uint32_t marked(uint32_t x, uint32_t y, uint32_t layer)
{
    return 16 * x | 16 * y << 8 | 16 * layer << 16 | (200 + x) << 24;
}

static uint32_t blank(bench *b, uint32_t target, uint32_t format)
{
    return resource(b, (resource_request){0, target, format, 0, SIDE, SIDE, SIDE, .last_level = 1});
}

static uint32_t filled(bench *b, uint32_t target, uint32_t format)
{
    const uint32_t layers = target == SOLID ? SIDE : target == CUBE ? 6 : 1;
    const uint32_t handle = blank(b, target, format);
    uint32_t texels[SIDE * SIDE * SIDE];
    for (uint32_t i = 0; i < G_N_ELEMENTS(texels); i++)
        texels[i] = marked(i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE);
    put(b, box_of(handle, 0, (image_box){0, 0, 0, SIDE, SIDE, layers}), texels);
    return handle;
}

static uint32_t texel(bench *b, uint32_t handle, uint32_t level, uint32_t x, uint32_t y, uint32_t z)
{
    return *(const uint32_t *)get(b, box_of(handle, level, (image_box){x, y, z, 1, 1, 1}));
}

static bench *bench_with_context(void)
{
    bench *b = bench_new();
    submit(b, 29, 0, WORDS(1));
    return b;
}

Test(blits, copy_every_face_and_slice_exactly)
{
    for (uint32_t target = SOLID; target <= CUBE; target++) {
        g_autoptr(bench) b = bench_with_context();
        const uint32_t from = filled(b, target, RGBA), to = blank(b, SOLID, RGBA);
        submit(b, 17, 0, WORDS(to, 0, 2, 0, 1, from, 0, 1, 3, 0, 6, 5, 6));
        for (uint32_t i = 0; i < SIDE * SIDE * SIDE; i++) {
            const uint32_t x = i % SIDE, y = i / SIDE % SIDE, z = i / SIDE / SIDE;
            const bool inside = x >= 2 && y < 5 && z >= 1 && z < 7;
            cr_assert_eq(texel(b, to, 0, x, y, z), inside ? marked(x - 1, y + 3, z - 1) : 0,
                         "target %u at %u,%u,%u", target, x, y, z);
        }
    }
}

Test(blits, flip_scale_scissor_and_mask)
{
    g_autoptr(bench) b = bench_with_context();
    const uint32_t from = filled(b, FLAT, RGBA), to = blank(b, FLAT, RGBA);
    submit(b, 16, 0,
           WORDS(3 | SCISSOR, 1 | 2 << 16, 7 | 99 << 16, to, 0, RGBA, -2, 0, 0, 16, SIDE, 1, from,
                 0, RGBA, 0, SIDE, 0, SIDE, -SIDE, 1));
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < SIDE; x++) {
            const bool inside = x >= 1 && x < 7 && y >= 2;
            cr_assert_eq(texel(b, to, 0, x, y, 0),
                         inside ? marked((x + 2) / 2, SIDE - 1 - y, 0) & 0xFFFF : 0, "%u,%u", x, y);
        }
}

Test(blits, make_a_3d_mipmap_from_means_of_eight)
{
    g_autoptr(bench) b = bench_with_context();
    const uint32_t solid = filled(b, SOLID, RGBA);
    submit(b, 16, 0,
           WORDS(RGBA_MASK | LINEAR, 0, 0, solid, 1, RGBA, 0, 0, 0, 4, 4, 4, solid, 0, RGBA, 0, 0,
                 0, SIDE, SIDE, SIDE));
    for (uint32_t i = 0; i < 64; i++) {
        const uint32_t x = i % 4, y = i / 4 % 4, z = i / 16;
        cr_assert_eq(texel(b, solid, 1, x, y, z) & 0xFFFFFF,
                     (marked(2 * x, 2 * y, 2 * z) + 0x080808) & 0xFFFFFF);
    }
}

static uint32_t blit_one(bench *b, uint32_t flags, uint32_t from_format, uint32_t to_format)
{
    const uint32_t from = filled(b, FLAT, from_format), to = blank(b, FLAT, to_format);
    submit(b, 16, 0,
           WORDS(flags, 0, 0, to, 0, to_format, 0, 0, 0, 1, 1, 1, from, 0, from_format, 7, 5, 0, 1,
                 1, 1));
    return texel(b, to, 0, 0, 0, 0);
}

Test(blits, convert_between_formats)
{
    g_autoptr(bench) b = bench_with_context();
    const uint32_t source = marked(7, 5, 0);
    cr_expect_eq(blit_one(b, DEPTH_MASK, Z24S8, Z24S8), source & 0x00FFFFFF);
    cr_expect_eq(blit_one(b, STENCIL_MASK, Z24S8, Z24S8), source & 0xFF000000);
    cr_expect_eq(blit_one(b, RGBA_MASK, RGBX, RGBA), source | 0xFF000000);
    cr_expect_eq(blit_one(b, RGBA_MASK, RGBA, BGRA), (source & 0xFF00FF00) | 112 << 16);
    cr_expect_eq(blit_one(b, RGBA_MASK, SRGB, SRGB), source);
    cr_expect_eq(blit_one(b, RGBA_MASK, SRGB, RGBA) & 0xFF,
                 lround(255 * pow((112 / 255.0 + 0.055) / 1.055, 2.4)));
}

Test(blits, copy_between_buffers)
{
    g_autoptr(bench) b = bench_with_context();
    const transfer from = {resource(b, (resource_request){.width = 6}), .box.width = 6, .bytes = 6};
    const transfer to = {resource(b, (resource_request){.width = 6}), .box.width = 6, .bytes = 6};
    put(b, from, "abcdef");
    submit(b, 17, 0, WORDS(to.handle, 0, 1, 0, 0, from.handle, 0, 3, 0, 0, 3, 1, 1));
    cr_expect_arr_eq(get(b, to), "\0def\0\0", 6);
}
