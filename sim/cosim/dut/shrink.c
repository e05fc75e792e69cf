#include "sim/cosim/dut/shrink.h"

#include "pipeline/raster/state.h"
#include "sim/cli/interrupt.h"
#include "sim/cosim/c_model.h"

/* The budget is in cycles, so that a case is the same on every host. Time binds only where trials
 * are slow, as when each ends in an endless loop. */
enum { BUDGET_CYCLES = 30000000, CYCLES_OF_A_START = 2000, MOST_SECONDS = 15 };
enum { MOST_HISTORY = 4096, HISTORY_GROWTH = 4, FEW_TRIANGLES = 8 };

typedef struct {
    dut_plan plan;
    dut_verdict verdict;
    dut_stimulus *smallest;
    uint64_t spent, successes;
    double deadline;
} shrinker;

dut_plan dut_trial_plan(const dut_play *failed)
{
    return (dut_plan){.design = failed->plan.design,
                      .map = failed->plan.map,
                      .power_on = {failed->plan.power_on.seed, true},
                      .longest_lull = MAX(failed->longest_lull, 512)};
}

static bool can_go_on(const shrinker *k)
{
    return k->spent < BUDGET_CYCLES && !is_interrupted() && cpu_seconds() < k->deadline;
}

/* Takes the candidate, and keeps it if it fails in the same way. */
static bool try_case(shrinker *k, dut_stimulus candidate)
{
    bool fails = false;
    if (candidate.count && can_go_on(k)) {
        dut_plan plan = k->plan;
        plan.stimulus = &candidate;
        g_autoptr(dut_play) p = dut_play_run(&plan);
        k->spent += p->now + CYCLES_OF_A_START;
        fails = p->verdict == k->verdict;
    }
    dut_stimulus_clear(fails ? k->smallest : &candidate);
    if (fails)
        *k->smallest = candidate;
    k->successes += fails;
    return fails;
}

static dut_stimulus copy_of(const shrinker *k)
{
    return dut_stimulus_part(k->plan.map, k->smallest, 0, UINT64_MAX);
}

static bool find_failing_tail(shrinker *k, const dut_play *failed)
{
    for (uint64_t back = 0; back <= MOST_HISTORY; back = MAX(back, 2) * HISTORY_GROWTH) {
        const uint64_t first = failed->passed - MIN(back, failed->passed);
        if (try_case(k,
                     dut_stimulus_part(k->plan.map, failed->plan.stimulus, first, failed->loaded)))
            return true;
        if (!first)
            break;
    }
    return false;
}

static void remove_triangles(shrinker *k)
{
    for (uint64_t run = k->smallest->count; run > 1;) {
        run = (run + 1) / 2;
        for (uint64_t end = k->smallest->count; end && can_go_on(k); end -= MIN(run, end)) {
            dut_stimulus rest = copy_of(k);
            g_array_remove_range(rest.listed, end - MIN(run, end), MIN(run, end));
            rest.count = rest.listed->len;
            try_case(k, rest);
        }
    }
}

static bool is_same_pattern(ready_pattern a, ready_pattern b)
{
    return a.bits == b.bits && a.length == b.length && a.stretch == b.stretch;
}

/* One plain pattern for all, so that it matters little which triangles go. */
static void simplify_stalls(shrinker *k)
{
    static const ready_pattern plain[] = {{1, 1, 1}, {1, 2, 1}, {2, 2, 1}, {4, 3, 1},
                                          {8, 4, 1}, {2, 2, 8}, {1, 2, 64}};
    for (size_t p = 0; p < G_N_ELEMENTS(plain); p++) {
        dut_stimulus edited = copy_of(k);
        bool is_new = false;
        for (uint64_t i = 0; i < edited.count; i++) {
            is_new |= !is_same_pattern(dut_triangle_at(&edited, i)->ready, plain[p]);
            dut_triangle_at(&edited, i)->ready = plain[p];
        }
        if (!is_new)
            dut_stimulus_clear(&edited);
        if (!is_new || try_case(k, edited))
            return;
    }
}

/* Smaller, then nearer the origin, then on a coarser grid. */
static uint64_t complexity(const dut_triangle *t)
{
    uint64_t extent = 0, place = 0, fineness = 0;
    for (int axis = 0; axis < 2; axis++) {
        const int32_t *v = axis ? t->y : t->x;
        extent += (most_of(v) - least_of(v)) / SUBPIXELS;
        for (int i = 0; i < 3; i++) {
            place += abs(v[i]) / SUBPIXELS;
            fineness += SUBPIXEL_BITS - __builtin_ctz(v[i] | SUBPIXELS);
        }
    }
    return extent << 40 | place << 16 | fineness << 2 | (t->pause > 0) << 1 | t->starts_burst;
}

