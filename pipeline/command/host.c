#include "pipeline/command/host.h"

#include <stdio.h>
#include <string.h>

#include "pipeline/command/hazards.h"
#include "pipeline/command/work.h"
#include "pipeline/kernel/stage.h"
#include "pipeline/memory/tile_record.h"

bool is_host_command(const command *c)
{
    return c->kind != COMMAND_CLEAR && c->kind != COMMAND_DRAW && c->kind != COMMAND_END_FRAME;
}

static void note_read(resource *buffer, uint64_t from, uint64_t to)
{
    buffer->read_from = buffer->read_to ? earlier(buffer->read_from, from) : from;
    buffer->read_to = later(buffer->read_to, to);
}

void host_note_reads(const draw_command *draw, uint64_t highest_index, resource_table *resources)
{
    if (!draw->count)
        return;
    if (draw->index_buffer) {
        const uint64_t first = draw->index_offset + (uint64_t)draw->first * draw->index_bytes;
        note_read(resource_find(resources, draw->index_buffer), first,
                  first + (uint64_t)draw->count * draw->index_bytes);
    }
    const shader_program *vertex = resource_find(resources, draw->state->vertex_shader)->program;
    for (uint32_t i = 0; i < MAX_VERTEX_ELEMENTS; i++) {
        const vertex_element *e = &draw->state->elements[i];
        if (e->buffer && program_reads_input(vertex, i))
            note_read(resource_find(resources, e->buffer), e->offset,
                      e->offset + highest_index * e->stride +
                          (uint64_t)e->format.components * component_bytes(e->format.type));
    }
}

static bool overlaps_reads(const write_buffer_command *write, const resource *buffer)
{
    return write->offset < buffer->read_to &&
           (uint64_t)write->offset + write->bytes > buffer->read_from;
}

static host_needs needs_to_change(const resource *r)
{
    const bool was_used = r->last_used != 0;
    return (host_needs){r->last_used,
                        was_used && r->kind == RESOURCE_BUFFER,
                        was_used && (r->kind == RESOURCE_IMAGE || r->kind == RESOURCE_SHADER),
                        r->kind == RESOURCE_BUFFER,
                        r->address,
                        was_used && r->kind != RESOURCE_SHADER ? r->bytes : 0};
}

/* Even bytes that nothing has read may share a cached line with some that it has. */
static host_needs needs_to_write(const write_buffer_command *write, const resource *buffer)
{
    host_needs needs = needs_to_change(buffer);
    needs.waits_for = overlaps_reads(write, buffer) ? needs.waits_for : 0;
    needs.written_address += write->offset;
    needs.written_bytes = earlier(needs.written_bytes, write->bytes);
    return needs;
}

static host_needs needs_to_read(const resource *r)
{
    return (host_needs){.waits_for = r->last_written};
}

host_needs host_command_needs(const command *c, const resource_table *resources)
{
    switch (c->kind) {
    case COMMAND_DESTROY:
        return needs_to_change(resource_find(resources, c->destroy));
    case COMMAND_WRITE_BUFFER:
        return needs_to_write(&c->write_buffer, resource_find(resources, c->write_buffer.id));
    case COMMAND_WRITE_IMAGE:
        return needs_to_change(resource_find(resources, c->write_image.id));
    case COMMAND_READ_IMAGE:
        return needs_to_read(resource_find(resources, c->read_image.id));
    case COMMAND_READ_QUERY:
        return needs_to_read(resource_find(resources, c->read_query.id));
    default:
        return (host_needs){0};
    }
}

static bool was_created(const resource *r, const resource_table *resources, char *fault,
                        size_t size)
{
    if (!r)
        snprintf(fault, size,
                 "out of memory with %llu MB of resources: the host has no more, or they "
                 "would pass the limit of %llu GB",
                 (unsigned long long)resources->live_bytes >> 20, MAX_RESOURCE_BYTES >> 30);
    return r;
}

static bool create_shader(const create_shader_command *c, resource_table *resources, char *fault,
                          size_t size)
{
    assembly_error error = {0};
    shader_program *program = program_assemble(c->text, &error);
    if (program)
        return was_created(resource_add_shader(resources, c->id, program, strlen(c->text)),
                           resources, fault, size);
    if (error.valid_words)
        snprintf(fault, size, "shader line %u: unknown %s '%s'", error.line, error.message,
                 error.word);
    else
        snprintf(fault, size, "shader line %u: %s", error.line, error.message);
    return false;
}

static void write_buffer(const write_buffer_command *write, resource *buffer)
{
    if (overlaps_reads(write, buffer)) /* so it has waited for them all */
        buffer->read_from = buffer->read_to = 0;
    memcpy(buffer->data + write->offset, write->data, write->bytes);
}

static void write_image(const write_image_command *write, resource *image)
{
    image->hiz_era = (hiz_era){0};
    image->holds_stencil = true;
    image_note_upload(&image->image, write->level, write->box);
    image_write(&image->image, write->level, write->box, write->pixels);
}

static void read_image(const read_image_command *read, resource *image)
{
    image_open_levels(&image->image, 1U << read->level);
    image_read(&image->image, read->level, read->box, read->pixels);
}

static void transfer(const command *c, const resource_table *resources)
{
    switch (c->kind) {
    case COMMAND_WRITE_BUFFER:
        write_buffer(&c->write_buffer, resource_find(resources, c->write_buffer.id));
        break;
    case COMMAND_READ_BUFFER:
        if (c->read_buffer.data)
            memcpy(c->read_buffer.data,
                   resource_find(resources, c->read_buffer.id)->data + c->read_buffer.offset,
                   c->read_buffer.bytes);
        break;
    case COMMAND_WRITE_IMAGE:
        write_image(&c->write_image, resource_find(resources, c->write_image.id));
        break;
    case COMMAND_READ_IMAGE:
        if (c->read_image.pixels)
            read_image(&c->read_image, resource_find(resources, c->read_image.id));
        break;
    default:
        if (c->read_query.samples)
            memcpy(c->read_query.samples, resource_find(resources, c->read_query.id)->data,
                   sizeof(uint64_t));
    }
}

bool host_command_run(const command *c, resource_table *resources, char *fault, size_t size)
{
    switch (c->kind) {
    case COMMAND_CREATE_BUFFER:
        return was_created(
            resource_add_buffer(resources, c->create_buffer.id, c->create_buffer.bytes), resources,
            fault, size);
    case COMMAND_CREATE_IMAGE:
        return was_created(resource_add_image(resources, &c->create_image), resources, fault, size);
    case COMMAND_CREATE_QUERY:
        return was_created(resource_add_query(resources, c->create_query), resources, fault, size);
    case COMMAND_CREATE_SHADER:
        return create_shader(&c->create_shader, resources, fault, size);
    case COMMAND_DESTROY:
        resource_remove(resources, c->destroy);
        return true;
    default:
        transfer(c, resources);
        return true;
    }
}

bool host_reserve_snapshots(const draw_state *state, resource_table *resources, char *fault,
                            size_t size)
{
    for (binding_set left = bindings_used(state, resources); left; left &= left - 1) {
        const texture_binding *binding = first_binding(state, left);
        resource *texture = resource_find(resources, binding->image);
        if (samples_own_target(state, binding, texture) &&
            !was_created(resource_add_snapshot(resources, texture), resources, fault, size))
            return false;
    }
    return true;
}
