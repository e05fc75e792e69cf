/* What hiz may do with a draw. The command processor decides, from the work before it.
 *
 * An era is a span of work on one depth target in which its pixels only move one way: down under
 * LESS and LEQUAL, or up under GREATER and GEQUAL. So a bound, once true, holds to the era's end.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Depths are XORed with `mirror`, 0 or DEPTH_MAX, so that they fall in either kind of era. */
typedef struct {
    uint64_t number;     /* the sequence number of its first work; 0 for none */
    uint32_t first_tile; /* of its target */
    uint32_t mirror;
    uint32_t limit; /* a bound on every pixel */
    bool is_level;  /* every pixel still has the depth of a clear */
} hiz_era;

typedef struct {
    hiz_era era;
    bool rejects; /* a fragment that fails the depth test leaves no trace */
    bool learns;  /* and every covered pixel ends up no farther than its fragment */
    bool passes_ties;
} hiz_plan;

struct work_item;
struct resource;

/* Each takes prepared work and its depth image, whose era it carries on, ends or begins. */
hiz_plan hiz_plan_draw(const struct work_item *work, struct resource *depth);
void hiz_note_clear(const struct work_item *work, struct resource *depth);