static bool try_triangle(shrinker *k, uint64_t index, dut_triangle t)
{
    const dut_triangle *old = dut_triangle_at(k->smallest, index);
    if (!dut_admit(k->plan.map, &t) || complexity(&t) >= complexity(old) ||
        (dut_area(old) && !dut_area(&t)))
        return false;
    dut_stimulus edited = copy_of(k);
    *dut_triangle_at(&edited, index) = t;
    return try_case(k, edited);
}

/* Each set of vertices moves along one axis, and then a vertex along an edge, by whole pixels. */
static void move_by(shrinker *k, uint64_t index, int32_t distance)
{
    for (int move = 0; move < 2 * 2 * 7; move++) {
        dut_triangle t = *dut_triangle_at(k->smallest, index);
        const int vertices = 7 - move / 4;
        for (int i = 0; i < 3; i++)
            if (vertices >> i & 1)
                (move & 1 ? t.y : t.x)[i] += move & 2 ? distance : -distance;
        try_triangle(k, index, t);
    }
}

static void halve_and_round(shrinker *k, uint64_t index)
{
    for (int from = 0; from < 3; from++)
        for (int moved = 1; moved < 8; moved++) {
            dut_triangle t = *dut_triangle_at(k->smallest, index);
            for (int i = 0; i < 3; i++)
                if (moved >> i & 1 && !(moved >> from & 1)) {
                    t.x[i] += (t.x[from] - t.x[i]) / (2 * SUBPIXELS) * SUBPIXELS;
                    t.y[i] += (t.y[from] - t.y[i]) / (2 * SUBPIXELS) * SUBPIXELS;
                }
            try_triangle(k, index, t);
        }
    for (int i = 0; i < 6; i++)
        for (int32_t step = SUBPIXELS; step > 1; step /= 2) {
            dut_triangle t = *dut_triangle_at(k->smallest, index);
            (i < 3 ? t.x : t.y)[i % 3] &= -step;
            try_triangle(k, index, t);
        }
}

static void simplify_triangle(shrinker *k, uint64_t index)
{
    dut_triangle t = *dut_triangle_at(k->smallest, index);
    t.pause = 0;
    try_triangle(k, index, t);
    t = *dut_triangle_at(k->smallest, index);
    t.starts_burst = false;
    try_triangle(k, index, t);
    if (k->smallest->spans) /* its pixels are pinned to these vertices */
        return;
    halve_and_round(k, index);
    for (int32_t pixels = MAX_IMAGE_SIZE / 2; pixels; pixels /= 2)
        if (pixels < (int32_t)MAX(k->plan.map->size[0], k->plan.map->size[1]))
            move_by(k, index, pixels * SUBPIXELS);
}

static void simplify(shrinker *k)
{
    for (uint64_t before = UINT64_MAX; before != k->successes && can_go_on(k);) {
        before = k->successes;
        simplify_stalls(k);
        remove_triangles(k);
        for (uint64_t i = k->smallest->count; k->smallest->count <= FEW_TRIANGLES && i--;)
            simplify_triangle(k, i);
    }
}

/* With registers at zero, where that fails too, what is left is not down to luck at power-on. */
static dut_play *shrink_with(dut_plan plan, const dut_play *failed, dut_stimulus *smallest)
{
    shrinker k = {plan, failed->verdict, smallest, .deadline = cpu_seconds() + MOST_SECONDS};
    k.plan.power_on.seed = POWER_ON_ZEROS;
    if (!find_failing_tail(&k, failed)) {
        k.plan.power_on = plan.power_on;
        if (!find_failing_tail(&k, failed))
            return NULL;
    }
    simplify(&k);
    k.plan.stimulus = smallest;
    k.plan.longest_lull = 0;
    g_autoptr(dut_play) p = dut_play_run(&k.plan);
    return p->verdict == failed->verdict ? g_steal_pointer(&p) : NULL;
}

/* Haste can take a slow design for a stuck one. */
dut_play *dut_shrink(const dut_play *failed, dut_stimulus *smallest)
{
    dut_plan plan = dut_trial_plan(failed);
    dut_play *p = shrink_with(plan, failed, smallest);
    plan.longest_lull = 0;
    return p ? p : shrink_with(plan, failed, smallest);
}
