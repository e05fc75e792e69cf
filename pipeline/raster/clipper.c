#include "pipeline/raster/clipper.h"

#include "pipeline/chain.h"
#include "pipeline/command/work.h"
#include "pipeline/raster/math/clip.h"

DEFINE_UNIT_TYPE(clipper, CLIPPER_PARAMS, CLIPPER_COUNTERS, "clips in homogeneous space");

/* The depths of the pipelines that test a vertex against all planes, and that cut an edge. */
enum { OUTCODE_CYCLES = 3, CROSSING_CYCLES = 19 };

typedef struct {
    flow classify, cut;
    const work_item *work;
    clipper_params param;
    clipper_counters count;
    bool holds_polygon;
    uint32_t next_piece;
    clip_polygon polygon;
} clipper;

ALWAYS_INLINE bool classify(void *self, const void *input, cycle now)
{
    clipper *unit = self;
    const assembled_primitive *in = input;
    const raster_state *state = &unit->work[in->tag.slot].raster;
    const clip_verdict verdict = LIKELY(!state->user_planes && is_in_view(&in->whole, state))
                                     ? CLIP_ACCEPT
                                     : clip_classify(in, state);
    classified_primitive *out = fifo_push(&unit->classify.out, now);
    out->whole = in->whole;
    out->needs_cut = verdict == CLIP_CUT;
    if (LIKELY(verdict == CLIP_ACCEPT)) {
        unit->count.accepted++;
        return true;
    }
    for (int plane = 0; verdict == CLIP_CUT && plane < MAX_USER_PLANES; plane++)
        out->distances.from_plane[plane] =
            plane < state->user_planes ? in->distances[plane] : (three_floats){0};
    out->whole.tag.dead = verdict != CLIP_CUT;
    unit->count.cut += verdict == CLIP_CUT;
    unit->count.rejected += verdict == CLIP_REJECT;
    unit->count.non_finite += verdict == CLIP_NON_FINITE;
    return true;
}

/* A pass over the polygon ends as its last vertex leaves the pipeline. */
static cycle cutting_cycles(const clipper *unit)
{
    const clip_polygon *polygon = &unit->polygon;
    cycle cycles = 0;
    for (uint32_t i = 0; i <= polygon->cuts; i++) {
        const uint32_t vertices = polygon->sizes[i];
        if (vertices)
            cycles += vertices + OUTCODE_CYCLES;
        if (i < polygon->cuts)
            cycles += (vertices - 1) * unit->param.edge_cycles + CROSSING_CYCLES + 1;
    }
    return cycles;
}

/* Hardware knows how many pieces there are only once the cut is over, so even a primitive that
 * leaves none stays at the input until then. */
static bool cut_polygon(clipper *unit, const classified_primitive *in, cycle now)
{
    const token_tag *tag = &in->whole.tag;
    if (!unit->holds_polygon) {
        clip_cut(&in->whole, in->distances.from_plane, &unit->work[tag->slot].raster,
                 &unit->polygon);
        unit->cut.free_at = now + 1 + cutting_cycles(unit);
        unit->holds_polygon = true;
        unit->next_piece = 0;
        return false;
    }
    const uint32_t pieces = clip_piece_count(&unit->polygon, tag);
    if (pieces) {
        clip_piece(&unit->polygon, unit->next_piece++, push_tagged(&unit->cut.out, tag, now));
        unit->count.pieces++;
    }
    unit->holds_polygon = unit->next_piece < pieces;
    return !unit->holds_polygon;
}

ALWAYS_INLINE bool cut(void *self, const void *input, cycle now)
{
    clipper *unit = self;
    const classified_primitive *in = input;
    if (UNLIKELY(in->needs_cut))
        return cut_polygon(unit, in, now);
    *(clip_primitive *)fifo_push(&unit->cut.out, now) = in->whole;
    return true;
}

DEFINE_CHAINED_FLOW(clipper, classify)
DEFINE_CHAINED_FLOW(clipper, cut)

fifo *clipper_create(board *b, fifo *in)
{
    BOARD_ADD_UNIT(b, clipper, clipper, SINGLE_UNIT);
    unit->work = b->work;
    fifo *classified =
        ADD_CHAINED_FLOW(b, classify, in, classified_primitive, TIMING_OF(unit->param));
    return ADD_CHAINED_FLOW(b, cut, classified, clip_primitive,
                            ITERATOR_TIMING(unit->param.fifo_depth));
}
