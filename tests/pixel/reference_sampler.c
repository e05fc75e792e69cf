#include "tests/pixel/reference_sampler.h"

#include <math.h>

#include "tests/pixel/random.h"

static int modulo(int a, int b)
{
    return (a % b + b) % b;
}

/* May give -1 or less, or `size` or more, for the border. */
static int wrap(wrap_mode mode, texel_filter filter, int i, int size)
{
    if (mode == WRAP_REPEAT)
        return modulo(i, size);
    if (mode == WRAP_CLAMP_TO_EDGE || (mode == WRAP_CLAMP && filter == FILTER_NEAREST))
        return CLAMP(i, 0, size - 1);
    if (mode != WRAP_MIRRORED_REPEAT)
        return i;
    const int offset = modulo(i, 2 * size) - size;
    return size - 1 - (offset >= 0 ? offset : -(1 + offset));
}

static double saturate(double x)
{
    return CLAMP(x, 0, 1);
}

static double decode(texel_encoding encoding, uint32_t texel, int channel)
{
    if (encoding == TEXEL_DEPTH)
        return (texel & 0xFFFFFF) / 16777215.0;
    const double c = channel_of(texel, channel);
    if (encoding == TEXEL_UNORM || channel == 3)
        return c;
    return c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4);
}

static bool holds(compare_function function, double a, double b)
{
    const bool results[] = {false, a<b, a == b, a <= b, a> b, a != b, a >= b, true};
    return results[function];
}

/* One sample of one level. */
typedef struct {
    const reference_texture *texture;
    const image_level *level;
    texel_filter filter;
    double at[3], reference;
    int face;
} lookup;

static void add_tap(reference_sample *sample, const lookup *l, const int texel[3], double weight)
{
    const texture_binding *binding = &l->texture->binding;
    const image_level *level = l->level;
    const int x = CLAMP(texel[0], 0, (int)level->width - 1);
    const int y = CLAMP(texel[1], 0, (int)level->height - 1);
    const int z = CLAMP(texel[2], 0, (int)level->layers - 1);
    const bool border = x != texel[0] || y != texel[1] || z != texel[2];
    const uint32_t index = level->first_pixel + (z + l->face) * level->layer_pixels +
                           IMAGE_X_OFFSET(x) + IMAGE_Y_OFFSET(y, level->tiles_across);
    const bool depth = binding->encoding == TEXEL_DEPTH;
    for (int channel = 0; channel < 4; channel++) {
        double value = border
                           ? saturate(binding->sampler.border[depth ? 0 : channel])
                           : decode(binding->encoding, l->texture->image->pixels[index], channel);
        if (depth && binding->sampler.compares && target_is_shadow(l->texture->target))
            value = holds(binding->sampler.compare, saturate(l->reference), value);
        sample->color[channel] += weight * value;
    }
    const uint32_t in_rows = level->first_pixel + (z + l->face) * level->layer_pixels +
                             y * level->tiles_across * TILE_SIZE + x;
    sample->lines[sample->tap_count++] =
        (l->texture->image->address + (l->texture->in_rows ? in_rows : index) * 4) /
        TEXTURE_SECTOR_BYTES;
}

static void add_level(reference_sample *sample, const lookup *l, double weight)
{
    const sampler_state *sampler = &l->texture->binding.sampler;
    const wrap_mode modes[] = {sampler->wrap_u, sampler->wrap_v, sampler->wrap_w};
    const uint32_t sizes[] = {l->level->width, l->level->height, l->level->layers};
    const int axes =
        l->texture->target == TARGET_CUBE ? 2 : (int)target_dimensions(l->texture->target);
    const bool linear = l->filter == FILTER_LINEAR;
    for (int corner = 0; corner < (linear ? 1 << axes : 1); corner++) {
        int texel[3] = {0};
        double share = weight;
        for (int axis = 0; axis < axes; axis++) {
            const double s = modes[axis] == WRAP_CLAMP ? saturate(l->at[axis]) : l->at[axis];
            const double place = s * sizes[axis] - (linear ? 0.5 : 0), alpha = place - floor(place);
            const int high = corner >> axis & 1;
            sample->borderline |= fabs(place - round(place)) < 1.0 / 256;
            texel[axis] = wrap(modes[axis], l->filter, (int)floor(place) + high, (int)sizes[axis]);
            share *= !linear ? 1 : high ? alpha : 1 - alpha;
        }
        add_tap(sample, l, texel, share);
    }
    sample->passes +=
        axes == 3 && (sampler->minify == FILTER_LINEAR || sampler->magnify == FILTER_LINEAR) ? 2
                                                                                             : 1;
}

/* Table 3.19 of OpenGL 2.1. */
static void select_face(lookup *l)
{
    const double x = l->at[0], y = l->at[1], z = l->at[2];
    const int axis = fabs(x) >= fmax(fabs(y), fabs(z)) ? 0 : fabs(y) >= fabs(z) ? 1 : 2;
    const double major = l->at[axis];
    const double places[6][2] = {{-z, -y}, {z, -y}, {x, z}, {x, -z}, {x, -y}, {-x, -y}};
    l->face = 2 * axis + (major < 0);
    for (int i = 0; i < 2; i++)
        l->at[i] = (places[l->face][i] / fabs(major) + 1) / 2;
}

static void swizzle(double color[4], const uint8_t sources[4])
{
    const double from[] = {[SWIZZLE_R] = color[0], color[1], color[2], color[3], 0, 1};
    for (int c = 0; c < 4; c++)
        color[c] = sources[c] == SWIZZLE_SAME ? color[c] : from[sources[c]];
}

reference_sample sample_reference(const reference_texture *texture, const double at[3], double lod)
{
    const texture_binding *binding = &texture->binding;
    const sampler_state *sampler = &binding->sampler;
    const image_level *base = &texture->image->levels[binding->first_level];
    lod += sampler->lod_bias;
    if (sampler->clamps_lod)
        lod = CLAMP(lod, sampler->min_lod, sampler->max_lod);
    lookup l = {texture, .filter = lod > 0 ? sampler->minify : sampler->magnify,
                .at = {at[0], at[1], at[2]}, .reference = at[2]};
    if (texture->target == TARGET_CUBE)
        select_face(&l);
    if (target_counts_texels(texture->target)) {
        l.at[0] /= base->width;
        l.at[1] /= base->height;
    }

    const uint32_t levels = binding->level_count
                                ? binding->level_count
                                : texture->image->level_count - binding->first_level;
    double level = sampler->mip == MIP_NONE ? 0 : CLAMP(lod, 0, levels - 1);
    if (sampler->mip == MIP_NEAREST)
        level = floor(level + 0.5);
    const double fraction = level - floor(level);

    reference_sample sample = {0};
    l.level = base + (int)level;
    add_level(&sample, &l, 1 - fraction);
    l.level++;
    if (fraction > 0)
        add_level(&sample, &l, fraction);
    swizzle(sample.color, binding->swizzle);
    return sample;
}
