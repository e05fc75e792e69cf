#include "pipeline/raster/culler.h"

#include "pipeline/chain.h"
#include "pipeline/command/work.h"
#include "pipeline/raster/math/project.h"

DEFINE_UNIT_TYPE(culler, CULLER_PARAMS, CULLER_COUNTERS, "drops triangles by their facing");

typedef struct {
    flow cull;
    const work_item *work;
    culler_params param;
    culler_counters count;
} culler;

ALWAYS_INLINE bool cull(void *self, const void *input, cycle now)
{
    culler *unit = self;
    const ndc_primitive *in = input;
    ndc_primitive *out = fifo_push(&unit->cull.out, now);
    *out = *in;
    if (in->tag.vertices < 3)
        return true;

    const raster_state *state = &unit->work[in->tag.slot].raster;
    const facing side = estimate_facing(in, state);
    out->tag.dead = state->cull >> side & 1;
    unit->count.front += side == FACING_FRONT;
    unit->count.back += side == FACING_BACK;
    unit->count.edge_on += side == FACING_EDGE_ON;
    unit->count.culled += out->tag.dead;
    return true;
}

DEFINE_CHAINED_FLOW(culler, cull)

fifo *culler_create(board *b, fifo *in)
{
    BOARD_ADD_UNIT(b, culler, culler, SINGLE_UNIT);
    unit->work = b->work;
    return ADD_CHAINED_FLOW(b, cull, in, ndc_primitive, TIMING_OF(unit->param));
}
