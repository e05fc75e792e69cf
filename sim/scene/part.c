#include "sim/scene/part.h"

#include <string.h>

#include "pipeline/command/resource.h"
#include "sim/model/mesh.h"

part_builder part_builder_new(const scene_description *d, uploads *u)
{
    static const uint8_t white[4] = {255, 255, 255, 255};
    const resource_id color = uploads_target(u, FORMAT_RGBA8, d->extent.width, d->extent.height);
    const resource_id depth = uploads_target(u, FORMAT_Z24S8, d->extent.width, d->extent.height);
    return (part_builder){
        .description = d,
        .uploads = u,
        .framebuffer = {.color = color, .depth = depth},
        .generated = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                           (GDestroyNotify)g_bytes_unref, g_free),
        .white = assets_keep(d->assets, NULL, g_bytes_new_static(white, sizeof white),
                             (GDestroyNotify)g_bytes_unref),
    };
}

void part_builder_clear(part_builder *b)
{
    g_hash_table_unref(b->generated);
}

static unsigned chosen(unsigned choice, unsigned otherwise)
{
    return choice == UNSET ? otherwise : choice;
}

bool part_is_two_sided(const part *p, const scene_draw *draw)
{
    return chosen(draw->two_sided, p->mesh->material.double_sided);
}

/* Clip space has y up, and the picture has it down. */
static viewport_state viewport_of(const screen_region *region, bool half_z)
{
    const float *box = region->viewport.raw, *depth = region->depth_range;
    const float depth_scale = (depth[1] - depth[0]) / (half_z ? 1 : 2);
    return (viewport_state){
        .scale = {box[2] / 2, -box[3] / 2, depth_scale},
        .translate = {box[0] + box[2] / 2, box[1] + box[3] / 2, depth[1] - depth_scale},
    };
}

static blend_state blend_of(const scene_draw *draw, bool translucent_material)
{
    static const blend_equation equations[] = {
        [BLENDING_NONE] = {BLEND_ADD, BLEND_ONE, BLEND_ZERO},
        [BLENDING_ALPHA] = {BLEND_ADD, BLEND_SRC_ALPHA, BLEND_ONE_MINUS_SRC_ALPHA},
        [BLENDING_ADD] = {BLEND_ADD, BLEND_ONE, BLEND_ONE},
        [BLENDING_MULTIPLY] = {BLEND_ADD, BLEND_DST_COLOR, BLEND_ZERO},
    };
    const blending mode =
        chosen(draw->blend, translucent_material ? BLENDING_ALPHA : BLENDING_NONE);
    blend_state blend = {.enabled = mode != BLENDING_NONE,
                         .rgb = equations[mode],
                         .alpha = equations[mode],
                         .write_mask = draw->color_mask};
    if (translucent_material) /* glass leaves the picture as opaque as it was */
        blend.alpha.source = BLEND_ONE;
    return blend;
}

static void resolve_state(const scene_draw *draw, part *p)
{
    p->sorted = draw->blend == UNSET && p->mesh->material.alpha_mode == ALPHA_BLEND;
    p->state = (part_state){
        .viewport = viewport_of(&draw->region, draw->rasterizer.clip_half_z),
        .rasterizer = draw->rasterizer,
        .depth_stencil = draw->depth_stencil,
        .blend = blend_of(draw, p->sorted),
    };
    rasterizer_state *rasterizer = &p->state.rasterizer;
    rasterizer->cull = chosen(draw->cull, part_is_two_sided(p, draw) ? CULL_NONE : CULL_BACK);
    rasterizer->scissor_enabled = draw->region.scissored;
    rasterizer->scissor = draw->region.scissor;
    p->state.depth_stencil.depth_write =
        draw->depth_stencil.depth_test && chosen(draw->depth_write, !p->sorted);
}

static sampler_state sampler_of(const scene_draw *draw, const material *m)
{
    sampler_state sampler = draw->texture ? material_default().sampler : m->sampler;
    sampler.wrap_u = chosen(draw->wrap, sampler.wrap_u);
    sampler.wrap_v = chosen(draw->wrap, sampler.wrap_v);
    if (draw->filter != UNSET) {
        sampler.minify = draw->filter == FILTERING_NEAREST ? FILTER_NEAREST : FILTER_LINEAR;
        sampler.magnify = sampler.minify;
        sampler.mip = draw->filter == FILTERING_TRILINEAR ? MIP_LINEAR : MIP_NONE;
    }
    return sampler;
}

/* Where v runs up a picture, the picture is turned over, not v: that takes no instructions, and
 * samples between two texels round as they do in OpenGL. */
