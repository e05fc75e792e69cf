#include "sim/history/binned.h"

#include "pipeline/inspect.h"
#include "pipeline/kernel/link_watch.h"
#include "pipeline/tiler/tiler.h"

void binned_start(binned_triangles *t, const gpu *g)
{
    const tiler *tiled = gpu_board(g)->tiler;
    *t = (binned_triangles){.passes = tiled ? tiled->passes : NULL,
                            .items = clock_find_link(gpu_get_clock(g), "tile_buffer", "load")};
    for (int i = 0; i < PASSES_IN_FLIGHT; i++) {
        t->kept[i] = g_array_new(false, false, sizeof(heritage));
        g_array_set_size(t->kept[i], tiled ? tiled->passes[i].is.triangle_count : 0);
    }
}

void binned_clear(binned_triangles *t)
{
    for (int i = 0; i < PASSES_IN_FLIGHT; i++)
        g_array_unref(t->kept[i]);
}

heritage *binned_newest(binned_triangles *t)
{
    for (int i = 0; t->passes && i < PASSES_IN_FLIGHT; i++) {
        const guint count = t->passes[i].is.triangle_count;
        if (count == t->kept[i]->len)
            continue;
        g_array_set_size(t->kept[i], count);
        return count ? &g_array_index(t->kept[i], heritage, count - 1) : NULL;
    }
    return NULL;
}

heritage binned_recall(binned_triangles *t, cycle now)
{
    const list_item *item = token_at_work(t->items, now);
    const uint32_t number = item->triangles[t->replayed++];
    t->replayed %= item->count;
    return g_array_index(t->kept[item->place.pass], heritage, number);
}

const render_pass *binned_pass_at(const binned_triangles *t, pixel_position pixel, cycle now)
{
    const list_item *item = fifo_popped(t->items, now);
    if (!item || item->place.kind != ITEM_BEGIN_TILE)
        return NULL;
    const render_pass *pass = &t->passes[item->place.pass];
    const uint32_t size = MAX_IMAGE_SIZE / pass->tile_pitch;
    return item->place.screen_tile_x == pixel.x / size &&
                   item->place.screen_tile_y == pixel.y / size
               ? pass
               : NULL;
}
