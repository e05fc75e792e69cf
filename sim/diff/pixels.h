/* How two pictures of one size differ. */
#pragma once

#include "sim/diff/side.h"

typedef struct {
    uint32_t x, y;
} pixel_place;

/* A pixel differs if one of its channels is further off than the tolerance. */
typedef struct {
    bool with_alpha;  /* not if either file has none */
    uint32_t largest; /* of any channel, also within the tolerance */
    uint32_t pixels, alpha_only;
    /* Of the pixels that differ, if any do. The first is in reading order. */
    pixel_place top_left, bottom_right, first;
    uint8_t first_colors[SIDES][4];
} pixel_difference;

pixel_difference compare_pixels(const picture *a, const picture *b, uint32_t tolerance);

/* Turns `a` into the difference picture, which docs/diff.md explains. */
void paint_difference(picture *a, const picture *b, uint32_t tolerance);
