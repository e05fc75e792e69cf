#include "pipeline/texture/taps.h"

/* Levels of detail and positions in texels are fixed point, with WEIGHT_BITS of fraction. */
enum { FRACTION_MASK = WEIGHT_ONE - 1, HALF = WEIGHT_ONE / 2, MAX_LOD_OPERAND = 16 };

#define QUAD_LANE(v, i) \
    __builtin_shufflevector(v, v, i, i, i, i, (i) + 4, (i) + 4, (i) + 4, (i) + 4)

/* NaN gives -limit. */
ALWAYS_INLINE f32x8 clamp_magnitude(f32x8 x, float limit)
{
    return f32x8_min(f32x8_max(x, f32x8_splat(-limit)), f32x8_splat(limit));
}

/* log2(rho), where rho is the longer of the two steps, in texels, from a quad's first lane to the
 * lanes beside and below it: OpenGL's ideal scale factor.
 *
 * The logarithm is half that of rho squared, taken as a straight line between powers of two, which
 * is what a float's bits already are. It is up to 0.043 too low. llvmpipe does the same, and on a
 * texture of high contrast an exact logarithm would differ from its picture by up to 11/255. */
ALWAYS_INLINE i32x8 implicit_lod(const image_level *base, f32x8 u, f32x8 v)
{
    const f32x8 du = (u - QUAD_LANE(u, 0)) * (float)base->width;
    const f32x8 dv = (v - QUAD_LANE(v, 0)) * (float)base->height;
    const f32x8 squares = f32x8_max(du * du + dv * dv, f32x8_splat(0)); /* NaN gives 0 */
    const f32x8 rho_squared = f32x8_max(QUAD_LANE(squares, 1), QUAD_LANE(squares, 2));
    return ((i32x8)rho_squared - (i32x8)f32x8_splat(1)) >> (__FLT_MANT_DIG__ - WEIGHT_BITS);
}

ALWAYS_INLINE i32x8 level_of_detail(const image_level *base, const sample_request *request,
                                    uint32_t group)
{
    i32x8 lod = {0};
    if (request->lod_mode != LOD_EXPLICIT)
        lod = implicit_lod(base, ((const f32x8 *)request->u)[group],
                           ((const f32x8 *)request->v)[group]);
    if (request->lod_mode != LOD_IMPLICIT) {
        const f32x8 operand = ((const f32x8 *)request->lod)[group];
        lod += f32x8_round(clamp_magnitude(operand, MAX_LOD_OPERAND) * (float)WEIGHT_ONE);
    }
    return lod;
}

/* From -0.5 to 0.5. Floats beyond the limit have no fraction. */
ALWAYS_INLINE f32x8 offset_from_integer(f32x8 x)
{
    x = clamp_magnitude(x, 1 << 23);
    return x - __builtin_convertvector(f32x8_round(x), f32x8);
}

/* Brings a coordinate into 0..1, once for both levels. */
ALWAYS_INLINE f32x8 wrap_coordinate(wrap_mode wrap, f32x8 x)
{
    if (wrap == WRAP_REPEAT) {
        const f32x8 offset = offset_from_integer(x);
        return offset + (f32x8)((i32x8)offset >> 31 & (i32x8)f32x8_splat(1));
    }
    if (wrap == WRAP_MIRRORED_REPEAT)
        return (f32x8)((i32x8)offset_from_integer(x * 0.5f) & INT32_MAX) * 2.0f;
    return f32x8_saturate(x);
}

/* Where a group samples, whatever the level. */
typedef struct {
    f32x8 u, v;    /* wrapped */
    i32x8 nearest; /* all ones in the lanes that take one texel */
} sample_points;

/* The image_level of each lane. */
typedef struct {
    i32x8 width, height, tiles_across, first_pixel;
} level_shapes;

ALWAYS_INLINE level_shapes shapes_of(const tiled_image *image, i32x8 level)
{
    const image_level *base = &image->levels[0];
    const i32x8 width = i32x8_max(i32x8_splat(base->width) >> level, i32x8_splat(1));
    const i32x8 height = i32x8_max(i32x8_splat(base->height) >> level, i32x8_splat(1));
    i32x8 first_pixel = i32x8_splat(image->levels[level[0]].first_pixel);
    if (i32x8_signs(i32x8_equal(level, i32x8_splat(level[0]))) != 0xFF)
        for (int lane = 1; lane < GROUP_LANES; lane++)
            first_pixel[lane] = image->levels[level[lane]].first_pixel;
    return (level_shapes){width, height, (width + TILE_SIZE - 1) >> 3, first_pixel};
}

ALWAYS_INLINE i32x8 nearest_texel(f32x8 coordinate, i32x8 size)
{
    const f32x8 position = coordinate * __builtin_convertvector(size, f32x8);
    return i32x8_min(__builtin_convertvector(position, i32x8), size - 1);
}

typedef struct {
    i32x8 low, high, high_weight;
} texel_pair;

