/* The first step of addressing: from a group's operands to places in 0..1 and levels of detail. */
#pragma once

#include "pipeline/texture/sampler.h"

#define QUAD_LANE(v, i) \
    __builtin_shufflevector(v, v, i, i, i, i, (i) + 4, (i) + 4, (i) + 4, (i) + 4)

/* Where a group samples. */
typedef struct {
    _Alignas(32) f32x8 u, v; /* wrapped */
    f32x8 w;                 /* wrapped, in a 3D image */
    i32x8 face;              /* in a cube */
    i32x8 level;             /* its fraction is the weight of the next smaller level */
    i32x8 minified;          /* a mask */
} sample_points;

ALWAYS_INLINE f32x8 group_of(const float *operand, uint32_t group)
{
    return ((const f32x8 *)operand)[group];
}

ALWAYS_INLINE f32x8 quad_steps(f32x8 x)
{
    return x - QUAD_LANE(x, 0);
}

ALWAYS_INLINE f32x8 squared(f32x8 x)
{
    return x * x;
}

/* log2(rho), where rho is the longer of the two steps, in texels, from a quad's first lane to the
 * lanes beside and below it: OpenGL's ideal scale factor. `squares` are those of the steps.
 *
 * The logarithm is half that of rho squared, taken as a straight line between powers of two, which
 * is what a float's bits already are. It is up to 0.043 too low. llvmpipe does the same, and on a
 * texture of high contrast an exact logarithm would differ from its picture by up to 11/255. */
ALWAYS_INLINE i32x8 implicit_lod(f32x8 squares)
{
    squares = f32x8_max(squares, f32x8_splat(0)); /* NaN gives 0 */
    const f32x8 rho_squared = f32x8_max(QUAD_LANE(squares, 1), QUAD_LANE(squares, 2));
    return ((i32x8)rho_squared - (i32x8)f32x8_splat(1)) >> (__FLT_MANT_DIG__ - WEIGHT_BITS);
}

ALWAYS_INLINE void choose_levels(const texture_view *view, const sample_request *request,
                                 uint32_t group, f32x8 squares, sample_points *points)
{
    i32x8 lod = i32x8_splat(view->lod_bias);
    if (request->lod_mode != LOD_EXPLICIT)
        lod += implicit_lod(squares);
    if (request->lod_mode != LOD_IMPLICIT)
        lod += lod_to_fixed(group_of(request->lod, group));
    points->minified = i32x8_greater(lod, i32x8_splat(view->minifies_above));
    if (view->nearest_level)
        lod = round_to_level(lod);
    points->level = i32x8_min(i32x8_max(lod, i32x8_splat(view->lowest_level)),
                              i32x8_splat(view->highest_level));
}

/* NaN and infinity give 0. */
ALWAYS_INLINE f32x8 fraction(f32x8 x)
{
    return f32x8_max(x - f32x8_floor(x), f32x8_splat(0));
}

/* Brings a coordinate into 0..1, or far enough into the border, once for both levels. */
ALWAYS_INLINE f32x8 wrap_coordinate(wrap_mode wrap, f32x8 x)
{
    if (wrap == WRAP_REPEAT)
        return fraction(x);
    if (wrap == WRAP_CLAMP_TO_EDGE || wrap == WRAP_CLAMP)
        return f32x8_saturate(x);
    if (wrap == WRAP_CLAMP_TO_BORDER)
        return f32x8_min(f32x8_max(x, f32x8_splat(-1)), f32x8_splat(2));
    const f32x8 there_and_back = fraction(x * 0.5f) * 2.0f;
    return f32x8_min(there_and_back, 2.0f - there_and_back);
}

ALWAYS_INLINE bool is_bilinear(const texture_view *view)
{
    return view->minify == FILTER_LINEAR || view->magnify == FILTER_LINEAR;
}

/* Lane masks; neither is set where z is the longest. Ties go to x, then y. */
typedef struct {
    i32x8 x, y;
} major_axis;

ALWAYS_INLINE f32x8 along(major_axis axis, f32x8 x, f32x8 y, f32x8 z)
{
    return f32x8_select(axis.x, x, f32x8_select(axis.y, y, z));
}

