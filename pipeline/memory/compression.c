#include "pipeline/memory/compression.h"

#include "pipeline/rop/depth_stencil.h"

enum {
    SECTOR_BITS = 8 * TILE_BYTES / TILE_SECTORS,
    BYTE_HEADER_BITS = 8 + 4,
    PLANE_HEADER_BITS = 27 + 5 + 2 * 23,
    TILE_VECTORS = TILE_PIXELS / 8,
};

ALWAYS_INLINE uint32_t width_of(uint32_t range)
{
    return 31 - (uint32_t)__builtin_clz(2 * range + 1);
}

/* Folds all eight lanes into the first. */
#define FOLD_LANES(x, operation)                                                   \
    do {                                                                           \
        (x) = operation(x, __builtin_shufflevector(x, x, 4, 5, 6, 7, 0, 1, 2, 3)); \
        (x) = operation(x, __builtin_shufflevector(x, x, 2, 3, 0, 1, 6, 7, 4, 5)); \
        (x) = operation(x, __builtin_shufflevector(x, x, 1, 0, 3, 2, 5, 4, 7, 6)); \
    } while (0)

ALWAYS_INLINE i32x8 least_bytes(i32x8 a, i32x8 b)
{
    return (i32x8)u8x32_min((u8x32)a, (u8x32)b);
}

ALWAYS_INLINE i32x8 greatest_bytes(i32x8 a, i32x8 b)
{
    return (i32x8)u8x32_max((u8x32)a, (u8x32)b);
}

/* In each byte, the greatest of that byte less the least. */
ALWAYS_INLINE uint32_t byte_ranges(const i32x8 *pixels)
{
    i32x8 least = pixels[0], most = pixels[0];
#pragma GCC unroll 8
    for (int i = 1; i < TILE_VECTORS; i++) {
        least = least_bytes(least, pixels[i]);
        most = greatest_bytes(most, pixels[i]);
    }
    FOLD_LANES(least, least_bytes);
    FOLD_LANES(most, greatest_bytes);
    return (uint32_t)most[0] - (uint32_t)least[0];
}

ALWAYS_INLINE int32_t slope_to(const uint32_t *pixels, uint32_t last)
{
    return ((int32_t)(pixels[last] & DEPTH_MAX) - (int32_t)(pixels[0] & DEPTH_MAX)) /
           (TILE_SIZE - 1);
}

/* A vector holds two quads side by side. */
ALWAYS_INLINE uint32_t range_off_plane(const uint32_t *pixels)
{
    const i32x8 dx = i32x8_splat(slope_to(pixels, IMAGE_X_OFFSET(TILE_SIZE - 1)));
    const i32x8 dy = i32x8_splat(slope_to(pixels, IMAGE_Y_OFFSET(TILE_SIZE - 1, 0)));
    const i32x8 first =
        dx * (i32x8){0, 1, 0, 1, 2, 3, 2, 3} + (dy & (i32x8){0, 0, -1, -1, 0, 0, -1, -1});
    i32x8 least = i32x8_splat(INT32_MAX), most = i32x8_splat(INT32_MIN);
#pragma GCC unroll 8
    for (int i = 0; i < TILE_VECTORS; i++) {
        const i32x8 plane = first + dx * QUAD_X(2 * i) + dy * QUAD_Y(2 * i);
        const i32x8 off = (((const i32x8 *)pixels)[i] & DEPTH_MAX) - plane;
        least = i32x8_min(least, off);
        most = i32x8_max(most, off);
    }
    FOLD_LANES(least, i32x8_min);
    FOLD_LANES(most, i32x8_max);
    return (uint32_t)(most[0] - least[0]);
}

uint32_t compressed_sectors(image_format format, const uint32_t pixels[TILE_PIXELS],
                            const uint32_t *blank)
{
    const uint32_t ranges = byte_ranges((const i32x8 *)pixels);
    if (!ranges)
        return !blank || pixels[0] != *blank;
    uint32_t header = BYTE_HEADER_BITS, width = width_of(ranges >> 24);
    if (format == FORMAT_Z24S8) {
        header += PLANE_HEADER_BITS;
        width += width_of(range_off_plane(pixels));
    } else {
        header *= 4;
        width +=
            width_of(ranges & 0xFF) + width_of(ranges >> 8 & 0xFF) + width_of(ranges >> 16 & 0xFF);
    }
    const uint32_t sectors = (header + TILE_PIXELS * width + SECTOR_BITS - 1) / SECTOR_BITS;
    return sectors < TILE_SECTORS ? sectors : TILE_SECTORS;
}
