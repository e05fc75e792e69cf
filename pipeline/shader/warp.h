/* A warp, and the execution of its instructions without a clock.
 *
 * A lane's results never depend on the warp's width, on lanes outside its own quad, or on what the
 * registers held before the launch. */
#pragma once

#include <stddef.h>

#include "pipeline/shader/program.h"

enum { MAX_WARP_LANES = 64, MAX_WARP_QUADS = MAX_WARP_LANES / 4 };

typedef uint64_t lane_mask;

/* Quad q fills lanes 4q to 4q + 3: top left, top right, bottom left, bottom right. */
typedef struct {
    const float *varyings; /* of its primitive: vertex i's varying k is at i * varying_stride + k */
    union {
        struct {
            uint16_t x, y; /* its top left pixel */
            bool back_facing;
        };
        uint64_t packed; /* those three */
    };
} warp_quad;

/* The varyings that some primitives take from elsewhere. */
typedef struct {
    uint8_t back_words[MAX_VARYINGS]; /* where back faces have it; 0 if in the same place */
    bool is_sprite[MAX_VARYINGS];     /* on points, it is a component of (s, t, 0, 1) */
    bool t_up;
    bool as_points[2];   /* by back_facing */
    uint32_t place_word; /* from here a vertex holds its clip x and y, its size, and its w */
    viewport_state viewport;
} varying_routes;

/* What all warps of one stage of a draw share. */
typedef struct {
    const shader_program *program;
    const float *constants;       /* program->constant_count vec4s */
    uint32_t varying_stride;      /* floats */
    uint32_t provoking_vertex;    /* 0 or 2 */
    uint32_t target_height;       /* for a lower-left coordinate origin */
    const varying_routes *routes; /* NULL if there are none */
} shader_binding;

/* The lanes that an open IF or loop has set aside. */
typedef struct {
    lane_mask waiting; /* on the other side of an IF, or for a loop's next iteration */
    lane_mask entered; /* a loop; they all go on together after it */
} flow_frame;

typedef struct {
    /* Set before warp_start. */
    const shader_binding *binding;
    uint32_t width;      /* 8, 16, 32 or 64 lanes */
    uint32_t lane_count; /* lanes in use, from lane 0; whole quads in a fragment warp */
    float *registers;    /* program->register_count rows of `width` words; row 0 holds zeros */
    /* Fragment warps. Entries past lane_count are stale, and must not be followed. The
     * packer may write one quad past the end. */
    warp_quad quads[MAX_WARP_QUADS + 1];
    /* Perspective-correct, of vertex 1 and 2. */
    _Alignas(32) float weight1[MAX_WARP_LANES + 8];
    float weight2[MAX_WARP_LANES + 8];
    uint32_t depth[MAX_WARP_LANES + 8]; /* 24 bits */

    /* Kept by warp_start and warp_run. */
    lane_mask launched;  /* the first lane_count */
    lane_mask active;    /* lanes on the present path */
    lane_mask discarded; /* these go on as helpers, but leave every loop */
    uint32_t pc;         /* the next instruction */
    bool one_primitive;  /* all quads share their varyings */
    flow_frame frames[MAX_SHADER_NESTING];
} warp;

static inline float *warp_register(const warp *w, register_id id)
{
    return w->registers + (size_t)id * w->width;
}

typedef enum {
    STOP_BRANCH,  /* control flow */
    STOP_TEXTURE, /* a request for the texture unit; the warp may run on */
    STOP_WAIT,    /* all of the warp's texture requests must be answered before it runs on */
    STOP_END,     /* no texture request is open */
} stop_reason;

/* Instructions first to last, both included, have been executed; `last` is the one that stopped. */
typedef struct {
    uint32_t first, last;
    stop_reason reason;
    lane_mask active; /* the lanes that ran them */
} warp_segment;

typedef enum { LOD_IMPLICIT, LOD_BIASED, LOD_EXPLICIT } lod_mode;

typedef enum {
    TARGET_2D,
    TARGET_1D,
    TARGET_3D,
    TARGET_CUBE,
    TARGET_RECT,
    TARGET_SHADOW1D,
    TARGET_SHADOW2D,
    TARGET_SHADOWRECT,
} texture_target;

/* As TGSI spells them, ending in NULL. */
extern const char *const texture_target_names[];

static inline uint32_t target_dimensions(texture_target target)
{
    if (target == TARGET_1D || target == TARGET_SHADOW1D)
        return 1;
    return target == TARGET_3D || target == TARGET_CUBE ? 3 : 2;
}

static inline bool target_is_shadow(texture_target target)
{
    return target >= TARGET_SHADOW1D;
}

static inline bool target_counts_texels(texture_target target)
{
    return target == TARGET_RECT || target == TARGET_SHADOWRECT;
}

/* The operands keep their values, and the results stay untouched, until the next STOP_WAIT. No
 * result shares a register with an operand. Vertex shaders always give an explicit level. */
typedef struct {
    uint8_t sampler;
    uint8_t lod_mode, target; /* lod_mode, texture_target */
    bool asks_size;           /* not for texels */
    register_id u, v, w, lod; /* `w` is a SHADOW target's reference */
    register_id results[4];   /* SINK_REGISTER where unused */
} texture_operands;

/* Call once the inputs are in their registers. */
void warp_start(warp *w);

/* Executes up to and including the next instruction that gives a stop_reason. */
void warp_run(warp *w, warp_segment *segment);

/* Of the instruction at `pc`, which gave STOP_TEXTURE. Only lanes that were active then are to be
 * written. */
const texture_operands *program_texture_operands(const shader_program *program, uint32_t pc);
