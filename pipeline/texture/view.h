/* A texture binding, in the form that the sampler reads. */
#pragma once

#include "pipeline/memory/image.h"

typedef struct {
    const tiled_image *image;
    const image_level *levels; /* from the binding's first */
    uint32_t level_count;
    sampler_state sampler;
} texture_view;

/* How many levels the sampler can reach. */
static inline uint32_t binding_level_count(const texture_binding *binding, const tiled_image *image)
{
    if (binding->sampler.mip == MIP_NONE)
        return 1;
    return binding->level_count ? binding->level_count : image->level_count - binding->first_level;
}

/* `image` is NULL for a binding without one. */
void texture_view_prepare(texture_view *view, const texture_binding *binding,
                          const tiled_image *image);
