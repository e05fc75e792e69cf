#include "sim/diff/pixels.h"

#include <stdlib.h>
#include <string.h>

enum { RED, GREEN, BLUE, ALPHA, CHANNELS };
enum { MEDIUM_DIFFERENCE = 4, LARGE_DIFFERENCE = 32 };

/* A tinted block around each differing pixel stays visible when the picture is scaled to fit. */
enum { BLOCKS_ACROSS = 64, SMALLEST_BLOCK = 4, BLOCK_TINT = 130 };

typedef struct {
    const picture *a, *b;
    uint32_t tolerance;
} picture_pair;

typedef struct {
    uint32_t color, any; /* the largest difference without alpha, and with it */
} distance;

static uint8_t *pixel_at(const picture *p, uint32_t x, uint32_t y)
{
    return p->pixels + ((size_t)y * p->width + x) * CHANNELS;
}

static bool has_alpha(const picture_pair *pair)
{
    return !pair->a->lacks_alpha && !pair->b->lacks_alpha;
}

static inline distance distance_at(const picture_pair *pair, uint32_t x, uint32_t y)
{
    const uint8_t *a = pixel_at(pair->a, x, y), *b = pixel_at(pair->b, x, y);
    if (memcmp(a, b, CHANNELS) == 0)
        return (distance){0, 0};
    int color = 0;
    for (int c = RED; c <= BLUE; c++)
        color = MAX(color, abs(a[c] - b[c]));
    return (distance){color, has_alpha(pair) ? MAX(color, abs(a[ALPHA] - b[ALPHA])) : color};
}

static void count_pixel(pixel_difference *d, const picture_pair *pair, uint32_t x, uint32_t y)
{
    if (d->pixels++ == 0) {
        d->first = d->top_left = (pixel_place){x, y};
        memcpy(d->first_colors[SIDE_A], pixel_at(pair->a, x, y), CHANNELS);
        memcpy(d->first_colors[SIDE_B], pixel_at(pair->b, x, y), CHANNELS);
    }
    d->top_left.x = MIN(d->top_left.x, x);
    d->bottom_right = (pixel_place){MAX(d->bottom_right.x, x), y};
}

pixel_difference compare_pixels(const picture *a, const picture *b, uint32_t tolerance)
{
    const picture_pair pair = {a, b, tolerance};
    pixel_difference d = {.with_alpha = has_alpha(&pair)};
    for (uint32_t y = 0; y < a->height; y++)
        for (uint32_t x = 0; x < a->width; x++) {
            const distance apart = distance_at(&pair, x, y);
            d.largest = MAX(d.largest, apart.any);
            if (apart.any <= tolerance)
                continue;
            count_pixel(&d, &pair, x, y);
            d.alpha_only += apart.color <= tolerance;
        }
    return d;
}

typedef struct {
    pixel_place from, to; /* `to` lies just outside */
} block;

static bool block_differs(const picture_pair *pair, block area)
{
    for (uint32_t y = area.from.y; y < area.to.y; y++)
        for (uint32_t x = area.from.x; x < area.to.x; x++)
            if (distance_at(pair, x, y).any > pair->tolerance)
                return true;
    return false;
}

static const uint8_t *signal_color(distance apart, uint32_t tolerance)
{
    static const uint8_t yellow[] = {255, 255, 0, 255}, orange[] = {255, 140, 0, 255},
                         red[] = {255, 0, 0, 255}, magenta[] = {255, 0, 255, 255};
    if (apart.color <= tolerance)
        return magenta;
    if (apart.color >= LARGE_DIFFERENCE)
        return red;
    return apart.color >= MEDIUM_DIFFERENCE ? orange : yellow;
}

static void dim(uint8_t *pixel, uint8_t tint)
{
    const uint8_t grey = (2 * pixel[RED] + 5 * pixel[GREEN] + pixel[BLUE]) / 20;
    memcpy(pixel, (uint8_t[]){grey, grey, grey + tint, 255}, CHANNELS);
}

static void paint_block(const picture_pair *pair, block area)
{
    const uint8_t tint = block_differs(pair, area) ? BLOCK_TINT : 0;
    for (uint32_t y = area.from.y; y < area.to.y; y++)
        for (uint32_t x = area.from.x; x < area.to.x; x++) {
            const distance apart = distance_at(pair, x, y);
            if (apart.any > pair->tolerance)
                memcpy(pixel_at(pair->a, x, y), signal_color(apart, pair->tolerance), CHANNELS);
            else
                dim(pixel_at(pair->a, x, y), tint);
        }
}

void paint_difference(picture *a, const picture *b, uint32_t tolerance)
{
    const picture_pair pair = {a, b, tolerance};
    const uint32_t side = MAX(SMALLEST_BLOCK, MAX(a->width, a->height) / BLOCKS_ACROSS);
    for (uint32_t y = 0; y < a->height; y += side)
        for (uint32_t x = 0; x < a->width; x += side)
            paint_block(&pair,
                        (block){{x, y}, {MIN(x + side, a->width), MIN(y + side, a->height)}});
}
