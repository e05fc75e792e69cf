/* The board: what every unit needs while the GPU is being put together. */
#pragma once

#include "pipeline/config.h"
#include "pipeline/kernel/clock.h"

enum { MAX_CORES = 64, MAX_ROPS = 16, MAX_MEMORY_LINKS = 128 };

typedef struct {
    gpu_clock *clock;
    const gpu_config *config;
    struct chain *chain;            /* the rasterizer's flows */
    struct tiled_image **targets;   /* see resource_table */
    struct tiler *tiler;            /* NULL in immediate mode */
    struct work_item *work;         /* the slots of work in flight */
    struct warp_job *jobs;          /* of both warp buffers */
    const struct warp_job *runaway; /* the first warp that a core gave up on */
    cycle runaway_at;
    struct memory_link *memory_links[MAX_MEMORY_LINKS];
    uint32_t memory_link_count;
} board;

/* The parameters of the type NAME, as a NAME_params. */
#define BOARD_PARAMS(b, name) (*(const name##_params *)config_values((b)->config, &name##_type))

/* Declares `unit`, a new `type` with the fields `param` and `count`, and gives it to the clock. */
#define BOARD_ADD_UNIT(b, type, name, copy)                   \
    type *unit = clock_allocate((b)->clock, 1, sizeof *unit); \
    unit->param = BOARD_PARAMS(b, name);                      \
    clock_add_unit((b)->clock, &name##_type, copy, &unit->count)

enum { MAX_LATENCY = 1024, MAX_FIFO_DEPTH = 4096 };

/* The parameters that every pipelined unit has. `least` is its RTL's depth, or 1. */
#define PIPELINE_PARAMS(X, cycles, least, depth)                                          \
    X(latency, INTEGER(cycles, least, MAX_LATENCY), "cycles from an input to its result") \
    X(interval, INTEGER(1, 1, 1024), "cycles between inputs")                             \
    X(fifo_depth, INTEGER(depth, 1, MAX_FIFO_DEPTH), "results that can wait for the next stage")
