#include "pipeline/raster/hiz_plan.h"

#include "pipeline/command/work.h"
#include "pipeline/rop/depth_stencil.h"

static bool ignores_failures(const stencil_face *face)
{
    return !face->write_mask || (face->fail == STENCIL_KEEP && face->depth_fail == STENCIL_KEEP);
}

static bool can_reject(const work_item *work)
{
    const depth_stencil_state *tests = &work->depth_stencil;
    return !work->depth_output && (!tests->stencil_test || (ignores_failures(&tests->front) &&
                                                            ignores_failures(&tests->back)));
}

static bool tests_every_covered_pixel(const work_item *work)
{
    const depth_stencil_state *tests = &work->depth_stencil;
    return !work->may_discard && !work->is_stippled &&
           (!tests->stencil_test ||
            (tests->front.function == COMPARE_ALWAYS && tests->back.function == COMPARE_ALWAYS));
}

static hiz_era new_era(const work_item *work, uint32_t mirror, uint32_t limit)
{
    return (hiz_era){work->sequence, work->depth->first_tile, mirror, limit, false};
}

static bool era_goes_on(const work_item *work, const resource *depth)
{
    const hiz_era *era = &depth->hiz_era;
    return era->number && era->first_tile == work->depth->first_tile &&
           depth->last_color_write <= era->number;
}

/* Returns false if the era runs the other way, and the draw gives no cause to end it. */
static bool turn_era(hiz_era *era, const work_item *work, uint32_t mirror)
{
    if (era->mirror == mirror)
        return true;
    if (era->is_level) {
        *era = new_era(work, mirror, era->limit ^ DEPTH_MAX);
        era->is_level = true;
    } else if (work->depth_stencil.depth_write) {
        *era = new_era(work, mirror, DEPTH_MAX);
    }
    return era->mirror == mirror;
}

hiz_plan hiz_plan_draw(const work_item *work, resource *depth)
{
    const depth_stencil_state *tests = &work->depth_stencil;
    if (!depth || !tests->depth_test)
        return (hiz_plan){0};
    hiz_era *era = &depth->hiz_era;
    const uint32_t ways = tests->depth_function & COMPARE_NOTEQUAL;
    const bool moves_depths = tests->depth_write && ways;
    if (ways == COMPARE_NOTEQUAL) {
        era->number = moves_depths ? 0 : era->number;
        return (hiz_plan){0};
    }
    if (!era_goes_on(work, depth))
        *era = new_era(work, 0, DEPTH_MAX);
    if (ways && !turn_era(era, work, ways == COMPARE_GREATER ? DEPTH_MAX : 0))
        return (hiz_plan){0};
    era->is_level &= !moves_depths;
    return (hiz_plan){.era = *era,
                      .rejects = can_reject(work),
                      .learns = moves_depths && tests_every_covered_pixel(work),
                      .passes_ties = tests->depth_function & COMPARE_EQUAL};
}

void hiz_note_clear(const work_item *work, resource *depth)
{
    if (!(work->clear_depth_stencil_mask & DEPTH_MAX))
        return;
    depth->hiz_era = new_era(work, 0, work->clear_depth_stencil & DEPTH_MAX);
    depth->hiz_era.is_level = true;
}
