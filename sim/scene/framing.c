/* Automatic framing. The camera keeps its direction, and slides until the sides of its view touch
 * the draws' bounding boxes. */
#include "sim/scene/description.h"

/* Looking further ahead would delay the start of a long run, and rarely show anything new. */
enum { FRAMES_LOOKED_AT = 4096 };

static const float FILLED_SHARE = 0.92f;

/* Extremes over all corners, along the camera's axes. */
typedef struct {
    vec3s least, greatest;
    vec2s slope; /* of the sides of the part of the view to fill */
    /* An eye at e sees every corner if, on axes x and y, e.z >= side[axis][0] + e[axis] / slope
     * and e.z >= side[axis][1] - e[axis] / slope. */
    float side[2][2];
} outline;

static void add_box(outline *o, const vec3 box[2], mat4s to_view)
{
    for (int corner = 0; corner < 8; corner++) {
        const vec3s own = {{box[corner & 1][0], box[corner >> 1 & 1][1], box[corner >> 2][2]}};
        const vec3s p = glms_mat4_mulv3(to_view, own, 1);
        if (!glms_vec3_isvalid(p))
            continue;
        o->least = glms_vec3_minv(o->least, p);
        o->greatest = glms_vec3_maxv(o->greatest, p);
        for (int axis = 0; axis < 2; axis++) {
            const float run = p.raw[axis] / o->slope.raw[axis];
            o->side[axis][0] = fmaxf(o->side[axis][0], p.z - run);
            o->side[axis][1] = fmaxf(o->side[axis][1], p.z + run);
        }
    }
}

static void add_draw(outline *o, const scene_description *d, const scene_draw *draw, mat4s view)
{
    const bool moves = draw->animation >= 0 || placement_spins(&draw->placement);
    const uint32_t frames = moves ? MIN(d->extent.frames, FRAMES_LOOKED_AT) : 1;
    for (uint32_t frame = 0; frame < frames; frame++) {
        const mat4s to_view = glms_mat4_mul(view, placement_matrix(&draw->placement, frame));
        mesh_instance single;
        const model_pose pose = description_pose(d, draw, frame, &single);
        for (size_t i = 0; i < pose.instance_count; i++)
            add_box(o, pose.instances[i].bounds, to_view);
    }
}

static outline outline_draws(const scene_description *d, mat4s view, float aspect)
{
    const float slope = FILLED_SHARE * camera_slope(&d->camera);
    outline o = {.least = glms_vec3_broadcast(INFINITY),
                 .greatest = glms_vec3_broadcast(-INFINITY),
                 .slope = {{slope * aspect, slope}},
                 .side = {{-INFINITY, -INFINITY}, {-INFINITY, -INFINITY}}};
    for (guint i = 0; i < d->draws->len; i++) {
        const scene_draw *draw = &g_array_index(d->draws, scene_draw, i);
        if (!draw->camera)
            add_draw(&o, d, draw, view);
    }
    /* Nothing, or a single point, has no size of its own. */
    const vec3s p = o.least.x <= o.greatest.x ? o.least : glms_vec3_zero();
    if (o.least.x > o.greatest.x || glms_vec3_eqv(o.least, o.greatest))
        add_box(&o, (const vec3[]){{-1, -1, -1}, {1, 1, 1}}, glms_translate_make(p));
    return o;
}

/* Along the camera's axes. */
static vec3s place_eye(const camera *c, const outline *o, mat4s view)
{
    vec3s eye = glms_mat4_mulv3(view, c->target, 1);
    eye.z = o->greatest.z + 0.05f * glms_vec3_distance(o->least, o->greatest);
    for (int axis = 0; axis < 2; axis++) {
        const float *side = o->side[axis], slope = o->slope.raw[axis];
        if (!c->has_target)
            eye.raw[axis] = c->projection == PROJECTION_ORTHOGRAPHIC
                                ? (o->least.raw[axis] + o->greatest.raw[axis]) / 2
                                : slope * (side[1] - side[0]) / 2;
        const float run = eye.raw[axis] / slope;
        eye.z = fmaxf(eye.z, fmaxf(side[0] + run, side[1] - run));
    }
    if (!isnan(c->near))
        eye.z = fmaxf(eye.z, o->greatest.z + c->near / FILLED_SHARE);
    return eye;
}

void description_frame_draws(scene_description *d)
{
    camera *c = &d->camera;
    const float aspect = d->region.viewport.z / d->region.viewport.w;
    const mat4s view = camera_view(c, d->direct3d); /* only turns: the eye is still at 0 */
    const outline o = outline_draws(d, view, aspect);
    const vec3s eye = place_eye(c, &o, view);

    const vec3s reach = glms_vec3_maxv(glms_vec3_sub(o.greatest, eye), glms_vec3_sub(eye, o.least));
    if (isnan(c->height))
        c->height = 2 * fmaxf(reach.y, reach.x / aspect) / FILLED_SHARE;
    if (isnan(c->far))
        c->far = 1.5f * (eye.z - o.least.z);
    if (isnan(c->near))
        c->near = 0.5f * fminf(eye.z - o.greatest.z, c->far);
    c->eye = glms_mat4_mulv3(glms_mat4_transpose(view), eye, 0);
    c->has_eye = true;
}
