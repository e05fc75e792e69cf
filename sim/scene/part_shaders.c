/* Chooses a part's shaders: generated ones, the draw's own, or one of each that fit together. */
#include "sim/scene/part.h"

static bool is_given(const mesh *m, attribute_name name)
{
    return m->streams[name].buffer;
}

static bool has_faces(const part *p)
{
    return p->command.topology >= TOPOLOGY_TRIANGLES;
}

static bool is_plain(float uv_transform[2][3])
{
    return glm_vec3_eqv(uv_transform[0], (vec3){1, 0, 0}) &&
           glm_vec3_eqv(uv_transform[1], (vec3){0, 1, 0});
}

static bool writes(const own_shader *vertex, varying_name name)
{
    return program_output(vertex->program, varying_semantic(name));
}

static shading_model shading_of(const scene_draw *draw, const part *p)
{
    const mesh *m = p->mesh;
    const own_shader *vertex = draw->shaders[SHADER_VERTEX];
    const bool has_normals = has_faces(p) || is_given(m, ATTRIBUTE_NORMAL);
    if (draw->shaders[SHADER_FRAGMENT] || (!vertex && !has_normals))
        return SHADING_UNLIT;
    if (draw->shading != UNSET)
        return draw->shading;
    return m->material.unlit || (vertex && !writes(vertex, VARYING_NORMAL)) ? SHADING_UNLIT
                                                                            : SHADING_PHONG;
}

/* A model's material may say that its alpha is not for blending. Keys that bring alpha of their
 * own, or use it, overrule that. */
static bool writes_alpha_one(const scene_draw *draw, const material *m)
{
    return draw->model && m->alpha_mode != ALPHA_BLEND && !draw->texture && draw->color.w == 1 &&
           (draw->blend == UNSET || draw->blend == BLENDING_NONE);
}

static void choose_surface(const scene_description *d, const scene_draw *draw, part *p)
{
    const mesh *m = p->mesh;
    const own_shader *vertex = draw->shaders[SHADER_VERTEX];
    const bool untransformed = description_camera(d, draw)->projection == PROJECTION_NONE &&
                               !draw->model && !placement_spins(&draw->placement) &&
                               matrix_is_identity(placement_matrix(&draw->placement, 0));
    shader_features *f = &p->features;
    f->own_vertex_shader = vertex;
    f->transformed = !untransformed;
    f->homogeneous = m->streams[ATTRIBUTE_POSITION].format.components == 4;
    f->vertex_colors = vertex ? writes(vertex, VARYING_COLOR) : is_given(m, ATTRIBUTE_COLOR);
    f->vertex_alpha = vertex || m->streams[ATTRIBUTE_COLOR].format.components == 4;
    f->tinted = !glms_vec4_eq(p->color, 1);
    f->textured = p->state.texture.image;
    f->uv_transformed = !is_plain(p->uv_transform);
    f->opaque = writes_alpha_one(draw, &m->material);
    f->masked = p->alpha_cutoff > 0;
    f->interpolation = draw->interpolation;
    f->varyings = f->vertex_colors << VARYING_COLOR | f->textured << VARYING_UV;
}

static void choose_lighting(const scene_description *d, const scene_draw *draw, part *p)
{
    shader_features *f = &p->features;
    f->shading = shading_of(draw, p);
    if (f->shading == SHADING_UNLIT)
        return;
    const rasterizer_state *rasterizer = &p->state.rasterizer;
    f->glossy = draw->specular > 0;
    f->orthographic = description_camera(d, draw)->projection == PROJECTION_ORTHOGRAPHIC;
    f->eye_is_origin = !f->own_vertex_shader && !f->homogeneous && !f->orthographic;
    f->face_normals =
        f->shading == SHADING_FLAT && has_faces(p) && rasterizer->fill_front == FILL_SOLID;
    /* Derivatives give the normal of the side that is seen, which is the two-sided one already. */
    f->flips_back = has_faces(p) && rasterizer->cull != CULL_BACK &&
                    part_is_two_sided(p, draw) != f->face_normals;
    if (f->shading == SHADING_GOURAUD)
        return;
    bool needs_position = f->face_normals || (f->glossy && !f->orthographic);
    for (uint32_t i = 0; i < d->lighting.count; i++)
        needs_position |= d->lighting.lights[i].is_point;
    f->varyings |= !f->face_normals << VARYING_NORMAL | needs_position << VARYING_POSITION;
}

