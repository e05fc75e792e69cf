#include "pipeline/raster/interpolator.h"

#include "pipeline/chain.h"
#include "pipeline/raster/math/interpolate.h"

DEFINE_UNIT_TYPE(interpolator, INTERPOLATOR_PARAMS, INTERPOLATOR_COUNTERS,
                 "finds each pixel's depth and weights");

typedef struct {
    flow interpolate;
    interpolator_params param;
    interpolator_counters count;
} interpolator;

/* Inline, it would make the first pair keep its values on the stack. */
__attribute__((noinline)) static void interpolate_second_pair(const quad_bundle *in,
                                                              fragment_bundle *out)
{
    interpolate_pair(&in->triangle, &in->group, 2, out->pixels);
}

ALWAYS_INLINE bool interpolate(void *self, const void *input, cycle now)
{
    interpolator *unit = self;
    const quad_bundle *in = input;
    fragment_bundle *out = push_tagged(&unit->interpolate.out, &in->tag, now);
    out->group = in->group;
    interpolate_pair(&in->triangle, &in->group, 0, out->pixels);
    if (UNLIKELY(in->group.count > 2))
        interpolate_second_pair(in, out);
    unit->count.bundles++;
    return true;
}

DEFINE_CHAINED_FLOW(interpolator, interpolate)

fifo *interpolator_create(board *b, fifo *in)
{
    BOARD_ADD_UNIT(b, interpolator, interpolator, SINGLE_UNIT);
    return ADD_CHAINED_FLOW(b, interpolate, in, fragment_bundle, TIMING_OF(unit->param));
}
