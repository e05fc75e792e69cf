#include "pipeline/command/validate.h"

#include <math.h>

#include "pipeline/command/work.h"
#include "pipeline/kernel/simd.h"

#define REQUIRE(condition, fault) \
    do {                          \
        if (!(condition))         \
            return fault;         \
    } while (0)

#define REQUIRE_NO(check)            \
    do {                             \
        const char *found = (check); \
        if (found)                   \
            return found;            \
    } while (0)

#define AT_MOST(value, last) ((uint32_t)(value) <= (last))

static const resource *find(const resource_table *resources, resource_id id, resource_kind kind)
{
    const resource *r = resource_find(resources, id);
    return r && r->kind == kind ? r : NULL;
}

static const tiled_image *find_image(const resource_table *resources, resource_id id,
                                     image_format format)
{
    const resource *r = find(resources, id, RESOURCE_IMAGE);
    return r && r->image.format == format ? &r->image : NULL;
}

static const shader_program *find_program(const resource_table *resources, resource_id id,
                                          shader_stage stage)
{
    const resource *r = find(resources, id, RESOURCE_SHADER);
    return r && r->program->stage == stage ? r->program : NULL;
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
    REQUIRE(c->width - 1 < MAX_IMAGE_SIZE && c->height - 1 < MAX_IMAGE_SIZE,
            "an image measures 1 to 8192 pixels each way");
    REQUIRE(c->levels - 1 < MAX_IMAGE_LEVELS && (c->width | c->height) >> (c->levels - 1),
            "an image of this size cannot have this many levels");
    return new_id_fault(c->id, resources);
}

static const char *buffer_write_fault(const write_buffer_command *c,
                                      const resource_table *resources)
{
    const resource *buffer = find(resources, c->id, RESOURCE_BUFFER);
    REQUIRE(buffer, "there is no such buffer");
    REQUIRE((uint64_t)c->offset + c->bytes <= buffer->bytes, "the write runs past its buffer");
    REQUIRE(c->data, "the write has no data");
    return NULL;
}

static const char *transfer_fault(resource_id id, uint32_t level, const void *pixels,
                                  const resource_table *resources)
{
    const resource *r = find(resources, id, RESOURCE_IMAGE);
    REQUIRE(r, "there is no such image");
    REQUIRE(level < r->image.level_count, "the image has no such level");
    REQUIRE(pixels, "the transfer has no pixels");
    return NULL;
}

static const char *framebuffer_fault(const framebuffer_state *f, const resource_table *resources)
{
    const tiled_image *color = find_image(resources, f->color, FORMAT_RGBA8);
    const tiled_image *depth = find_image(resources, f->depth, FORMAT_Z24S8);
    REQUIRE(color || !f->color, "the colour target is no RGBA8 image");
    REQUIRE(depth || !f->depth, "the depth target is no Z24S8 image");
    REQUIRE(color || depth, "there is no target");
    REQUIRE(!color || !depth ||
                (color->levels[0].width == depth->levels[0].width &&
                 color->levels[0].height == depth->levels[0].height),
            "the colour and depth targets differ in size");
    return NULL;
}

static const char *raster_fault(const rasterizer_state *r, const viewport_state *v)
{
    for (int axis = 0; axis < 3; axis++)
        REQUIRE(fabsf(v->scale[axis]) + fabsf(v->translate[axis]) <= MAX_VIEWPORT_EXTENT,
                "the viewport reaches past 16000 pixels");
    REQUIRE(AT_MOST(r->cull, CULL_BOTH), "the cull mode is unknown");
    REQUIRE(AT_MOST(r->fill_front, FILL_POINTS) && AT_MOST(r->fill_back, FILL_POINTS),
            "the fill mode is unknown");
    REQUIRE(isfinite(r->offset_scale) && isfinite(r->offset_units),
            "the polygon offset is not finite");
    return NULL;
}

