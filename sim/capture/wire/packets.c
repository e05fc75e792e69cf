#include "sim/capture/wire/packets.h"

#include "sim/capture/wire/blits.h"
#include "sim/capture/wire/context.h"
#include "sim/capture/wire/draws.h"
#include "sim/capture/wire/queries.h"

/* A packet that only fills in a field of the context. */
#define FIELD(name) sizeof((gl_context *)NULL)->name / 4, NULL, offsetof(gl_context, name)

/* With one sample a pixel, OpenGL's sample mask has no effect. */
static bool do_nothing(wire_client *c G_GNUC_UNUSED, packet p G_GNUC_UNUSED)
{
    return true;
}

/* The names are Mesa's. Those without a function or a field are only for the error. */
static const struct packet_type {
    const char *name;
    uint32_t least_words;
    bool (*run)(wire_client *c, packet p);
    size_t field;
} types[] = {
    [PACKET_NOP] = {"NOP", 0, do_nothing, 0},
    [PACKET_CREATE_OBJECT] = {"CREATE_OBJECT", 1, create_object, 0},
    [PACKET_BIND_OBJECT] = {"BIND_OBJECT", 1, bind_object, 0},
    [PACKET_DESTROY_OBJECT] = {"DESTROY_OBJECT", 1, destroy_object, 0},
    [PACKET_SET_VIEWPORT] = {"SET_VIEWPORT_STATE", 7, set_viewport, 0},
    [PACKET_SET_FRAMEBUFFER] = {"SET_FRAMEBUFFER_STATE", 2, set_framebuffer, 0},
    [PACKET_SET_VERTEX_BUFFERS] = {"SET_VERTEX_BUFFERS", 0, set_vertex_buffers, 0},
    [PACKET_CLEAR] = {"CLEAR", 8, clear_targets, 0},
    [PACKET_DRAW] = {"DRAW_VBO", 12, draw_vertices, 0},
    [9] = {.name = "RESOURCE_INLINE_WRITE"},
    [PACKET_SET_VIEWS] = {"SET_SAMPLER_VIEWS", 2, set_views, 0},
    [PACKET_SET_INDEX_BUFFER] = {"SET_INDEX_BUFFER", 1, set_index_buffer, 0},
    [PACKET_SET_CONSTANTS] = {"SET_CONSTANT_BUFFER", 2, set_constants, 0},
    [PACKET_SET_STENCIL_REFERENCE] = {"SET_STENCIL_REF", FIELD(stencil_references)},
    [PACKET_SET_BLEND_COLOR] = {"SET_BLEND_COLOR", FIELD(blend_color)},
    [PACKET_SET_SCISSOR] = {"SET_SCISSOR_STATE", 3, set_scissor, 0},
    [PACKET_BLIT] = {"BLIT", 21, blit, 0},
    [PACKET_COPY_REGION] = {"RESOURCE_COPY_REGION", 13, copy_region, 0},
    [PACKET_BIND_SAMPLERS] = {"BIND_SAMPLER_STATES", 2, bind_samplers, 0},
    [PACKET_BEGIN_QUERY] = {"BEGIN_QUERY", 1, begin_query, 0},
    [PACKET_END_QUERY] = {"END_QUERY", 1, end_query, 0},
    [PACKET_GET_QUERY_RESULT] = {"GET_QUERY_RESULT", 1, request_query_result, 0},
    [PACKET_SET_STIPPLE] = {"SET_POLYGON_STIPPLE", FIELD(stipple_rows)},
    [PACKET_SET_CLIP_PLANES] = {"SET_CLIP_STATE", FIELD(user_planes)},
    [PACKET_SET_SAMPLE_MASK] = {"SET_SAMPLE_MASK", 1, do_nothing, 0},
    [25] = {.name = "SET_STREAMOUT_TARGETS"},
    [26] = {.name = "SET_RENDER_CONDITION"},
    [27] = {.name = "SET_UNIFORM_BUFFER"},
    [PACKET_SET_CONTEXT] = {"SET_SUB_CTX", 1, set_context, 0},
    [PACKET_CREATE_CONTEXT] = {"CREATE_SUB_CTX", 1, create_context, 0},
    [PACKET_DESTROY_CONTEXT] = {"DESTROY_SUB_CTX", 1, destroy_context, 0},
    [PACKET_BIND_SHADER] = {"BIND_SHADER", 2, bind_shader, 0},
};

static bool run_known(wire_client *c, const struct packet_type *type, packet p)
{
    if (p.count < type->least_words)
        return device_refuse(c->device, "it needs %u words, and has %u", type->least_words,
                             p.count);
    if (!c->context && type->run != create_context && type->run != set_context &&
        type->run != destroy_context)
        return device_refuse(c->device, "no context is current");
    if (type->run)
        return type->run(c, p);
    return memcpy((char *)c->context + type->field, p.word, type->least_words * sizeof *p.word);
}

static bool run_packet(wire_client *c, uint32_t number, packet p)
{
    if (number >= G_N_ELEMENTS(types))
        return device_refuse(c->device, "virgl command %u is not supported", number);
    const struct packet_type *type = &types[number];
    if (!type->run && !type->field)
        return device_refuse(c->device, "virgl command %u (%s) is not supported", number,
                             type->name);
    if (!run_known(c, type, p))
        g_prefix_error(&c->device->error, "%s: ", type->name);
    return !device_has_failed(c->device);
}

bool run_packets(wire_client *c, const uint32_t *words, size_t count)
{
    for (size_t next = 0; next < count;) {
        const uint32_t header = words[next++];
        const packet p = {&words[next], bit_field(header, 16, 16), bit_field(header, 8, 8)};
        next += p.count;
        if (next > count)
            return device_refuse(c->device, "virgl command %u runs past the end of its SUBMIT_CMD",
                                 bit_field(header, 0, 8));
        if (!run_packet(c, bit_field(header, 0, 8), p))
            return false;
    }
    return true;
}