static void resolve_texture(const part_builder *b, const scene_draw *draw, part *p)
{
    const material *m = &p->mesh->material;
    memcpy(p->uv_transform, m->uv_transform, sizeof p->uv_transform);
    float *v = p->uv_transform[1];
    const bool runs_up = v[1] < 0;
    if (runs_up)
        glm_vec3_sub((vec3){0, 0, 1}, v, v);
    const picture *texture = draw->texture ? draw->texture : m->texture;
    if (!texture)
        return;
    const bool upside_down = runs_up && !(draw->texture && b->description->direct3d);
    texture_binding *binding = &p->state.texture;
    binding->sampler = sampler_of(draw, m);
    binding->image =
        uploads_texture(b->uploads, texture, upside_down, binding->sampler.mip != MIP_NONE);
}

static unsigned attributes_needed(const scene_draw *draw, const part *p)
{
    const own_shader *own = draw->shaders[SHADER_VERTEX];
    if (!own)
        return attributes_read(&p->features);
    unsigned attributes = 0;
    for (int i = 0; i < ATTRIBUTE_COUNT; i++)
        for (int component = 0; component < 4; component++)
            attributes |= (own->program->inputs[i][component] != SINK_REGISTER) << i;
    return attributes;
}

static void bind_geometry(const part_builder *b, const scene_draw *draw, part *p)
{
    const unsigned attributes = attributes_needed(draw, p);
    const mesh *m = p->mesh;
    if (attributes >> ATTRIBUTE_NORMAL & 1)
        m = assets_with_normals(b->description->assets, m);
    p->computed_normals = m != p->mesh;
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
        vertex_stream stream = m->streams[i];
        if (i == ATTRIBUTE_COLOR && !stream.buffer)
            stream = (vertex_stream){.buffer = b->white,
                                     .format = {COMPONENT_U8, 4, .normalized = true}};
        if (i != ATTRIBUTE_NORMAL)
            stream.offset += m->first_normal * stream.stride;
        if (stream.buffer && attributes >> i & 1)
            p->state.elements[i] = (vertex_element){uploads_buffer(b->uploads, stream.buffer),
                                                    stream.offset, stream.stride, stream.format};
    }
    p->command.count = mesh_order(m).count;
    if (m->indices && m->index_count) {
        p->command.index_buffer = uploads_buffer(b->uploads, m->indices);
        p->command.index_offset = m->index_offset;
        p->command.index_bytes = m->index_bytes;
        p->command.index_bias = -(int32_t)m->first_normal;
    }
}

static bool check_room(const part_builder *b, const scene_draw *draw, GError **error)
{
    if (uploads_bytes(b->uploads) > MAX_RESOURCE_BYTES)
        return input_error(
            error, b->description->file, draw->line,
            "the scene's targets, buffers and textures are past the limit of %llu GB",
            MAX_RESOURCE_BYTES >> 30);
    return uploads_count(b->uploads) <= MAX_RESOURCE_ID ||
           input_error(error, b->description->file, draw->line,
                       "the scene is past the limit of %d buffers, textures and shaders",
                       MAX_RESOURCE_ID);
}

bool part_build(part_builder *b, const scene_draw *draw, const mesh_instance *instance, part *p,
                GError **error)
{
    const material *m = &instance->mesh->material;
    *p = (part){.mesh = instance->mesh,
                .command.topology = chosen(draw->topology, instance->mesh->topology),
                .alpha_cutoff = draw->alpha_cutoff};
    for (int i = 0; i < 4; i++)
        p->color.raw[i] = draw->color.raw[i] * m->color[i];
    if (draw->alpha_cutoff < 0 && m->alpha_mode == ALPHA_MASK)
        p->alpha_cutoff = m->alpha_cutoff;
    resolve_state(draw, p);
    resolve_texture(b, draw, p);
    if (!part_choose_shaders(b, draw, instance->joint_count, p, error))
        return false;
    bind_geometry(b, draw, p);
    return check_room(b, draw, error);
}

void part_write_state(const part *p, draw_state *state)
{
    state->vertex_shader = p->state.vertex_shader;
    state->fragment_shader = p->state.fragment_shader;
    memcpy(state->elements, p->state.elements, sizeof p->state.elements);
    state->textures[0] = state->vertex_textures[0] = p->state.texture;
    state->viewport = p->state.viewport;
    state->rasterizer = p->state.rasterizer;
    state->depth_stencil = p->state.depth_stencil;
    state->blend = p->state.blend;
}
