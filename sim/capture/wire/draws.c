#include "sim/capture/wire/draws.h"

#include <math.h>

#include "sim/capture/wire/blits.h"
#include "sim/capture/wire/context.h"
#include "sim/capture/wire/frames.h"
#include "sim/capture/wire/front_buffer.h"

static resource_id id_of(const wire_client *c, uint32_t handle, wire_resource_kind kind)
{
    const wire_resource *r = find_resource(c, handle, kind);
    return r ? r->id : 0;
}

static bool has_color_target(const wire_client *c, int index)
{
    return index < MAX_COLOR_TARGETS && c->context->colors[index].resource;
}

static framebuffer_state bound_framebuffer(const wire_client *c, int index)
{
    const surface_object *color = &c->context->colors[index], *depth = &c->context->depth;
    return (framebuffer_state){id_of(c, color->resource, WIRE_IMAGE),
                               id_of(c, depth->resource, WIRE_IMAGE), color->slice, depth->slice};
}

static bool send_drawing(wire_client *c, const command *work)
{
    const surface_object *color = &c->context->colors[0];
    wire_resource *target = find_resource(c, color->resource, WIRE_IMAGE);
    frame_note_drawing(c, target, color->slice);
    return front_before_drawing(c, target) && device_send(c->device, work);
}

bool clear_targets(wire_client *c, packet p)
{
    enum { WIRE_DEPTH = 1, WIRE_STENCIL = 2, WIRE_COLORS = 0xFF << 2 };
    clear_command clear = {.stencil = p.word[7]};
    double depth;
    memcpy(clear.color, &p.word[1], sizeof clear.color);
    memcpy(&depth, &p.word[5], sizeof depth);
    clear.depth = (float)fmin(fmax(depth, 0), 1);
    for (int i = 0; i == 0 || has_color_target(c, i); i++) {
        clear.framebuffer = bound_framebuffer(c, i);
        const uint32_t asked =
            p.word[0] & ((clear.framebuffer.color ? WIRE_COLORS : 0) |
                         (clear.framebuffer.depth && i == 0 ? WIRE_DEPTH | WIRE_STENCIL : 0));
        clear.planes = (asked & WIRE_COLORS ? CLEAR_COLOR : 0) |
                       (asked & WIRE_DEPTH ? CLEAR_DEPTH : 0) |
                       (asked & WIRE_STENCIL ? CLEAR_STENCIL : 0);
        if (clear.planes &&
            front_before_drawing(c, find_resource(c, c->context->colors[i].resource, WIRE_IMAGE)))
            send_drawing(c, &(command){COMMAND_CLEAR, .clear = clear});
    }
    return !device_has_failed(c->device);
}

/* For a target whose alpha always reads as 1. */
static blend_factor opaque_factor(blend_factor factor)
{
    if (factor == BLEND_ONE_MINUS_DST_ALPHA || factor == BLEND_SRC_ALPHA_SATURATE)
        return BLEND_ZERO;
    return factor == BLEND_DST_ALPHA ? BLEND_ONE : factor;
}

static void gather_fixed_state(const gl_context *x, draw_state *s)
{
    s->viewport = x->viewport;
    s->rasterizer = x->raster.rasterizer;
    s->varyings = x->raster.varyings;
    s->stipple = x->raster.stipple;
    s->alpha_test = x->tests.alpha;
    s->depth_stencil = x->tests.depth_stencil;
    s->blend = x->blend;
    s->rasterizer.scissor = x->scissor;
    if (s->rasterizer.user_plane_mask)
        memcpy(s->rasterizer.user_planes, x->user_planes, sizeof x->user_planes);
    if (s->stipple.polygons)
        memcpy(s->stipple.rows, x->stipple_rows, sizeof x->stipple_rows);
    memcpy(s->blend.constant, x->blend_color, sizeof x->blend_color);
    s->depth_stencil.front.reference = x->stencil_references;
    s->depth_stencil.back.reference = x->stencil_references >> (x->tests.two_sided_stencil ? 8 : 0);
    if (x->colors[0].opaque) {
        s->blend.rgb.source = opaque_factor(s->blend.rgb.source);
        s->blend.rgb.destination = opaque_factor(s->blend.rgb.destination);
    }
}

static void gather_elements(const wire_client *c, vertex_element *elements)
{
    const gl_context *x = c->context;
    for (uint32_t i = 0; i < x->elements.count; i++) {
        const uint32_t slot = x->elements.element[i].slot;
        elements[i] =
            (vertex_element){id_of(c, x->vertex_buffers[slot].resource, WIRE_BUFFER),
                             x->vertex_buffers[slot].offset + x->elements.element[i].offset,
                             x->vertex_buffers[slot].stride, x->elements.element[i].format};
    }
}

static void gather_textures(const wire_client *c, const stage_bindings *stage,
                            texture_binding *textures)
{
    for (int i = 0; i < MAX_TEXTURES; i++) {
        const resource_id image = id_of(c, stage->views[i].resource, WIRE_IMAGE);
        if (!image)
            continue;
        textures[i] = stage->views[i].binding;
        textures[i].image = image;
        textures[i].sampler = stage->samplers[i];
    }
}

