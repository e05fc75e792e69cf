#include "pipeline/raster/viewport.h"

#include "pipeline/chain.h"
#include "pipeline/command/work.h"
#include "pipeline/raster/math/project.h"

DEFINE_UNIT_TYPE(viewport, VIEWPORT_PARAMS, VIEWPORT_COUNTERS, "maps to the window and snaps");

typedef struct {
    flow map;
    const work_item *work;
    viewport_params param;
    viewport_counters count;
} viewport_unit;

ALWAYS_INLINE bool map(void *self, const void *input, cycle now)
{
    viewport_unit *unit = self;
    const ndc_primitive *in = input;
    map_to_window(in, &unit->work[in->tag.slot].raster.viewport,
                  push_tagged(&unit->map.out, &in->tag, now));
    unit->count.primitives++;
    return true;
}

DEFINE_CHAINED_FLOW(viewport_unit, map)

fifo *viewport_create(board *b, fifo *in)
{
    BOARD_ADD_UNIT(b, viewport_unit, viewport, SINGLE_UNIT);
    unit->work = b->work;
    return ADD_CHAINED_FLOW(b, map, in, window_primitive, TIMING_OF(unit->param));
}
