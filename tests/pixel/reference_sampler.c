#include "tests/pixel/reference_sampler.h"

#include <math.h>

#include "tests/pixel/random.h"

static int modulo(int a, int b)
{
    return (a % b + b) % b;
}

static int wrap(wrap_mode mode, int i, int size)
{
    if (mode == WRAP_REPEAT)
        return modulo(i, size);
    if (mode == WRAP_CLAMP_TO_EDGE)
        return CLAMP(i, 0, size - 1);
    const int offset = modulo(i, 2 * size) - size;
    return size - 1 - (offset >= 0 ? offset : -(1 + offset));
}

static void add_tap(reference_sample *sample, const texture_view *view, const image_level *level,
                    int i, int j, double weight)
{
    const int x = wrap(view->sampler.wrap_u, i, (int)level->width);
    const int y = wrap(view->sampler.wrap_v, j, (int)level->height);
    const uint32_t index =
        level->first_pixel + IMAGE_X_OFFSET(x) + IMAGE_Y_OFFSET(y, level->tiles_across);
    for (int channel = 0; channel < 4; channel++)
        sample->color[channel] += weight * channel_of(view->image->pixels[index], channel);
    sample->lines[sample->tap_count++] = (view->image->address + index * 4) / TEXTURE_LINE_BYTES;
}

static void add_level(reference_sample *sample, const texture_view *view, texel_filter filter,
                      double u, double v, int level_number, double weight)
{
    const image_level *level = &view->image->levels[level_number];
    const double shift = filter == FILTER_LINEAR ? 0.5 : 0;
    const double x = u * level->width - shift, y = v * level->height - shift;
    const int i = (int)floor(x), j = (int)floor(y);
    sample->level_count++;
    sample->borderline |= fmin(fabs(x - round(x)), fabs(y - round(y))) < 1.0 / 256;
    if (filter == FILTER_NEAREST) {
        add_tap(sample, view, level, i, j, weight);
        return;
    }
    const double alpha = x - i, beta = y - j;
    add_tap(sample, view, level, i, j, weight * (1 - alpha) * (1 - beta));
    add_tap(sample, view, level, i + 1, j, weight * alpha * (1 - beta));
    add_tap(sample, view, level, i, j + 1, weight * (1 - alpha) * beta);
    add_tap(sample, view, level, i + 1, j + 1, weight * alpha * beta);
}

reference_sample sample_reference(const texture_view *view, double u, double v, double lod)
{
    const sampler_state *sampler = &view->sampler;
    const texel_filter filter = lod > 0 ? sampler->minify : sampler->magnify;
    double level = sampler->mip == MIP_NONE ? 0 : CLAMP(lod, 0, view->image->level_count - 1);
    if (sampler->mip == MIP_NEAREST)
        level = floor(level + 0.5);
    const double fraction = level - floor(level);

    reference_sample sample = {0};
    add_level(&sample, view, filter, u, v, (int)level, 1 - fraction);
    if (fraction > 0)
        add_level(&sample, view, filter, u, v, (int)level + 1, fraction);
    return sample;
}
