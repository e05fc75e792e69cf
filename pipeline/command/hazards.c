#include "pipeline/command/hazards.h"

#include "pipeline/kernel/stage.h"
#include "pipeline/texture/view.h"

level_set levels_sampled(const texture_binding *binding, const resource *texture)
{
    return ((1U << binding_level_count(binding, &texture->image)) - 1) << binding->first_level;
}

bool samples_own_target(const draw_state *state, const texture_binding *binding,
                        const resource *texture)
{
    const framebuffer_state *targets = &state->framebuffer;
    if (!texture || (binding->image != targets->color && binding->image != targets->depth))
        return false;
    level_set written = 0;
    if (binding->image == targets->color && draw_writes_color(state))
        written |= 1U << targets->color_slice.level;
    if (binding->image == targets->depth && depth_stencil_writes(&state->depth_stencil))
        written |= 1U << targets->depth_slice.level;
    return written & levels_sampled(binding, texture);
}

static void add_texture(draw_hazards *found, const draw_state *state,
                        const texture_binding *binding, resource *texture)
{
    const level_set levels = levels_sampled(binding, texture);
    if (texture->last_written > found->last_write)
        for (level_set left = levels; left; left &= left - 1)
            found->last_write =
                later(found->last_write, texture->last_level_write[__builtin_ctz(left)]);
    if (LIKELY(!samples_own_target(state, binding, texture)))
        return;
    /* The draw that a snapshot was taken for writes the image, so no other finds it fresh. */
    if (texture->last_snapshot > texture->last_written) {
        found->last_snapshot = later(found->last_snapshot, texture->last_snapshot);
    } else if (!found->uncopied || found->uncopied == texture) {
        found->uncopied = texture;
        found->uncopied_levels |= levels;
    }
}

draw_hazards hazards_of(const draw_state *state, const resource_table *resources)
{
    const resource *color = resource_find(resources, state->framebuffer.color);
    const resource *depth = resource_find(resources, state->framebuffer.depth);
    draw_hazards found = {.last_write = later(color ? color->last_depth_write : 0,
                                              depth ? depth->last_color_write : 0)};
    for (binding_set left = bindings_used(state, resources); left; left &= left - 1) {
        const texture_binding *binding = first_binding(state, left);
        if (binding->image)
            add_texture(&found, state, binding, resource_find(resources, binding->image));
    }
    return found;
}