static bool is_stencil_face(const stencil_face *face)
{
    return AT_MOST(face->function, COMPARE_ALWAYS) && AT_MOST(face->fail, STENCIL_INVERT) &&
           AT_MOST(face->depth_fail, STENCIL_INVERT) && AT_MOST(face->pass, STENCIL_INVERT);
}

static bool is_blend_equation(const blend_equation *e)
{
    return AT_MOST(e->operation, BLEND_MAX) && AT_MOST(e->source, BLEND_SRC_ALPHA_SATURATE) &&
           AT_MOST(e->destination, BLEND_SRC_ALPHA_SATURATE);
}

static const char *output_fault(const depth_stencil_state *tests, const blend_state *blend)
{
    REQUIRE(AT_MOST(tests->depth_function, COMPARE_ALWAYS), "the depth function is unknown");
    REQUIRE(is_stencil_face(&tests->front) && is_stencil_face(&tests->back),
            "a stencil function or operation is unknown");
    REQUIRE(is_blend_equation(&blend->rgb) && is_blend_equation(&blend->alpha),
            "a blend operation or factor is unknown");
    return NULL;
}

static const char *texture_fault(const texture_binding *texture, const draw_state *state,
                                 const resource_table *resources)
{
    const sampler_state *s = &texture->sampler;
    REQUIRE(find_image(resources, texture->image, FORMAT_RGBA8),
            "a shader samples a binding that holds no RGBA8 image");
    REQUIRE(texture->image != state->framebuffer.color, "a shader samples the draw's own target");
    REQUIRE(AT_MOST(s->wrap_u, WRAP_MIRRORED_REPEAT) && AT_MOST(s->wrap_v, WRAP_MIRRORED_REPEAT) &&
                AT_MOST(s->minify, FILTER_LINEAR) && AT_MOST(s->magnify, FILTER_LINEAR) &&
                AT_MOST(s->mip, MIP_LINEAR),
            "a wrap mode or filter is unknown");
    return NULL;
}

/* Of the indices less `least`, modulo 2^32: so one that is too low counts as very high. */
ALWAYS_INLINE uint32_t highest_of(const uint8_t *data, uint32_t bytes, const draw_command *draw,
                                  uint32_t least)
{
    uint32_t highest = 0;
    for (uint32_t i = 0; i < draw->count; i++) {
        const uint32_t index = index_at(data + (size_t)draw->first * bytes, bytes, i) - least;
        highest = index > highest ? index : highest;
    }
    return highest;
}

static const char *index_fault(const draw_command *draw, const resource_table *resources,
                               uint64_t *highest)
{
    const uint64_t end = (uint64_t)draw->first + draw->count;
    const uint32_t bytes = draw->index_bytes;
    REQUIRE(end <= INT32_MAX, "the draw reaches past vertex 2^31");
    *highest = end - 1;
    if (!draw->index_buffer)
        return NULL;
    const resource *buffer = find(resources, draw->index_buffer, RESOURCE_BUFFER);
    REQUIRE(buffer, "there is no such index buffer");
    REQUIRE(bytes == 1 || bytes == 2 || bytes == 4, "indices have 1, 2 or 4 bytes");
    REQUIRE(draw->index_offset % bytes == 0, "the indices are not aligned");
    REQUIRE(draw->index_offset + end * bytes <= buffer->bytes, "the indices run past their buffer");
    const uint8_t *data = buffer->data + draw->index_offset;
    const uint32_t least = draw->index_bias < 0 ? -(uint32_t)draw->index_bias : 0;
    const uint32_t raise = draw->index_bias > 0 ? (uint32_t)draw->index_bias : 0;
    if (bytes == 4)
        *highest = highest_of(data, 4, draw, least);
    else
        *highest = bytes == 2 ? highest_of(data, 2, draw, least) : highest_of(data, 1, draw, least);
    REQUIRE(*highest + least <= UINT32_MAX, "the index bias makes an index negative");
    *highest += raise;
    REQUIRE(*highest <= UINT32_MAX, "the index bias takes an index past 2^32");
    return NULL;
}

