#include "sim/scene/camera.h"

camera camera_default(void)
{
    return (camera){.up = {{0, 1, 0}},
                    .back = direction_of((vec3s){{0.65f, 0.35f, 1}}),
                    .fovy = 60,
                    .height = NAN,
                    .near = NAN,
                    .far = NAN};
}

camera camera_none(void)
{
    return (camera){
        .projection = PROJECTION_NONE, .has_eye = true, .eye = {{0, 0, 1}}, .back = {{0, 0, 1}}};
}

camera camera_of_model(const model_camera *source)
{
    const mat4s transform = matrix_from(source->transform);
    return (camera){
        .projection = source->orthographic ? PROJECTION_ORTHOGRAPHIC : PROJECTION_PERSPECTIVE,
        .has_eye = true,
        .follows_model = true,
        .eye = glms_vec3(transform.col[3]),
        .up = direction_of(glms_vec3(transform.col[1])),
        .back = direction_of(glms_vec3(transform.col[2])),
        .fovy = glm_deg(source->fovy),
        .height = 2 * source->half_height,
        .near = source->near,
        .far = source->far,
    };
}

void camera_set_eye(camera *c, vec3s eye)
{
    c->has_eye = true;
    c->eye = eye;
    c->back = direction_of(glms_vec3_sub(eye, c->target));
    if (isnan(c->height))
        c->height = 2 * camera_slope(c) * glms_vec3_distance(eye, c->target);
    if (isnan(c->near))
        c->near = 0.1f;
    if (isnan(c->far))
        c->far = 100;
}

float camera_slope(const camera *c)
{
    return tan(c->fovy * (M_PI / 360));
}

/* A camera that looks along its `up` is taken to have tilted there from the front. */
static vec3s right_of(const camera *c, float handedness)
{
    const vec3s right = glms_vec3_cross(c->up, c->back);
    if (glms_vec3_norm(right) > 1e-6f)
        return direction_of(right);
    const vec3s tilted = {{0, 0, c->back.y < 0 ? handedness : -handedness}};
    const vec3s up = fabsf(c->back.z) < 0.9f ? tilted : (vec3s){{0, 1, 0}};
    return direction_of(glms_vec3_cross(up, c->back));
}

mat4s camera_view(const camera *c, bool left_handed)
{
    mat4s rows = glms_mat4_identity();
    if (c->projection == PROJECTION_NONE)
        return rows;
    const float handedness = left_handed ? -1 : 1;
    const vec3s right = right_of(c, handedness);
    const vec3s axes[3] = {glms_vec3_scale(right, handedness), glms_vec3_cross(c->back, right),
                           c->back};
    for (int i = 0; i < 3; i++)
        rows.col[i] = glms_vec4(axes[i], -glms_vec3_dot(axes[i], c->eye));
    return glms_mat4_transpose(rows);
}

mat4s camera_projection(const camera *c, float aspect, bool half_z)
{
    mat4s m = glms_mat4_identity();
    if (c->projection == PROJECTION_NONE)
        return m;
    const double near = c->near, far = c->far;
    const double near_z = half_z ? 0 : -1; /* where the near plane lands; the far one is at 1 */
    if (c->projection == PROJECTION_ORTHOGRAPHIC) {
        const double slope = (1 - near_z) / (far - near);
        m.m11 = 2 / c->height;
        m.m22 = -slope;
        m.m32 = near_z - slope * near;
    } else {
        const double slope = (1 - near_z) / (1 - near / far); /* in near / distance */
        m.m11 = 1 / camera_slope(c);
        m.m22 = -(near_z + slope);
        m.m32 = -slope * near;
        m.m23 = -1;
        m.m33 = 0;
    }
    m.m00 = m.m11 / aspect;
    return m;
}

/* Whether a . p + b . p < 0 all over the box, by far more than binary32 can be off. */
static bool box_is_behind(const vec3 box[2], vec4s a, vec4s b)
{
    double farthest = 0, magnitude = 0;
    for (int i = 0; i < 4; i++) {
        const double low = i < 3 ? box[0][i] : 1, high = i < 3 ? box[1][i] : 1;
        const double slope = (double)a.raw[i] + b.raw[i];
        farthest += slope * (slope > 0 ? high : low);
        magnitude += (fabsf(a.raw[i]) + fabsf(b.raw[i])) * MAX(fabs(low), fabs(high));
    }
    return farthest < -16 * FLT_EPSILON * magnitude;
}

bool box_is_clipped(const vec3 box[2], mat4s to_clip, vec2s reach, bool half_z)
{
    const float below[3] = {reach.x, reach.y, half_z ? 0 : 1}, above[3] = {reach.x, reach.y, 1};
    const vec4s w = matrix_row(to_clip, 3);
    for (int i = 0; i < 3; i++) {
        const vec4s axis = matrix_row(to_clip, i);
        if (box_is_behind(box, glms_vec4_scale(w, below[i]), axis) ||
            box_is_behind(box, glms_vec4_scale(w, above[i]), glms_vec4_negate(axis)))
            return true;
    }
    return false;
}