ALWAYS_INLINE major_axis major_axis_of(f32x8 x, f32x8 y, f32x8 z)
{
    const i32x8 size_x = (i32x8)x & INT32_MAX, size_y = (i32x8)y & INT32_MAX;
    const i32x8 size_z = (i32x8)z & INT32_MAX;
    const i32x8 not_x = i32x8_greater(i32x8_max(size_y, size_z), size_x);
    return (major_axis){~not_x, not_x & ~i32x8_greater(size_z, size_y)};
}

/* A NaN's bits differ between hosts, so they must not choose a face. */
ALWAYS_INLINE f32x8 nan_as_zero(f32x8 x)
{
    return f32x8_replace_nan(x, f32x8_splat(0));
}

/* Takes a direction to a face and a place on it. Returns the squares of the quads' steps.
 *
 * A step d from the direction p, whose major component is m, moves p / m by (d - p dm / m) / m. It
 * is taken on the face of the quad's first lane, so an edge of the cube makes no jump. */
ALWAYS_INLINE f32x8 project_on_cube(f32x8 x, f32x8 y, f32x8 z, float size, sample_points *points)
{
    const major_axis axis = major_axis_of(x, y, z);
    const f32x8 major = along(axis, x, y, z);
    const i32x8 sign = (i32x8)major & INT32_MIN;
    const f32x8 length = (f32x8)((i32x8)major ^ sign);
    const f32x8 s = along(axis, (f32x8)((i32x8)-z ^ sign), x, (f32x8)((i32x8)x ^ sign));
    const f32x8 t = f32x8_select(axis.y, (f32x8)((i32x8)z ^ sign), -y);
    points->u = s / length * 0.5f + 0.5f;
    points->v = t / length * 0.5f + 0.5f;
    points->face = (~axis.x & (4 + 2 * axis.y)) - (sign >> 31);

    const major_axis first = {QUAD_LANE(axis.x, 0), QUAD_LANE(axis.y, 0)};
    const f32x8 inverse = 1.0f / QUAD_LANE(major, 0), texels = inverse * (0.5f * size);
    const f32x8 growth = quad_steps(along(first, x, y, z)) * inverse;
    return squared((quad_steps(x) - QUAD_LANE(x, 0) * growth) * texels) +
           squared((quad_steps(y) - QUAD_LANE(y, 0) * growth) * texels) +
           squared((quad_steps(z) - QUAD_LANE(z, 0) * growth) * texels);
}

/* Without a linear filter it rounds up, so that a whole number stays in its own texel. */
ALWAYS_INLINE f32x8 normalized(const texture_view *view, f32x8 texels, uint32_t size)
{
    return texels * ((is_bilinear(view) ? 1 : 1 + 0x1p-22f) / (float)size);
}

/* Sets the coordinates, not yet wrapped. Returns the squares of the quads' steps in texels. */
ALWAYS_INLINE f32x8 find_coordinates(const texture_view *view, const sample_request *request,
                                     image_shape shape, uint32_t group, sample_points *points)
{
    const image_level *base = view->levels;
    const f32x8 u = group_of(request->u, group), v = group_of(request->v, group);
    if (shape == IMAGE_CUBE)
        return project_on_cube(nan_as_zero(u), nan_as_zero(v),
                               nan_as_zero(group_of(request->w, group)), (float)base->width,
                               points);
    if (UNLIKELY(target_counts_texels(request->target)) && shape == IMAGE_2D) {
        points->u = normalized(view, u, base->width);
        points->v = normalized(view, v, base->height);
        return squared(quad_steps(u)) + squared(quad_steps(v));
    }
    points->u = u;
    points->v = v;
    const f32x8 squares =
        squared(quad_steps(u) * (float)base->width) + squared(quad_steps(v) * (float)base->height);
    if (shape == IMAGE_2D)
        return squares;
    points->w = group_of(request->w, group);
    return squares + squared(quad_steps(points->w) * (float)base->layers);
}

ALWAYS_INLINE void place_points(const texture_view *view, const sample_request *request,
                                image_shape shape, uint32_t group, sample_points *points)
{
    if (view->lowest_level == view->highest_level && view->minify == view->magnify) {
        find_coordinates(view, request, shape, group, points);
        points->level = i32x8_splat(view->lowest_level);
    } else {
        choose_levels(view, request, group, find_coordinates(view, request, shape, group, points),
                      points);
    }
    points->u = wrap_coordinate(view->wrap_u, points->u);
    points->v = wrap_coordinate(view->wrap_v, points->v);
    if (shape == IMAGE_3D)
        points->w = wrap_coordinate(view->wrap_w, points->w);
}
