#include "pipeline/command/work.h"

#include <stdlib.h>

#include "pipeline/kernel/allocate.h"
#include "pipeline/rop/depth_stencil.h"

static const register_id unwritten[4] = {ZERO_REGISTER, ZERO_REGISTER, ZERO_REGISTER,
                                         ZERO_REGISTER};

static void *reserve(slot_storage *storage, size_t bytes)
{
    if (!storage->data || bytes > storage->capacity) {
        free(storage->data);
        *storage = (slot_storage){allocate(1, bytes), bytes};
    }
    return storage->data;
}

void work_free_storage(work_item *work)
{
    free(work->label_storage.data);
    free(work->constant_storage[SHADER_VERTEX].data);
    free(work->constant_storage[SHADER_FRAGMENT].data);
}

static shader_binding bind_shader(work_item *work, const resource *shader, constant_block constants)
{
    const shader_program *program = shader->program;
    work->turns[program->stage] = shader->turns;
    const size_t needed = program->constant_count * sizeof(float[4]);
    const size_t given = constants.count * sizeof(float[4]);
    float *values = memset(reserve(&work->constant_storage[program->stage], needed), 0, needed);
    if (given)
        memcpy(values, constants.values, given < needed ? given : needed);
    return (shader_binding){.program = program, .constants = values};
}

static void bind_indices(work_item *work, const draw_command *draw, resource_table *resources)
{
    work->indices = (index_stream){.first = draw->first, .count = draw->count};
    if (draw->index_buffer) {
        const resource *buffer = work_use(work, resources, draw->index_buffer);
        work->indices.data = buffer->data + draw->index_offset;
        work->indices.address = buffer->address + draw->index_offset;
        work->indices.bytes = draw->index_bytes;
        work->indices.bias = draw->index_bias;
    }
}

static void bind_attributes(work_item *work, const draw_state *state, resource_table *resources)
{
    static const float zero = 0;
    work->attribute_count = 0;
    for (uint32_t i = 0; i < MAX_VERTEX_ELEMENTS; i++) {
        if (!program_reads_input(work->vertex.program, i))
            continue;
        const vertex_element *element = &state->elements[i];
        attribute_stream *stream = &work->attributes[work->attribute_count++];
        *stream = (attribute_stream){.data = (const uint8_t *)&zero,
                                     .format = {.type = COMPONENT_F32, .components = 1},
                                     .registers = work->vertex.program->inputs[i]};
        if (element->buffer) {
            const resource *buffer = work_use(work, resources, element->buffer);
            stream->data = buffer->data + element->offset;
            stream->address = buffer->address + element->offset;
            stream->stride = element->stride;
            stream->bytes = element->format.components * component_bytes(element->format.type);
            stream->format = element->format;
        }
    }
}

static const register_id *output_registers(const shader_program *program, semantic wanted)
{
    const shader_output *output = program_output(program, wanted);
    return output ? output->registers : unwritten;
}

static void link_shaders(work_item *work, const draw_state *state)
{
    const shader_program *fragment = work->fragment.program;
    vertex_layout *layout = &work->layout;
    vertex_layout_link(layout, state, work->topology, work->vertex.program, fragment);

    const shader_output *depth = program_output(fragment, (semantic){SEMANTIC_POSITION, 0});
    work->depth_output = depth ? &depth->registers[2] : NULL;
    work->color_output = output_registers(fragment, (semantic){SEMANTIC_COLOR, 0});
    work->fragment.varying_stride = 4 * layout->varying_groups;
    work->fragment.provoking_vertex = layout->provoking_vertex;
    work->fragment.routes = layout->is_routed ? &layout->routes : NULL;
}

/* Testing before the shader is safe unless the shader sets depth, or a fragment may be dropped
 * whose test has already changed the buffer. */
static depth_stage choose_depth_stage(const work_item *work, bool early_z_enabled)
{
    if (!work->depth || !(work->depth_stencil.depth_test || work->depth_stencil.stencil_test))
        return DEPTH_UNUSED;
    const bool unsafe = work->depth_output || (work->may_discard && work->writes_depth_stencil);
    return early_z_enabled && !unsafe ? DEPTH_EARLY : DEPTH_LATE;
}

void work_prepare_draw(work_item *work, const draw_command *draw, resource_table *resources,
                       bool early_z_enabled)
{
    const draw_state *state = draw->state;
    const char *label = draw->label ? draw->label : "";
    const size_t label_bytes = strlen(label) + 1;
    work->kind = WORK_DRAW;
    work->label = memcpy(reserve(&work->label_storage, label_bytes), label, label_bytes);
    work->topology = draw->topology;
    work->provoking_first = state->rasterizer.provoking_first;
    work->vertex =
        bind_shader(work, work_use(work, resources, state->vertex_shader), draw->vertex_constants);
    work->fragment = bind_shader(work, work_use(work, resources, state->fragment_shader),
                                 draw->fragment_constants);
    bind_indices(work, draw, resources);
    bind_attributes(work, state, resources);
    work_bind_images(work, state, resources);
    link_shaders(work, state);

    work->raster = raster_state_derive(state, draw->topology, work->width, work->height);
    work->fragment.target_height = work->height;
    work->stipple = state->stipple;
    work->is_stippled = state->stipple.polygons || state->stipple.lines;
    work->alpha_test = alpha_tester_prepare(&state->alpha_test);
    work->may_discard =
        work->fragment.program->discards || work->layout.smoothing.any || work->alpha_test.enabled;
    work->blend = blender_prepare(&state->blend);
    work->depth_stencil = state->depth_stencil;
    work->writes_depth_stencil = depth_stencil_writes(&state->depth_stencil);
    work->depth_stage = choose_depth_stage(work, early_z_enabled);
    work->hiz = hiz_plan_draw(work, resource_find(resources, state->framebuffer.depth));
}