static bool gather_state(wire_client *c, draw_state *s)
{
    const gl_context *x = c->context;
    const stage_bindings *vertex = &x->stages[STAGE_VERTEX], *fragment = &x->stages[STAGE_FRAGMENT];
    s->framebuffer = bound_framebuffer(c, 0);
    gather_fixed_state(x, s);
    gather_elements(c, s->elements);
    gather_textures(c, vertex, s->vertex_textures);
    gather_textures(c, fragment, s->textures);
    const wire_object *query = object_or_none(c, x->query, OBJECT_QUERY);
    s->query = query ? query->id : 0;
    s->vertex_shader = load_shader(c, vertex->shader);
    s->fragment_shader = fragment->shader ? load_shader(c, fragment->shader)
                                          : device_helper(c->device, HELPER_NO_COLOR);
    if (!fragment->shader)
        s->blend.write_mask = 0;
    return !device_has_failed(c->device);
}

/* OpenGL lets a viewport lie further out than the GPU does, where it misses every target. */
static bool is_out_of_sight(const viewport_state *v)
{
    for (int axis = 0; axis < 2; axis++) {
        const float half = fabsf(v->scale[axis]), middle = v->translate[axis];
        if (fabsf(middle) + half > MAX_VIEWPORT_EXTENT &&
            (middle + half <= 0 || middle - half >= MAX_IMAGE_SIZE))
            return true;
    }
    return false;
}

static uint32_t far_side(const viewport_state *v, int axis)
{
    return (uint32_t)fminf(fmaxf(ceilf(v->translate[axis] + fabsf(v->scale[axis])), 1),
                           MAX_IMAGE_SIZE);
}

/* Without a target, only a query can tell that anything was drawn. The GPU needs one even so. */
static bool draw_without_target(wire_client *c, const command *draw, draw_state *s)
{
    if (!s->query)
        return true;
    const create_image_command image = {
        .width = far_side(&s->viewport, 0), .height = far_side(&s->viewport, 1), .levels = 1};
    s->framebuffer = (framebuffer_state){
        .color = device_create(c->device, (command){COMMAND_CREATE_IMAGE, .create_image = image})};
    s->blend.write_mask = 0;
    send_drawing(c, draw);
    device_destroy(c->device, s->framebuffer.color);
    return !device_has_failed(c->device);
}

/* The GPU has one colour target, so each further one takes a draw of its own. It goes before the
 * real one, and tests against a copy of the depth target. */
static bool draw_to_further_target(wire_client *c, command draw, int index)
{
    if (!front_before_drawing(c, find_resource(c, c->context->colors[index].resource, WIRE_IMAGE)))
        return false;
    draw_state s = *draw.draw.state;
    draw.draw.state = &s;
    s.query = 0;
    s.framebuffer = bound_framebuffer(c, index);
    wire_resource *depth = find_resource(c, c->context->depth.resource, WIRE_IMAGE);
    const bool tests = depth && (s.depth_stencil.depth_test || s.depth_stencil.stencil_test);
    s.framebuffer.depth = tests ? copy_of_slice(c, depth, s.framebuffer.depth_slice) : 0;
    s.framebuffer.depth_slice = (image_slice){0};
    device_send(c->device, &draw);
    device_destroy(c->device, s.framebuffer.depth);
    return !device_has_failed(c->device);
}

static constant_block constants_of(const stage_bindings *stage)
{
    return (constant_block){(const float(*)[4])stage->constants->data, stage->constants->len};
}

typedef struct {
    uint32_t first, count, topology, indexed, instances;
    int32_t index_bias;
    uint32_t first_instance, restarts, restart_index, least_index, most_index, from_feedback;
} draw_request;

static bool check_request(wire_client *c, const draw_request *asked, uint32_t words)
{
    const char *feature = asked->instances > 1 || asked->first_instance ? "instancing"
                          : asked->restarts                             ? "primitive restart"
                          : asked->from_feedback                        ? "transform feedback"
                          : words > sizeof *asked / 4 ? "indirect or tessellated drawing"
                                                      : NULL;
    return !feature || device_refuse(c->device, "%s is not supported", feature);
}

bool draw_vertices(wire_client *c, packet p)
{
    const gl_context *x = c->context;
    const draw_request *asked = (const draw_request *)p.word;
    draw_state state = {0};
    if (!check_request(c, asked, p.count) || !gather_state(c, &state))
        return false;
    command draw = {COMMAND_DRAW,
                    .draw = {.state = &state,
                             .vertex_constants = constants_of(&x->stages[STAGE_VERTEX]),
                             .fragment_constants = constants_of(&x->stages[STAGE_FRAGMENT]),
                             .topology = asked->topology,
                             .first = asked->first,
                             .count = asked->count}};
    if (asked->indexed) {
        const wire_resource *indices = need_resource(c, x->indices.resource, WIRE_BUFFER);
        if (!indices)
            return false;
        draw.draw.first = 0; /* the offset includes it */
        draw.draw.index_buffer = indices->id;
        draw.draw.index_offset = x->indices.offset;
        draw.draw.index_bytes = x->indices.bytes;
        draw.draw.index_bias = asked->index_bias;
    }
    if (!asked->instances || is_out_of_sight(&state.viewport))
        return true;
    if (!state.framebuffer.color && !state.framebuffer.depth)
        return draw_without_target(c, &draw, &state);
    for (int i = 1; has_color_target(c, i); i++)
        if (!draw_to_further_target(c, draw, i))
            return false;
    return send_drawing(c, &draw);
}
