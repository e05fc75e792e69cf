/* Colours are filtered packed, in 8.8 fixed point with 8-bit weights. That keeps the fraction to
 * the end, so a result is not rounded to 8 bits. Depth is filtered as floats. */
#include "pipeline/texture/sampler.h"

#include "pipeline/kernel/simd_channels.h"
#include "pipeline/kernel/simd_lists.h"
#include "pipeline/rop/depth_stencil.h"
#include "pipeline/texture/footprint.h"
#include "pipeline/texture/srgb.h"
#include "pipeline/texture/taps.h"

/* Each 32-bit lane holds two 8.8 channels of its sample. The encoding says which fields count. */
typedef struct {
    u16x16 red_blue, green_alpha;
    f32x8 depth;
} group_colors;

/* All but `reference` are the same for a whole warp. */
typedef struct {
    const texture_view *view;
    const uint32_t *pixels;
    texel_encoding encoding;
    bool bilinear, two_slices, compares;
    bool has_border; /* if false, no tap is outside */
    i32x8 reference; /* 24 bits */
} filter;

ALWAYS_INLINE u32x8 linear_channel(u32x8 texels, int channel)
{
    const u32x8 bytes = texels >> 8 * channel & 0xFF;
    return u32x8_gather(SRGB_TO_LINEAR, (const uint32_t *)&bytes);
}

ALWAYS_INLINE group_colors decode_color(const filter *f, u32x8 texels)
{
    if (f->encoding == TEXEL_UNORM)
        return (group_colors){.red_blue = (u16x16)texels << 8,
                              .green_alpha = (u16x16)texels & 0xFF00};
    return (group_colors){
        .red_blue = (u16x16)(linear_channel(texels, 0) | linear_channel(texels, 2) << 16),
        .green_alpha = (u16x16)(linear_channel(texels, 1) | (texels & 0xFF000000))};
}

ALWAYS_INLINE f32x8 decode_depth(const filter *f, i32x8 depth)
{
    if (f->compares)
        return (f32x8)(compare_lanes(f->view->compare, f->reference, depth) &
                       (i32x8)f32x8_splat(1));
    return __builtin_convertvector(depth, f32x8) / (float)DEPTH_MAX;
}

ALWAYS_INLINE i32x8 with_border(const level_taps *taps, int tap, uint32_t border, i32x8 texels)
{
    return i32x8_select(i32x8_from_bits(taps->outside >> 8 * tap), i32x8_splat((int32_t)border),
                        texels);
}

ALWAYS_INLINE group_colors fetch(const filter *f, const level_taps *taps, int tap)
{
    const u32x8 texels = u32x8_gather(f->pixels, (const uint32_t *)&taps->texels[tap]);
    const uint32_t *border = f->view->border;
    if (f->encoding == TEXEL_DEPTH)
        return (group_colors){
            .depth = decode_depth(f, with_border(taps, tap, border[0], (i32x8)texels & DEPTH_MAX))};
    group_colors c = decode_color(f, texels);
    if (f->has_border) {
        c.red_blue = (u16x16)with_border(taps, tap, border[0] | border[2] << 16, (i32x8)c.red_blue);
        c.green_alpha =
            (u16x16)with_border(taps, tap, border[1] | border[3] << 16, (i32x8)c.green_alpha);
    }
    return c;
}

/* Exact where `a` equals `b`, and never outside them. */
ALWAYS_INLINE u16x16 mix_channels(u16x16 a, u16x16 b, u16x16 weight)
{
    return a - u16x16_multiply_high(a, weight) + u16x16_multiply_high(b, weight);
}

ALWAYS_INLINE group_colors mix(const filter *f, group_colors a, group_colors b, i32x8 b_weight)
{
    if (f->encoding == TEXEL_DEPTH) {
        const f32x8 share = __builtin_convertvector(b_weight, f32x8) * (1.0f / WEIGHT_ONE);
        return (group_colors){.depth = a.depth + (b.depth - a.depth) * share};
    }
    const u16x16 weight = (u16x16)(b_weight | b_weight << 16) << (16 - WEIGHT_BITS);
    return (group_colors){.red_blue = mix_channels(a.red_blue, b.red_blue, weight),
                          .green_alpha = mix_channels(a.green_alpha, b.green_alpha, weight)};
}

ALWAYS_INLINE group_colors filter_slice(const filter *f, const level_taps *taps)
{
    const group_colors first = fetch(f, taps, 0);
    if (!f->bilinear)
        return first;
    const group_colors top = mix(f, first, fetch(f, taps, 1), taps->right);
    const group_colors bottom = mix(f, fetch(f, taps, 2), fetch(f, taps, 3), taps->right);
    return mix(f, top, bottom, taps->down);
}

ALWAYS_INLINE group_colors filter_level(const filter *f, const level_taps *taps, uint32_t groups)
{
    const group_colors front = filter_slice(f, taps);
    return f->two_slices ? mix(f, front, filter_slice(f, taps + groups), taps->back) : front;
}

ALWAYS_INLINE f32x8 channel_value(u32x8 channel)
{
    return __builtin_convertvector((i32x8)channel, f32x8) * (1.0f / CHANNEL_ONE);
}

