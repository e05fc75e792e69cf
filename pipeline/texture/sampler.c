/* Filtering works on packed texels in 8.8 fixed point, with 8-bit weights. It keeps the fraction to
 * the end, so a result is not rounded to 8 bits. */
#include "pipeline/texture/sampler.h"

#include "pipeline/kernel/simd_channels.h"
#include "pipeline/kernel/simd_lists.h"
#include "pipeline/texture/footprint.h"
#include "pipeline/texture/taps.h"

/* Each 32-bit lane holds two 8.8 channels of its sample. */
typedef struct {
    u16x16 red_blue, green_alpha;
} group_colors;

ALWAYS_INLINE group_colors fetch(const uint32_t *pixels, const i32x8 *indices)
{
    const u16x16 texels = (u16x16)u32x8_gather(pixels, (const uint32_t *)indices);
    return (group_colors){texels << 8, texels & 0xFF00};
}

/* Exact where `a` equals `b`, and never outside them. */
ALWAYS_INLINE u16x16 mix_channels(u16x16 a, u16x16 b, u16x16 weight)
{
    return a - u16x16_multiply_high(a, weight) + u16x16_multiply_high(b, weight);
}

ALWAYS_INLINE group_colors mix(group_colors a, group_colors b, i32x8 b_weight)
{
    const u16x16 weight = (u16x16)(b_weight | b_weight << 16) << (16 - WEIGHT_BITS);
    return (group_colors){mix_channels(a.red_blue, b.red_blue, weight),
                          mix_channels(a.green_alpha, b.green_alpha, weight)};
}

ALWAYS_INLINE group_colors filter_level(const uint32_t *pixels, const level_taps *taps,
                                        bool bilinear)
{
    const group_colors first = fetch(pixels, &taps->texels[0]);
    if (!bilinear)
        return first;
    const group_colors top = mix(first, fetch(pixels, &taps->texels[1]), taps->right);
    const group_colors bottom =
        mix(fetch(pixels, &taps->texels[2]), fetch(pixels, &taps->texels[3]), taps->right);
    return mix(top, bottom, taps->down);
}

ALWAYS_INLINE void store_channel(float *results, u32x8 channel, uint32_t lanes)
{
    f32x8 value = __builtin_convertvector((i32x8)channel, f32x8) * (1.0f / 0xFF00);
    if (lanes != ALL_GROUP_LANES)
        value = f32x8_select(i32x8_from_bits(lanes), value, *(f32x8 *)results);
    *(f32x8 *)results = value;
}

static void filter_warp(const uint32_t *pixels, const warp_taps *taps, float *const results[4])
{
    for (uint32_t i = 0; i < taps->group_count; i++) {
        const uint32_t lanes = taps->fine[i].lanes, first = i * GROUP_LANES;
        if (!lanes)
            continue;
        group_colors colors = filter_level(pixels, &taps->fine[i], taps->bilinear);
        if (taps->coarse[i].lanes)
            colors = mix(colors, filter_level(pixels, &taps->coarse[i], taps->bilinear),
                         taps->coarse_weight[i]);
        store_channel(results[0] + first, (u32x8)colors.red_blue & 0xFFFF, lanes);
        store_channel(results[1] + first, (u32x8)colors.green_alpha & 0xFFFF, lanes);
        store_channel(results[2] + first, (u32x8)colors.red_blue >> 16, lanes);
        store_channel(results[3] + first, (u32x8)colors.green_alpha >> 16, lanes);
    }
}

void sampler_sample(const texture_view *view, const sample_request *request,
                    sample_footprint *footprint)
{
    warp_taps taps;
    taps_locate(view, request, &taps);
    filter_warp(view->image->pixels, &taps, request->results);
    footprint_measure(view->image, &taps, footprint);
}
