/* What travels on the rasterizer's links, from clip space to quads. */
#pragma once

#include "pipeline/command/state.h"
#include "pipeline/flow.h"

/* A number for each of three vertices or edges, with a spare lane. A line repeats its last vertex,
 * and a point its only one. */
typedef f32x4 three_floats;
typedef i32x4 three_ints;
typedef i64x4 three_wide_ints;
typedef u32x4 three_flags;
DEFINE_NUMBER(three_floats, FORMAT_FLOAT, float, 3)
DEFINE_NUMBER(three_ints, FORMAT_SIGNED, int32_t, 3)
DEFINE_NUMBER(three_wide_ints, FORMAT_SIGNED, int64_t, 3)
DEFINE_NUMBER(three_flags, FORMAT_UNSIGNED, uint32_t, 3)

/* Every NaN on a link is this one, as hosts differ in the NaNs that they make. */
#define CANONICAL_NAN 0x7FC00000

#define VERTEX_EXTRAS_FIELDS(F, A)                                               \
    F(three_floats, weight1, 32) /* of vertex 1 in the primitive as assembled */ \
    F(three_floats, weight2, 32)                                                 \
    F(three_floats, point_size, 32)
DEFINE_TOKEN(vertex_extras, VERTEX_EXTRAS_FIELDS)

#define CLIP_PRIMITIVE_FIELDS(F, A) \
    F(token_tag, tag, 0)            \
    F(three_floats, x, 32)          \
    F(three_floats, y, 32)          \
    F(three_floats, z, 32)          \
    F(three_floats, w, 32)          \
    F(vertex_extras, extras, 0)
DEFINE_TOKEN(clip_primitive, CLIP_PRIMITIVE_FIELDS)

/* A clip_primitive, and its vertices' distances from the draw's user planes. Those past the state's
 * count of planes mean nothing. */
#define ASSEMBLED_PRIMITIVE_FIELDS(F, A) \
    CLIP_PRIMITIVE_FIELDS(F, A)          \
    A(three_floats, distances, MAX_USER_PLANES, 32)
typedef union assembled_primitive {
    struct {
        ASSEMBLED_PRIMITIVE_FIELDS(TOKEN_FIELD, TOKEN_ARRAY)
    };
    clip_primitive whole;
} assembled_primitive;
DESCRIBE_TOKEN(assembled_primitive, ASSEMBLED_PRIMITIVE_FIELDS)

#define CUT_DISTANCES_FIELDS(F, A) A(three_floats, from_plane, MAX_USER_PLANES, 32)
DEFINE_TOKEN(cut_distances, CUT_DISTANCES_FIELDS)

/* The distances mean nothing unless it needs a cut. Those past the count of planes are then 0. */
#define CLASSIFIED_PRIMITIVE_FIELDS(F, A) \
    F(clip_primitive, whole, 0)           \
    F(uint8_t, needs_cut, 1)              \
    F(cut_distances, distances, 0)
DEFINE_TOKEN(classified_primitive, CLASSIFIED_PRIMITIVE_FIELDS)

#define NDC_PRIMITIVE_FIELDS(F, A) \
    F(token_tag, tag, 0)           \
    F(three_floats, x, 32)         \
    F(three_floats, y, 32)         \
    F(three_floats, z, 32)         \
    F(three_floats, inv_w, 32)     \
    F(vertex_extras, extras, 0)
DEFINE_TOKEN(ndc_primitive, NDC_PRIMITIVE_FIELDS)

#define WINDOW_PRIMITIVE_FIELDS(F, A)    \
    F(token_tag, tag, 0)                 \
    F(three_ints, x, 24) /* subpixels */ \
    F(three_ints, y, 24)                 \
    F(three_floats, z, 32)               \
    F(three_floats, inv_w, 32)           \
    F(vertex_extras, extras, 0)
DEFINE_TOKEN(window_primitive, WINDOW_PRIMITIVE_FIELDS)

/* Edge i lies opposite vertex i. At the centre of pixel (x, y) its function is
 * 256 (a x + b y) + c: positive inside, and twice the triangle's area at vertex i. */
#define EDGE_FUNCTIONS_FIELDS(F, A) \
    F(three_ints, a, 25)            \
    F(three_ints, b, 25)            \
    F(three_wide_ints, c, 49)       \
    F(three_flags, excludes_ties, 1) /* a sample on it is outside */
DEFINE_TOKEN(edge_functions, EDGE_FUNCTIONS_FIELDS)

