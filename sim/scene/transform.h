/* From a mesh's own space to the world. Matrices act on column vectors. */
#pragma once

#include <cglm/struct.h>
#include <stdint.h>

/* Angles are yaw, pitch and roll, in degrees. */
typedef struct {
    vec3s scale, rotate, spin, translate;
    mat4s matrix; /* affine, and applied last */
} world_placement;

world_placement placement_default(void);
bool placement_spins(const world_placement *p);

/* matrix * translate * yaw * pitch * roll * scale */
mat4s placement_matrix(const world_placement *p, uint32_t frame);

mat4s matrix_from(const mat4 columns);
vec4s matrix_row(mat4s m, int row);
bool matrix_is_identity(mat4s m);
bool matrix_mirrors(mat4s m);

/* A positive multiple of the inverse transpose, which also exists where `m` flattens. */
mat4s normal_matrix(mat4s m);

/* The unit vector along `v`, however long or short that is; zero for zero. */
vec3s direction_of(vec3s v);
