/* What a shaded vertex holds in one draw: the link between its two shaders and the rasterizer. */
#pragma once

#include "pipeline/geometry/smoothing.h"
#include "pipeline/shader/warp.h"

enum {
    TWO_SIDED_COLORS = 2,
    /* The fragment shader's own, their back colours, and the vertex's place. */
    MAX_VARYING_GROUPS = MAX_VARYINGS / 4 + TWO_SIDED_COLORS + 1,
    MAX_VERTEX_GROUPS = MAX_VARYING_GROUPS + 4,
};

/* After the varyings come these groups. The clip vertex turns into the distances. */
enum { GROUP_SIZE_AND_EDGE, GROUP_CLIP_VERTEX };

typedef struct {
    uint8_t words[4 * MAX_VARYING_GROUPS]; /* among the varyings */
    uint32_t count;
} varying_list;

/* The vertex shader's registers that primitive assembly copies, in groups of four: the position,
 * the varyings, and as many of the other groups as the draw needs. */
typedef struct {
    register_id registers[4 * MAX_VERTEX_GROUPS];
    uint32_t varying_groups, groups;

    bool is_plain; /* nothing below has any effect, but the draw's own point size */
    bool has_point_size, has_edge_flag, hides_diagonals;
    float point_size;
    varying_list ones; /* the w of inputs that the vertex shader does not write */
    varying_list flat;
    uint32_t provoking_vertex;
    uint8_t plane_mask;
    uint32_t plane_count;
    float planes[4][MAX_USER_PLANES]; /* by component; zero past the count */
    bool is_routed;
    bool keeps_place; /* for sprites and smoothing, at routes.place_word */
    smoothing smoothing;
    varying_routes routes;
} vertex_layout;

void vertex_layout_link(vertex_layout *layout, const draw_state *state, topology shape,
                        const shader_program *vertex, const shader_program *fragment);
