#include "pipeline/texture/view.h"

#include "pipeline/rop/depth_stencil.h"

static void prepare_levels(texture_view *view, const sampler_state *s, uint32_t level_count)
{
    enum { MIN, MAX, BIAS };
    const i32x8 lods =
        lod_to_fixed((f32x8){s->clamps_lod ? s->min_lod : -__builtin_inff(),
                             s->clamps_lod ? s->max_lod : __builtin_inff(), s->lod_bias});
    view->nearest_level = s->mip == MIP_NEAREST;
    const i32x8 last = i32x8_splat((int32_t)(level_count - 1) * WEIGHT_ONE);
    const i32x8 levels =
        i32x8_min(i32x8_max(view->nearest_level ? round_to_level(lods) : lods, (i32x8){0}), last);
    view->lod_bias = lods[BIAS];
    view->lowest_level = levels[MIN] < levels[MAX] ? levels[MIN] : levels[MAX];
    view->highest_level = levels[MAX];
    view->minifies_above = lods[MAX] <= 0 ? INT32_MAX : lods[MIN] > 0 ? INT32_MIN : 0;
}

static void prepare_border(texture_view *view, const float border[4])
{
    const f32x8 color = {border[0], border[1], border[2], border[3]};
    const i32x8 fixed = view->encoding == TEXEL_DEPTH
                            ? depth_to_unorm24(color)
                            : f32x8_round(f32x8_saturate(color) * (float)CHANNEL_ONE);
    memcpy(view->border, &fixed, sizeof view->border);
}

static void prepare_swizzle(texture_view *view, const uint8_t swizzle[4])
{
    view->swizzles = false;
    for (int c = 0; c < 4; c++) {
        view->sources[c] = swizzle[c] == SWIZZLE_SAME ? c : swizzle[c] - SWIZZLE_R;
        view->swizzles |= view->sources[c] != c;
    }
}

void texture_view_prepare(texture_view *view, const texture_binding *binding,
                          const tiled_image *image)
{
    view->image = image;
    if (!image)
        return;
    const sampler_state *s = &binding->sampler;
    view->levels = &image->levels[binding->first_level];
    view->wrap_u = s->wrap_u;
    view->wrap_v = s->wrap_v;
    view->wrap_w = s->wrap_w;
    view->minify = s->minify;
    view->magnify = s->magnify;
    view->encoding = binding->encoding;
    view->compares = s->compares;
    view->compare = s->compare;
    const uint32_t level_count = binding_level_count(binding, image);
    const uint32_t skipped = view->levels->first_pixel / TILE_PIXELS;
    view->first_tile = (uint32_t)(image->address / TILE_BYTES) + skipped;
    view->target_tiles =
        image->records ? level_end_tile(&view->levels[level_count - 1]) - skipped : 0;
    prepare_levels(view, s, level_count);
    prepare_border(view, s->border);
    prepare_swizzle(view, binding->swizzle);
}
