#include "sim/page/heat.h"

#include "pipeline/inspect.h"
#include "pipeline/raster/tokens.h"
#include "pipeline/shader/core.h"
#include "sim/history/targets.h"
#include "sim/input/places.h"

enum { MOST_CELLS_ACROSS = 640, MOST_TARGETS = 64, MOST_TARGETS_SHOWN = 5 };

typedef enum { FRAGMENTS, QUADS, CORE_CYCLES, LAYERS } layer;

/* A cell is a square of pixels: a quad, or more on a large target. */
typedef struct {
    uint64_t key, fragments;
    bool has_color, is_picture;
    uint32_t width, height, cell_size, across, down;
    float *sums; /* by layer, row and column */
} target_map;

struct heat {
    probe probe;
    const gpu *gpu;
    const fifo *covered, *shaded;
    uint32_t core_count, target_count;
    const stage *cores[MAX_CORES];
    core_view views[MAX_CORES];
    uint64_t job_cycles[UINT16_MAX + 1];
    target_map targets[MOST_TARGETS];
    bool bottom_up;
};

static size_t layer_cells(const target_map *map)
{
    return (size_t)map->across * map->down;
}

static target_map new_map(const image_surface *surface, bool has_color)
{
    target_map map = {.key = target_key(surface),
                      .has_color = has_color,
                      .width = surface->width,
                      .height = surface->height,
                      .cell_size = 2};
    while (MAX(map.width, map.height) > map.cell_size * MOST_CELLS_ACROSS)
        map.cell_size *= 2;
    map.across = divide_up(map.width, map.cell_size);
    map.down = divide_up(map.height, map.cell_size);
    map.sums = g_new0(float, layer_cells(&map) * LAYERS);
    return map;
}

/* NULL if there is no room for another target. */
static target_map *map_of(heat *h, uint32_t slot)
{
    const work_item *work = gpu_work(h->gpu, slot);
    const image_surface *surface = work->color ? work->color : work->depth;
    for (target_map *map = h->targets; surface && map < h->targets + h->target_count; map++)
        if (map->key == target_key(surface) && map->width == surface->width &&
            map->height == surface->height)
            return map;
    if (!surface || h->target_count == MOST_TARGETS)
        return NULL;
    h->targets[h->target_count] = new_map(surface, work->color);
    return &h->targets[h->target_count++];
}

static void add_at(target_map *map, layer which, uint32_t x, uint32_t y, float amount)
{
    if (x < map->width && y < map->height)
        map->sums[which * layer_cells(map) + (size_t)(y / map->cell_size) * map->across +
                  x / map->cell_size] += amount;
}

/* As in the statistics, deferred shading's second sweep over the same pixels does not count. */
static void count_quads(heat *h, const quad_bundle *bundle)
{
    if (gpu_work(h->gpu, bundle->tag.slot)->tiling.sweep == SWEEP_OWNERS)
        return;
    const quad_group *group = &bundle->group;
    target_map *map = map_of(h, bundle->tag.slot);
    for (uint32_t i = 0; map && i < group->count; i++) {
        const uint32_t x = group->tile_x * TILE_SIZE + QUAD_X(group->quads[i]);
        const uint32_t y = group->tile_y * TILE_SIZE + QUAD_Y(group->quads[i]);
        const int fragments = __builtin_popcount(group->masks[i]);
        add_at(map, FRAGMENTS, x, y, (float)fragments);
        add_at(map, QUADS, x, y, 1);
        map->fragments += fragments;
    }
}

/* A warp's quads share its cycles evenly, so those of a half-empty warp cost double. */
static void charge_warp(heat *h, const warp_token *token)
{
    const warp *w = &gpu_job(h->gpu, token->job)->warp;
    const uint32_t quads = w->lane_count / 4;
    target_map *map = quads ? map_of(h, token->tag.slot) : NULL;
    for (uint32_t i = 0; map && i < quads; i++)
        add_at(map, CORE_CYCLES, w->quads[i].x, w->quads[i].y,
               (float)h->job_cycles[token->job] / (float)quads);
    h->job_cycles[token->job] = 0;
}

static void observe(void *context, gpu_clock *clock, cycle now)
{
    (void)clock;
    heat *h = context;
    for (uint32_t i = 0; i < h->core_count; i++) {
        core_inspect(h->cores[i], now, &h->views[i]);
        if (h->views[i].job)
            h->job_cycles[h->views[i].job->index]++;
    }
    const quad_bundle *bundle = fifo_popped(h->covered, now);
    if (bundle && bundle->tag.kind == TOKEN_DATA && !bundle->tag.dead)
        count_quads(h, bundle);
    const warp_token *token = fifo_popped(h->shaded, now);
    if (token)
        charge_warp(h, token);
}

heat *heat_start(gpu *g)
{
    gpu_clock *clock = gpu_get_clock(g);
    heat *h = g_new0(heat, 1);
    h->gpu = g;
    h->covered = clock_find_link(clock, "scan_converter", "emit");
    h->shaded = clock_find_link(clock, "dispatcher", "shaded_fragments");
    const fifo *launches[MAX_CORES];
    h->core_count = clock_find_links(clock, "launches", launches);
    for (uint32_t i = 0; i < h->core_count; i++)
        h->cores[i] = launches[i]->consumer;
    h->probe = (probe){.observe = observe, .context = h};
    clock_add_probe(clock, &h->probe);
    return h;
}

static int by_interest(const void *first, const void *second)
{
    const target_map *a = first, *b = second;
    if (a->is_picture != b->is_picture)
        return b->is_picture - a->is_picture;
    if (a->fragments != b->fragments)
        return a->fragments < b->fragments ? 1 : -1;
    return (a->key > b->key) - (a->key < b->key);
}

void heat_finish(heat *h, const frame_picture *shown)
{
    clock_remove_probe(gpu_get_clock(h->gpu), &h->probe);
    const image_surface surface = picture_surface(h->gpu, shown);
    for (uint32_t i = 0; i < h->target_count; i++)
        h->targets[i].is_picture = h->targets[i].key == target_key(&surface);
    qsort(h->targets, h->target_count, sizeof *h->targets, by_interest);
    h->bottom_up = shown->source.bottom_up;
}

void heat_put(const heat *h, page *p, const char *key)
{
    json_writer *w = page_data(p);
    json_open(w, key, '[');
    for (uint32_t i = 0; i < MIN(h->target_count, MOST_TARGETS_SHOWN); i++) {
        const target_map *map = &h->targets[i];
        json_open(w, NULL, '{');
        json_put_boolean(w, "is_picture", map->is_picture);
        json_put_boolean(w, "has_color", map->has_color);
        json_put_boolean(w, "bottom_up", h->bottom_up);
        json_put_number(w, "width", map->width);
        json_put_number(w, "height", map->height);
        json_put_number(w, "cell_size", map->cell_size);
        json_put_number(w, "fragments", map->fragments);
        page_put_floats(p, "sums", map->sums, LAYERS * layer_cells(map));
        json_close(w, '}');
    }
    json_close(w, ']');
}

void heat_free(heat *h)
{
    clock_remove_probe(gpu_get_clock(h->gpu), &h->probe);
    for (uint32_t i = 0; i < h->target_count; i++)
        g_free(h->targets[i].sums);
    g_free(h);
}