/* The texels on both sides of a coordinate. At the edge, a mirror shows the edge itself. */
ALWAYS_INLINE texel_pair nearest_pair(wrap_mode wrap, f32x8 coordinate, i32x8 size)
{
    const f32x8 steps = __builtin_convertvector(size << WEIGHT_BITS, f32x8);
    const i32x8 position = f32x8_round(coordinate * steps) - HALF;
    const i32x8 low = position >> WEIGHT_BITS, high = low + 1, weight = position & FRACTION_MASK;
    if (wrap == WRAP_REPEAT)
        return (texel_pair){low + (size & low >> 31), high & i32x8_greater(size, high), weight};
    return (texel_pair){i32x8_max(low, i32x8_splat(0)), i32x8_min(high, size - 1), weight};
}

ALWAYS_INLINE void collapse_pair(texel_pair *pair, i32x8 lanes, i32x8 texel)
{
    pair->low = i32x8_select(lanes, texel, pair->low);
    pair->high = i32x8_select(lanes, texel, pair->high);
}

/* IMAGE_X_OFFSET and IMAGE_Y_OFFSET, with the part inside the tile looked up. */
ALWAYS_INLINE i32x8 column_offset(i32x8 x)
{
    const i32x8 inside = {0, 1, 2, 3, 4, 5, 6, 7};
    return i32x8_permute(IMAGE_X_OFFSET(inside) - inside * TILE_SIZE, x) + x * TILE_SIZE;
}

ALWAYS_INLINE i32x8 row_offset(i32x8 y, const level_shapes *shapes)
{
    const i32x8 inside = {0, 1, 2, 3, 4, 5, 6, 7};
    return i32x8_permute(IMAGE_Y_OFFSET(inside, 0), y) + shapes->first_pixel +
           (y >> 3) * (shapes->tiles_across * TILE_PIXELS);
}

ALWAYS_INLINE void locate_level(const texture_view *view, const sample_points *points, i32x8 level,
                                bool bilinear, level_taps *taps)
{
    const level_shapes shapes = shapes_of(view->image, level);
    if (!bilinear) {
        taps->texels[0] = column_offset(nearest_texel(points->u, shapes.width)) +
                          row_offset(nearest_texel(points->v, shapes.height), &shapes);
        return;
    }
    texel_pair x = nearest_pair(view->sampler.wrap_u, points->u, shapes.width);
    texel_pair y = nearest_pair(view->sampler.wrap_v, points->v, shapes.height);
    if (UNLIKELY(view->sampler.minify != view->sampler.magnify)) {
        collapse_pair(&x, points->nearest, nearest_texel(points->u, shapes.width));
        collapse_pair(&y, points->nearest, nearest_texel(points->v, shapes.height));
    }
    const i32x8 left = column_offset(x.low), right = column_offset(x.high);
    const i32x8 top = row_offset(y.low, &shapes), bottom = row_offset(y.high, &shapes);
    taps->texels[0] = top + left;
    taps->texels[1] = top + right;
    taps->texels[2] = bottom + left;
    taps->texels[3] = bottom + right;
    taps->right = x.high_weight;
    taps->down = y.high_weight;
}

/* The finer level, with the weight of the next as its fraction. */
ALWAYS_INLINE i32x8 choose_level(const texture_view *view, i32x8 lod)
{
    const int32_t last = view->sampler.mip == MIP_NONE ? 0 : view->image->level_count - 1;
    if (view->sampler.mip == MIP_NEAREST)
        lod = (lod + HALF) & ~FRACTION_MASK;
    return i32x8_min(i32x8_max(lod, i32x8_splat(0)), i32x8_splat(last << WEIGHT_BITS));
}

ALWAYS_INLINE void locate_group(const texture_view *view, const sample_request *request,
                                uint32_t group, bool bilinear, group_taps *taps)
{
    const sampler_state *sampler = &view->sampler;
    const bool needs_lod = sampler->mip != MIP_NONE || sampler->minify != sampler->magnify;
    const i32x8 lod = needs_lod ? level_of_detail(view->image->levels, request, group) : (i32x8){0};
    const i32x8 minified = i32x8_greater(lod, i32x8_splat(0));
    const sample_points points = {
        .u = wrap_coordinate(sampler->wrap_u, ((const f32x8 *)request->u)[group]),
        .v = wrap_coordinate(sampler->wrap_v, ((const f32x8 *)request->v)[group]),
        .nearest = sampler->minify == FILTER_NEAREST ? minified : ~minified,
    };
    const i32x8 level = choose_level(view, lod);
    locate_level(view, &points, level >> WEIGHT_BITS, bilinear, &taps->fine);

    taps->coarse_weight = level & FRACTION_MASK;
    taps->coarse.lanes = taps->fine.lanes & i32x8_signs(-taps->coarse_weight);
    if (taps->coarse.lanes)
        locate_level(view, &points, (level + FRACTION_MASK) >> WEIGHT_BITS, bilinear,
                     &taps->coarse);
}

void taps_locate(const texture_view *view, const sample_request *request, warp_taps *restrict taps)
{
    taps->group_count = request->width / GROUP_LANES;
    taps->bilinear =
        view->sampler.minify == FILTER_LINEAR || view->sampler.magnify == FILTER_LINEAR;
    for (uint32_t group = 0; group < taps->group_count; group++) {
        group_taps *own = &taps->groups[group];
        own->fine.lanes = (uint8_t)(request->active >> group * GROUP_LANES);
        own->coarse.lanes = 0;
        if (own->fine.lanes)
            locate_group(view, request, group, taps->bilinear, own);
    }
}
