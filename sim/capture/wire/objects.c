#include "sim/capture/wire/objects.h"

#include "sim/capture/wire/fixed_state.h"
#include "sim/capture/wire/queries.h"
#include "sim/capture/wire/sampler_arrays.h"

enum { SHADER_HEADER_WORDS = 5 };
#define SHADER_CONTINUES (1U << 31)

/* A long text comes in parts. The first gives the whole length, and the others their offsets. */
static bool append_shader_text(wire_client *c, packet p, wire_object *o)
{
    GString *text = o->shader.text;
    if (p.word[2] & SHADER_CONTINUES && (p.word[2] & ~SHADER_CONTINUES) != text->len)
        return device_refuse(c->device, "a part of shader %u is out of order", p.word[0]);
    const size_t bytes = 4 * (size_t)(p.count - SHADER_HEADER_WORDS);
    return g_string_append_len(text, (const char *)&p.word[SHADER_HEADER_WORDS],
                               MIN(bytes, o->shader.whole_length - text->len));
}

static bool decode_shader(wire_client *c, packet p, wire_object *o)
{
    o->shader.text = g_string_new(NULL);
    o->shader.whole_length = p.word[2];
    if (p.word[1] >= STAGE_COUNT)
        return device_refuse(c->device, "only vertex and fragment shaders are supported");
    if (p.word[4])
        return device_refuse(c->device, "transform feedback is not supported");
    if (p.word[2] > MAX_WIRE_SHADER_BYTES)
        return device_refuse(c->device, "a shader's text may have at most %d bytes",
                             MAX_WIRE_SHADER_BYTES);
    return append_shader_text(c, p, o);
}

static bool decode_elements(wire_client *c, packet p, wire_object *o)
{
    o->elements.count = (p.count - 1) / 4;
    if (o->elements.count > MAX_VERTEX_ELEMENTS)
        return device_refuse(c->device, "a vertex has at most %d elements", MAX_VERTEX_ELEMENTS);
    for (uint32_t i = 0; i < o->elements.count; i++) {
        const uint32_t *word = &p.word[1 + 4 * i];
        if (word[1])
            return device_refuse(c->device, "instanced arrays are not supported");
        if (word[2] >= MAX_VERTEX_BUFFERS)
            return device_refuse(c->device, "there is no vertex buffer slot %u", word[2]);
        if (!find_vertex_format(word[3], &o->elements.element[i].format))
            return device_refuse(c->device, "virgl vertex format %u is not supported", word[3]);
        o->elements.element[i].offset = word[0];
        o->elements.element[i].slot = word[2];
    }
    return true;
}

static bool decode_view(wire_client *c, packet p, wire_object *o)
{
    const wire_format *format = need_format(c, p.word[2]);
    if (!format || !need_resource(c, p.word[1], WIRE_IMAGE))
        return false;
    const uint32_t first = bit_field(p.word[4], 0, 8), last = bit_field(p.word[4], 8, 8);
    o->view = (view_object){p.word[1],
                            {.first_level = first,
                             .level_count = MAX(first, last) - first + 1,
                             .encoding = format->encoding}};
    for (int channel = 0; channel < 4; channel++) {
        const uint32_t source = SWIZZLE_R + bit_field(p.word[5], 3 * channel, 3);
        o->view.binding.swizzle[channel] = source == SWIZZLE_A && format->opaque     ? SWIZZLE_ONE
                                           : source == (uint32_t)SWIZZLE_R + channel ? SWIZZLE_SAME
                                                                                     : source;
    }
    return true;
}

static bool decode_surface(wire_client *c, packet p, wire_object *o)
{
    const wire_format *format = need_format(c, p.word[2]);
    if (!format || !need_resource(c, p.word[1], WIRE_IMAGE))
        return false;
    if (format->encoding == TEXEL_SRGB)
        return device_refuse(c->device, "drawing to sRGB images is not supported");
    o->surface =
        (surface_object){p.word[1], {p.word[3], bit_field(p.word[4], 0, 16)}, format->opaque};
    return true;
}

static const struct {
    const char *name;
    uint32_t least_words; /* the handle included */
    bool (*decode)(wire_client *c, packet p, wire_object *o);
} types[] = {
    [OBJECT_BLEND] = {"blend state", 4, decode_blend},
    [OBJECT_RASTERIZER] = {"rasterizer state", 9, decode_raster},
    [OBJECT_TESTS] = {"depth and stencil state", 5, decode_tests},
    [OBJECT_SHADER] = {"shader", SHADER_HEADER_WORDS, decode_shader},
    [OBJECT_ELEMENTS] = {"vertex layout", 1, decode_elements},
    [OBJECT_VIEW] = {"sampler view", 6, decode_view},
    [OBJECT_SAMPLER] = {"sampler state", 9, decode_sampler},
    [OBJECT_SURFACE] = {"surface", 5, decode_surface},
    [OBJECT_QUERY] = {"query", 4, decode_query},
};

bool create_object(wire_client *c, packet p)
{
    const uint32_t type = p.object_type;
    if (type >= G_N_ELEMENTS(types) || !types[type].name)
        return device_refuse(c->device, "virgl object type %u is not supported", type);
    if (p.count < types[type].least_words)
        return device_refuse(c->device, "%u words are too few for a %s", p.count, types[type].name);
    if (type == OBJECT_SHADER && p.word[2] & SHADER_CONTINUES) {
        wire_object *begun = need_object(c, p.word[0], OBJECT_SHADER);
        return begun && append_shader_text(c, p, begun);
    }
    if (!check_new_handle(c, c->objects, p.word[0], MAX_WIRE_HANDLES, "object"))
        return false;
    wire_object *o = g_new0(wire_object, 1);
    o->device = c->device;
    o->owner = c->context;
    o->type = type;
    g_hash_table_insert(c->objects, GUINT_TO_POINTER(p.word[0]), o);
    return types[type].decode(c, p, o);
}

/* Mesa may destroy an object after the context that made it, and so after us. */
bool destroy_object(wire_client *c, packet p)
{
    g_hash_table_remove(c->objects, GUINT_TO_POINTER(p.word[0]));
    return true;
}

void free_object(void *object)
{
    wire_object *o = object;
    device_destroy(o->device, o->id);
    if (o->type == OBJECT_SHADER)
        g_string_free(o->shader.text, true);
    g_free(o);
}

wire_object *need_object(wire_client *c, uint32_t handle, object_type type)
{
    wire_object *o = g_hash_table_lookup(c->objects, GUINT_TO_POINTER(handle));
    if (o && o->type == type)
        return o;
    device_refuse(c->device, "object %u is no %s", handle, types[type].name);
    return NULL;
}

const wire_object *object_or_none(wire_client *c, uint32_t handle, object_type type)
{
    static const wire_object none;
    return handle ? need_object(c, handle, type) : &none;
}

resource_id load_shader(wire_client *c, uint32_t handle)
{
    wire_object *o = need_object(c, handle, OBJECT_SHADER);
    if (!o || o->id)
        return o ? o->id : 0;
    if (o->shader.text->len < o->shader.whole_length)
        return device_refuse(c->device, "the text of shader %u is incomplete", handle);
    g_autofree char *unrolled = unroll_sampler_arrays(o->shader.text->str);
    const char *text = unrolled ? unrolled : o->shader.text->str;
    o->id = device_create(c->device, (command){COMMAND_CREATE_SHADER, .create_shader.text = text});
    return o->id;
}