static const char *element_fault(const vertex_element *element, const draw_command *draw,
                                 uint64_t highest_index, const resource_table *resources)
{
    const vertex_format *format = &element->format;
    const resource *buffer = find(resources, element->buffer, RESOURCE_BUFFER);
    REQUIRE(buffer, "there is no such vertex buffer");
    REQUIRE(AT_MOST(format->type, COMPONENT_FIXED) && AT_MOST(format->components - 1, 3),
            "a vertex format is unknown");
    const uint64_t bytes = (uint64_t)format->components * component_bytes(format->type);
    REQUIRE(element->offset <= buffer->bytes, "a vertex element starts past its buffer");
    REQUIRE(!draw->count ||
                element->offset + highest_index * element->stride + bytes <= buffer->bytes,
            "an index is out of range of a vertex buffer");
    return NULL;
}

static bool is_constant_block(constant_block block)
{
    return block.count <= MAX_CONSTANTS && (block.values || !block.count);
}

static const char *draw_fault(const draw_command *draw, const resource_table *resources)
{
    const draw_state *state = draw->state;
    REQUIRE(state, "the draw has no state");
    const shader_program *vertex = find_program(resources, state->vertex_shader, SHADER_VERTEX);
    const shader_program *fragment =
        find_program(resources, state->fragment_shader, SHADER_FRAGMENT);
    REQUIRE(vertex, "there is no such vertex shader");
    REQUIRE(fragment, "there is no such fragment shader");
    REQUIRE(AT_MOST(draw->topology, TOPOLOGY_TRIANGLE_FAN), "the topology is unknown");
    REQUIRE(is_constant_block(draw->vertex_constants) &&
                is_constant_block(draw->fragment_constants),
            "a shader stage takes at most 4096 constants");
    REQUIRE_NO(framebuffer_fault(&state->framebuffer, resources));
    REQUIRE_NO(raster_fault(&state->rasterizer, &state->viewport));
    REQUIRE_NO(output_fault(&state->depth_stencil, &state->blend));
    for (uint32_t i = 0; i < MAX_TEXTURES; i++)
        if ((vertex->samplers_used | fragment->samplers_used) >> i & 1)
            REQUIRE_NO(texture_fault(&state->textures[i], state, resources));

    uint64_t highest_index = 0;
    REQUIRE_NO(index_fault(draw, resources, &highest_index));
    for (uint32_t i = 0; i < MAX_VERTEX_ELEMENTS; i++)
        if (state->elements[i].buffer && program_reads_input(vertex, i))
            REQUIRE_NO(element_fault(&state->elements[i], draw, highest_index, resources));
    return NULL;
}

const char *command_fault(const command *c, const resource_table *resources)
{
    switch (c->kind) {
    case COMMAND_CREATE_BUFFER:
        return new_id_fault(c->create_buffer.id, resources);
    case COMMAND_CREATE_IMAGE:
        return new_image_fault(&c->create_image, resources);
    case COMMAND_CREATE_SHADER:
        REQUIRE(c->create_shader.text, "the shader has no text");
        return new_id_fault(c->create_shader.id, resources);
    case COMMAND_DESTROY:
        return resource_find(resources, c->destroy) ? NULL : "there is no such resource";
    case COMMAND_WRITE_BUFFER:
        return buffer_write_fault(&c->write_buffer, resources);
    case COMMAND_WRITE_IMAGE:
        return transfer_fault(c->write_image.id, c->write_image.level, c->write_image.pixels,
                              resources);
    case COMMAND_READ_IMAGE:
        return transfer_fault(c->read_image.id, c->read_image.level, c->read_image.pixels,
                              resources);
    case COMMAND_CLEAR:
        return framebuffer_fault(&c->clear.framebuffer, resources);
    case COMMAND_DRAW:
        return draw_fault(&c->draw, resources);
    case COMMAND_END_FRAME:
        return find_image(resources, c->end_frame.image, FORMAT_RGBA8)
                   ? NULL
                   : "the frame is no RGBA8 image";
    default:
        return "the command is unknown";
    }
}
