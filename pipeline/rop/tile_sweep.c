#include "pipeline/rop/tile_sweep.h"

#include "pipeline/rop/exporter.h"
#include "pipeline/rop/tile_access.h"

typedef struct {
    uint32_t x[MAX_REQUEST_LINES], y[MAX_REQUEST_LINES];
    uint32_t count;
} tile_burst;

/* The next of this ROP's tiles, row by row. */
static tile_burst next_tiles(tile_sweep *sweep, uint32_t across, uint32_t down)
{
    tile_burst burst = {0};
    while (burst.count < MAX_REQUEST_LINES && sweep->y < down) {
        const uint32_t owner = rop_of_tile(sweep->x, sweep->y, sweep->rop_count);
        sweep->x += (sweep->rop - owner) & (sweep->rop_count - 1);
        if (sweep->x < across) {
            burst.x[burst.count] = sweep->x++;
            burst.y[burst.count++] = sweep->y;
        } else {
            sweep->x = 0;
            sweep->y++;
        }
    }
    if (!burst.count)
        sweep->y = 0;
    return burst;
}

ALWAYS_INLINE void clear_tiles(cache *c, work_item *work, image_surface target,
                               const tile_burst *burst, uint32_t value, uint32_t mask, cycle now)
{
    uint32_t lines[MAX_REQUEST_LINES], count = 0;
    for (uint32_t i = 0; i < burst->count; i++) {
        if (burst->x[i] >= target.tiles_across || burst->y[i] >= target.tiles_down)
            continue;
        const uint32_t index = burst->y[i] * target.tiles_across + burst->x[i];
        tile_clear(&target, index, value, mask);
        lines[count++] = target.first_tile + index;
    }
    cache_write_around(c, lines, count, &work->statistics, now);
}

uint32_t tile_sweep_clear(tile_sweep *sweep, work_item *work, cache *color, cache *depth, cycle now)
{
    const image_surface none = {0};
    const image_surface *a = work->color ? work->color : &none;
    const image_surface *b = work->depth ? work->depth : &none;
    const tile_burst burst = next_tiles(sweep, (uint32_t)later(a->tiles_across, b->tiles_across),
                                        (uint32_t)later(a->tiles_down, b->tiles_down));
    if (work->color)
        clear_tiles(color, work, *a, &burst, work->clear_color, UINT32_MAX, now);
    if (work->depth)
        clear_tiles(depth, work, *b, &burst, work->clear_depth_stencil,
                    work->clear_depth_stencil_known, now);
    return burst.count;
}

/* Nothing else writes the image meanwhile, so the ROPs need not keep to the tiles that they own. */
uint32_t tile_sweep_copy(tile_sweep *sweep, work_item *work, cache *color, cycle now)
{
    const tile_transfer *copy = &work->copy;
    const uint32_t first = (sweep->bursts++ * sweep->rop_count + sweep->rop) * MAX_COPY_LINES;
    if (first >= copy->count) {
        sweep->bursts = 0;
        return 0;
    }
    const uint32_t count = (uint32_t)earlier(copy->count - first, MAX_COPY_LINES);
    memcpy(copy->to + (size_t)first * TILE_PIXELS, copy->from + (size_t)first * TILE_PIXELS,
           (size_t)count * TILE_BYTES);
    cache_copy_around(color, copy->from_tile + first, copy->to_tile + first, count,
                      &work->statistics, now);
    return count;
}
