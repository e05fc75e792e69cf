/* Random triangles and timing, weighted towards what designs get wrong. */
#include "sim/cosim/dut/triangles.h"

#include "pipeline/raster/state.h"

enum { MEAN_BURST = 12 };

typedef enum {
    SHAPE_ANY,
    SHAPE_ON_SAMPLES, /* so that edges pass through samples */
    SHAPE_HALF_BOX,   /* a level edge and an upright one */
    SHAPE_NEIGHBOUR,  /* it shares an edge with the one before */
    SHAPE_SLIVER,
    SHAPE_CORNERS, /* of the largest box, for the greatest products */
    SHAPE_FLAT,
    SHAPE_AGAIN,
} shape;

/* Each power of two is as likely. */
static int32_t roll_extent(const dut_map *map, dice *d)
{
    const int32_t most = (int32_t)map->limits.max_size;
    const int32_t bits = roll_between(d, 0, (int32_t)g_bit_storage(most - 1));
    const int32_t top = MIN(most, 1 << bits) * SUBPIXELS;
    return roll_between(d, top / 2, top);
}

/* A range of that extent, which often touches a side of the screen. */
static void roll_range(const dut_map *map, dice *d, int axis, int32_t extent, int32_t range[2])
{
    const int32_t low = -(int32_t)map->limits.overhang * SUBPIXELS;
    const int32_t high = (int32_t)map->size[axis] * SUBPIXELS - low;
    const int32_t last = MAX(low, high - extent);
    range[0] = one_in(d, 12) ? low : one_in(d, 12) ? last : roll_between(d, low, last);
    range[1] = MIN(range[0] + extent, high);
}

static void move_to_samples(const dut_map *map, int32_t *three)
{
    for (int i = 0; i < 3; i++)
        three[i] = (three[i] & -SUBPIXELS) + (map->conventions.corner_sample ? 0 : SUBPIXELS / 2);
}

typedef struct {
    shape shape;
    int32_t extent;
    int first;  /* the vertex that the shape treats apart */
    int eighth; /* of the way along a sliver */
    bool on_samples;
} shape_plan;

static void roll_axis(const dut_map *map, dice *d, const shape_plan *plan, int axis, int32_t *v)
{
    const int a = plan->first, b = (a + 1) % 3, c = (a + 2) % 3;
    int32_t range[2];
    if (plan->shape == SHAPE_AGAIN)
        return;
    if (plan->shape == SHAPE_NEIGHBOUR) {
        v[a] = v[b] + v[c] - v[a] + roll_between(d, -2, 2) * SUBPIXELS;
        return;
    }
    roll_range(map, d, axis, plan->extent, range);
    for (int i = 0; i < 3; i++)
        v[i] = plan->shape == SHAPE_CORNERS ? range[roll_below(d, 2)]
                                            : roll_between(d, range[0], range[1]);
    if (plan->on_samples)
        move_to_samples(map, v);
    if (plan->shape == SHAPE_HALF_BOX)
        v[a] = axis ? v[b] : v[c];
    if (plan->shape == SHAPE_SLIVER)
        v[a] = v[b] + (v[c] - v[b]) * plan->eighth / 8 + roll_between(d, -SUBPIXELS, SUBPIXELS);
    if (plan->shape == SHAPE_FLAT)
        v[a] = plan->eighth % 2 ? v[b] : (v[b] + v[c]) / 2;
}

void dut_roll_shape(const dut_map *map, dice *d, dut_triangle *t)
{
    static const uint8_t shares[] = {
        [SHAPE_ANY] = 24,   [SHAPE_ON_SAMPLES] = 12, [SHAPE_HALF_BOX] = 8, [SHAPE_NEIGHBOUR] = 8,
        [SHAPE_SLIVER] = 7, [SHAPE_CORNERS] = 2,     [SHAPE_FLAT] = 2,     [SHAPE_AGAIN] = 1};
    shape_plan plan = {0};
    for (int32_t left = roll_between(d, 0, 63); (left -= shares[plan.shape]) >= 0;)
        plan.shape++;
    plan.extent = plan.shape == SHAPE_CORNERS ? (int32_t)map->limits.max_size * SUBPIXELS
                                              : roll_extent(map, d);
    plan.first = roll_between(d, 0, 2);
    plan.eighth = roll_between(d, 0, 8);
    plan.on_samples = plan.shape == SHAPE_ON_SAMPLES || plan.shape == SHAPE_FLAT ||
                      (plan.shape == SHAPE_HALF_BOX && !one_in(d, 4));
    roll_axis(map, d, &plan, 0, t->x);
    roll_axis(map, d, &plan, 1, t->y);
}

static ready_pattern roll_pattern(dice *d)
{
    if (one_in(d, 3))
        return ALWAYS_READY;
    ready_pattern p = {.bits = roll(d), .stretch = 1};
    const uint64_t more = roll(d);
    p.bits = one_in(d, 6) ? p.bits & more : one_in(d, 2) ? p.bits | more : p.bits;
    p.length = roll_between(d, 23, 64);
    p.bits = (p.bits | 1ULL << roll_below(d, p.length)) & ones(p.length);
    if (one_in(d, 5)) /* long enough to fill a queue */
        p.stretch = roll_between(d, 2, 64);
    return p;
}

void dut_roll_timing(dice *d, dut_triangle *t)
{
    t->values = (uint32_t)roll(d);
    t->starts_burst = one_in(d, MEAN_BURST);
    t->pause = one_in(d, 4) ? roll_between(d, 1, 8) : 0;
    if (t->starts_burst || one_in(d, 3))
        t->ready = roll_pattern(d);
}
