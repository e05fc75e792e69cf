/* Hard cases in the clipper's input. */
#include <math.h>

#include "pipeline/raster/math/edges.h"
#include "sim/cosim/hard_cases/rows.h"

enum { NEAR_PLANE, FAR_PLANE, LOW_X_PLANE, HIGH_X_PLANE, LOW_Y_PLANE, HIGH_Y_PLANE, W_PLANE };

static void test_coordinates(const assembled_primitive *p, uint64_t *counts)
{
    const f32x4 coordinates[] = {p->x, p->y, p->z, p->w};
    i32x4 subnormal = {0};
    for (size_t i = 0; i < COUNT_OF(coordinates); i++) {
        const f32x4 magnitude = f32x4_abs(coordinates[i]);
        counts[HARD_NAN_X + i] += any_vertex(is_nan(magnitude));
        counts[HARD_INFINITE_X + i] += any_vertex(magnitude == INFINITY);
        subnormal |= (magnitude > 0) & (magnitude < FLT_MIN);
    }
    counts[HARD_SUBNORMAL] += any_vertex(subnormal);
    counts[HARD_W_ZERO] += any_vertex(p->w == 0);
    counts[HARD_W_NEGATIVE] += any_vertex(p->w < 0);
    counts[HARD_W_TINY] += any_vertex((p->w > 0) & (p->w < 0x1p-90F));
    counts[HARD_W_HUGE] += any_vertex((p->w > 0x1p90F) & (p->w <= FLT_MAX));
}

static void test_distances(const assembled_primitive *p, const raster_state *state,
                           uint64_t *counts)
{
    const bool is_cut = clip_classify(p, state) == CLIP_CUT;
    bool crosses = false, outside = false, touches = false, non_finite = false;
    for (const f32x4 *d = p->distances; d < p->distances + state->user_planes; d++) {
        const bool cuts = is_cut && any_vertex(*d < 0);
        crosses |= cuts;
        touches |= cuts && any_vertex(*d == 0);
        outside |= vertex_bits(*d < 0) == 7;
        non_finite |= any_vertex(is_non_finite(*d));
    }
    counts[HARD_CROSSES_USER] += crosses;
    counts[HARD_LINE_CROSSES_USER] += crosses && p->tag.vertices == 2;
    counts[HARD_OUTSIDE_USER] += outside;
    counts[HARD_ON_USER_PLANE] += touches;
    counts[HARD_NON_FINITE_DISTANCE] += non_finite;
}

static void test_cut(const assembled_primitive *p, const raster_state *state,
                     const f32x4 *distances, uint64_t *counts)
{
    int first = 0;
    while (!any_vertex(distances[first] < 0))
        first++;
    for (int plane = first; plane < CLIP_PLANES; plane++)
        counts[HARD_CROSSES_NEAR + plane] += any_vertex(distances[plane] < 0);
    /* Later planes meet other vertices. */
    const f32x4 d = distances[first];
    counts[HARD_ON_CUTTING_PLANE] += any_vertex(d == 0);
    counts[HARD_EQUIDISTANT] += any_vertex((d != 0) & (d == -NEXT_VERTEX(d)));

    clip_polygon polygon;
    clip_cut(&p->whole, p->distances, state, &polygon);
    const bool overflows = !polygon.count && polygon.sizes[polygon.cuts];
    counts[HARD_CUT_LINE] += p->tag.vertices == 2;
    counts[HARD_MANY_PLANES] += polygon.cuts >= 4;
    counts[HARD_LARGEST_POLYGON] += polygon.count == 3 + CLIP_PLANES;
    counts[HARD_LARGER_POLYGON] += polygon.count > 3 + CLIP_PLANES;
    counts[HARD_CUT_HIDDEN_EDGE] += p->tag.edges != ALL_EDGES;
    counts[HARD_CAPPED] += polygon.is_capped && polygon.count;
    counts[HARD_CUT_OVERFLOWS] += overflows;
    counts[HARD_CUT_AWAY] += !overflows && !clip_piece_count(&polygon, &p->tag);
}

void test_assembled(const void *token, const raster_state *state, uint64_t *counts)
{
    const assembled_primitive *p = token;
    counts[HARD_POINT] += p->tag.vertices == 1;
    counts[HARD_LINE] += p->tag.vertices == 2;
    test_coordinates(p, counts);
    test_distances(p, state, counts);

    const clip_verdict verdict = clip_classify(p, state);
    counts[HARD_REJECTED] += verdict == CLIP_REJECT;
    if (verdict == CLIP_REJECT || verdict == CLIP_NON_FINITE)
        return;
    f32x4 d[ALL_PLANES];
    memcpy(d + CLIP_PLANES, p->distances, sizeof p->distances);
    clip_distances(p->x, p->y, p->z, p->w, state, d);
    counts[HARD_IN_GUARD_BAND] += verdict == CLIP_ACCEPT && !is_in_view(&p->whole, state);
    counts[HARD_ON_DEPTH_PLANE] += any_vertex((d[NEAR_PLANE] == 0) | (d[FAR_PLANE] == 0));
    counts[HARD_ON_GUARD_EDGE] += any_vertex((d[LOW_X_PLANE] == 0) | (d[HIGH_X_PLANE] == 0) |
                                             (d[LOW_Y_PLANE] == 0) | (d[HIGH_Y_PLANE] == 0));
    counts[HARD_ON_W_PLANE] += any_vertex(d[W_PLANE] == 0);
    if (verdict == CLIP_CUT)
        test_cut(p, state, d, counts);
}
