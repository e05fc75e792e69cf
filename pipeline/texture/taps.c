#include "pipeline/texture/taps.h"

#include "pipeline/texture/points.h"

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

/* The texels that a group reads along one axis. One in the border is named by the nearest edge. */
typedef struct {
    i32x8 low, high, high_weight;
    uint32_t low_outside, high_outside; /* a bit for each lane */
} texel_pair;

ALWAYS_INLINE uint32_t lanes_outside(i32x8 texel, i32x8 last)
{
    return i32x8_signs(texel | (last - texel));
}

/* It sets `low` alone. */
ALWAYS_INLINE texel_pair nearest_texel(wrap_mode wrap, f32x8 coordinate, i32x8 size)
{
    const f32x8 position = coordinate * __builtin_convertvector(size, f32x8);
    if (LIKELY(wrap != WRAP_CLAMP_TO_BORDER))
        return (texel_pair){.low = i32x8_min(__builtin_convertvector(position, i32x8), size - 1)};
    const i32x8 texel = __builtin_convertvector(f32x8_floor(position), i32x8);
    return (texel_pair){.low = i32x8_min(i32x8_max(texel, i32x8_splat(0)), size - 1),
                        .low_outside = lanes_outside(texel, size - 1)};
}

/* The texels on both sides of a coordinate. At the edge, a mirror shows the edge itself. */
ALWAYS_INLINE texel_pair surrounding_pair(wrap_mode wrap, f32x8 coordinate, i32x8 size)
{
    const f32x8 steps = __builtin_convertvector(size << WEIGHT_BITS, f32x8);
    const i32x8 position = f32x8_round(coordinate * steps) - HALF;
    const i32x8 low = position >> WEIGHT_BITS, high = low + 1, last = size - 1;
    texel_pair pair = {.high_weight = position & FRACTION_MASK};
    if (wrap == WRAP_REPEAT) {
        pair.low = low + (size & low >> 31);
        pair.high = high & i32x8_greater(size, high);
        return pair;
    }
    pair.low = i32x8_max(low, i32x8_splat(0));
    pair.high = i32x8_min(high, last);
    if (wrap == WRAP_CLAMP) {
        pair.low_outside = i32x8_signs(low);
        pair.high_outside = i32x8_signs(last - high);
    } else if (wrap == WRAP_CLAMP_TO_BORDER) {
        pair.low = i32x8_min(pair.low, last);
        pair.high = i32x8_max(pair.high, i32x8_splat(0));
        pair.low_outside = lanes_outside(low, last);
        pair.high_outside = lanes_outside(high, last);
    }
    return pair;
}

/* For a view with a linear filter. Lanes that take its other filter get one texel twice. */
ALWAYS_INLINE texel_pair filtered_pair(const texture_view *view, const sample_points *points,
                                       wrap_mode wrap, f32x8 coordinate, i32x8 size)
{
    texel_pair pair = surrounding_pair(wrap, coordinate, size);
    if (LIKELY(view->minify == view->magnify))
        return pair;
    const i32x8 mask = view->minify == FILTER_NEAREST ? points->minified : ~points->minified;
    const uint32_t lanes = i32x8_signs(mask);
    const texel_pair nearest = nearest_texel(wrap, coordinate, size);
    pair.low = i32x8_select(mask, nearest.low, pair.low);
    pair.high = i32x8_select(mask, nearest.low, pair.high);
    pair.low_outside = (pair.low_outside & ~lanes) | (nearest.low_outside & lanes);
    pair.high_outside = (pair.high_outside & ~lanes) | (nearest.low_outside & lanes);
    return pair;
}

/* IMAGE_X_OFFSET and IMAGE_Y_OFFSET, with the part inside the tile looked up. */
ALWAYS_INLINE i32x8 column_offset(i32x8 x, bool in_rows)
{
    if (in_rows)
        return x;
    const i32x8 inside = {0, 1, 2, 3, 4, 5, 6, 7};
    return i32x8_permute(IMAGE_X_OFFSET(inside) - inside * TILE_SIZE, x) + x * TILE_SIZE;
}

ALWAYS_INLINE i32x8 row_offset(i32x8 y, const level_shapes *shapes, bool in_rows)
{
    if (in_rows)
        return shapes->first_pixel + y * (shapes->tile_row_pixels >> 3);
    const i32x8 inside = {0, 1, 2, 3, 4, 5, 6, 7};
    return i32x8_permute(IMAGE_Y_OFFSET(inside, 0), y) + shapes->first_pixel +
           (y >> 3) * shapes->tile_row_pixels;
}

/* Multiplying a set of lanes by one of these puts it in the bytes of some taps. */
enum {
    LEFT_TAPS = 0x00010001,
    RIGHT_TAPS = 0x01000100,
    TOP_TAPS = 0x0101,
    BOTTOM_TAPS = 0x01010000
};

