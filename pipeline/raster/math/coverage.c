#include "pipeline/raster/math/coverage.h"

uint32_t cover_block(const edge_functions *edges, const pixel_box *box, int32_t tile_x,
                     int32_t tile_y, uint64_t *pixels)
{
    const uint32_t touched = touched_tiles(edges, box, tile_x, tile_y);
    for (uint32_t left = touched; left; left &= left - 1) {
        const int32_t tile = __builtin_ctz(left);
        pixels[tile] =
            covered_pixels(edges, box, tile_x + tile % BLOCK_TILES, tile_y + tile / BLOCK_TILES);
    }
    return touched;
}
