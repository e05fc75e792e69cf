/* What a draw needs of older work that has used its images, before it can be issued.
 *
 * Writes through the ROPs need no wait: they arrive in order, after older draws have sampled. That
 * leaves sampling what was rendered, and an image that moves between the colour and depth caches.
 * early_z, which writes ahead of the shaders, holds its own tests back. */
#pragma once

#include "pipeline/command/resource.h"
#include "pipeline/rop/depth_stencil.h"

/* Bit stage * MAX_TEXTURES + i stands for that stage's SAMP[i]. */
typedef uint32_t binding_set;

typedef uint32_t level_set;

static inline binding_set bindings_used(const draw_state *state, const resource_table *resources)
{
    return resource_find(resources, state->vertex_shader)->program->samplers_used |
           resource_find(resources, state->fragment_shader)->program->samplers_used << MAX_TEXTURES;
}

static inline const texture_binding *first_binding(const draw_state *state, binding_set set)
{
    const int bit = __builtin_ctz(set);
    return bit < MAX_TEXTURES ? &state->vertex_textures[bit] : &state->textures[bit - MAX_TEXTURES];
}

static inline bool draw_writes_color(const draw_state *state)
{
    return state->blend.write_mask & CHANNELS_ALL;
}

level_set levels_sampled(const texture_binding *binding, const resource *texture);

/* Whether the draw may write a level that it can sample through this binding. It then samples a
 * snapshot. `texture` is the binding's image, or NULL. */
bool samples_own_target(const draw_state *state, const texture_binding *binding,
                        const resource *texture);

typedef struct {
    uint64_t last_write;    /* that must have been flushed from the depth and colour caches */
    uint64_t last_snapshot; /* that must have retired */
    resource *uncopied;     /* an image whose snapshot has yet to be taken, or NULL */
    level_set uncopied_levels;
} draw_hazards;

draw_hazards hazards_of(const draw_state *state, const resource_table *resources);
