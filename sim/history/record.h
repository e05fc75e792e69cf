/* What a history holds: the fragments of one pixel, and the course of one primitive. */
#pragma once

#include <glib.h>

#include "pipeline/command/work.h"
#include "pipeline/raster/math/clip.h"
#include "sim/history/spaces.h"
#include "sim/input/places.h"

/* The units on a fragment's way. `shader_done` is the dispatcher taking the finished warp back,
 * and `commit` the ROP's second stage, which waits for memory. A deferred fragment comes to
 * `early_z_again` in the sweep that shades. */
/* clang-format off */
#define STEPS(X)                                                                                   \
    X(vertex_fetch) X(primitive_assembly) X(clipper) X(divider) X(culler) X(viewport) X(setup)     \
    X(binner) X(replayer) X(tile_walker) X(hiz) X(scan_converter) X(interpolator) X(early_z)       \
    X(early_z_again) X(packer) X(dispatcher) X(shader) X(shader_done) X(exporter) X(rop) X(commit)
/* clang-format on */

#define STEP_ENUM(name) STEP_##name,
typedef enum { STEPS(STEP_ENUM) STEP_COUNT } step;

/* The cycle in which each unit took the token, or 0 if it never came there. That is the handshake
 * on the unit's input, except in an iterator, which holds its input until the last result. */
typedef struct {
    cycle at[STEP_COUNT];
} trail;

/* What a token inherits. */
typedef struct {
    trail trail;
    uint32_t piece; /* of its primitive; the recorder's to set */
} heritage;

/* Targets by their place in memory, which unlike an id is not used again. 0 is none. */
typedef struct {
    uint64_t color, depth;
} target_pair;

/* A draw's state, kept past its retirement. */
typedef struct {
    uint32_t number;
    uint64_t sequence;
    char *name;
    topology topology;
    uint32_t primitives;
    raster_state raster;
    rectangle target;
    depth_stage depth_stage;
    depth_stencil_state depth_stencil;
    alpha_tester alpha_test;
    blender blend;
    uint8_t user_plane_mask;
    bool has_color, shader_sets_depth;
    bool is_smooth[2]; /* by back_facing */
    target_pair targets;
    bool is_elsewhere; /* its targets are not the picture's */
} draw_record;

static inline uint32_t vertex_count(const draw_record *draw)
{
    return topology_vertices(draw->topology);
}

static inline bool blends(const draw_record *draw)
{
    return draw->blend.kind != BLENDER_REPLACE && draw->blend.kind != BLENDER_LOGIC;
}

typedef enum {
    OUTCOME_HIZ_REJECTED,
    OUTCOME_STIPPLED,
    OUTCOME_ALPHA_FAILED,
    OUTCOME_STENCIL_FAILED,
    OUTCOME_DEPTH_FAILED,
    OUTCOME_OVERDRAWN, /* it passed, but a later one of its deferred run did too */
    OUTCOME_DISCARDED,
    OUTCOME_UNTOUCHED, /* a smooth primitive was grown over the pixel, but covers none of it */
    OUTCOME_MASKED,    /* it passed, but the draw writes no colour */
    OUTCOME_WRITTEN,
    OUTCOME_COUNT,
} fragment_outcome;

typedef struct {
    uint32_t x, y;
} pixel_position;

static inline pixel_position pixel_of_lane(uint32_t tile_x, uint32_t tile_y, uint32_t quad,
                                           uint32_t lane)
{
    return (pixel_position){tile_x * TILE_SIZE + QUAD_X(quad) + lane % 2,
                            tile_y * TILE_SIZE + QUAD_Y(quad) + lane / 2};
}

/* Colours are RGBA8 with red in the low byte. Stored values hold depth and stencil. */
typedef struct {
    const draw_record *draw;
    uint32_t primitive;
    pixel_position position;
    bool back_facing;
    float weights[3];
    uint32_t interpolated_depth, depth; /* they differ if the shader sets depth */
    fragment_outcome outcome;
    bool tested;
    uint32_t stored_before, stored_after;
    uint32_t core, warp, lane, rop;
    float output[4];
    bool shader_discarded;
    uint32_t source; /* the output, as the ROP got it */
    uint32_t color_before, color_after;
    bool unconfirmed; /* its tile was not left as the units' arithmetic says */
    trail trail;
} fragment;

/* Of 4 * quad + lane. It counts as written until a unit says otherwise. */
static inline fragment fragment_in(const fragment_bundle *bundle, uint32_t place,
                                   const draw_record *draw, trail so_far)
{
    const quad_pixels *pixels = &bundle->pixels[place / 4];
    const uint32_t quad = bundle->group.quads[place / 4], lane = place % 4;
    const float weight1 = pixels->weight1[lane], weight2 = pixels->weight2[lane];
    return (fragment){
        .draw = draw,
        .primitive = bundle->tag.primitive_id,
        .position = pixel_of_lane(bundle->group.tile_x, bundle->group.tile_y, quad, lane),
        .back_facing = bundle->tag.back_facing,
        .weights = {1 - weight1 - weight2, weight1, weight2},
        .interpolated_depth = pixels->depth[lane],
        .depth = pixels->depth[lane],
        .outcome = OUTCOME_WRITTEN,
        .trail = so_far,
    };
}

