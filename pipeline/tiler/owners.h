/* For the deferred mode: which triangle has last passed its tests in each pixel of a screen tile.
 *
 * early_z sees both sweeps of a run in order, so one tile's worth is enough. The sweep for depth
 * has no varyings, and its tokens' `attributes` name their triangle. In the other sweep that name
 * lies ahead of the varyings. Each owner takes its own pixels out, which leaves the map empty. */
#pragma once

#include "pipeline/raster/tokens.h"
#include "pipeline/tiler/render.h"

enum { OWNER_FLOATS = 4 }; /* so that the varyings stay aligned */

typedef struct owner_map {
    u32x4 *quads;  /* 0 is nobody */
    uint32_t side; /* in 8x8 tiles */
    const float *varyings;
} owner_map;

static inline uint32_t owner_of_triangle(uint32_t number)
{
    return number + 1;
}

static inline void owner_put(float *ahead_of_varyings, uint32_t owner)
{
    memcpy(ahead_of_varyings, &owner, sizeof owner);
}

/* In the sweep that shades. */
ALWAYS_INLINE uint32_t owner_of_token(const owner_map *map, const token_tag *tag)
{
    uint32_t owner;
    memcpy(&owner, map->varyings + tag->attributes - OWNER_FLOATS, sizeof owner);
    return owner;
}

ALWAYS_INLINE u32x4 *owners_in_tile(const owner_map *map, const quad_group *group)
{
    const uint32_t last = map->side - 1;
    return map->quads +
           (size_t)((group->tile_y & last) * map->side + (group->tile_x & last)) * TILE_QUADS;
}

/* Gives the group's pixels to `owner`, and returns how many they are. */
ALWAYS_INLINE uint32_t owners_claim(const owner_map *map, const quad_group *group, uint32_t owner)
{
    u32x4 *tile = owners_in_tile(map, group);
    uint32_t pixels = 0;
    for (size_t i = 0; i < group->count; i++) {
        u32x4 *quad = &tile[group->quads[i]];
        *quad ^= (*quad ^ owner) & (u32x4)i32x4_from_bits(group->masks[i]);
        pixels += (uint32_t)__builtin_popcount(group->masks[i]);
    }
    return pixels;
}

/* Leaves in the group's masks the pixels that are still `owner`'s. */
ALWAYS_INLINE void owners_collect(const owner_map *map, quad_group *group, uint32_t owner)
{
    u32x4 *tile = owners_in_tile(map, group);
    for (size_t i = 0; i < group->count; i++) {
        u32x4 *quad = &tile[group->quads[i]];
        const i32x4 owned = *quad == owner;
        *quad &= ~(u32x4)owned;
        group->masks[i] = (uint8_t)i32x4_signs(owned);
    }
}
