/* Texture filtering for a whole warp, without a clock. */
#pragma once

#include "pipeline/shader/warp.h"
#include "pipeline/texture/view.h"

enum {
    TEXTURE_SECTOR_BYTES = 64,
    MAX_SAMPLE_LINES = MAX_WARP_LANES * 16,
};

/* Each array holds `width` lanes. Every four lanes are a quad, which gives the level of detail
 * unless that is explicit. Any bit pattern is a safe coordinate. The image's shape, not the
 * target, decides whether `w` is one. */
typedef struct {
    uint32_t width;   /* 8, 16, 32 or 64 */
    lane_mask active; /* only these lanes read texels and get results */
    lod_mode lod_mode;
    texture_target target;
    const float *u, *v, *w, *lod; /* `w` is a SHADOW target's reference */
    float *results[4];            /* may be the same array more than once */
    /* The lines are those of an image that lies in rows, each padded to whole tiles. Its levels and
     * layers start where they do in tiles. */
    bool in_rows;
    uint32_t line_shift; /* a line is 1, 2 or 4 sectors: this is the logarithm */
} sample_request;

/* What a request costs the texture unit. */
typedef struct {
    /* One for each quad with an active lane, doubled if it blends two levels, and again if it
     * blends two slices. */
    uint32_t filter_passes;
    uint32_t texels; /* that active lanes read, counted as often as they are */
    uint32_t line_count;
    /* Every line that active lanes read, as the number of its first sector. Each is listed once, in
     * an order that depends on the request alone. A bilinear tap counts even with a weight of 0,
     * and one in the border as the nearest edge. */
    uint32_t lines[MAX_SAMPLE_LINES];
} sample_footprint;

void sampler_sample(const texture_view *view, const sample_request *request,
                    sample_footprint *footprint);

/* Gives the texels that a unit of each coordinate spans in the first level, and 0. */
void sampler_tell_size(const texture_view *view, const sample_request *request,
                       sample_footprint *footprint);
