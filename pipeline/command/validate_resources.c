#include "pipeline/command/validate_resources.h"

#include "pipeline/command/hazards.h"
#include "pipeline/command/require.h"

static const tiled_image *find_image(const resource_table *resources, resource_id id)
{
    const resource *r = find(resources, id, RESOURCE_IMAGE);
    return r ? &r->image : NULL;
}

static const char *new_id_fault(resource_id id, const resource_table *resources)
{
    REQUIRE(id >= 1 && id <= MAX_RESOURCE_ID, "the resource id is out of range");
    REQUIRE(!resource_find(resources, id), "the resource id is in use");
    return NULL;
}

static const char *new_image_fault(const create_image_command *c, const resource_table *resources)
{
    REQUIRE(AT_MOST(c->format, FORMAT_Z24S8), "the image format is unknown");
    REQUIRE(AT_MOST(c->shape, IMAGE_CUBE), "the image shape is unknown");
    REQUIRE(c->width - 1 < MAX_IMAGE_SIZE && c->height - 1 < MAX_IMAGE_SIZE,
            "an image measures 1 to 8192 pixels each way");
    if (c->shape == IMAGE_3D)
        REQUIRE(((c->width - 1) | (c->height - 1) | (c->depth - 1)) < MAX_IMAGE_DEPTH,
                "a 3D image measures 1 to 2048 pixels each way");
    else
        REQUIRE(!c->depth, "only a 3D image has a depth");
    REQUIRE(c->shape != IMAGE_CUBE || c->width == c->height, "a cube's faces are square");
    REQUIRE(c->levels - 1 < MAX_IMAGE_LEVELS &&
                (c->width | c->height | c->depth) >> (c->levels - 1),
            "an image of this size cannot have this many levels");
    return new_id_fault(c->id, resources);
}

static bool lies_within(uint32_t first, uint32_t count, uint64_t size)
{
    return (uint64_t)first + count <= size;
}

static const char *buffer_transfer_fault(resource_id id, uint32_t offset, uint32_t bytes,
                                         const resource_table *resources)
{
    const resource *buffer = find(resources, id, RESOURCE_BUFFER);
    REQUIRE(buffer, "there is no such buffer");
    REQUIRE(lies_within(offset, bytes, buffer->bytes), "the transfer runs past its buffer");
    return NULL;
}

static const char *image_transfer_fault(resource_id id, uint32_t level, image_box box,
                                        const resource_table *resources)
{
    const tiled_image *image = find_image(resources, id);
    REQUIRE(image, "there is no such image");
    REQUIRE(level < image->level_count, "the image has no such level");
    const image_level *size = &image->levels[level];
    box = image_box_resolve(size, box);
    REQUIRE(box.width && box.height && box.layers, "the box is empty");
    REQUIRE(lies_within(box.x, box.width, size->width) &&
                lies_within(box.y, box.height, size->height) &&
                lies_within(box.layer, box.layers, size->layers),
            "the box runs past its image");
    return NULL;
}

static const char *framebuffer_fault(const framebuffer_state *f, const resource_table *resources)
{
    REQUIRE(f->color || f->depth, "there is no target");
    if (f->color) {
        const tiled_image *color = find_image(resources, f->color);
        REQUIRE(color, "the colour target is no image");
        REQUIRE(image_has_slice(color, f->color_slice),
                "the colour target has no such level or layer");
    }
    if (f->depth) {
        const tiled_image *depth = find_image(resources, f->depth);
        REQUIRE(depth && depth->format == FORMAT_Z24S8, "the depth target is no Z24S8 image");
        REQUIRE(image_has_slice(depth, f->depth_slice),
                "the depth target has no such level or layer");
    }
    REQUIRE(f->color != f->depth || f->color_slice.level != f->depth_slice.level ||
                f->color_slice.layer != f->depth_slice.layer,
            "the colour target is the depth target too");
    return NULL;
}