#define TRIANGLE_PLANES_FIELDS(F, A)                              \
    F(float, inv_area, 32) /* scales edge functions to weights */ \
    F(float, z0, 32)                                              \
    F(float, dz1, 32) /* z1 - z0 */                               \
    F(float, dz2, 32)                                             \
    F(three_floats, inv_w, 32)                                    \
    F(three_floats, weight1_over_w, 32)                           \
    F(three_floats, weight2_over_w, 32)
DEFINE_TOKEN(triangle_planes, TRIANGLE_PLANES_FIELDS)

/* The first and last pixel that a triangle may cover, after scissoring. */
#define PIXEL_BOX_FIELDS(F, A) \
    F(uint16_t, x0, 13)        \
    F(uint16_t, y0, 13)        \
    F(uint16_t, x1, 13)        \
    F(uint16_t, y1, 13)
DEFINE_TOKEN(pixel_box, PIXEL_BOX_FIELDS)

#define TRIANGLE_FIELDS(F, A)   \
    F(edge_functions, edges, 0) \
    F(triangle_planes, planes, 0)
DEFINE_TOKEN(triangle, TRIANGLE_FIELDS)

#define SETUP_TRIANGLE_FIELDS(F, A) \
    F(token_tag, tag, 0)            \
    F(triangle, triangle, 0)        \
    F(pixel_box, box, 0)
DEFINE_TOKEN(setup_triangle, SETUP_TRIANGLE_FIELDS)

#define TRIANGLE_TILE_FIELDS(F, A) \
    SETUP_TRIANGLE_FIELDS(F, A)    \
    F(uint16_t, tile_x, 10)        \
    F(uint16_t, tile_y, 10)
typedef struct {
    TRIANGLE_TILE_FIELDS(TOKEN_FIELD, TOKEN_ARRAY)
    /* No wire. hiz leaves the coverage here, to spare the host finding it twice. */
    uint64_t known_pixels;
} triangle_tile;
DESCRIBE_TOKEN(triangle_tile, TRIANGLE_TILE_FIELDS)

enum { MAX_BUNDLE_QUADS = 4 };

/* Up to quads_per_cycle covered quads of one tile. The rasterizer zeroes entries past `count`. */
#define QUAD_GROUP_FIELDS(F, A)                                        \
    F(uint16_t, tile_x, 10)                                            \
    F(uint16_t, tile_y, 10)                                            \
    F(uint32_t, count, 3)                                              \
    A(uint8_t, quads, MAX_BUNDLE_QUADS, 4) /* see QUAD_X and QUAD_Y */ \
    A(uint8_t, masks, MAX_BUNDLE_QUADS, 4) /* bit 2 y + x */
DEFINE_TOKEN(quad_group, QUAD_GROUP_FIELDS)

#define QUAD_BUNDLE_FIELDS(F, A) \
    F(token_tag, tag, 0)         \
    F(quad_group, group, 0)      \
    F(triangle, triangle, 0)
DEFINE_TOKEN(quad_bundle, QUAD_BUNDLE_FIELDS)

typedef u32x4 four_depths;
typedef f32x4 four_floats;
DEFINE_NUMBER(four_depths, FORMAT_UNSIGNED, uint32_t, 4)
DEFINE_NUMBER(four_floats, FORMAT_FLOAT, float, 4)

#define QUAD_PIXELS_FIELDS(F, A)                          \
    F(four_depths, depth, 24)                             \
    F(four_floats, weight1, 32) /* perspective-correct */ \
    F(four_floats, weight2, 32)
DEFINE_TOKEN(quad_pixels, QUAD_PIXELS_FIELDS)

/* The pixels of quads past group.count mean nothing. */
#define FRAGMENT_BUNDLE_FIELDS(F, A) \
    F(token_tag, tag, 0)             \
    F(quad_group, group, 0)          \
    A(quad_pixels, pixels, MAX_BUNDLE_QUADS, 0)
DEFINE_TOKEN(fragment_bundle, FRAGMENT_BUNDLE_FIELDS)

ALWAYS_INLINE f32x8 canonical_f32x8(f32x8 x)
{
    return f32x8_replace_nan(x, (f32x8)i32x8_splat(CANONICAL_NAN));
}

ALWAYS_INLINE f32x4 canonical_f32x4(f32x4 x)
{
    return f32x4_replace_nan(x, (f32x4)LOW_HALF(i32x8_splat(CANONICAL_NAN)));
}
