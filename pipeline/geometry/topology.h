/* How a draw's indices make primitives.
 *
 * A quad or a polygon becomes a fan of triangles around its provoking vertex: a quad's last, and a
 * polygon's first. Past vertex fetch, these are a list of triangles that hides the diagonals. */
#pragma once

#include "pipeline/command/state.h"

static inline uint32_t topology_vertices(topology t)
{
    return t == TOPOLOGY_POINTS ? 1 : 2 + (t >= TOPOLOGY_TRIANGLES);
}

static inline bool topology_is_split(topology t)
{
    return t >= TOPOLOGY_QUADS;
}

/* How many new vertices each primitive after the first takes. */
static inline uint32_t topology_step(topology t)
{
    const bool is_list = t == TOPOLOGY_LINES || t == TOPOLOGY_TRIANGLES || topology_is_split(t);
    return is_list ? topology_vertices(t) : 1;
}

static inline bool topology_has_edge_flags(topology t)
{
    return t == TOPOLOGY_TRIANGLES || t == TOPOLOGY_QUADS || t == TOPOLOGY_POLYGON;
}

/* These three are for the topologies that are split. */

static inline uint32_t split_triangles(topology t, uint32_t indices)
{
    if (t == TOPOLOGY_QUADS)
        return indices / 4 * 2;
    const uint32_t used = t == TOPOLOGY_QUAD_STRIP ? indices / 2 * 2 : indices;
    return used > 2 ? used - 2 : 0;
}

/* Where a triangle's corner lies among the draw's indices. */
static inline uint32_t split_corner(topology t, bool provoking_first, uint32_t number,
                                    uint32_t corner)
{
    static const uint8_t around_quad[] = {3, 0, 1, 2}, around_strip[] = {3, 2, 0, 1};
    const uint32_t spoke = provoking_first ? corner : (corner + 1) % 3;
    if (t == TOPOLOGY_POLYGON)
        return spoke ? number + spoke : 0;
    const uint32_t step = spoke ? number % 2 + spoke : 0;
    return t == TOPOLOGY_QUADS ? number / 2 * 4 + around_quad[step]
                               : number / 2 * 2 + around_strip[step];
}

/* Bit i: from corner i on runs an edge, not a diagonal. */
static inline uint8_t split_edges(topology t, bool provoking_first, uint32_t number,
                                  uint32_t indices)
{
    const bool first = t == TOPOLOGY_POLYGON ? number == 0 : number % 2 == 0;
    const bool last = t == TOPOLOGY_POLYGON ? number + 3 == indices : !first;
    return (uint8_t)(provoking_first ? first | 2 | last << 2 : 1 | last << 1 | first << 2);
}
