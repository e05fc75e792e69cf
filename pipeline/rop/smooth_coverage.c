#include "pipeline/rop/smooth_coverage.h"

#include <math.h>

#include "pipeline/kernel/simd.h"

/* Sample i lies at (i + 1/2, SAMPLE_STEP i mod SAMPLES + 1/2) / SAMPLES: an even lattice. */
enum { SAMPLES = 64, SAMPLE_STEP = 19, MAX_SIDES = 4 };
enum { X, Y, SIZE, W };

/* Coordinates count from the quad's corner. */
typedef struct {
    uint32_t side_count; /* 0 for a disc */
    struct {
        float x, y, w;
    } sides[MAX_SIDES];
    float centre_x, centre_y, radius;
} outline;

typedef struct {
    const smoothing *smoothing;
    const warp *warp;
    uint32_t quad;
    homogeneous corners[3];
    float sizes[3];
} placed_quad;

static void add_side(outline *o, const placed_quad *q, homogeneous line)
{
    const warp_quad *at = &q->warp->quads[q->quad];
    const double scale = 1 / (fabs(line.x) + fabs(line.y));
    o->sides[o->side_count].x = (float)(line.x * scale);
    o->sides[o->side_count].y = (float)(line.y * scale);
    o->sides[o->side_count++].w = (float)((line.x * at->x + line.y * at->y + line.w) * scale);
}

static double at_lane(const placed_quad *q, uint32_t lane, double a, double b, double c)
{
    const uint32_t i = 4 * q->quad + lane;
    return a + q->warp->weight1[i] * (b - a) + q->warp->weight2[i] * (c - a);
}

/* Where a pixel's weights lie in the primitive: on a line's axis, or at a point's centre. */
static homogeneous place_at_lane(const placed_quad *q, uint32_t lane)
{
    const homogeneous *v = q->corners;
    return (homogeneous){at_lane(q, lane, v[0].x, v[1].x, v[2].x),
                         at_lane(q, lane, v[0].y, v[1].y, v[2].y),
                         at_lane(q, lane, v[0].w, v[1].w, v[2].w)};
}

static outline disc_outline(const placed_quad *q)
{
    const warp_quad *at = &q->warp->quads[q->quad];
    const homogeneous centre = place_at_lane(q, 0);
    return (outline){.centre_x = (float)(centre.x / centre.w - at->x),
                     .centre_y = (float)(centre.y / centre.w - at->y),
                     .radius = (float)at_lane(q, 0, q->sizes[0], q->sizes[1], q->sizes[2]) / 2};
}

/* Only the weights tell which of a polygon's edges is being drawn, or where clipping made one. */
static outline line_outline(const placed_quad *q)
{
    const bool has_ends = q->smoothing->has_ends;
    const homogeneous axis = has_ends ? line_through(q->corners[0], q->corners[1])
                                      : line_through(place_at_lane(q, 0), place_at_lane(q, 3));
    const double half = q->smoothing->line_width / 2 * sqrt(axis.x * axis.x + axis.y * axis.y);
    outline o = {0};
    add_side(&o, q, (homogeneous){axis.x, axis.y, half + axis.w});
    add_side(&o, q, (homogeneous){-axis.x, -axis.y, half - axis.w});
    for (int i = 0; has_ends && i < 2; i++) {
        const homogeneous end = q->corners[i];
        const double x = i ? -axis.y : axis.y, y = i ? axis.x : -axis.x;
        if (end.w > 0)
            add_side(&o, q, (homogeneous){x, y, -(x * end.x + y * end.y) / end.w});
    }
    return o;
}

static outline triangle_outline(const placed_quad *q)
{
    homogeneous edges[3];
    triangle_edges(q->corners, edges);
    outline o = {0};
    for (int i = 0; i < 3; i++)
        add_side(&o, q, edges[i]);
    return o;
}

static bool holds_whole_quad(const outline *o)
{
    bool holds = o->side_count;
    for (uint32_t i = 0; i < o->side_count; i++)
        holds &= o->sides[i].w > 2 * (fmaxf(-o->sides[i].x, 0) + fmaxf(-o->sides[i].y, 0));
    return holds;
}

static i32x8 are_inside(const outline *o, f32x8 x, f32x8 y)
{
    const f32x8 dx = x - o->centre_x, dy = y - o->centre_y;
    if (!o->side_count)
        return dx * dx + dy * dy < o->radius * o->radius;
    i32x8 inside = i32x8_splat(-1);
    for (uint32_t i = 0; i < o->side_count; i++) {
        const float a = o->sides[i].x, b = o->sides[i].y;
        const f32x8 value = a * x + b * y + o->sides[i].w;
        inside &= a > 0 || (a == 0 && b > 0) ? value >= 0 : value > 0;
    }
    return inside;
}

static uint32_t count_samples(const outline *o, uint32_t left, uint32_t top)
{
    uint32_t count = 0;
    for (int first = 0; first < SAMPLES; first += 8) {
        const i32x8 column = (i32x8){0, 1, 2, 3, 4, 5, 6, 7} + first;
        const i32x8 row = column * SAMPLE_STEP & (SAMPLES - 1);
        const f32x8 x = (__builtin_convertvector(column, f32x8) + 0.5F) / (float)SAMPLES;
        const f32x8 y = (__builtin_convertvector(row, f32x8) + 0.5F) / (float)SAMPLES;
        count += (uint32_t)__builtin_popcount(
            i32x8_signs(are_inside(o, x + (float)left, y + (float)top)));
    }
    return count;
}

uint8_t smooth_quad(const vertex_layout *layout, const warp *w, uint32_t quad, uint8_t mask,
                    uint32_t *colors)
{
    const smoothing *s = &layout->smoothing;
    const warp_quad *at = &w->quads[quad];
    if (!s->applies[at->back_facing])
        return mask;
    placed_quad q = {.smoothing = s, .warp = w, .quad = quad};
    for (size_t i = 0; i < 3; i++) {
        const float *place =
            at->varyings + i * w->binding->varying_stride + layout->routes.place_word;
        q.corners[i] = window_place(&s->viewport, place[X], place[Y], place[W]);
        q.sizes[i] = place[SIZE];
    }
    const fill_mode shape = s->drawn_as[at->back_facing];
    const outline o = shape == FILL_SOLID       ? triangle_outline(&q)
                      : shape == FILL_WIREFRAME ? line_outline(&q)
                                                : disc_outline(&q);
    for (uint32_t rest = holds_whole_quad(&o) ? 0 : mask; rest; rest &= rest - 1) {
        const uint32_t lane = (uint32_t)__builtin_ctz(rest);
        const uint32_t covered = count_samples(&o, lane % 2, lane / 2);
        const uint32_t alpha = ((colors[lane] >> 24) * covered + SAMPLES / 2) / SAMPLES;
        colors[lane] = (colors[lane] & 0xFFFFFF) | alpha << 24;
        mask &= ~(!covered << lane);
    }
    return mask;
}
