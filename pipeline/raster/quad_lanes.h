/* Finds one pixel in the tokens that carry quads. */
#pragma once

#include "pipeline/memory/image.h"
#include "pipeline/raster/tokens.h"

/* Where a pixel lies in its tile: 4 * quad + lane. */
static inline uint32_t place_in_tile(uint32_t x, uint32_t y)
{
    return IMAGE_X_OFFSET(x % TILE_SIZE) + IMAGE_Y_OFFSET(y % TILE_SIZE, 0);
}

/* 4 i + lane if the group's quad i covers the pixel, or else -1. A helper lane covers none. */
static inline int quad_group_lane(const quad_group *group, uint32_t x, uint32_t y)
{
    if (group->tile_x != x / TILE_SIZE || group->tile_y != y / TILE_SIZE)
        return -1;
    const uint32_t place = place_in_tile(x, y);
    for (uint32_t i = 0; i < group->count; i++)
        if (group->quads[i] == place / 4 && group->masks[i] >> place % 4 & 1)
            return (int)(4 * i + place % 4);
    return -1;
}
