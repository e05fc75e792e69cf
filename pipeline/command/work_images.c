/* The images of a piece of work: its targets and textures. */
#include "pipeline/command/hazards.h"
#include "pipeline/command/work.h"
#include "pipeline/memory/tile_record.h"

static void note_write(const work_item *work, resource *image, image_slice slice)
{
    image->last_written = image->last_level_write[slice.level] = work->sequence;
}

static void keep_within(work_item *work, const image_surface *surface)
{
    work->width = surface->width < work->width ? surface->width : work->width;
    work->height = surface->height < work->height ? surface->height : work->height;
}

static image_surface target_surface(resource *target, image_slice slice, resource_table *resources)
{
    image_become_target(&target->image, &resources->targets);
    return image_surface_of(&target->image, slice);
}

static void bind_targets(work_item *work, const framebuffer_state *targets, bool writes_color,
                         bool writes_depth, resource_table *resources)
{
    work->color = work->depth = NULL;
    work->width = work->height = MAX_IMAGE_SIZE;
    if (targets->color) {
        resource *color = work_use(work, resources, targets->color);
        work->color_surface = target_surface(color, targets->color_slice, resources);
        keep_within(work, work->color = &work->color_surface);
        if (writes_color) {
            note_write(work, color, targets->color_slice);
            color->last_color_write = work->sequence;
            color->holds_stencil = true;
        }
    }
    if (targets->depth) {
        resource *depth = work_use(work, resources, targets->depth);
        work->depth_surface = target_surface(depth, targets->depth_slice, resources);
        keep_within(work, work->depth = &work->depth_surface);
        if (writes_depth) {
            note_write(work, depth, targets->depth_slice);
            depth->last_depth_write = work->sequence;
        }
    }
}

/* What the binding reads: its image, that image's snapshot, or NULL. */
static const tiled_image *use_texture(const work_item *work, const draw_state *state,
                                      const texture_binding *binding, resource_table *resources)
{
    if (!binding->image)
        return NULL;
    resource *texture = work_use(work, resources, binding->image);
    if (samples_own_target(state, binding, texture))
        return &texture->snapshot->image;
    texture->last_sampled = work->sequence;
    image_open_levels(&texture->image, levels_sampled(binding, texture));
    return &texture->image;
}

void work_bind_images(work_item *work, const draw_state *state, resource_table *resources)
{
    const bool writes_depth =
        state->framebuffer.depth && depth_stencil_writes(&state->depth_stencil);
    bind_targets(work, &state->framebuffer, draw_writes_color(state), writes_depth, resources);
    work->depth_last_sampled =
        writes_depth ? resource_find(resources, state->framebuffer.depth)->last_sampled : 0;
    if (writes_depth && state->depth_stencil.stencil_test)
        resource_find(resources, state->framebuffer.depth)->holds_stencil = true;

    for (binding_set left = bindings_used(state, resources); left; left &= left - 1) {
        const texture_binding *binding = first_binding(state, left);
        const int bit = __builtin_ctz(left);
        texture_view_prepare(&work->textures[bit / MAX_TEXTURES][bit % MAX_TEXTURES], binding,
                             use_texture(work, state, binding, resources));
    }

    resource *query = state->query ? work_use(work, resources, state->query) : NULL;
    if (query)
        query->last_written = work->sequence;
    work->query = query;
}

void work_prepare_snapshot(work_item *work, resource *image, uint32_t levels)
{
    const image_slice first = {.level = (uint32_t)__builtin_ctz(levels)};
    const image_level *last = &image->image.levels[31 - __builtin_clz(levels)];
    const image_surface from = image_surface_of(&image->image, first);
    const image_surface to = image_surface_of(&image->snapshot->image, first);
    const uint32_t tiles =
        level_end_tile(last) - image->image.levels[first.level].first_pixel / TILE_PIXELS;
    image_open_levels(&image->image, levels);
    work->kind = WORK_COPY;
    work->copy = (tile_transfer){from.pixels, to.pixels, from.first_tile, to.first_tile, tiles};
    image->last_used = image->last_snapshot = work->sequence;
}

static uint32_t pack_one_color(const float color[4])
{
    const float rows[4][8] = {{color[0]}, {color[1]}, {color[2]}, {color[3]}};
    uint32_t packed[8];
    color_pack(packed, (const float *const[]){rows[0], rows[1], rows[2], rows[3]}, 8);
    return packed[0];
}

static void prepare_depth_clear(work_item *work, const clear_command *clear, resource *depth)
{
    const uint32_t stencil = clear->planes & CLEAR_STENCIL ? clear->stencil : 0;
    work->clear_depth_stencil =
        (uint32_t)depth_to_unorm24(f32x8_splat(clear->depth))[0] | stencil << DEPTH_BITS;
    work->clear_depth_stencil_known =
        work->clear_depth_stencil_mask | (depth->holds_stencil ? 0 : ~(uint32_t)DEPTH_MAX);
    depth->holds_stencil |= stencil != 0;
    depth->image.cleared_levels |= 1U << clear->framebuffer.depth_slice.level;
    hiz_note_clear(work, depth);
}

void work_prepare_clear(work_item *work, const clear_command *clear, resource_table *resources)
{
    const uint32_t mask = (clear->planes & CLEAR_DEPTH ? (uint32_t)DEPTH_MAX : 0) |
                          (clear->planes & CLEAR_STENCIL ? ~(uint32_t)DEPTH_MAX : 0);
    work->kind = WORK_CLEAR;
    framebuffer_state targets = clear->framebuffer;
    targets.color = clear->planes & CLEAR_COLOR ? targets.color : 0;
    targets.depth = mask ? targets.depth : 0;
    bind_targets(work, &targets, true, true, resources);
    work->clear_color = pack_one_color(clear->color);
    work->clear_depth_stencil_mask = mask;
    if (targets.color)
        resource_find(resources, targets.color)->image.cleared_levels |=
            1U << targets.color_slice.level;
    if (targets.depth)
        prepare_depth_clear(work, clear, resource_find(resources, targets.depth));
}
