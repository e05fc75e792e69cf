/* Which of a frame's work belongs to its picture. */
#pragma once

#include "sim/history/record.h"

/* `surface` may be NULL. */
static inline uint64_t target_key(const image_surface *surface)
{
    return surface && surface->pixels ? surface->first_tile + 1ULL : 0;
}

static inline target_pair targets_of(const work_item *work)
{
    return (target_pair){target_key(work->color), target_key(work->depth)};
}

/* Marks the draws to other targets, and drops what they and other clears did at the pixel's place.
 * Work without a colour target stays if it shares its depth target with work on the picture. */
void history_keep_target(history *h, uint64_t picture);
