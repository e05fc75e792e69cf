#include "pipeline/tiler/tile_moves.h"

#include "pipeline/memory/tile_record.h"

uint32_t tile_burst_in_target(const tile_burst *burst, const image_surface *target,
                              uint32_t tiles[MAX_REQUEST_LINES])
{
    uint32_t count = 0;
    for (uint32_t i = burst->first; i < burst->first + burst->count; i++) {
        const uint32_t x = burst->x + (i & (burst->side - 1)),
                       y = burst->y + (i >> log2_of(burst->side));
        if (x < target->tiles_across && y < target->tiles_down)
            tiles[count++] = y * target->tiles_across + x;
    }
    return count;
}

/* A draw fills in what it samples as it is issued, when only a frame's last pass is sure to be
 * over. */
void target_clear(const render_pass *pass, const pass_target *target, const uint32_t *tiles,
                  uint32_t count)
{
    const image_surface *surface = &target->surface;
    const bool can_wait = pass_last_member(pass)->work->ends_frame;
    for (uint32_t i = 0; i < count; i++) {
        tile_clear(surface, tiles[i], target->clear_value, target->clear_mask);
        if (!can_wait)
            tile_open(&surface->records[tiles[i]],
                      surface->pixels + (size_t)tiles[i] * TILE_PIXELS);
    }
}
