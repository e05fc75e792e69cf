/* Texture filtering for a whole warp, without a clock. */
#pragma once

#include "pipeline/shader/warp.h"
#include "pipeline/texture/view.h"

enum {
    TEXTURE_LINE_BYTES = 64,
    MAX_SAMPLE_LINES = MAX_WARP_LANES * 8,
};

/* Each array holds `width` lanes. Every four lanes are a quad, which gives the level of detail
 * unless that is explicit. Any bit pattern is a safe coordinate. */
typedef struct {
    uint32_t width;   /* 8, 16, 32 or 64 */
    lane_mask active; /* only these lanes read texels and get results */
    lod_mode lod_mode;
    const float *u, *v, *lod;
    float *results[4]; /* may be the same array more than once */
} sample_request;

/* What a request costs the texture unit. */
typedef struct {
    uint32_t filter_passes; /* one for each quad with an active lane; two if it blends two levels */
    uint32_t line_count;
    /* Every line that active lanes read, as address / TEXTURE_LINE_BYTES. Each is listed once, in
     * an order that depends on the request alone. A bilinear tap counts even with a weight of 0. */
    uint32_t lines[MAX_SAMPLE_LINES];
} sample_footprint;

void sampler_sample(const texture_view *view, const sample_request *request,
                    sample_footprint *footprint);
