#include "pipeline/raster/divider.h"

#include "pipeline/chain.h"
#include "pipeline/raster/math/project.h"

DEFINE_UNIT_TYPE(divider, DIVIDER_PARAMS, DIVIDER_COUNTERS, "divides positions by w");

typedef struct {
    flow divide;
    divider_params param;
    divider_counters count;
} divider;

ALWAYS_INLINE bool divide(void *self, const void *input, cycle now)
{
    divider *unit = self;
    const clip_primitive *in = input;
    divide_by_w(in, push_tagged(&unit->divide.out, &in->tag, now));
    unit->count.primitives++;
    return true;
}

DEFINE_CHAINED_FLOW(divider, divide)

fifo *divider_create(board *b, fifo *in)
{
    BOARD_ADD_UNIT(b, divider, divider, SINGLE_UNIT);
    return ADD_CHAINED_FLOW(b, divide, in, ndc_primitive, TIMING_OF(unit->param));
}
