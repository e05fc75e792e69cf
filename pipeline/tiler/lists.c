#include "pipeline/tiler/lists.h"

#include <stdlib.h>

#include "pipeline/raster/math/coverage.h"

enum { PREFETCH_AHEAD = 4096 }; /* bytes of triangles */

static void *or_abort(void *memory)
{
    if (!memory)
        abort();
    return memory;
}

/* Lists grow to the largest pass seen, so a steady run allocates nothing. */
static void *with_room(void *array, size_t *room, size_t needed, size_t size)
{
    if (LIKELY(needed <= *room))
        return array;
    *room = 2 * needed;
    return reallocate_bulk(array, *room * size);
}

void render_pass_init(render_pass *pass, uint32_t number, uint32_t tile_size)
{
    const size_t pitch = MAX_IMAGE_SIZE / tile_size;
    *pass = (render_pass){
        .address = LIST_ADDRESS + (uint64_t)number * (2U * MAX_LIST_KB << 10),
        .triangle_bytes = divide_up(packed_bits(setup_triangle_format()), 8),
        .tile_pitch = (uint32_t)pitch,
        .tiles = or_abort(calloc(pitch * pitch, sizeof(tile_list))), /* mostly never touched */
    };
}

void render_pass_free(render_pass *pass)
{
    free(pass->tiles);
    free(pass->members);
    free(pass->blocks);
    free(pass->triangles);
}

void pass_take_larger_room(render_pass *pass, render_pass *other)
{
    if (pass->triangle_room >= other->triangle_room)
        return;
    free(pass->triangles);
    pass->triangles = other->triangles;
    pass->triangle_room = other->triangle_room;
    other->triangles = NULL;
    other->triangle_room = 0;
}

static void include_tiles(rectangle *tiles, rectangle more)
{
    *tiles = !tiles->x1 ? more
                        : (rectangle){min_i32(tiles->x0, more.x0), min_i32(tiles->y0, more.y0),
                                      max_i32(tiles->x1, more.x1), max_i32(tiles->y1, more.y1)};
}

static pass_target *cover_target(render_pass *pass, target_role role, const image_surface *surface,
                                 uint32_t tile_size)
{
    include_tiles(&pass->is.tiles, (rectangle){0, 0, (int32_t)divide_up(surface->width, tile_size),
                                               (int32_t)divide_up(surface->height, tile_size)});
    pass->is.targets[role].surface = *surface;
    return &pass->is.targets[role];
}

static void add_clear(pass_target *target, uint32_t value, uint32_t mask)
{
    target->clear_value = (target->clear_value & ~mask) | (value & mask);
    target->clear_mask |= mask;
}

void pass_add_member(render_pass *pass, work_item *work, uint32_t tile_size)
{
    pass->members =
        with_room(pass->members, &pass->member_room, ++pass->is.member_count, sizeof(pass_member));
    *pass_last_member(pass) = (pass_member){.work = work, .binned_at = NEVER};
    if (work->kind == WORK_CLEAR && work->color)
        add_clear(cover_target(pass, TARGET_COLOR, work->color, tile_size), work->clear_color,
                  UINT32_MAX);
    if (work->kind == WORK_CLEAR && work->depth)
        add_clear(cover_target(pass, TARGET_DEPTH, work->depth, tile_size),
                  work->clear_depth_stencil, work->clear_depth_stencil_known);
    if (work->tiling.depth_store == STORE_LATE)
        cover_target(pass, TARGET_DEPTH, &work->depth_surface, tile_size)->is_stored_late = true;
    pass->is.targets[TARGET_DEPTH].is_dropped = work->tiling.depth_store == STORE_NONE;
}

static void draw_to(pass_target *target, const image_surface *surface, bool writes)
{
    target->surface = *surface;
    target->is_written |= writes;
}

void pass_add_state(render_pass *pass)
{
    pass_member *draw = pass_last_member(pass);
    const work_item *work = draw->work;
    draw->first_triangle = pass->is.triangle_count;
    draw->host_offset = pass->is.host_bytes;
    draw->state_offset = pass->is.record_bytes;
    draw->state_bytes = draw_state_bytes(work);
    draw->varying_bytes = varying_bytes(work);
    pass->is.record_bytes += draw->state_bytes;
    if (work->color && work->blend.written_bits)
        draw_to(&pass->is.targets[TARGET_COLOR], work->color, true);
    if (work->depth_stage != DEPTH_UNUSED)
        draw_to(&pass->is.targets[TARGET_DEPTH], work->depth, work->writes_depth_stencil);
}

void pass_add_triangle(render_pass *pass, const setup_triangle *in, const float *varyings)
{
    const size_t bytes = pass_last_member(pass)->varying_bytes, at = pass->is.host_bytes;
    pass->is.host_bytes += sizeof *in + bytes;
    pass->triangles =
        with_room(pass->triangles, &pass->triangle_room, pass->is.host_bytes + PREFETCH_AHEAD, 1);
    prefetch_record(pass->triangles + at + PREFETCH_AHEAD, sizeof *in + bytes);
    memcpy(pass->triangles + at, in, sizeof *in);
    memcpy(pass->triangles + at + sizeof *in, varyings, bytes);
    pass->is.record_bytes += pass->triangle_bytes + (uint32_t)bytes;
    pass->is.triangle_count++;
}

static uint32_t new_block(render_pass *pass)
{
    pass->blocks =
        with_room(pass->blocks, &pass->block_room, pass->is.block_count + 1, sizeof(list_block));
    return pass->is.block_count++;
}

/* A block gets its link with its last entry, so that it is not written again. */
uint32_t pass_add_entry(render_pass *pass, int32_t tile_x, int32_t tile_y, uint32_t entry)
{
    tile_list *list = pass_tile(pass, tile_x, tile_y);
    if (UNLIKELY(!list->length)) {
        list->first_block = list->last_block = new_block(pass);
        include_tiles(&pass->is.tiles, (rectangle){tile_x, tile_y, tile_x + 1, tile_y + 1});
    }
    const uint32_t block = list->last_block;
    pass->blocks[block].entries[list->length++ % BLOCK_ENTRIES] = entry;
    if (UNLIKELY(list->length % BLOCK_ENTRIES == 0)) {
        list->last_block = new_block(pass);
        pass->blocks[block].next = list->last_block;
    }
    return block;
}

void pass_add_table(render_pass *pass)
{
    const rectangle *t = &pass->is.tiles;
    pass->is.table_offset = pass->is.record_bytes;
    if (pass->is.triangle_count)
        pass->is.record_bytes += (uint32_t)((t->x1 - t->x0) * (t->y1 - t->y0)) * ENTRY_BYTES;
}
