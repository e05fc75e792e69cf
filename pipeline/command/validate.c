#include "pipeline/command/validate.h"

#include <math.h>

#include "pipeline/command/require.h"
#include "pipeline/command/validate_resources.h"
#include "pipeline/command/work.h"
#include "pipeline/kernel/simd.h"

static const shader_program *find_program(const resource_table *resources, resource_id id,
                                          shader_stage stage)
{
    const resource *r = find(resources, id, RESOURCE_SHADER);
    return r && r->program->stage == stage ? r->program : NULL;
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
    REQUIRE(AT_MOST(blend->logic_table, 15), "a logic op's table has four bits");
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

static const char *draw_fault(const draw_command *draw, const resource_table *resources,
                              uint64_t *highest_index)
{
    const draw_state *state = draw->state;
    REQUIRE(state, "the draw has no state");
    const shader_program *vertex = find_program(resources, state->vertex_shader, SHADER_VERTEX);
    const shader_program *fragment =
        find_program(resources, state->fragment_shader, SHADER_FRAGMENT);
    REQUIRE(vertex, "there is no such vertex shader");
    REQUIRE(fragment, "there is no such fragment shader");
    REQUIRE(AT_MOST(draw->topology, TOPOLOGY_POLYGON), "the topology is unknown");
    REQUIRE(is_constant_block(draw->vertex_constants) &&
                is_constant_block(draw->fragment_constants),
            "a shader stage takes at most 4096 constants");
    REQUIRE_NO(draw_images_fault(state, resources));
    REQUIRE_NO(raster_fault(&state->rasterizer, &state->viewport));
    REQUIRE_NO(output_fault(&state->depth_stencil, &state->blend));
    REQUIRE(AT_MOST(state->alpha_test.function, COMPARE_ALWAYS), "the alpha function is unknown");
    REQUIRE(!state->stipple.lines || AT_MOST(state->stipple.line_repeat - 1, MAX_LINE_REPEAT - 1),
            "a line stipple repeats each bit 1 to 256 times");

    REQUIRE_NO(index_fault(draw, resources, highest_index));
    for (uint32_t i = 0; i < MAX_VERTEX_ELEMENTS; i++)
        if (state->elements[i].buffer && program_reads_input(vertex, i))
            REQUIRE_NO(element_fault(&state->elements[i], draw, *highest_index, resources));
    return NULL;
}

const char *command_fault(const command *c, const resource_table *resources,
                          uint64_t *highest_index)
{
    return c->kind == COMMAND_DRAW ? draw_fault(&c->draw, resources, highest_index)
                                   : resource_command_fault(c, resources);
}
