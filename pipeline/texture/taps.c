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

/* NaN and infinity give 0. */
ALWAYS_INLINE f32x8 fraction(f32x8 x)
{
    return f32x8_max(x - f32x8_floor(x), f32x8_splat(0));
}

/* Brings a coordinate into 0..1, once for both levels. */
ALWAYS_INLINE f32x8 wrap_coordinate(wrap_mode wrap, f32x8 x)
{
    if (wrap == WRAP_REPEAT)
        return fraction(x);
    if (wrap == WRAP_CLAMP_TO_EDGE)
        return f32x8_saturate(x);
    const f32x8 there_and_back = fraction(x * 0.5f) * 2.0f;
    return f32x8_min(there_and_back, 2.0f - there_and_back);
}

/* Where a group samples. */
typedef struct {
    _Alignas(32) f32x8 u, v; /* wrapped */
    i32x8 level;             /* its fraction is the weight of the next smaller level */
    i32x8 minified;          /* a mask */
} sample_points;

ALWAYS_INLINE i32x8 choose_level(const texture_view *view, i32x8 lod)
{
    const int32_t last = (int32_t)view->level_count - 1;
    if (view->sampler.mip == MIP_NEAREST)
        lod = (lod + HALF) & ~FRACTION_MASK;
    return i32x8_min(i32x8_max(lod, i32x8_splat(0)), i32x8_splat(last << WEIGHT_BITS));
}

ALWAYS_INLINE void place_points(const texture_view *view, const sample_request *request,
                                uint32_t group, sample_points *points)
{
    const sampler_state *sampler = &view->sampler;
    points->u = wrap_coordinate(sampler->wrap_u, ((const f32x8 *)request->u)[group]);
    points->v = wrap_coordinate(sampler->wrap_v, ((const f32x8 *)request->v)[group]);
    if (sampler->mip == MIP_NONE && sampler->minify == sampler->magnify) {
        points->level = points->minified = i32x8_splat(0);
        return;
    }
    const i32x8 lod = level_of_detail(view->levels, request, group);
    points->level = choose_level(view, lod);
    points->minified = i32x8_greater(lod, i32x8_splat(0));
}

ALWAYS_INLINE bool all_equal(i32x8 a, i32x8 b)
{
    return i32x8_signs(i32x8_equal(a, b)) == ALL_GROUP_LANES;
}

/* The image_level of each lane. */
typedef struct {
    i32x8 level, width, height, tile_row_pixels, first_pixel;
} level_shapes;

ALWAYS_INLINE level_shapes shapes_of(const image_level *base, i32x8 level)
{
    const i32x8 width = i32x8_max(i32x8_splat(base->width) >> level, i32x8_splat(1));
    const i32x8 height = i32x8_max(i32x8_splat(base->height) >> level, i32x8_splat(1));
    i32x8 first_pixel = i32x8_splat(base[level[0]].first_pixel);
    if (!all_equal(level, i32x8_splat(level[0])))
        for (int lane = 1; lane < GROUP_LANES; lane++)
            first_pixel[lane] = base[level[lane]].first_pixel;
    const i32x8 padded_width = (width + TILE_SIZE - 1) & -TILE_SIZE;
    return (level_shapes){level, width, height, padded_width * TILE_SIZE, first_pixel};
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
ALWAYS_INLINE texel_pair surrounding_pair(wrap_mode wrap, f32x8 coordinate, i32x8 size)
{
    const f32x8 steps = __builtin_convertvector(size << WEIGHT_BITS, f32x8);
    const i32x8 position = f32x8_round(coordinate * steps) - HALF;
    const i32x8 low = position >> WEIGHT_BITS, high = low + 1, weight = position & FRACTION_MASK;
    if (wrap == WRAP_REPEAT)
        return (texel_pair){low + (size & low >> 31), high & i32x8_greater(size, high), weight};
    return (texel_pair){i32x8_max(low, i32x8_splat(0)), i32x8_min(high, size - 1), weight};
}

/* Makes bilinear filtering give the nearest texel in some lanes. */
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
           (y >> 3) * shapes->tile_row_pixels;
}

ALWAYS_INLINE bool is_bilinear(const sampler_state *sampler)
{
    return sampler->minify == FILTER_LINEAR || sampler->magnify == FILTER_LINEAR;
}

ALWAYS_INLINE void locate_group(const sampler_state *sampler, const sample_points *points,
                                const level_shapes *shapes, level_taps *taps)
{
    if (!is_bilinear(sampler)) {
        taps->texels[0] = column_offset(nearest_texel(points->u, shapes->width)) +
                          row_offset(nearest_texel(points->v, shapes->height), shapes);
        return;
    }
    texel_pair x = surrounding_pair(sampler->wrap_u, points->u, shapes->width);
    texel_pair y = surrounding_pair(sampler->wrap_v, points->v, shapes->height);
    if (UNLIKELY(sampler->minify != sampler->magnify)) {
        const i32x8 nearest =
            sampler->minify == FILTER_NEAREST ? points->minified : ~points->minified;
        collapse_pair(&x, nearest, nearest_texel(points->u, shapes->width));
        collapse_pair(&y, nearest, nearest_texel(points->v, shapes->height));
    }
    const i32x8 left = column_offset(x.low), right = column_offset(x.high);
    const i32x8 top = row_offset(y.low, shapes), bottom = row_offset(y.high, shapes);
    taps->texels[0] = top + left;
    taps->texels[1] = top + right;
    taps->texels[2] = bottom + left;
    taps->texels[3] = bottom + right;
    taps->right = x.high_weight;
    taps->down = y.high_weight;
}

/* `rounding` is added to the levels before they lose their fraction. */
ALWAYS_INLINE void locate_groups(const texture_view *view, const sample_points *points,
                                 uint32_t count, int32_t rounding, level_taps *restrict taps)
{
    const sampler_state sampler = view->sampler; /* a copy, which no store can alias */
    level_shapes shapes = {.level = i32x8_splat(-1)};
    for (uint32_t i = 0; i < count; i++) {
        if (!taps[i].lanes)
            continue;
        const i32x8 level = (points[i].level + rounding) >> WEIGHT_BITS;
        if (!all_equal(level, shapes.level))
            shapes = shapes_of(view->levels, level);
        locate_group(&sampler, &points[i], &shapes, &taps[i]);
    }
}

void taps_locate(const texture_view *view, const sample_request *request, warp_taps *restrict taps)
{
    const uint32_t count = request->width / GROUP_LANES;
    taps->group_count = count;
    taps->bilinear = is_bilinear(&view->sampler);

    sample_points points[MAX_WARP_GROUPS];
    uint32_t any_coarse = 0;
    for (uint32_t i = 0; i < count; i++) {
        place_points(view, request, i, &points[i]);
        taps->coarse_weight[i] = points[i].level & FRACTION_MASK;
        taps->fine[i].lanes = request->active >> i * GROUP_LANES & ALL_GROUP_LANES;
        taps->coarse[i].lanes = taps->fine[i].lanes & i32x8_signs(-taps->coarse_weight[i]);
        any_coarse |= taps->coarse[i].lanes;
    }
    locate_groups(view, points, count, 0, taps->fine);
    if (any_coarse)
        locate_groups(view, points, count, FRACTION_MASK, taps->coarse);
}
