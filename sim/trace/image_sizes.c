#include "sim/trace/image_sizes.h"

#include "pipeline/memory/image.h"

image_sizes *image_sizes_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

void image_sizes_follow(image_sizes *sizes, const command *c)
{
    if (c->kind == COMMAND_CREATE_IMAGE && c->create_image.id <= MAX_RESOURCE_ID)
        g_hash_table_insert(sizes, GUINT_TO_POINTER(c->create_image.id),
                            g_memdup2(&c->create_image, sizeof c->create_image));
    else if (c->kind == COMMAND_DESTROY)
        g_hash_table_remove(sizes, GUINT_TO_POINTER(c->destroy));
}

image_box image_sizes_resolve(image_sizes *sizes, resource_id id, uint32_t level, image_box box)
{
    const create_image_command *image = g_hash_table_lookup(sizes, GUINT_TO_POINTER(id));
    if (!image || image->levels > MAX_IMAGE_LEVELS || level >= image->levels)
        return box;
    const tiled_image layout = image_layout(image);
    return image_box_resolve(&layout.levels[level], box);
}

uint64_t image_box_bytes(image_box box)
{
    uint64_t bytes;
    return g_uint64_checked_mul(&bytes, (uint64_t)box.width * box.height, 4ULL * box.layers)
               ? bytes
               : UINT64_MAX;
}
