/* For probes: what the handles in tokens stand for. */
#pragma once

#include "pipeline/gpu.h"
#include "pipeline/memory/dram.h"
#include "pipeline/shader/warp_buffer.h"

/* The frame being drawn, from 0. */
uint64_t gpu_frame(const gpu *g);

/* The clock, the parameters, the slots of work and the rasterizer's chain. */
const board *gpu_board(const gpu *g);

/* The channels, with the runs that wait in them. */
const dram *gpu_dram(const gpu *g);

/* A tag's `slot`. */
const work_item *gpu_work(const gpu *g, uint32_t slot);

static inline const char *work_kind_name(work_kind kind)
{
    static const char *const names[] = {
        [WORK_DRAW] = "draw", [WORK_CLEAR] = "clear", [WORK_COPY] = "copy", [WORK_FLUSH] = "flush"};
    return names[kind];
}

/* The sequence number that the command processor gave it, whatever slot it is in now. */
static inline uint64_t work_origin(const work_item *work)
{
    return work->tiling.origin ? work->tiling.origin : work->sequence;
}

/* Work that has been issued, and not yet reported. */
const work_item *gpu_issued_work(const gpu *g, uint64_t sequence);

/* What that has counted so far. In a tiled mode, some of it may still be in slots. */
work_statistics gpu_work_so_far(const gpu *g, uint64_t sequence);

/* The sequence number of the work that will be issued next. */
uint64_t gpu_next_sequence(const gpu *g);

/* The work issued last, or NULL if all has retired. */
const work_item *gpu_newest_work(const gpu *g);

/* A warp token's `job`. */
const warp_job *gpu_job(const gpu *g, uint32_t job);

/* NULL if no image has this id. */
const tiled_image *gpu_image(const gpu *g, resource_id id);

/* The id that the shader was created with. It is searched for. */
resource_id gpu_shader_id(const gpu *g, const shader_program *program);

/* The links that tagged tokens take from the command processor to early_z, whose own output is the
 * last. It comes from the wiring, so it holds a new unit's links too. */
enum { MAX_PATH_LINKS = 64 };

typedef struct {
    uint32_t length;
    uint32_t links[MAX_PATH_LINKS]; /* indices among the clock's */
} token_path;

token_path gpu_token_path(const gpu *g);