ALWAYS_INLINE void locate_in_layer(const texture_view *view, const sample_points *points,
                                   const level_shapes *shapes, bool in_rows, level_taps *taps)
{
    if (!is_bilinear(view)) {
        const texel_pair x = nearest_texel(view->wrap_u, points->u, shapes->width);
        const texel_pair y = nearest_texel(view->wrap_v, points->v, shapes->height);
        taps->texels[0] = column_offset(x.low, in_rows) + row_offset(y.low, shapes, in_rows);
        taps->outside = x.low_outside | y.low_outside;
        return;
    }
    const texel_pair x = filtered_pair(view, points, view->wrap_u, points->u, shapes->width);
    const i32x8 left = column_offset(x.low, in_rows), right = column_offset(x.high, in_rows);
    taps->right = x.high_weight;
    taps->outside = x.low_outside * LEFT_TAPS | x.high_outside * RIGHT_TAPS;
    const texel_pair y = filtered_pair(view, points, view->wrap_v, points->v, shapes->height);
    const i32x8 top = row_offset(y.low, shapes, in_rows),
                bottom = row_offset(y.high, shapes, in_rows);
    taps->down = y.high_weight;
    taps->outside |= y.low_outside * TOP_TAPS | y.high_outside * BOTTOM_TAPS;
    taps->texels[0] = top + left;
    taps->texels[1] = top + right;
    taps->texels[2] = bottom + left;
    taps->texels[3] = bottom + right;
}

ALWAYS_INLINE void move_to_layer(const texture_view *view, const level_shapes *shapes, i32x8 layer,
                                 uint32_t outside, level_taps *taps)
{
    const i32x8 offset = layer * shapes->tile_row_pixels * ((shapes->height + TILE_SIZE - 1) >> 3);
    taps->texels[0] += offset;
    for (int i = 1; i < 4 && is_bilinear(view); i++)
        taps->texels[i] += offset;
    taps->outside |= outside * (LEFT_TAPS | RIGHT_TAPS);
}

/* `back` is set only for a linear filter. */
ALWAYS_INLINE void locate_in_volume(const texture_view *view, const sample_points *points,
                                    const level_shapes *shapes, level_taps *front, level_taps *back)
{
    const i32x8 depth =
        i32x8_max(i32x8_splat(view->levels->layers) >> shapes->level, i32x8_splat(1));
    const texel_pair z = is_bilinear(view)
                             ? filtered_pair(view, points, view->wrap_w, points->w, depth)
                             : nearest_texel(view->wrap_w, points->w, depth);
    if (is_bilinear(view)) {
        front->back = z.high_weight;
        *back = *front;
        move_to_layer(view, shapes, z.high, z.high_outside, back);
    }
    move_to_layer(view, shapes, z.low, z.low_outside, front);
}

/* `rounding` is added to the levels before they lose their fraction. */
ALWAYS_INLINE void locate_groups(const texture_view *view, image_shape shape,
                                 const sample_points *points, uint32_t count, int32_t rounding,
                                 bool in_rows, level_taps *restrict taps)
{
    level_shapes shapes = {.level = i32x8_splat(-1)};
    for (uint32_t i = 0; i < count; i++) {
        if (!taps[i].lanes)
            continue;
        const i32x8 level = (points[i].level + rounding) >> WEIGHT_BITS;
        if (!all_equal(level, shapes.level))
            shapes = shapes_of(view->levels, level);
        locate_in_layer(view, &points[i], &shapes, in_rows, &taps[i]);
        if (shape == IMAGE_CUBE)
            move_to_layer(view, &shapes, points[i].face, 0, &taps[i]);
        else if (shape == IMAGE_3D)
            locate_in_volume(view, &points[i], &shapes, &taps[i], &taps[count + i]);
    }
}

ALWAYS_INLINE void locate_warp(const texture_view *view, const sample_request *request,
                               image_shape shape, bool in_rows, warp_taps *restrict taps)
{
    const uint32_t count = request->width / GROUP_LANES;
    taps->group_count = count;
    taps->bilinear = is_bilinear(view);
    taps->two_slices = shape == IMAGE_3D && taps->bilinear;

    sample_points points[MAX_WARP_GROUPS];
    uint32_t any_coarse = 0;
    for (uint32_t i = 0; i < count; i++) {
        place_points(view, request, shape, i, &points[i]);
        taps->coarse_weight[i] = points[i].level & FRACTION_MASK;
        taps->fine[i].lanes = request->active >> i * GROUP_LANES & ALL_GROUP_LANES;
        taps->coarse[i].lanes = taps->fine[i].lanes & i32x8_signs(-taps->coarse_weight[i]);
        any_coarse |= taps->coarse[i].lanes;
        if (shape == IMAGE_3D)
            taps->fine[count + i].lanes = taps->coarse[count + i].lanes = 0;
    }
    locate_groups(view, shape, points, count, 0, in_rows, taps->fine);
    if (any_coarse)
        locate_groups(view, shape, points, count, FRACTION_MASK, in_rows, taps->coarse);
}

/* Apart from the 2D case, so as not to slow it. */
__attribute__((noinline)) static void locate_with_layers(const texture_view *view,
                                                         const sample_request *request,
                                                         warp_taps *restrict taps)
{
    locate_warp(view, request, view->image->shape, false, taps);
}

/* `one_row` is room for the view of a 1D target. */
ALWAYS_INLINE const texture_view *view_for(const sample_request *request, const texture_view *view,
                                           texture_view *one_row)
{
    if (LIKELY(target_dimensions(request->target) != 1))
        return view;
    *one_row = *view;
    one_row->wrap_v = WRAP_CLAMP_TO_EDGE;
    return one_row;
}

void taps_locate_in_rows(const texture_view *view, const sample_request *request,
                         warp_taps *restrict taps)
{
    texture_view one_row;
    locate_warp(view_for(request, view, &one_row), request, view->image->shape, true, taps);
}

void taps_locate(const texture_view *view, const sample_request *request, warp_taps *restrict taps)
{
    texture_view one_row;
    view = view_for(request, view, &one_row);
    if (LIKELY(view->image->shape == IMAGE_2D))
        locate_warp(view, request, IMAGE_2D, false, taps);
    else
        locate_with_layers(view, request, taps);
}
