#include "pipeline/command/resource.h"

#include <stdlib.h>
#include <string.h>

#include "pipeline/kernel/allocate.h"
#include "pipeline/memory/tile_record.h"
#include "pipeline/shader/instruction.h"

static resource *add(resource_table *table, resource_id id, resource *r)
{
    if (id >= table->id_limit) {
        resource **larger = allocate(2 * (size_t)id, sizeof(resource *));
        for (uint32_t i = 0; i < table->id_limit; i++)
            larger[i] = table->by_id[i];
        free(table->by_id);
        table->by_id = larger;
        table->id_limit = 2 * id;
    }
    return table->by_id[id] = r;
}

/* With its record and its padding, or millions of empty resources would be free. */
static uint64_t charge_for(uint64_t bytes)
{
    return bytes + sizeof(resource) + TILE_BYTES;
}

static bool has_room(const resource_table *table, uint64_t bytes)
{
    return table->live_bytes + charge_for(bytes) <= MAX_RESOURCE_BYTES;
}

static resource *new_record(resource_table *table, resource_kind kind, uint64_t bytes)
{
    resource *r = allocate(1, sizeof *r);
    r->kind = kind;
    r->bytes = bytes;
    table->live_bytes += charge_for(bytes);
    return r;
}

static resource *new_memory(resource_table *table, resource_kind kind, uint64_t bytes)
{
    const uint64_t padded = (bytes / TILE_BYTES + 1) * TILE_BYTES;
    uint8_t *data = NULL;
    if (!has_room(table, bytes) || !(data = allocate_bulk(padded)))
        return NULL;
    /* Only cache tags see addresses, so an old one can come round again. */
    if (table->next_address + padded > SPILL_ADDRESS)
        table->next_address = 0;
    resource *r = new_record(table, kind, bytes);
    r->data = data;
    r->address = table->next_address;
    table->next_address += padded;
    return r;
}

static resource *new_image(resource_table *table, const tiled_image *layout)
{
    resource *r = new_memory(table, RESOURCE_IMAGE, 4 * layout->pixel_count);
    if (r) {
        r->image = *layout;
        r->image.pixels = (uint32_t *)r->data;
        r->image.address = r->address;
        r->image.records = NULL;
        r->image.cleared_levels = 0;
    }
    return r;
}

resource *resource_add_buffer(resource_table *table, resource_id id, uint64_t bytes)
{
    return add(table, id, new_memory(table, RESOURCE_BUFFER, bytes));
}

resource *resource_add_image(resource_table *table, const create_image_command *create)
{
    const tiled_image layout = image_layout(create);
    return add(table, create->id, new_image(table, &layout));
}

resource *resource_add_query(resource_table *table, resource_id id)
{
    return add(table, id, new_memory(table, RESOURCE_QUERY, sizeof(uint64_t)));
}

resource *resource_add_shader(resource_table *table, resource_id id, shader_program *program,
                              size_t text_bytes)
{
    const uint64_t bytes = text_bytes + sizeof *program +
                           program->instruction_count * (sizeof(struct instruction) + sizeof(turn));
    if (!has_room(table, bytes)) {
        program_free(program);
        return NULL;
    }
    resource *r = add(table, id, new_record(table, RESOURCE_SHADER, bytes));
    r->program = program;
    r->turns = allocate(program->instruction_count, sizeof(turn));
    return r;
}

resource *resource_add_snapshot(resource_table *table, resource *image)
{
    if (!image->snapshot)
        image->snapshot = new_image(table, &image->image);
    return image->snapshot;
}

static void release(resource_table *table, resource *r)
{
    table->live_bytes -= charge_for(r->bytes);
    program_free(r->program);
    free(r->turns);
    image_leave_targets(&r->image);
    free(r->image.records);
    free(r->data);
    free(r);
}

void resource_remove(resource_table *table, resource_id id)
{
    resource *r = table->by_id[id];
    table->by_id[id] = NULL;
    if (r->snapshot)
        release(table, r->snapshot);
    release(table, r);
}

void resource_table_clear(resource_table *table)
{
    for (resource_id id = 0; id < table->id_limit; id++)
        if (table->by_id[id])
            resource_remove(table, id);
    free(table->by_id);
}
