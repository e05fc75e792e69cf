/* Ear clipping, in the axis plane where the polygon looks largest. */
#include "sim/model/import/polygon.h"

#include <cglm/cglm.h>

typedef struct {
    double x, y;
    uint32_t previous, next;
} ring_point;

/* Positive for a turn to the left. */
static double turn(const ring_point *a, const ring_point *b, const ring_point *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

/* Projects the corners so that they run counter-clockwise. */
static void flatten(vec3 *corners, uint32_t count, ring_point *ring)
{
    double areas[3] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const float *a = corners[i], *b = corners[(i + 1) % count];
        for (int axis = 0; axis < 3; axis++) {
            const int x = (axis + 1) % 3, y = (axis + 2) % 3;
            areas[axis] += ((double)a[x] - b[x]) * ((double)a[y] + b[y]);
        }
    }
    int facing = 0;
    for (int axis = 1; axis < 3; axis++)
        if (fabs(areas[axis]) > fabs(areas[facing]))
            facing = axis;
    const double sign = areas[facing] < 0 ? -1 : 1;
    for (uint32_t i = 0; i < count; i++)
        ring[i] = (ring_point){sign * corners[i][(facing + 1) % 3], corners[i][(facing + 2) % 3],
                               (i + count - 1) % count, (i + 1) % count};
}

static bool same_place(const ring_point *a, const ring_point *b)
{
    return a->x == b->x && a->y == b->y;
}

/* Whether `a` and the two points after it make a triangle that holds no other point. A point may
 * repeat a corner, as at the bridge to a hole. */
static bool starts_ear(const ring_point *ring, const ring_point *a)
{
    const ring_point *b = &ring[a->next], *c = &ring[b->next];
    if (turn(a, b, c) <= 0)
        return turn(a, b, c) == 0;
    for (const ring_point *p = &ring[c->next]; p != a; p = &ring[p->next])
        if (turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && !same_place(p, a) &&
            !same_place(p, b) && !same_place(p, c))
            return false;
    return true;
}

/* Moves `at` to the start of an ear. Only a polygon that crosses itself has none. A cut changes
 * whether `at` and the point before it start ears, so those two are tried first. */
static bool find_ear(const ring_point *ring, uint32_t *at)
{
    if (starts_ear(ring, &ring[*at]))
        return true;
    const uint32_t start = ring[*at].previous;
    *at = start;
    while (!starts_ear(ring, &ring[*at])) {
        *at = ring[*at].next;
        if (*at == start)
            return false;
    }
    return true;
}

void polygon_triangulate(vec3 *corners, uint32_t count, uint32_t first, GArray *indices)
{
    g_autofree ring_point *ring = g_new(ring_point, count);
    flatten(corners, count, ring);
    uint32_t a = 0;
    bool has_ears = true;
    for (uint32_t left = count; left >= 3; left--) {
        has_ears = has_ears && find_ear(ring, &a);
        const uint32_t b = ring[a].next, c = ring[b].next;
        g_array_append_vals(indices, (uint32_t[]){first + a, first + b, first + c}, 3);
        ring[a].next = c;
        ring[c].previous = a;
    }
}
