#include "sim/scene/constants.h"

#include <string.h>

staged_draw stage_draw(const scene_description *d, const scene_draw *draw, uint32_t frame,
                       const model_camera *own_camera)
{
    const camera *given = description_camera(d, draw);
    const camera c = given->follows_model ? camera_of_model(own_camera) : *given;
    const float aspect = draw->region.viewport.z / draw->region.viewport.w;
    return (staged_draw){
        .description = d,
        .draw = draw,
        .frame = frame,
        .camera = c,
        .to_world = placement_matrix(&draw->placement, frame),
        .view = camera_view(&c, d->direct3d),
        .projection = camera_projection(&c, aspect, d->clip_half_z),
    };
}

/* The projection comes last, so that a large position and a large eye cancel before it. */
staged_part stage_part(const staged_draw *s, const mesh_instance *instance)
{
    const mat4s to_world = glms_mat4_mul(s->to_world, matrix_from(instance->transform));
    return (staged_part){instance, to_world,
                         glms_mat4_mul(s->projection, glms_mat4_mul(s->view, to_world))};
}

static void write_rows(vec4s *rows, mat4s m, int count)
{
    const mat4s transposed = glms_mat4_transpose(m);
    memcpy(rows, transposed.col, count * sizeof *rows);
}

/* Normals that nobody gave point out of the front faces. Reversing `front_face` so turns them
 * around, unless it only makes up for a transform that mirrors. */
static void write_normal_constants(const staged_draw *s, const staged_part *posed, const part *p,
                                   vec4s *constants)
{
    const bool direct3d = s->description->direct3d;
    const bool reversed = s->draw->rasterizer.front_ccw == direct3d;
    const bool mirrored = matrix_mirrors(s->to_world);
    const float sign = p->computed_normals && reversed && !mirrored ? -1 : 1;
    write_rows(&constants[CONSTANT_NORMAL_MATRIX],
               glms_mat4_scale(normal_matrix(posed->to_world), sign), 3);
    const bool inside_out = mirrored && !reversed && !part_is_two_sided(p, s->draw);
    constants[CONSTANT_SURFACE].w = inside_out != direct3d ? -1 : 1;
}

static void write_world_constants(const staged_draw *s, const staged_part *posed, const part *p,
                                  vec4s *constants)
{
    const vec3s origin = p->features.eye_is_origin ? s->camera.eye : glms_vec3_zero();
    write_rows(&constants[CONSTANT_TO_WORLD], posed->to_world, 3);
    for (int row = 0; row < 3; row++)
        constants[CONSTANT_TO_WORLD + row].w -= origin.raw[row];
    constants[CONSTANT_EYE] = s->camera.projection == PROJECTION_ORTHOGRAPHIC
                                  ? glms_vec4(s->camera.back, 0)
                                  : glms_vec4(glms_vec3_sub(s->camera.eye, origin), 1);

    const scene_lighting *lighting = &s->description->lighting;
    for (uint32_t i = 0; i < lighting->count; i++) {
        const scene_light *light = &lighting->lights[i];
        const vec3s vector = light->is_point ? glms_vec3_sub(light->vector, origin) : light->vector;
        constants[CONSTANT_LIGHTS + 2 * i] = glms_vec4(vector, light->attenuation);
        constants[CONSTANT_LIGHTS + 2 * i + 1] =
            glms_vec4(glms_vec3_scale(light->color, DIFFUSE_SHARE), light->is_point);
    }
}

uint32_t write_constants(const staged_draw *s, const staged_part *posed, const part *p,
                         vec4s constants[MAX_CONSTANTS])
{
    const scene_description *d = s->description;
    const scene_draw *draw = s->draw;
    write_rows(&constants[CONSTANT_TO_CLIP], posed->to_clip, 4);
    constants[CONSTANT_COLOR] = p->color;
    for (int row = 0; row < 2; row++) {
        const float *uv = p->uv_transform[row];
        constants[CONSTANT_UV_MATRIX + row] = (vec4s){{uv[0], uv[1], 0, uv[2]}};
    }
    constants[CONSTANT_FRAME] =
        (vec4s){{s->frame, s->frame / d->fps, d->extent.width, d->extent.height}};
    constants[CONSTANT_SURFACE] =
        (vec4s){{d->lighting.ambient, draw->specular / DIFFUSE_SHARE, fmaxf(p->alpha_cutoff, 0)}};
    write_normal_constants(s, posed, p, constants);
    write_world_constants(s, posed, p, constants);

    const mesh_instance *instance = posed->instance;
    if (!draw->constant_count && !instance->joint_count)
        return CONSTANT_LIGHTS + 2 * d->lighting.count;
    uint32_t count = CONSTANT_OWN;
    for (uint32_t i = 0; i < draw->constant_count; i++)
        constants[count++] = draw->constants[i];
    for (uint32_t joint = 0; joint < instance->joint_count; joint++, count += 3)
        write_rows(&constants[count], matrix_from(instance->joints[joint]), 3);
    return count;
}
