#include "sim/history/reach.h"

#include "pipeline/raster/math/clip.h"
#include "pipeline/raster/math/coverage.h"
#include "pipeline/raster/math/project.h"

pixel_reach reach_of(const window_primitive *p, const raster_state *state, pixel_position pixel)
{
    const int64_t area = signed_area(p);
    if (area == 0)
        return (pixel_reach){.kind = REACH_NONE};
    edge_functions edges;
    set_up_edges(p, area, state->bottom_edge_rule, &edges);
    pixel_reach worst = {.kind = REACH_INSIDE};
    for (int i = 0; i < 3; i++) {
        const int64_t a = edges.a[i], b = edges.b[i];
        const int64_t value = SUBPIXELS * (a * pixel.x + b * pixel.y) + edges.c[i];
        if (value >= edges.excludes_ties[i])
            continue;
        const double distance = -value / sqrt(a * a + b * b) / SUBPIXELS;
        if (distance < worst.distance)
            continue;
        worst = (pixel_reach){.kind = value ? REACH_OUTSIDE_EDGE : REACH_LOSES_TIE,
                              .distance = distance};
        for (int end = 0; end < 2; end++) {
            worst.edge[end][0] = (double)p->x[(i + 1 + end) % 3] / SUBPIXELS;
            worst.edge[end][1] = (double)p->y[(i + 1 + end) % 3] / SUBPIXELS;
        }
    }
    return worst;
}

pixel_reach reach_of_culled(const ndc_primitive *p, const raster_state *state, pixel_position pixel)
{
    window_primitive mapped;
    map_to_window(p, &state->viewport, &mapped);
    return reach_of(&mapped, state, pixel);
}

static bool holds(const rectangle *r, pixel_position pixel)
{
    const int32_t x = pixel.x, y = pixel.y;
    return r->x0 <= x && x < r->x1 && r->y0 <= y && y < r->y1;
}

fate fate_of_pixel(const draw_record *draw, pixel_position pixel)
{
    if (!holds(&draw->target, pixel))
        return FATE_OFF_PICTURE;
    if (!holds(&draw->raster.point_bounds, pixel))
        return FATE_SCISSORED;
    const bool may_overhang = draw->topology == TOPOLOGY_POINTS;
    return may_overhang || holds(&draw->raster.bounds, pixel) ? FATE_DRAWN : FATE_OFF_VIEWPORT;
}

/* Finds a pixel of the box that the triangle covers. */
static bool find_covered(const window_primitive *p, const raster_state *state, pixel_box box,
                         pixel_position *found)
{
    edge_functions edges;
    set_up_edges(p, signed_area(p), state->bottom_edge_rule, &edges);
    for (int32_t tile_y = box.y0 / TILE_SIZE; tile_y <= box.y1 / TILE_SIZE; tile_y++) {
        for (int32_t tile_x = box.x0 / TILE_SIZE; tile_x <= box.x1 / TILE_SIZE; tile_x++) {
            const uint64_t covered = covered_pixels(&edges, &box, tile_x, tile_y);
            if (covered) {
                const uint32_t place = __builtin_ctzll(covered);
                *found = pixel_of_lane(tile_x, tile_y, place / 4, place % 4);
                return true;
            }
        }
    }
    return false;
}

fate fate_of_empty(const window_primitive *p, const draw_record *draw)
{
    static const rectangle everywhere = {-2 * MAX_WINDOW_COORDINATE, -2 * MAX_WINDOW_COORDINATE,
                                         2 * MAX_WINDOW_COORDINATE, 2 * MAX_WINDOW_COORDINATE};
    if (signed_area(p) == 0)
        return FATE_ZERO_AREA;
    pixel_box box;
    if (!bound_pixels(p, &draw->target, &box))
        return bound_pixels(p, &everywhere, &box) ? FATE_OFF_PICTURE : FATE_NO_PIXEL_CENTRE;
    pixel_position covered;
    if (!find_covered(p, &draw->raster, box, &covered))
        return FATE_NO_PIXEL_CENTRE;
    return fate_of_pixel(draw, covered);
}

uint32_t planes_crossed(const assembled_primitive *p, const draw_record *draw, bool rejected)
{
    /* Rejection tests the view volume's own sides, not the guard band's. */
    raster_state volume = draw->raster;
    if (rejected)
        volume.guard_x = volume.guard_y = 1;
    f32x4 distances[CLIP_PLANES];
    clip_distances(p->x, p->y, p->z, p->w, &volume, distances);
    const uint32_t too_near = vertex_bits(distances[0] < 0);
    uint32_t planes = 0;
    for (int plane = 0; plane < CLIP_PLANES; plane++) {
        const uint32_t outside = vertex_bits(distances[plane] < 0);
        /* A vertex behind the eye is outside most planes, but the near plane removes it first. */
        const bool cuts = outside & ~(plane ? too_near : 0);
        planes |= (uint32_t)(rejected ? outside == 7 : cuts) << plane;
    }
    const three_floats *distance = p->distances;
    for (uint32_t mask = draw->user_plane_mask; mask; mask &= mask - 1) {
        const uint32_t outside = vertex_bits(*distance++ < 0);
        planes |= (uint32_t)(rejected ? outside == 7 : outside != 0)
                  << (CLIP_PLANES + __builtin_ctz(mask));
    }
    return planes;
}
