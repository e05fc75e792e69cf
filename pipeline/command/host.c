#include "pipeline/command/host.h"

#include <stdio.h>
#include <string.h>

bool is_host_command(const command *c)
{
    return c->kind != COMMAND_CLEAR && c->kind != COMMAND_DRAW && c->kind != COMMAND_END_FRAME;
}

const resource *host_command_resource(const command *c, const resource_table *resources)
{
    switch (c->kind) {
    case COMMAND_DESTROY:
        return resource_find(resources, c->destroy);
    case COMMAND_WRITE_BUFFER:
        return resource_find(resources, c->write_buffer.id);
    case COMMAND_WRITE_IMAGE:
        return resource_find(resources, c->write_image.id);
    case COMMAND_READ_IMAGE:
        return resource_find(resources, c->read_image.id);
    default:
        return NULL;
    }
}

static bool create_shader(const create_shader_command *c, resource_table *resources, char *fault,
                          size_t size)
{
    assembly_error error = {0};
    shader_program *program = program_assemble(c->text, &error);
    if (program)
        resource_add_shader(resources, c->id, program);
    else if (error.valid_words)
        snprintf(fault, size, "shader line %u: unknown %s '%s'", error.line, error.message,
                 error.word);
    else
        snprintf(fault, size, "shader line %u: %s", error.line, error.message);
    return program;
}

static bool was_created(const resource *r, const resource_table *resources, char *fault,
                        size_t size)
{
    if (!r)
        snprintf(fault, size,
                 "out of memory with %llu MB of buffers and images: the host has no more, or they "
                 "would pass the limit of %llu GB",
                 (unsigned long long)resources->live_bytes >> 20, MAX_RESOURCE_BYTES >> 30);
    return r;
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
    case COMMAND_CREATE_SHADER:
        return create_shader(&c->create_shader, resources, fault, size);
    case COMMAND_DESTROY:
        resource_remove(resources, c->destroy);
        return true;
    case COMMAND_WRITE_BUFFER:
        memcpy(resource_find(resources, c->write_buffer.id)->data + c->write_buffer.offset,
               c->write_buffer.data, c->write_buffer.bytes);
        return true;
    case COMMAND_WRITE_IMAGE:
        image_write(&resource_find(resources, c->write_image.id)->image, c->write_image.level,
                    c->write_image.pixels);
        return true;
    default:
        image_read(&resource_find(resources, c->read_image.id)->image, c->read_image.level,
                   c->read_image.pixels);
        return true;
    }
}
