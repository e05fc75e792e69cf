/* Work in flight: a draw, a clear, a copy or a flush, in the form that the units read.
 *
 * Each token names the slot that holds its work, so consecutive draws overlap in the pipeline. */
#pragma once

#include "pipeline/command/resource.h"
#include "pipeline/geometry/topology.h"
#include "pipeline/geometry/vertex_layout.h"
#include "pipeline/raster/state.h"
#include "pipeline/rop/alpha_test.h"
#include "pipeline/rop/blend.h"
#include "pipeline/statistics.h"
#include "pipeline/texture/sampler.h"

enum { MAX_WORK_SLOTS = 64, PASS_SLOTS = 4 };

/* A number past the real slots, under which a pass's activity is kept. Passes count from 1. */
static inline int slot_of_pass(uint64_t pass)
{
    return MAX_WORK_SLOTS + (int)(pass % PASS_SLOTS);
}

/* A flush writes the depth and colour caches back. Clears and copies begin with one. */
typedef enum { WORK_DRAW, WORK_CLEAR, WORK_COPY, WORK_FLUSH } work_kind;

typedef enum { DEPTH_UNUSED, DEPTH_EARLY, DEPTH_LATE } depth_stage;

typedef struct {
    const uint8_t *data; /* NULL: indices count up from `first` */
    uint64_t address;
    uint32_t bytes; /* of one index */
    uint32_t first, count;
    int32_t bias;
} index_stream;

typedef struct {
    const uint8_t *data;
    uint64_t address;
    uint32_t stride, bytes;
    vertex_format format;
    const register_id *registers; /* four, in the vertex shader */
} attribute_stream;

/* Consecutive tiles. The first of each side is given as a pointer and as address / TILE_BYTES. */
typedef struct {
    const uint32_t *from;
    uint32_t *to;
    uint32_t from_tile, to_tile, count;
} tile_transfer;

/* How a draw's triangles in a screen tile are replayed: see tiler/list_walk.h. */
typedef enum { SWEEP_WHOLE, SWEEP_DEPTH, SWEEP_OWNERS } sweep_kind;

typedef enum { STORE_AS_DRAWN, STORE_NONE, STORE_LATE } depth_store;

/* All zero in immediate mode. */
typedef struct {
    uint64_t origin;  /* the sequence number as issued; the replayer numbers its pieces anew */
    bool is_deferred; /* an opaque draw, in the deferred mode */
    depth_store depth_store; /* a flush; a late store is of `depth_surface` */
    bool is_on_chip;         /* a piece: its targets are in the tile buffer */
    sweep_kind sweep;
} tiling_state;

/* Grows, and is kept for the slot's next work. */
typedef struct {
    void *data;
    size_t capacity;
} slot_storage;

typedef struct work_item {
    raster_state raster;
    work_statistics statistics;
    work_kind kind;
    bool ends_frame;
    uint64_t sequence;     /* from 1 */
    uint64_t epoch;        /* rises when something that texture caches may hold has changed */
    uint64_t buffer_epoch; /* rises with it, and when a buffer has changed */
    const image_surface *color, *depth; /* either may be NULL */
    image_surface color_surface, depth_surface;
    uint32_t width, height; /* that both have */
    tiling_state tiling;

    /* Draws */
    depth_stage depth_stage;
    bool writes_depth_stencil, is_stippled;
    bool may_discard; /* after shading: by the shader, smoothing or the alpha test */
    depth_stencil_state depth_stencil;
    hiz_plan hiz;
    alpha_tester alpha_test;
    blender blend;
    shader_binding vertex, fragment;
    turn *turns[2];                  /* by shader_stage */
    const register_id *color_output; /* four, in the fragment shader */
    const register_id *depth_output; /* one, or NULL */
    const char *label;
    uint32_t number; /* among its frame's draws, from 0 */
    topology topology;
    bool provoking_first;
    index_stream indices;
    uint32_t attribute_count;
    attribute_stream attributes[MAX_VERTEX_ELEMENTS];
    vertex_layout layout;
    stipple_state stipple;
    const resource *query; /* may be NULL */
    /* The last older work to sample the depth image, if this writes it. */
    uint64_t depth_last_sampled;

    /* Clears */
    uint32_t clear_color, clear_depth_stencil, clear_depth_stencil_mask;
    uint32_t clear_depth_stencil_known; /* those bits, and a stencil that has only ever been 0 */

    tile_transfer copy;
    slot_storage label_storage, constant_storage[2];
    texture_view textures[2][MAX_TEXTURES]; /* by shader_stage */
} work_item;

/* Each fills a slot from a valid command, and marks the resources as used by `work->sequence`. */
void work_prepare_draw(work_item *work, const draw_command *draw, resource_table *resources,
                       bool early_z_enabled);
void work_prepare_clear(work_item *work, const clear_command *clear, resource_table *resources);

/* A copy of an image's levels, from the first to the last in the set, into its snapshot. */
void work_prepare_snapshot(work_item *work, resource *image, uint32_t levels);

/* The part of work_prepare_draw that binds targets, textures and the query. */
void work_bind_images(work_item *work, const draw_state *state, resource_table *resources);

void work_free_storage(work_item *work);

static inline resource *work_use(const work_item *work, resource_table *resources, resource_id id)
{
    resource *r = resource_find(resources, id);
    r->last_used = work->sequence;
    return r;
}

static inline bool program_reads_input(const shader_program *program, uint32_t index)
{
    const register_id *r = program->inputs[index];
    return r[0] != SINK_REGISTER || r[1] != SINK_REGISTER || r[2] != SINK_REGISTER ||
           r[3] != SINK_REGISTER;
}

static inline uint32_t index_at(const uint8_t *data, uint32_t bytes, uint32_t position)
{
    if (bytes == 4)
        return ((const uint32_t *)data)[position];
    return bytes == 2 ? ((const uint16_t *)data)[position] : data[position];
}

/* The vertex that one of a draw's indices names. */
static inline uint32_t vertex_at(const index_stream *indices, uint32_t place)
{
    const uint32_t position = indices->first + place;
    return indices->data
               ? index_at(indices->data, indices->bytes, position) + (uint32_t)indices->bias
               : position;
}
