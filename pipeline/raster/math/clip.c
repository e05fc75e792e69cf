#include "pipeline/raster/math/clip.h"

enum { X, Y, Z, W, WEIGHT1, WEIGHT2, POINT_SIZE };

static float plane_distance(const clip_polygon *polygon, uint32_t vertex, int plane,
                            const raster_state *state)
{
    if (plane >= CLIP_PLANES)
        return polygon->distances[vertex][plane - CLIP_PLANES];
    const clip_vertex v = polygon->vertices[vertex];
    f32x4 distances[CLIP_PLANES];
    clip_distances((f32x4){v[X]}, (f32x4){v[Y]}, (f32x4){v[Z]}, (f32x4){v[W]}, state, distances);
    return distances[plane][0];
}

typedef struct {
    clip_vertex vertex;
    f32x8 distances;
} corner;

/* From the end nearer the plane, as the other's rounding could be larger than the result. A tie
 * goes to the inner end, so two triangles cut their shared edge at the same point. */
static corner crossing(const clip_polygon *polygon, const float *distances, uint32_t a, uint32_t b)
{
    const uint32_t inner = distances[a] < 0 ? b : a;
    const uint32_t outer = a + b - inner;
    const uint32_t from = distances[inner] <= -distances[outer] ? inner : outer;
    const uint32_t to = a + b - from;
    const float t = distances[from] / (distances[from] - distances[to]);
    return (corner){polygon->vertices[from] + t * (polygon->vertices[to] - polygon->vertices[from]),
                    polygon->distances[from] +
                        t * (polygon->distances[to] - polygon->distances[from])};
}

ALWAYS_INLINE void append(clip_polygon *polygon, corner c, bool starts_edge,
                          const raster_state *state)
{
    if (polygon->count == most_polygon_vertices(state)) {
        polygon->is_capped = true;
        return;
    }
    polygon->edges |= (uint32_t)starts_edge << polygon->count;
    polygon->distances[polygon->count] = c.distances;
    polygon->vertices[polygon->count++] = c.vertex;
}

/* A vertex on the plane is its own crossing. A copy would make a piece with no area or facing. */
static bool lie_either_side(float a, float b)
{
    return (a < 0 && b > 0) || (a > 0 && b < 0);
}

/* The edge that a cut makes is always shown, as in OpenGL. */
static void cut_by_plane(clip_polygon *polygon, bool closed, int plane, const raster_state *state)
{
    float distances[MAX_POLYGON_VERTICES];
    bool any_outside = false;
    for (uint32_t i = 0; i < polygon->count; i++) {
        distances[i] = plane_distance(polygon, i, plane, state);
        any_outside |= distances[i] < 0;
    }
    if (!any_outside)
        return;

    const clip_polygon before = *polygon;
    const uint32_t edges = closed ? before.count : before.count - 1;
    polygon->count = polygon->edges = 0;
    for (uint32_t i = 0; i < before.count; i++) {
        const uint32_t next = i + 1 == before.count ? 0 : i + 1;
        const bool keeps = !(distances[i] < 0), shown = before.edges >> i & 1;
        const bool crosses = lie_either_side(distances[i], distances[next]);
        if (keeps)
            append(polygon, (corner){before.vertices[i], before.distances[i]},
                   shown || (distances[next] < 0 && !crosses), state);
        if (i < edges && crosses)
            append(polygon, crossing(&before, distances, i, next), shown || keeps, state);
    }
    polygon->sizes[++polygon->cuts] = polygon->count;
}

void clip_cut(const clip_primitive *in, const three_floats distances[MAX_USER_PLANES],
              const raster_state *state, clip_polygon *polygon)
{
    const vertex_extras *extras = &in->extras;
    polygon->count = polygon->sizes[0] = in->tag.vertices;
    polygon->edges = in->tag.edges;
    polygon->cuts = 0;
    polygon->is_capped = false;
    for (uint32_t i = 0; i < polygon->count; i++) {
        polygon->vertices[i] = (clip_vertex){in->x[i],
                                             in->y[i],
                                             in->z[i],
                                             in->w[i],
                                             extras->weight1[i],
                                             extras->weight2[i],
                                             extras->point_size[i]};
        polygon->distances[i] = (f32x8){0};
        for (int plane = 0; plane < state->user_planes; plane++)
            polygon->distances[i][plane] = distances[plane][i];
    }
    for (int plane = 0; plane < CLIP_PLANES + state->user_planes; plane++)
        cut_by_plane(polygon, in->tag.vertices == 3, plane, state);

    /* Huge coordinates can overflow on the way, and rounding can leave w too small. */
    for (uint32_t i = 0; i < polygon->count; i++) {
        clip_vertex *v = &polygon->vertices[i];
        if (i32x4_signs(is_non_finite(LOW_HALF(*v)) | is_non_finite(HIGH_HALF(*v))))
            polygon->count = 0;
        else if ((*v)[W] < MIN_CLIP_W)
            (*v)[W] = MIN_CLIP_W;
    }
}

uint32_t clip_piece_count(const clip_polygon *polygon, const token_tag *tag)
{
    return polygon->count < tag->vertices ? 0 : polygon->count - tag->vertices + 1;
}

void clip_piece(const clip_polygon *polygon, uint32_t piece, clip_primitive *out)
{
    const uint32_t last = piece + out->tag.vertices - 1;
    const clip_vertex a = polygon->vertices[0];
    const clip_vertex b = polygon->vertices[piece + 1];
    const clip_vertex c = polygon->vertices[last];
    three_floats *fields[] = {&out->x,
                              &out->y,
                              &out->z,
                              &out->w,
                              &out->extras.weight1,
                              &out->extras.weight2,
                              &out->extras.point_size};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = (three_floats){a[i], b[i], c[i], c[i]};
    /* The fan's diagonals are no edges. */
    const uint32_t shown =
        (polygon->edges & 1) | (polygon->edges >> piece & 2) | (polygon->edges >> last & 1) << 2;
    out->tag.edges = (uint8_t)(shown & ((piece == 0) | 2 | (last + 1 == polygon->count) << 2));
}
