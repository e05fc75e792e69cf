/* The medley's images, each of which is drawn to and sampled. */
#pragma once

#include "tests/gpu/rig.h"

#define PICK(count) g_rand_int_range(random, 0, (int32_t)(count))
#define ONE_IN(count) (PICK(count) == 0)

static inline float uniform(GRand *random, double low, double high)
{
    return (float)g_rand_double_range(random, low, high);
}

enum {
    MEDLEY_PICTURE,
    MEDLEY_DEPTH,
    MEDLEY_SHADOW,
    MEDLEY_NOISE,
    MEDLEY_CUBE,
    MEDLEY_VOLUME,
    MEDLEY_IMAGES
};

typedef struct {
    resource_id ids[MEDLEY_IMAGES], query;
} medley_images;

/* The first two are the rig's own targets. */
medley_images medley_images_create(rig *r, GRand *random);

/* Chooses a draw's targets, texture and query. */
void medley_images_bind(rig *r, const medley_images *images, GRand *random);

/* Ends the frame, and sets the rig's `unseen_hash`. */
void medley_images_end_frame(rig *r, const medley_images *images);