ALWAYS_INLINE uint32_t active_lanes(const sample_request *request, uint32_t group)
{
    return request->active >> group * GROUP_LANES & ALL_GROUP_LANES;
}

ALWAYS_INLINE void store_result(const sample_request *request, int channel, uint32_t group,
                                uint32_t lanes, f32x8 value)
{
    f32x8 *place = (f32x8 *)request->results[channel] + group;
    *place = lanes == ALL_GROUP_LANES ? value : f32x8_select(i32x8_from_bits(lanes), value, *place);
}

ALWAYS_INLINE void store_colors(const filter *f, const sample_request *request, uint32_t group,
                                uint32_t lanes, group_colors colors)
{
    const bool is_depth = f->encoding == TEXEL_DEPTH;
    const f32x8 red = is_depth ? colors.depth : channel_value((u32x8)colors.red_blue & 0xFFFF);
    const f32x8 green = is_depth ? red : channel_value((u32x8)colors.green_alpha & 0xFFFF);
    const f32x8 blue = is_depth ? red : channel_value((u32x8)colors.red_blue >> 16);
    const f32x8 alpha = is_depth ? red : channel_value((u32x8)colors.green_alpha >> 16);
    if (f->view->swizzles) {
        const f32x8 sources[] = {red, green, blue, alpha, f32x8_splat(0), f32x8_splat(1)};
#pragma GCC unroll 4
        for (int c = 0; c < 4; c++)
            store_result(request, c, group, lanes, sources[f->view->sources[c]]);
    } else {
        store_result(request, 0, group, lanes, red);
        store_result(request, 1, group, lanes, green);
        store_result(request, 2, group, lanes, blue);
        store_result(request, 3, group, lanes, alpha);
    }
}

/* The last three are known when it is compiled, or else cost a test at every tap. */
ALWAYS_INLINE void filter_group(const texture_view *view, const sample_request *request,
                                const warp_taps *taps, uint32_t i, texel_encoding encoding,
                                bool two_slices, bool has_border)
{
    filter f = {view,           view->image->pixels, encoding,
                taps->bilinear, two_slices,          .has_border = has_border};
    if (encoding == TEXEL_DEPTH && view->compares && target_is_shadow(request->target)) {
        f.compares = true;
        f.reference = depth_to_unorm24(((const f32x8 *)request->w)[i]);
    }
    group_colors colors = filter_level(&f, &taps->fine[i], taps->group_count);
    if (taps->coarse[i].lanes)
        colors = mix(&f, colors, filter_level(&f, &taps->coarse[i], taps->group_count),
                     taps->coarse_weight[i]);
    store_colors(&f, request, i, taps->fine[i].lanes, colors);
}

__attribute__((noinline)) static void filter_any_group(const texture_view *view,
                                                       const sample_request *request,
                                                       const warp_taps *taps, uint32_t i)
{
    if (view->encoding == TEXEL_DEPTH)
        filter_group(view, request, taps, i, TEXEL_DEPTH, taps->two_slices, true);
    else
        filter_group(view, request, taps, i,
                     view->encoding == TEXEL_SRGB ? TEXEL_SRGB : TEXEL_UNORM, taps->two_slices,
                     true);
}

static void filter_warp(const texture_view *view, const sample_request *request,
                        const warp_taps *taps)
{
    const bool is_plain = view->encoding == TEXEL_UNORM && !taps->two_slices;
    for (uint32_t i = 0; i < taps->group_count; i++) {
        if (!taps->fine[i].lanes)
            continue;
        if (LIKELY(is_plain && !taps->fine[i].outside &&
                   !(taps->coarse[i].lanes && taps->coarse[i].outside)))
            filter_group(view, request, taps, i, TEXEL_UNORM, false, false);
        else
            filter_any_group(view, request, taps, i);
    }
}

static void answer_with(const sample_request *request, f32x4 values, sample_footprint *footprint)
{
    for (uint32_t i = 0; i < request->width / GROUP_LANES; i++)
        for (int c = 0; c < 4; c++)
            store_result(request, c, i, active_lanes(request, i), f32x8_splat(values[c]));
    footprint->filter_passes = footprint->texels = footprint->line_count = 0;
}

void sampler_sample(const texture_view *view, const sample_request *request,
                    sample_footprint *footprint)
{
    if (UNLIKELY(!view->image)) {
        answer_with(request, (f32x4){0, 0, 0, 1}, footprint);
        return;
    }
    warp_taps taps;
    taps_locate(view, request, &taps);
    if (UNLIKELY(request->in_rows)) /* before the results replace the coordinates */
        footprint_measure_in_rows(view, request, footprint);
    else
        footprint_measure(view->image, &taps, request->line_shift, footprint);
    filter_warp(view, request, &taps);
}

void sampler_tell_size(const texture_view *view, const sample_request *request,
                       sample_footprint *footprint)
{
    f32x4 size = {1, 1, 1, 0};
    if (view->image && !target_counts_texels(request->target))
        size = (f32x4){(float)view->levels->width, (float)view->levels->height,
                       (float)view->levels->layers, 0};
    answer_with(request, size, footprint);
}
