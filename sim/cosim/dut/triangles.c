#include "sim/cosim/dut/triangles.h"

#include "pipeline/raster/math/edges.h"

/* A first failure is easier to read on a triangle that has an inside. */
enum { TRIANGLES_WITH_AREA = 64 };

dut_stimulus dut_stimulus_listed(const dut_stimulus *like)
{
    return (dut_stimulus){.listed = g_array_new(false, false, sizeof(dut_triangle)),
                          .spans = like && like->spans ? g_array_ref(like->spans) : NULL};
}

void dut_stimulus_add(dut_stimulus *s, const dut_triangle *t)
{
    s->count = g_array_append_vals(s->listed, t, 1)->len;
}

void dut_stimulus_clear(dut_stimulus *s)
{
    g_clear_pointer(&s->listed, g_array_unref);
    g_clear_pointer(&s->spans, g_array_unref);
    s->count = 0;
}

int64_t dut_area(const dut_triangle *t)
{
    return signed_area(
        &(window_primitive){.x = {t->x[0], t->x[1], t->x[2]}, .y = {t->y[0], t->y[1], t->y[2]}});
}

bool dut_is_clockwise(const dut_map *map, const dut_triangle *t)
{
    return (dut_area(t) > 0) != map->conventions.y_up;
}

/* A design that rounds to pixels could round the last fraction of one off the screen. */
static void place(const dut_map *map, int axis, int32_t *three)
{
    const int32_t step = SUBPIXELS >> map->conventions.subpixel_bits;
    const int32_t low = -(int32_t)map->limits.overhang * SUBPIXELS;
    const int32_t high =
        (int32_t)map->size[axis] * SUBPIXELS - low - (map->edge_tolerance ? SUBPIXELS : step);
    for (int i = 0; i < 3; i++)
        three[i] = CLAMP((three[i] + step / 2) & -step, low, high);
}

static void swap_last_two(int32_t *three)
{
    const int32_t second = three[1];
    three[1] = three[2];
    three[2] = second;
}

/* Every sample of a flat triangle is a tie, and a host's setup would drop it. */
static bool takes_zero_area(const dut_map *map)
{
    return map->limits.zero_area == ZERO_AREA_BY_TIES ? map->conventions.ties != TIES_INCLUSIVE
                                                      : map->limits.zero_area == ZERO_AREA_YES;
}

bool dut_admit(const dut_map *map, dut_triangle *t)
{
    const dut_limits *limits = &map->limits;
    place(map, 0, t->x);
    place(map, 1, t->y);
    if (!limits->stalls)
        t->ready = ALWAYS_READY;
    if (dut_extent(t) > (int32_t)limits->max_size * SUBPIXELS)
        return false;
    if (!dut_area(t))
        return takes_zero_area(map) && !dut_takes_edges(map);
    if (limits->winding && dut_is_clockwise(map, t) != (limits->winding == WINDING_CW)) {
        swap_last_two(t->x);
        swap_last_two(t->y);
    }
    return true;
}

dut_cursor dut_cursor_start(const dut_map *map, const dut_stimulus *s)
{
    return (dut_cursor){.map = map, .stimulus = s, .dice = {s->seed}, .last.ready = ALWAYS_READY};
}

bool dut_cursor_next(dut_cursor *c, dut_triangle *t)
{
    const dut_stimulus *s = c->stimulus;
    while (s->listed && c->read < s->count) {
        *t = *dut_triangle_at(s, c->read++);
        if (dut_admit(c->map, t))
            return true;
    }
    if (c->read >= s->count)
        return false;
    dut_roll_timing(&c->dice, &c->last);
    do {
        *t = c->last;
        dut_roll_shape(c->map, &c->dice, t);
    } while (!dut_admit(c->map, t) || (c->read < TRIANGLES_WITH_AREA && !dut_area(t)));
    c->last = *t;
    c->read++;
    return true;
}

dut_stimulus dut_stimulus_part(const dut_map *map, const dut_stimulus *s, uint64_t first,
                               uint64_t end)
{
    dut_stimulus part = dut_stimulus_listed(s);
    dut_cursor cursor = dut_cursor_start(map, s);
    dut_triangle t;
    for (uint64_t i = 0; i < end && dut_cursor_next(&cursor, &t); i++)
        if (i >= first)
            dut_stimulus_add(&part, &t);
    return part;
}
