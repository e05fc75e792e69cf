/* A small target whose pixels count how often they were drawn. */
#pragma once

#include "tests/gpu/rig.h"

enum { SIDE = 32 };

static inline rig *counting_rig(void)
{
    rig *r = rig_create("", SIDE, SIDE);
    rig_blend_add(r);
    return r;
}

/* Ends the frame; each pixel must have been drawn as often as the rectangles hold it. */
static inline void expect_rectangles(rig *r, const rectangle *boxes, size_t count)
{
    rig_end_frame(r);
    for (int32_t y = 0; y < SIDE; y++) {
        for (int32_t x = 0; x < SIDE; x++) {
            uint32_t layers = 0;
            for (const rectangle *box = boxes; box < boxes + count; box++)
                layers += x >= box->x0 && x < box->x1 && y >= box->y0 && y < box->y1;
            cr_assert_eq(rig_pixel(r, x, y), layers, "pixel %d, %d", x, y);
        }
    }
}

#define EXPECT_RECTANGLES(r, ...) \
    expect_rectangles(r, (rectangle[]){__VA_ARGS__}, G_N_ELEMENTS(((rectangle[]){__VA_ARGS__})))