static inline bool fragment_was_shaded(const fragment *f)
{
    return f->trail.at[STEP_shader] != 0;
}

static inline bool had_alpha_test(const fragment *f)
{
    return f->draw->alpha_test.enabled && fragment_was_shaded(f) &&
           f->outcome != OUTCOME_DISCARDED && f->outcome != OUTCOME_UNTOUCHED;
}

static inline bool had_stencil_test(const fragment *f)
{
    return f->tested && f->draw->depth_stencil.stencil_test;
}

static inline bool had_depth_test(const fragment *f)
{
    return f->tested && f->draw->depth_stencil.depth_test && f->outcome != OUTCOME_STENCIL_FAILED;
}

/* A clear, or an upload, which comes before the work of its sequence number. */
typedef struct {
    uint64_t sequence;
    cycle done_at; /* in the pixel's ROP */
    target_pair targets;
    bool is_upload, has_color;
    uint32_t color, stored, stored_mask;
} clear_record;

/* What became of a primitive. Where its pieces differ, the later in this list tells more. */
typedef enum {
    FATE_NON_FINITE,
    FATE_OUTSIDE_PLANE,
    FATE_CUT_AWAY,
    FATE_CULLED,
    FATE_NO_EDGES,
    FATE_ZERO_AREA,
    FATE_OFF_PICTURE,
    FATE_NO_PIXEL_CENTRE,
    FATE_OFF_VIEWPORT,
    FATE_SCISSORED,
    FATE_FRAGMENTS_FAILED,
    FATE_MASKED,
    FATE_DRAWN,
} fate;

typedef struct {
    fate fate;
    step unit; /* that decided it */
} verdict;

/* A primitive that lies over the pixel, and gave it no fragment. */
typedef struct {
    const draw_record *draw;
    uint32_t primitive;
    fate fate;
    bool back_facing;
} near_miss;

typedef enum {
    REACH_NONE, /* nothing with an area came as far as the window */
    REACH_OUTSIDE_EDGE,
    REACH_LOSES_TIE,
    REACH_INSIDE,
} reach_kind;

/* Where a pixel's centre lies relative to a triangle. */
typedef struct {
    reach_kind kind;
    double distance;   /* outside the edge, in pixels */
    double edge[2][2]; /* its ends */
} pixel_reach;

typedef struct {
    uint32_t input;
    space_values space;
} fetched_attribute;

enum { MAX_PARTS = 6 }; /* a wireframe triangle has two for each edge */

/* What the clipper sent on, and the triangles that setup made of it. */
typedef struct {
    clip_primitive clip;
    ndc_primitive ndc;
    window_primitive window;
    bool reached_window, back_facing;
    uint32_t part_count;
    window_primitive parts[MAX_PARTS];
    verdict verdict;
    uint64_t fragments;
} piece_record;

enum { MAX_PIECES = MAX_POLYGON_VERTICES - 2 };

typedef struct {
    const draw_record *draw; /* NULL if the primitive never came */
    uint32_t number;
    uint32_t indices[3];
    uint32_t attribute_count;
    fetched_attribute attributes[MAX_VERTEX_ELEMENTS];
    assembled_primitive assembled;
    uint32_t planes; /* a bit for each that it lies outside of, or else reaches past */
    uint32_t piece_count;
    piece_record pieces[MAX_PIECES];
    uint64_t fragments, outcomes[OUTCOME_COUNT];
    pixel_position examples[OUTCOME_COUNT];
    bool unconfirmed; /* a fragment is */
    trail first, last;
    verdict verdict;
    bool back_facing; /* of the piece that gave the verdict */
    uint32_t fragments_at_pixel;
    pixel_reach reach;  /* of the piece nearest to the pixel */
    fate fate_at_pixel; /* if the pixel lies inside; FATE_DRAWN if it got a fragment */
} primitive_record;

static inline bool was_cut(const primitive_record *p)
{
    return p->planes && p->verdict.fate != FATE_OUTSIDE_PLANE;
}

typedef struct {
    bool has_pixel, has_primitive;
    pixel_position pixel; /* of the picture */
    uint32_t draw, primitive;
    frame_picture picture;
    bool of_scene; /* whose vertex inputs have names */
} history_query;

typedef struct {
    history_query query;
    pixel_position place; /* of the pixel in the targets */
    cycle began_at;
    uint32_t first_color; /* of the pixel, as the frame found it */
    GPtrArray *draws;     /* draw_record, by number */
    GArray *fragments;    /* of the pixel, in the order of their draws and primitives */
    GArray *clears;
    GArray *near_misses;
    primitive_record primitive;
} history;

static inline const fragment *history_fragment(const history *h, guint index)
{
    return &g_array_index(h->fragments, fragment, index);
}

static inline bool is_of_primitive(const fragment *f, const history_query *query)
{
    return query->has_primitive && f->draw->number == query->draw &&
           f->primitive == query->primitive;
}

/* Steps through the clears that precede fragment `index`, which may be one past the last. */
static inline const clear_record *next_clear_before(const history *h, guint index, guint *done)
{
    if (*done == h->clears->len)
        return NULL;
    const clear_record *clear = &g_array_index(h->clears, clear_record, *done);
    if (index < h->fragments->len && clear->sequence > history_fragment(h, index)->draw->sequence)
        return NULL;
    ++*done;
    return clear;
}
