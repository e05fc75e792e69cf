/* Meshes made by code. */
#pragma once

#include "sim/model/model.h"

typedef enum {
    SHAPE_CUBE,
    SHAPE_SPHERE,
    SHAPE_TORUS,
    SHAPE_KNOT,
    SHAPE_PLANE,
    SHAPE_DISC
} shape_kind;

enum { MAX_SHAPE_DETAIL = 512 };

/* Triangles with normals and texture coordinates, within -1..1 on each axis. `detail` counts the
 * segments along an edge or around a circle; 0 picks a number that looks smooth. */
mesh shape_build(shape_kind kind, uint32_t detail);

/* Triangles without vertices yet: white, opaque, and with v = 0 at a picture's bottom row. */
mesh plain_mesh(void);
