#include "pipeline/raster/setup.h"

#include "pipeline/chain.h"
#include "pipeline/command/work.h"
#include "pipeline/raster/math/edges.h"
#include "pipeline/raster/math/expand.h"
#include "pipeline/raster/math/project.h"
#include "pipeline/raster/math/stipple.h"

DEFINE_UNIT_TYPE(setup, SETUP_PARAMS, SETUP_COUNTERS, "finds facing and edge functions");

enum { EXPAND_LATENCY = 2 }; /* to pick the vertices, and to move them */

typedef struct {
    flow face, expand, solve;
    const work_item *work;
    uint32_t parts_done; /* of the primitive being expanded */
    stipple_counter stipple;
    setup_params param;
    setup_counters count;
} setup;

ALWAYS_INLINE bool face(void *self, const void *input, cycle now)
{
    setup *unit = self;
    const window_primitive *in = input;
    window_primitive *out = fifo_push(&unit->face.out, now);
    *out = *in;
    if (in->tag.vertices < 3)
        return true;

    const raster_state *state = &unit->work[in->tag.slot].raster;
    const int64_t area = signed_area(in);
    const bool back = area == 0 || is_back_facing(area < 0, state);
    const bool culled = state->cull >> back & 1;
    out->tag.back_facing = back;
    out->tag.dead = culled;
    if (UNLIKELY(culled))
        ++*(area ? &unit->count.culled : &unit->count.zero_area);
    if (UNLIKELY(state->has_offset) && !state->skips_offset[back])
        out->z = canonical_f32x4(in->z + polygon_offset(in, area, state));
    return true;
}

ALWAYS_INLINE bool expand(void *self, const void *input, cycle now)
{
    setup *unit = self;
    const window_primitive *in = input;
    const raster_state *state = &unit->work[in->tag.slot].raster;
    if (LIKELY(in->tag.vertices == 3 && state->fill[in->tag.back_facing] == FILL_SOLID)) {
        *(window_primitive *)fifo_push(&unit->expand.out, now) = *in;
        return true;
    }
    const uint32_t parts = expansion_parts(&in->tag) & ~unit->parts_done;
    if (!parts)
        return true;
    const uint32_t part = (uint32_t)__builtin_ctz(parts);
    expand_part(in, state, part, push_tagged(&unit->expand.out, &in->tag, now));
    const bool last = parts == 1U << part;
    unit->parts_done = last ? 0 : unit->parts_done | 1U << part;
    return last;
}

ALWAYS_INLINE bool solve(void *self, const void *input, cycle now)
{
    setup *unit = self;
    const window_primitive *in = input;
    const raster_state *state = &unit->work[in->tag.slot].raster;
    const rectangle *bounds = in->tag.vertices == 1 ? &state->point_bounds : &state->bounds;
    const int64_t area = signed_area(in);
    setup_triangle *out = push_tagged(&unit->solve.out, &in->tag, now);
    if (UNLIKELY(in->tag.stipple)) {
        out->tag.stipple = stipple_count(&unit->stipple, in, state, unit->solve.draw_is_new);
        unit->solve.draw_is_new = false;
    }
    if (area == 0 || !bound_pixels(in, bounds, &out->box)) {
        out->tag.dead = true;
        unit->count.zero_area += area == 0;
        unit->count.no_pixel += area != 0;
        return true;
    }
    set_up_edges(in, area, state->bottom_edge_rule, &out->triangle.edges);
    set_up_planes(in, area, &out->triangle.planes);
    unit->count.triangles++;
    return true;
}

DEFINE_CHAINED_FLOW(setup, face)
DEFINE_CHAINED_FLOW(setup, expand)
DEFINE_CHAINED_FLOW(setup, solve)

fifo *setup_create(board *b, fifo *in)
{
    BOARD_ADD_UNIT(b, setup, setup, SINGLE_UNIT);
    unit->work = b->work;
    const flow_timing facing_timing = {unit->param.facing_latency, 1, unit->param.fifo_depth};
    fifo *faced = ADD_CHAINED_FLOW(b, face, in, window_primitive, facing_timing);
    const flow_timing expand_timing = {EXPAND_LATENCY, 1, unit->param.fifo_depth};
    fifo *expanded = ADD_CHAINED_FLOW(b, expand, faced, window_primitive, expand_timing);
    return ADD_CHAINED_FLOW(b, solve, expanded, setup_triangle, TIMING_OF(unit->param));
}
