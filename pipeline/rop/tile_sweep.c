#include "pipeline/rop/tile_sweep.h"

#include "pipeline/rop/exporter.h"
#include "pipeline/rop/tile_access.h"

/* One target of a clear. Its surface is empty if there is none, or the other sweep takes it. */
typedef struct {
    image_surface surface;
    uint32_t value, mask;
    cache *cache;
} clear_target;

enum { CLEAR_TARGETS = 2 };

typedef struct {
    clear_target targets[CLEAR_TARGETS];
    uint32_t tiles_across, tiles_down; /* that either has */
} clear_job;

static clear_job job_of(const tile_sweep *sweep, const work_item *work, cache *color, cache *depth)
{
    const image_surface *surfaces[] = {work->color, work->depth};
    clear_job job = {
        .targets = {{.value = work->clear_color, UINT32_MAX, color},
                    {.value = work->clear_depth_stencil, work->clear_depth_stencil_known, depth}}};
    for (int i = 0; i < CLEAR_TARGETS; i++) {
        const bool is_fast = sweep->clears_fast && job.targets[i].mask == UINT32_MAX;
        if (!surfaces[i] || is_fast == sweep->is_past_rows)
            continue;
        job.targets[i].surface = *surfaces[i];
        job.tiles_across = (uint32_t)later(job.tiles_across, surfaces[i]->tiles_across);
        job.tiles_down = (uint32_t)later(job.tiles_down, surfaces[i]->tiles_down);
    }
    return job;
}

/* The first of this ROP's tiles in row y, from x on. */
static uint32_t next_own_tile(const tile_sweep *sweep, uint32_t x, uint32_t y)
{
    return x + ((sweep->rop - rop_of_tile(x, y, sweep->rop_count)) & (sweep->rop_count - 1));
}

/* Returns how many tiles. */
static uint32_t clear_row(const tile_sweep *sweep, const clear_target *target, work_item *work,
                          cycle now)
{
    const image_surface *surface = &target->surface;
    if (sweep->y >= surface->tiles_down)
        return 0;
    const uint32_t first = sweep->y * surface->tiles_across;
    uint32_t count = 0;
    for (uint32_t x = next_own_tile(sweep, 0, sweep->y); x < surface->tiles_across;
         x += sweep->rop_count, count++) {
        tile_clear(surface, first + x, target->value, UINT32_MAX);
        surface->records[first + x].sectors_saved = TILE_SECTORS;
    }
    cache_write_status(target->cache, surface->first_tile + first, surface->tiles_across,
                       &work->statistics, now);
    return count;
}

static sweep_step clear_fast(tile_sweep *sweep, const clear_job *job, work_item *work, cycle now)
{
    sweep_step step = {.cycles = divide_up(job->tiles_across, STATUS_SECTOR_TILES)};
    for (int i = 0; i < CLEAR_TARGETS; i++)
        step.tiles = (uint32_t)later(step.tiles, clear_row(sweep, &job->targets[i], work, now));
    sweep->y++;
    return step;
}

typedef struct {
    uint32_t x[MAX_REQUEST_LINES], y[MAX_REQUEST_LINES];
    uint32_t count;
} tile_burst;

/* The next of this ROP's tiles, row by row. */
static tile_burst next_tiles(tile_sweep *sweep, uint32_t across, uint32_t down)
{
    tile_burst burst = {0};
    while (burst.count < MAX_REQUEST_LINES && sweep->y < down) {
        sweep->x = next_own_tile(sweep, sweep->x, sweep->y);
        if (sweep->x < across) {
            burst.x[burst.count] = sweep->x++;
            burst.y[burst.count++] = sweep->y;
        } else {
            sweep->x = 0;
            sweep->y++;
        }
    }
    return burst;
}

static void clear_tiles(const clear_target *target, const tile_burst *burst, work_item *work,
                        cycle now)
{
    const image_surface *surface = &target->surface;
    uint32_t lines[MAX_REQUEST_LINES], count = 0;
    for (uint32_t i = 0; i < burst->count; i++) {
        if (burst->x[i] >= surface->tiles_across || burst->y[i] >= surface->tiles_down)
            continue;
        const uint32_t index = burst->y[i] * surface->tiles_across + burst->x[i];
        tile_clear(surface, index, target->value, target->mask);
        lines[count++] = surface->first_tile + index;
    }
    cache_store_around(target->cache, lines, count,
                       target->mask == UINT32_MAX ? TILE_WHOLE : TILE_MASKED_CLEAR,
                       &work->statistics, now);
}

sweep_step tile_sweep_clear(tile_sweep *sweep, work_item *work, cache *color, cache *depth,
                            cycle now)
{
    clear_job job = job_of(sweep, work, color, depth);
    if (!sweep->is_past_rows) {
        if (sweep->y < job.tiles_down)
            return clear_fast(sweep, &job, work, now);
        sweep->is_past_rows = true;
        sweep->y = 0;
        job = job_of(sweep, work, color, depth);
    }
    const tile_burst burst = next_tiles(sweep, job.tiles_across, job.tiles_down);
    for (int i = 0; i < CLEAR_TARGETS; i++)
        clear_tiles(&job.targets[i], &burst, work, now);
    if (!burst.count) {
        sweep->is_past_rows = false;
        sweep->y = 0;
    }
    return (sweep_step){burst.count, burst.count};
}

/* Nothing else writes the image meanwhile, so the ROPs need not keep to the tiles that they own. */
sweep_step tile_sweep_copy(tile_sweep *sweep, work_item *work, cache *color, cycle now)
{
    const tile_transfer *copy = &work->copy;
    const uint32_t first = (sweep->bursts++ * sweep->rop_count + sweep->rop) * MAX_COPY_LINES;
    if (first >= copy->count) {
        sweep->bursts = 0;
        return (sweep_step){0};
    }
    const uint32_t count = (uint32_t)earlier(copy->count - first, MAX_COPY_LINES);
    memcpy(copy->to + (size_t)first * TILE_PIXELS, copy->from + (size_t)first * TILE_PIXELS,
           (size_t)count * TILE_BYTES);
    cache_copy_around(color, copy->from_tile + first, copy->to_tile + first, count,
                      &work->statistics, now);
    return (sweep_step){count, count};
}