static const char *frame_fault(const end_frame_command *c, const resource_table *resources)
{
    if (!c->image)
        return NULL;
    const tiled_image *image = find_image(resources, c->image);
    REQUIRE(image && image->format == FORMAT_RGBA8, "the frame is no RGBA8 image");
    REQUIRE(image_has_slice(image, c->slice), "the frame's image has no such level or layer");
    return NULL;
}

static const char *sampler_fault(const sampler_state *s)
{
    REQUIRE(AT_MOST(s->wrap_u, WRAP_CLAMP) && AT_MOST(s->wrap_v, WRAP_CLAMP) &&
                AT_MOST(s->wrap_w, WRAP_CLAMP) && AT_MOST(s->minify, FILTER_LINEAR) &&
                AT_MOST(s->magnify, FILTER_LINEAR) && AT_MOST(s->mip, MIP_LINEAR),
            "a wrap mode or filter is unknown");
    REQUIRE(AT_MOST(s->compare, COMPARE_ALWAYS), "a sampler's compare function is unknown");
    return NULL;
}

static const char *texture_fault(const texture_binding *binding, const resource_table *resources)
{
    if (!binding->image)
        return NULL;
    const tiled_image *image = find_image(resources, binding->image);
    REQUIRE(image, "a shader samples something that is no image");
    REQUIRE(binding->first_level < image->level_count &&
                lies_within(binding->first_level, binding->level_count, image->level_count),
            "a shader samples levels that its image does not have");
    REQUIRE(AT_MOST(binding->encoding, TEXEL_DEPTH), "a texel encoding is unknown");
    for (int i = 0; i < 4; i++)
        REQUIRE(binding->swizzle[i] <= SWIZZLE_ONE, "a swizzle is unknown");
    return sampler_fault(&binding->sampler);
}

const char *draw_images_fault(const draw_state *state, const resource_table *resources)
{
    REQUIRE(!state->query || find(resources, state->query, RESOURCE_QUERY),
            "there is no such query");
    for (binding_set left = bindings_used(state, resources); left; left &= left - 1)
        REQUIRE_NO(texture_fault(first_binding(state, left), resources));
    return framebuffer_fault(&state->framebuffer, resources);
}

const char *resource_command_fault(const command *c, const resource_table *resources)
{
    switch (c->kind) {
    case COMMAND_CREATE_BUFFER:
        return new_id_fault(c->create_buffer.id, resources);
    case COMMAND_CREATE_IMAGE:
        return new_image_fault(&c->create_image, resources);
    case COMMAND_CREATE_SHADER:
        REQUIRE(c->create_shader.text, "the shader has no text");
        return new_id_fault(c->create_shader.id, resources);
    case COMMAND_CREATE_QUERY:
        return new_id_fault(c->create_query, resources);
    case COMMAND_DESTROY:
        return resource_find(resources, c->destroy) ? NULL : "there is no such resource";
    case COMMAND_WRITE_BUFFER:
        REQUIRE(c->write_buffer.data, "the write has no data");
        return buffer_transfer_fault(c->write_buffer.id, c->write_buffer.offset,
                                     c->write_buffer.bytes, resources);
    case COMMAND_READ_BUFFER:
        return buffer_transfer_fault(c->read_buffer.id, c->read_buffer.offset, c->read_buffer.bytes,
                                     resources);
    case COMMAND_WRITE_IMAGE:
        REQUIRE(c->write_image.pixels, "the write has no pixels");
        return image_transfer_fault(c->write_image.id, c->write_image.level, c->write_image.box,
                                    resources);
    case COMMAND_READ_IMAGE:
        return image_transfer_fault(c->read_image.id, c->read_image.level, c->read_image.box,
                                    resources);
    case COMMAND_READ_QUERY:
        REQUIRE(find(resources, c->read_query.id, RESOURCE_QUERY), "there is no such query");
        return NULL;
    case COMMAND_CLEAR:
        return framebuffer_fault(&c->clear.framebuffer, resources);
    case COMMAND_END_FRAME:
        return frame_fault(&c->end_frame, resources);
    default:
        return "the command is unknown";
    }
}
