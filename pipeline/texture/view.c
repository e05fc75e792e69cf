#include "pipeline/texture/view.h"

static const uint32_t opaque_black = 0xFF000000;
static const tiled_image no_image = {.level_count = 1,
                                     .levels = {{1, 1, 1, 1, 1, TILE_PIXELS, 0}},
                                     .pixels = (uint32_t *)&opaque_black};

void texture_view_prepare(texture_view *view, const texture_binding *binding,
                          const tiled_image *image)
{
    if (!image) {
        *view = (texture_view){&no_image, no_image.levels, .level_count = 1};
        return;
    }
    *view = (texture_view){image, &image->levels[binding->first_level],
                           binding_level_count(binding, image), binding->sampler};
}
