/* From the world to clip space. */
#pragma once

#include "sim/model/model.h"
#include "sim/scene/transform.h"

typedef enum { PROJECTION_PERSPECTIVE, PROJECTION_ORTHOGRAPHIC, PROJECTION_NONE } projection_kind;

/* Until a camera has an eye, NaN in `height`, `near` or `far` asks for a value that fits. */
typedef struct {
    projection_kind projection;
    bool has_eye, has_target;
    bool follows_model; /* the draw's model has a camera, which replaces this one in each frame */
    vec3s eye, target, up;
    vec3s back;   /* of unit length, from the target towards the eye */
    float fovy;   /* degrees */
    float height; /* of an orthographic view, in world units */
    float near, far;
} camera;

/* Perspective, without an eye, looking down a little from the front right. */
camera camera_default(void);

/* World positions are clip coordinates. */
camera camera_none(void);

camera camera_of_model(const model_camera *source);

/* Gives the camera an eye, which must differ from its target. */
void camera_set_eye(camera *c, vec3s eye);

/* The tangent of half the vertical field of view. */
float camera_slope(const camera *c);

/* To a space with x to the right of the picture, y up and z towards the eye, which is its origin.
 * In a left-handed world, that mirrors. */
mat4s camera_view(const camera *c, bool left_handed);
mat4s camera_projection(const camera *c, float aspect, bool half_z);

/* Whether the box, and all that rounding can make of it, lies beyond one clip plane. The side
 * planes stand at `reach` times w. */
bool box_is_clipped(const vec3 box[2], mat4s to_clip, vec2s reach, bool half_z);
