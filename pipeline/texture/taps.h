/* The sampler's addressing: which texels each lane reads, and with what weights. */
#pragma once

#include "pipeline/kernel/simd.h"
#include "pipeline/texture/sampler.h"

enum {
    GROUP_LANES = 8, /* two quads, worked on as one vector */
    ALL_GROUP_LANES = (1 << GROUP_LANES) - 1,
    MAX_WARP_GROUPS = MAX_WARP_LANES / GROUP_LANES,
};

/* What one group reads from one layer of one level, which may differ between its lanes. Even the
 * lanes that read nothing name texels of the image. */
typedef struct {
    _Alignas(32) i32x8 texels[4]; /* indices in pixels[]: top left, top right, bottom left, ... */
    i32x8 right, down;            /* the weights of the right and the lower taps */
    i32x8 back;                   /* in the front one of two slices: the weight of the other */
    uint32_t outside; /* a byte for each tap: the lanes that take the border's colour instead */
    uint32_t lanes;   /* a bit for each lane that reads; if 0, all else is unset */
} level_taps;

typedef struct {
    uint32_t group_count;
    bool bilinear;   /* if false, a level has texels[0] alone */
    bool two_slices; /* of a 3D image: group i has its back slice at group_count + i */
    level_taps fine[2 * MAX_WARP_GROUPS];
    level_taps coarse[2 * MAX_WARP_GROUPS]; /* the next smaller level, for lanes that blend two */
    i32x8 coarse_weight[MAX_WARP_GROUPS];
} warp_taps;

void taps_locate(const texture_view *view, const sample_request *request, warp_taps *taps);

/* With the indices that the texels would have in rows, which are only for their addresses. */
void taps_locate_in_rows(const texture_view *view, const sample_request *request, warp_taps *taps);
