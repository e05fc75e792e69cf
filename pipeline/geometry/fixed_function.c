#include "pipeline/geometry/fixed_function.h"

#include <math.h>

enum { X, Y, Z, W };

static f32x8 user_distances(const vertex_layout *layout, f32x4 v)
{
    const f32x8 *planes = (const f32x8 *)layout->planes;
    return canonical_f32x8(planes[X] * v[X] + planes[Y] * v[Y] + planes[Z] * v[Z] +
                           planes[W] * v[W]);
}

void finish_vertex(const vertex_layout *layout, f32x4 *groups)
{
    float *varyings = (float *)(groups + 1);
    f32x4 *rest = groups + 1 + layout->varying_groups;
    for (uint32_t i = 0; i < layout->ones.count; i++)
        varyings[layout->ones.words[i]] = 1;

    float size = layout->point_size;
    if (layout->has_point_size)
        size = rest[GROUP_SIZE_AND_EDGE][X] > 1
                   ? fminf(rest[GROUP_SIZE_AND_EDGE][X], MAX_POINT_SIZE)
                   : 1;
    rest[GROUP_SIZE_AND_EDGE][X] = size;
    if (layout->keeps_place)
        *(f32x4 *)(varyings + layout->routes.place_word) =
            (f32x4){groups[0][X], groups[0][Y], size, groups[0][W]};
    if (layout->plane_count)
        *(f32x8 *)&rest[GROUP_CLIP_VERTEX] = user_distances(layout, rest[GROUP_CLIP_VERTEX]);
}

static void flatten(const vertex_layout *layout, float *varyings)
{
    const size_t stride = (size_t)4 * layout->varying_groups;
    for (uint32_t i = 0; i < layout->flat.count; i++) {
        float *values = varyings + layout->flat.words[i];
        values[0] = values[stride] = values[2 * stride] = values[layout->provoking_vertex * stride];
    }
}

/* A float of the groups after the varyings, for each corner. */
static three_floats of_corners(const vertex_layout *layout, const f32x4 *const corners[3],
                               uint32_t group, uint32_t word)
{
    const size_t at = 4 * (1 + layout->varying_groups + group) + word;
    const float last = ((const float *)corners[2])[at];
    return (three_floats){((const float *)corners[0])[at], ((const float *)corners[1])[at], last,
                          last};
}

uint32_t finish_primitive(const vertex_layout *layout, const f32x4 *const corners[3],
                          float *varyings, assembled_primitive *out)
{
    flatten(layout, varyings);
    out->extras.point_size = of_corners(layout, corners, GROUP_SIZE_AND_EDGE, X);
    if (layout->has_edge_flag)
        out->tag.edges &= i32x4_signs(of_corners(layout, corners, GROUP_SIZE_AND_EDGE, Y) != 0);
    for (uint32_t plane = 0; plane < layout->plane_count; plane++)
        out->distances[plane] = of_corners(layout, corners, GROUP_CLIP_VERTEX, plane);
    return layout->smoothing.any ? smoothing_grow(&layout->smoothing, out, layout->plane_count) : 0;
}