static bool missing_varying(const scene_description *d, const scene_draw *draw, semantic wanted,
                            GError **error)
{
    static const char *const names[] = {"POSITION", "COLOR",   "BCOLOR", "FOG",
                                        "PSIZE",    "GENERIC", "FACE"};
    return input_error(error, d->file, draw->line,
                       "the %s fragment shader reads %s[%u], which the %s vertex shader does not "
                       "write",
                       draw->shaders[SHADER_FRAGMENT] ? "draw's" : "built-in", names[wanted.name],
                       wanted.index, draw->shaders[SHADER_VERTEX] ? "draw's" : "built-in");
}

/* Makes the built-in vertex shader write what the draw's own fragment shader reads. */
static bool offer_varying(shader_features *f, semantic wanted)
{
    for (varying_name name = 0; name < VARYING_LIGHT; name++) {
        const semantic offered = varying_semantic(name);
        if (offered.name == wanted.name && offered.index == wanted.index) {
            f->varyings |= 1 << name;
            return true;
        }
    }
    return wanted.name == SEMANTIC_POSITION;
}

static bool link_stages(const scene_description *d, const scene_draw *draw, shader_features *f,
                        GError **error)
{
    const own_shader *vertex = draw->shaders[SHADER_VERTEX];
    const own_shader *fragment = draw->shaders[SHADER_FRAGMENT];
    if (fragment) {
        f->varyings = 0;
        for (uint32_t i = 0; i < fragment->program->varying_count; i++) {
            const semantic wanted = fragment->program->varyings[i].semantic;
            if (vertex ? !program_output(vertex->program, wanted) : !offer_varying(f, wanted))
                return missing_varying(d, draw, wanted, error);
        }
    } else if (vertex) {
        if (f->shading == SHADING_GOURAUD)
            return input_error(error, d->file, draw->line,
                               "gouraud shading needs the built-in vertex shader");
        for (varying_name name = 0; name < VARYING_LIGHT; name++)
            if (has_varying(f, name) && !writes(vertex, name))
                return missing_varying(d, draw, varying_semantic(name), error);
    }
    return true;
}

static bool check_samplers(const scene_description *d, const scene_draw *draw, bool textured,
                           GError **error)
{
    for (int stage = 0; stage < 2; stage++) {
        const own_shader *own = draw->shaders[stage];
        const uint32_t unbound = own ? own->program->samplers_used & ~(uint32_t)textured : 0;
        if (unbound)
            return input_error(error, d->file, draw->line,
                               "a shader samples SAMP[%d], but the draw has %s",
                               g_bit_nth_lsf(unbound, -1),
                               textured ? "one texture, which is SAMP[0]" : "no texture");
    }
    return true;
}

static resource_id shader_of(part_builder *b, const scene_draw *draw, const shader_features *f,
                             shader_stage stage)
{
    if (draw->shaders[stage])
        return uploads_shader(b->uploads, draw->shaders[stage]->text);
    g_autoptr(GBytes) key = g_bytes_new(f, sizeof *f);
    resource_id *ids = g_hash_table_lookup(b->generated, key);
    if (!ids) {
        ids = g_new0(resource_id, 2);
        g_hash_table_insert(b->generated, g_bytes_ref(key), ids);
    }
    if (!ids[stage]) {
        g_autofree char *text = shader_text(stage, f, b->description);
        ids[stage] = uploads_shader(b->uploads, text);
    }
    return ids[stage];
}

bool part_choose_shaders(part_builder *b, const scene_draw *draw, uint32_t joint_count, part *p,
                         GError **error)
{
    const scene_description *d = b->description;
    const uint32_t first_joint = CONSTANT_OWN + draw->constant_count;
    const uint32_t room = (MAX_CONSTANTS - first_joint) / 3;
    if (joint_count > room)
        return input_error(error, d->file, draw->line,
                           "a skin has %u joints, and the GPU's constants hold only %u",
                           joint_count, room);
    shader_features *f = &p->features;
    f->first_joint = joint_count ? first_joint : 0;
    f->joint_count = joint_count;
    choose_surface(d, draw, p);
    choose_lighting(d, draw, p);
    if (!link_stages(d, draw, f, error) || !check_samplers(d, draw, f->textured, error))
        return false;
    p->state.vertex_shader = shader_of(b, draw, f, SHADER_VERTEX);
    p->state.fragment_shader = shader_of(b, draw, f, SHADER_FRAGMENT);
    return true;
}
