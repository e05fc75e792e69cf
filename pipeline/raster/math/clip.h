/* Clipping in homogeneous space, before division. */
#pragma once

#include <float.h>

#include "pipeline/raster/state.h"
#include "pipeline/raster/tokens.h"

/* Every w that leaves the clipper is at least this. */
#define MIN_CLIP_W 0x1p-100F

enum {
    CLIP_PLANES = 7,                            /* near, far, four of the guard band, and w > 0 */
    ALL_PLANES = CLIP_PLANES + MAX_USER_PLANES, /* the user's cut last */
    MAX_POLYGON_VERTICES = 3 + ALL_PLANES,
};

/* A plane adds one vertex to a convex polygon. Rounding can add more; those are left out. */
static inline uint32_t most_polygon_vertices(const raster_state *state)
{
    return 3 + CLIP_PLANES + (uint32_t)state->user_planes;
}

typedef enum { CLIP_ACCEPT, CLIP_CUT, CLIP_REJECT, CLIP_NON_FINITE } clip_verdict;

/* x, y, z, w, weight1, weight2, point size, and a spare */
typedef f32x8 clip_vertex;

typedef struct {
    clip_vertex vertices[MAX_POLYGON_VERTICES];
    f32x8 distances[MAX_POLYGON_VERTICES]; /* from the user planes */
    uint32_t edges; /* bit i: from vertex i on runs an edge that a wireframe shows */
    uint32_t count;
    uint32_t cuts;                  /* planes that had a vertex outside */
    uint32_t sizes[ALL_PLANES + 1]; /* the count at first, and after each cut */
    bool is_capped;                 /* a vertex was left out */
} clip_polygon;

/* A triangle's or a line's part inside all planes. A count of 0 means none. */
void clip_cut(const clip_primitive *in, const three_floats distances[MAX_USER_PLANES],
              const raster_state *state, clip_polygon *polygon);

/* The primitives that a polygon falls into: a fan, or the line itself. */
uint32_t clip_piece_count(const clip_polygon *polygon, const token_tag *tag);
void clip_piece(const clip_polygon *polygon, uint32_t piece, clip_primitive *out);

/* A vertex is inside a plane where its distance is not negative. */
ALWAYS_INLINE void clip_distances(f32x4 x, f32x4 y, f32x4 z, f32x4 w, const raster_state *state,
                                  f32x4 distances[CLIP_PLANES])
{
    distances[0] = z;
    if (!state->clip_half_z)
        distances[0] += w;
    distances[1] = w - z;
    distances[2] = w * state->guard_x + x;
    distances[3] = w * state->guard_x - x;
    distances[4] = w * state->guard_y + y;
    distances[5] = w * state->guard_y - y;
    distances[6] = w - MIN_CLIP_W;
}

ALWAYS_INLINE uint32_t vertex_bits(i32x4 condition)
{
    return i32x4_signs(condition) & 7;
}

ALWAYS_INLINE i32x4 is_non_finite(f32x4 x)
{
    return ((i32x4)x & 0x7F800000) == 0x7F800000;
}

/* Inside the view volume, and so finite. */
ALWAYS_INLINE bool is_in_view(const clip_primitive *p, const raster_state *state)
{
    const f32x4 w = p->w;
    const i32x4 in_front = p->z >= (f32x4)((i32x4)-w & (state->clip_half_z - 1));
    return vertex_bits((f32x4_abs(p->x) <= w) & (f32x4_abs(p->y) <= w) & (p->z <= w) & in_front &
                       (w >= MIN_CLIP_W) & (w <= FLT_MAX)) == 7;
}

static inline clip_verdict clip_classify(const assembled_primitive *p, const raster_state *state)
{
    i32x4 non_finite =
        is_non_finite(p->x) | is_non_finite(p->y) | is_non_finite(p->z) | is_non_finite(p->w);
    for (int plane = 0; plane < state->user_planes; plane++)
        non_finite |= is_non_finite(p->distances[plane]);
    if (vertex_bits(non_finite))
        return CLIP_NON_FINITE;

    f32x4 distances[CLIP_PLANES];
    clip_distances(p->x, p->y, p->z, p->w, state, distances);
    /* Rejection tests the view volume's own sides, not the guard band's. */
    const i32x4 outside[] = {distances[0] < 0, distances[1] < 0, p->w + p->x < 0, p->w - p->x < 0,
                             p->w + p->y < 0,  p->w - p->y < 0,  distances[6] < 0};
    uint32_t to_cut = 0;
    for (int plane = 0; plane < CLIP_PLANES; plane++) {
        if (vertex_bits(outside[plane]) == 7)
            return CLIP_REJECT;
        to_cut |= vertex_bits(distances[plane] < 0);
    }
    for (int plane = 0; plane < state->user_planes; plane++) {
        if (vertex_bits(p->distances[plane] < 0) == 7)
            return CLIP_REJECT;
        to_cut |= vertex_bits(p->distances[plane] < 0);
    }
    return to_cut ? CLIP_CUT : CLIP_ACCEPT;
}
