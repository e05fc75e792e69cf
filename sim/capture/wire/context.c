#include "sim/capture/wire/context.h"

bool create_context(wire_client *c, packet p)
{
    if (!check_new_handle(c, c->contexts, p.word[0], MAX_WIRE_CONTEXTS, "context"))
        return false;
    c->context = g_new0(gl_context, 1);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        c->context->stages[stage].constants = g_array_new(false, true, sizeof(float[4]));
    return g_hash_table_insert(c->contexts, GUINT_TO_POINTER(p.word[0]), c->context);
}

bool set_context(wire_client *c, packet p)
{
    c->context = g_hash_table_lookup(c->contexts, GUINT_TO_POINTER(p.word[0]));
    return c->context || device_refuse(c->device, "there is no context %u", p.word[0]);
}

static gboolean is_owned_by(void *handle G_GNUC_UNUSED, void *object, void *context)
{
    return ((const wire_object *)object)->owner == context;
}

bool destroy_context(wire_client *c, packet p)
{
    if (!set_context(c, p))
        return false;
    g_hash_table_foreach_remove(c->objects, is_owned_by, g_steal_pointer(&c->context));
    return g_hash_table_remove(c->contexts, GUINT_TO_POINTER(p.word[0]));
}

void free_context(void *context)
{
    gl_context *x = context;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        g_array_unref(x->stages[stage].constants);
    g_free(x);
}

bool bind_object(wire_client *c, packet p)
{
    const uint32_t type = p.object_type;
    if (type != OBJECT_BLEND && type != OBJECT_RASTERIZER && type != OBJECT_TESTS &&
        type != OBJECT_ELEMENTS)
        return device_refuse(c->device, "virgl object type %u cannot be bound", type);
    const wire_object *o = object_or_none(c, p.word[0], type);
    if (!o)
        return false;
    if (type == OBJECT_BLEND)
        c->context->blend = o->blend;
    else if (type == OBJECT_RASTERIZER)
        c->context->raster = o->raster;
    else if (type == OBJECT_TESTS)
        c->context->tests = o->tests;
    else
        c->context->elements = o->elements;
    return true;
}

/* Mesa also unbinds stages and slots that we do not have. */
static bool only_unbinds(wire_client *c, uint32_t handle, uint32_t stage, uint64_t slot)
{
    return !handle ||
           device_refuse(c->device, "shader stage %u has no slot %" G_GUINT64_FORMAT, stage, slot);
}

bool bind_shader(wire_client *c, packet p)
{
    if (p.word[1] >= STAGE_COUNT)
        return only_unbinds(c, p.word[0], p.word[1], 0);
    c->context->stages[p.word[1]].shader = p.word[0];
    return object_or_none(c, p.word[0], OBJECT_SHADER);
}

static bool bind_textures(wire_client *c, packet p, object_type type)
{
    const uint32_t stage = p.word[0];
    for (uint32_t i = 2; i < p.count; i++) {
        const uint64_t slot = (uint64_t)p.word[1] + i - 2;
        const wire_object *o = object_or_none(c, p.word[i], type);
        if (!o)
            return false;
        if (stage >= STAGE_COUNT || slot >= MAX_TEXTURES)
            only_unbinds(c, p.word[i], stage, slot);
        else if (type == OBJECT_VIEW)
            c->context->stages[stage].views[slot] = o->view;
        else
            c->context->stages[stage].samplers[slot] = o->sampler;
    }
    return !device_has_failed(c->device);
}

bool bind_samplers(wire_client *c, packet p)
{
    return bind_textures(c, p, OBJECT_SAMPLER);
}

bool set_views(wire_client *c, packet p)
{
    return bind_textures(c, p, OBJECT_VIEW);
}

bool set_constants(wire_client *c, packet p)
{
    const uint32_t stage = p.word[0], floats = p.count - 2;
    if (stage >= STAGE_COUNT || p.word[1])
        return only_unbinds(c, floats, stage, p.word[1]);
    GArray *constants = c->context->stages[stage].constants;
    g_array_set_size(g_array_set_size(constants, 0), (floats + 3) / 4);
    if (floats)
        memcpy(constants->data, &p.word[2], floats * sizeof(float));
    return true;
}

bool set_framebuffer(wire_client *c, packet p)
{
    if (p.count - 2 > MAX_COLOR_TARGETS)
        return device_refuse(c->device, "at most %d colour targets can be bound",
                             MAX_COLOR_TARGETS);
    surface_object *next = memset(c->context->colors, 0, sizeof c->context->colors);
    for (uint32_t i = 1; i < p.count; i++) {
        const wire_object *o = object_or_none(c, p.word[i], OBJECT_SURFACE);
        if (!o)
            return false;
        if (i == 1)
            c->context->depth = o->surface;
        else if (p.word[i])
            *next++ = o->surface;
    }
    return true;
}

bool set_vertex_buffers(wire_client *c, packet p)
{
    const size_t room = sizeof c->context->vertex_buffers;
    if (p.count * sizeof *p.word > room)
        return device_refuse(c->device, "at most %d vertex buffers can be bound",
                             MAX_VERTEX_BUFFERS);
    memcpy(memset(c->context->vertex_buffers, 0, room), p.word, p.count * sizeof *p.word);
    return true;
}

bool set_index_buffer(wire_client *c, packet p)
{
    const size_t room = sizeof c->context->indices;
    memcpy(memset(&c->context->indices, 0, room), p.word, MIN(room, p.count * sizeof *p.word));
    return true;
}

static bool is_first_viewport(wire_client *c, packet p, uint32_t words)
{
    return (!p.word[0] && p.count == 1 + words) ||
           device_refuse(c->device, "several viewports are not supported");
}

bool set_viewport(wire_client *c, packet p)
{
    memcpy(&c->context->viewport, &p.word[1], sizeof c->context->viewport);
    return is_first_viewport(c, p, 6);
}

rectangle decode_rectangle(const uint32_t *word)
{
    return (rectangle){bit_field(word[0], 0, 16), bit_field(word[0], 16, 16),
                       bit_field(word[1], 0, 16), bit_field(word[1], 16, 16)};
}

bool set_scissor(wire_client *c, packet p)
{
    c->context->scissor = decode_rectangle(&p.word[1]);
    return is_first_viewport(c, p, 2);
}
