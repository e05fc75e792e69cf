/* What the host computes for a part in each frame: its matrices, and the rest of CONST[]. */
#pragma once

#include "sim/scene/part.h"

/* A draw in one frame. */
typedef struct {
    const scene_description *description;
    const scene_draw *draw;
    uint32_t frame;
    camera camera;
    mat4s to_world, view, projection;
} staged_draw;

/* One of its meshes, posed. */
typedef struct {
    const mesh_instance *instance;
    mat4s to_world, to_clip;
} staged_part;

/* `own_camera` is the pose's, or NULL. */
staged_draw stage_draw(const scene_description *d, const scene_draw *draw, uint32_t frame,
                       const model_camera *own_camera);
staged_part stage_part(const staged_draw *s, const mesh_instance *instance);

/* Returns how many constants it wrote. */
uint32_t write_constants(const staged_draw *s, const staged_part *posed, const part *p,
                         vec4s constants[MAX_CONSTANTS]);
